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

# Without the precompiled header, which would hide a missing #include.
mkdir -p build/lint
sed -E 's/ -Xclang -include(-pch)? -Xclang [^ ]*cmake_pch[^ ]*//g' \
  build/compile_commands.json >build/lint/compile_commands.json
git ls-files -z '*.cpp' ':!*/entry/Portable.cpp' ':!*/entry/Steps.cpp' ':!target/arch/*/entry/*' |
  xargs -0 -n 4 -P "$(nproc)" clang-tidy-22 -p build/lint --quiet

# What only a built runner or a reproducer has, for the first profile of each architecture.
for folder in target/arch/*/entry; do
  profiles=("$folder"/../*.yaml)
  mapfile -t sources < <(git ls-files "$folder/*.cpp" "${folder%/*}/runtime/*.cpp")
  [[ ! -e $folder/Machine.h ]] || sources+=(target/runner/entry/{Portable,Steps}.cpp)
  clang-tidy-22 --quiet "${sources[@]}" -- "--target=$(sed -n 's/^triple: //p' "${profiles[0]}")" -std=c++20 \
    -ffreestanding -nostdlibinc -fforce-enable-int128 -I"$folder" -Itarget/runner/{entry,runtime}
done
