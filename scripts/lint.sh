#!/usr/bin/env bash
# Checks the formatting, and runs the linters.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh --tests --lint

git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
git grep -lz '^#!/usr/bin/env bash' -- ':!*.cpp' ':!*.md' ':!*.test' | xargs -0 shellcheck -x
# lit defines these two for its configuration.
git ls-files -z '*.py' 'tests/lit/lit.*' tests/lit/Inputs/bin/{check-manual,replay-bugs,store-finding,unruly-sim} |
  xargs -0 flake8 --max-line-length 100 --builtins config,lit_config
mypy --strict --cache-dir build/mypy tests/benchmarks

# Huge pages save some of the time that goes to LLVM's headers.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x10000000
git ls-files -z '*.cpp' ':!target/runner/entry' | xargs -0 scripts/tidy.py

# The portable entry code and each architecture's helpers, for the first of its profiles.
for header in target/arch/*/entry/Machine.h; do
  folder=${header%/entry/*}
  profiles=("$folder"/*.yaml)
  mapfile -t helpers < <(git ls-files "$folder/runtime/*.cpp")
  clang-tidy-22 --quiet target/runner/entry/*.cpp "${helpers[@]}" -- -std=c++20 -ffreestanding -nostdlibinc \
    -fforce-enable-int128 "--target=$(sed -n 's/^triple: //p' "${profiles[0]}")" \
    -I"$folder/entry" -Itarget/runner/runtime
done
