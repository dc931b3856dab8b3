#!/usr/bin/env bash
# Builds the fuzz targets as OSS-Fuzz asks: from $SRC/iselfuzz, in $WORK, into
# $OUT, with $CC, $CXX, $CFLAGS, $CXXFLAGS and $LIB_FUZZING_ENGINE.
#   ISELFUZZ_TARGETS   the profiles, between spaces (default: all four)
#   ISELFUZZ_LLVM_DIR  the lib/cmake/llvm of an LLVM to use, in place of one
#                      built from $SRC/llvm-project
#   ISELFUZZ_TABLEGEN  an llvm-tblgen of that source's version, to save building it
#   ISELFUZZ_KNOWN     a known-failures file to ship
#   CMAKE_BUILD_PARALLEL_LEVEL  the jobs (default: as cores and memory allow)
set -euo pipefail
: "${SRC:?}" "${WORK:?}" "${OUT:?}" "${CC:?}" "${CXX:?}" "${LIB_FUZZING_ENGINE:?}"
root=$SRC/iselfuzz
# OSS-Fuzz checks a pull request on a hosted runner, too small for all four.
[[ -z ${OSS_FUZZ_CI:-} ]] || : "${ISELFUZZ_TARGETS:=x86_64}"
read -ra targets <<<"${ISELFUZZ_TARGETS:-x86_64 aarch64 riscv64 amdgcn}"

# Our warnings are errors, which another compiler must not trip over.
instrumented=(-G Ninja -DCMAKE_C_FLAGS="${CFLAGS:-} -w" -DCMAKE_CXX_FLAGS="${CXXFLAGS:-} -w")
# CMake would take these for TableGen and the runner too.
unset CFLAGS CXXFLAGS

# Allows each job 4 GiB, for the instrumented AMDGPU backend's sake.
count_jobs() {
  local bytes limit jobs
  bytes=$(($(sed -n 's/^MemAvailable: *\([0-9]*\) kB/\1/p' /proc/meminfo) * 1024))
  # A container's limit, which /proc/meminfo does not show.
  for limit in /sys/fs/cgroup/{memory.max,memory/memory.limit_in_bytes}; do
    if [[ -r $limit && $(<"$limit") =~ ^[0-9]+$ ]] && ((BASH_REMATCH[0] < bytes)); then
      bytes=${BASH_REMATCH[0]}
    fi
  done
  jobs=$((bytes >> 32 < $(nproc) ? bytes >> 32 : $(nproc)))
  echo $((jobs > 0 ? jobs : 1))
}

build_llvm() {
  local -A backend_of=([x86_64]=X86 [aarch64]=AArch64 [riscv64]=RISCV [amdgcn]=AMDGPU)
  # Those that cmake/LinkLLVM.cmake links. It names any that this list lacks.
  local libraries=(AsmParser BitReader BitWriter CodeGen GlobalISel JITLink Linker
    MIRParser Passes ScalarOpts TransformUtils Vectorize X86{CodeGen,AsmParser,Disassembler})
  local target backend backends=X86
  for target in "${targets[@]}"; do
    backend=${backend_of[$target]:?is no target of this build}
    [[ $backend == X86 ]] || backends+=";$backend"
    libraries+=("$backend"{CodeGen,AsmParser})
  done
  # The optimization level is the one in $CFLAGS and $CXXFLAGS.
  cmake -S "$SRC/llvm-project/llvm" -B "$WORK/llvm" "${instrumented[@]}" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE= \
    -DLLVM_TARGETS_TO_BUILD="$backends" -DLLVM_OPTIMIZED_TABLEGEN=ON \
    -DLLVM_TABLEGEN="${ISELFUZZ_TABLEGEN:-llvm-tblgen}" \
    -DLLVM_ENABLE_{ASSERTIONS,RTTI}=ON -DLLVM_USE_LINKER=lld \
    -DLLVM_ENABLE_{ZLIB,ZSTD,LIBXML2,LIBEDIT,WARNINGS}=OFF \
    -DLLVM_INCLUDE_{TOOLS,TESTS,EXAMPLES,BENCHMARKS,UTILS,DOCS}=OFF
  cmake --build "$WORK/llvm" --target "${libraries[@]/#/LLVM}"
}

build_programs() {
  local common=(-S "$root" -DLLVM_DIR="$llvm_dir" -DBUILD_TESTING=OFF)
  # A build type would override the optimization level in $CXXFLAGS.
  cmake -B "$WORK/fuzzer" "${common[@]}" "${instrumented[@]}" -DCMAKE_BUILD_TYPE=None \
    -DISELFUZZ_FUZZING_ENGINE="$LIB_FUZZING_ENGINE"
  cmake --build "$WORK/fuzzer" --target iselfuzz-libfuzzer

  # The runner is freestanding, so no instrumentation can be linked into it.
  # There is no emulator for the other targets' runners.
  cmake -B "$WORK/runner" "${common[@]}" -G Ninja -DCMAKE_CXX_FLAGS=-w
  cmake --build "$WORK/runner" --target runner-x86_64
}

install_resources() {
  mkdir -p "$OUT/share/iselfuzz"
  cp -R "$WORK/runner/libexec" "$OUT/"
  cp -R "$WORK/fuzzer/share/iselfuzz/profiles" "$OUT/share/iselfuzz/"
  if [[ -n ${ISELFUZZ_KNOWN:-} ]]; then
    cp "$ISELFUZZ_KNOWN" "$OUT/share/iselfuzz/known-failures.txt"
  fi
}

# A seed that aborts would end each run before it has fuzzed.
archive_seeds() {
  local name=$1 seed clean=()
  while IFS= read -rd '' seed; do
    if "$OUT/$name" "$seed" &>"$WORK/seed.log"; then
      clean+=("$seed")
    else
      echo "$name: leaving out $seed: $(grep -m1 '^iselfuzz: [^w]' "$WORK/seed.log")" >&2
    fi
  done < <(find "$root/corpus/seeds" \( -name '*.ll' -o -name '*.mir' \) -print0 | sort -z)
  if ((${#clean[@]} == 0)); then
    cat "$WORK/seed.log" >&2
    echo "$name: fails on every seed" >&2
    exit 1
  fi
  rm -f "$OUT/${name}_seed_corpus.zip"
  (cd "$root/corpus/seeds" &&
    zip -q "$OUT/${name}_seed_corpus.zip" "${clean[@]#"$root/corpus/seeds/"}")
}

install_fuzz_target() {
  local name=$1
  cp "$WORK/fuzzer/bin/iselfuzz-libfuzzer" "$OUT/$name"
  cp "$root/scripts/oss-fuzz/fuzzer.options" "$OUT/$name.options"
  archive_seeds "$name"
}

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(count_jobs)}
llvm_dir=${ISELFUZZ_LLVM_DIR:-$WORK/llvm/lib/cmake/llvm}
[[ -n ${ISELFUZZ_LLVM_DIR:-} ]] || build_llvm
build_programs
install_resources
for target in "${targets[@]}"; do
  for selector in dag gisel; do
    install_fuzz_target "iselfuzz-libfuzzer--$target-$selector"
  done
done
