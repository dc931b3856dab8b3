#!/usr/bin/env bash
# Makes a minimal Debian root like OSS-Fuzz's base-builder, and runs build.sh in
# it. Only imitate.sh should run this, since it changes the system.
set -euo pipefail
if [[ ! -e /suite || $PWD != /iselfuzz ]]; then
  echo "$0: run scripts/oss-fuzz/imitate.sh instead" >&2
  exit 2
fi
clang=22 llvm=23
export SRC=/src WORK=/work OUT=/out PATH=/usr/local/bin:$PATH

install_tools() {
  sed -n 's/^deb /deb-src /p' /etc/apt/sources.list >/etc/apt/sources.list.d/src.list
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    {clang,lld}-$clang lib{c++,c++abi,clang-rt}-$clang-dev llvm-$llvm \
    cmake ninja-build python3 xz-utils zip >/dev/null
  ln -sf /usr/lib/llvm-$clang/bin/{clang,clang++,ld.lld} \
    /usr/lib/llvm-$llvm/bin/llvm-symbolizer /usr/local/bin/
  # The image's libc++ is static.
  rm -f /usr/lib/{llvm-$clang/lib,x86_64-linux-gnu}/libc++{,abi}.so
}

# Debian's copy of the upstream archive stands in for the Dockerfile's clone.
fetch_llvm() (
  local package=llvm-toolchain-$llvm version
  cd "$(mktemp -d)"
  # A mirror may list a version before it has its files.
  for version in $(apt-cache showsrc $package | sed -n 's/^Version: //p' | sort -rV); do
    if apt-get source -qq --download-only --tar-only "$package=$version"; then break; fi
  done
  mkdir llvm-project
  tar -xf ./*.orig.tar.xz -C llvm-project --strip-components=1 --exclude={test,unittests} \
    --wildcards --no-wildcards-match-slash '*/'{llvm,cmake,third-party,libc}
  mv llvm-project "$SRC/"
  rm -r "$PWD"
)

rm -rf "$OUT" "$WORK/seeds"
mkdir -p "$SRC/iselfuzz" "$WORK" "$OUT"
mount --bind /iselfuzz "$SRC/iselfuzz"
if [[ ! -d $SRC/llvm-project ]]; then
  install_tools
  fetch_llvm
fi

export CC=clang CXX=clang++
# The image's libFuzzer holds its own C++ library, and Debian's needs libstdc++.
export LIB_FUZZING_ENGINE="-fsanitize=fuzzer -lc++ -l:libstdc++.so.6"
export SANITIZER=address FUZZING_ENGINE=libfuzzer ARCHITECTURE=x86_64
# The image has -O1 -gline-tables-only here, which is much slower to compile.
CFLAGS="-O0 -fsanitize-address-outline-instrumentation"
CFLAGS+=" -fno-omit-frame-pointer -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
CFLAGS+=" -fsanitize=address -fsanitize-address-use-after-scope -fsanitize=fuzzer-no-link"
export CFLAGS CXXFLAGS="$CFLAGS -stdlib=libc++"
export ISELFUZZ_TABLEGEN=/usr/lib/llvm-$llvm/bin/llvm-tblgen

cd "$SRC/iselfuzz"
cp scripts/oss-fuzz/build.sh "$SRC/"
bash -eu "$SRC/build.sh"

# The runner's root has no unzip.
for archive in "$OUT"/*_seed_corpus.zip; do
  python3 -m zipfile -e "$archive" "$WORK/seeds/$(basename "$archive" _seed_corpus.zip)"
done
