# Cross-compiles target/runner/ into libexec/iselfuzz/runner-NAME. The runners
# are freestanding, so the host's clang and lld are all that it takes.

set(runner_folder ${PROJECT_SOURCE_DIR}/target/runner)
file(GLOB runtime_sources CONFIGURE_DEPENDS ${runner_folder}/runtime/*.cpp)
add_custom_target(runners)

# `arch` names a file in target/runner/arch/; the compiler's flags follow it.
function(add_runner name arch)
  set(runner runner-${name})
  add_executable(${runner} ${runner_folder}/Main.cpp
    ${runner_folder}/arch/${arch}.cpp ${runtime_sources})
  target_include_directories(${runner} PRIVATE ${PROJECT_SOURCE_DIR})
  # Vector instructions are slow under QEMU. The last flags undo what CXXFLAGS
  # may hold for the host.
  target_compile_options(${runner} PRIVATE ${ARGN} -O2 -Wall -Wextra -Werror
    -ffreestanding -nostdlibinc -fno-exceptions -fno-rtti -fno-pic
    -fno-vectorize -fno-slp-vectorize -fvisibility=hidden -fno-stack-protector
    -fno-sanitize=all)
  # Below the arena, and within a direct call's reach of its image.
  target_link_options(${runner} PRIVATE ${ARGN} -nostdlib -static -fuse-ld=lld
    LINKER:--image-base=0x3000000 -fno-sanitize=all)
  set_target_properties(${runner} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/iselfuzz)
  add_dependencies(runners ${runner})
  # A reproducer compiles the helpers for the same ABI.
  file(CONFIGURE OUTPUT ${evidence_folder}/${name}.flags CONTENT "${ARGN}")
endfunction()

add_runner(x86_64 X86_64 --target=x86_64-linux-gnu -march=x86-64)
add_runner(aarch64 AArch64 --target=aarch64-linux-gnu -march=armv8-a)
add_runner(riscv64-lp64 RISCV --target=riscv64-linux-gnu -march=rv64i -mabi=lp64)
add_runner(riscv64-lp64f RISCV --target=riscv64-linux-gnu -march=rv64if -mabi=lp64f)
add_runner(riscv64-lp64d RISCV --target=riscv64-linux-gnu -march=rv64ifd -mabi=lp64d)
add_runner(ppc64le PPC64 --target=powerpc64le-linux-gnu -mcpu=pwr8 -mfloat128)
add_runner(ppc64 PPC64 --target=powerpc64-linux-musl -mcpu=pwr7 -mfloat128)

function(add_32_bit_runner)
  add_runner(${ARGN} -fforce-enable-int128)
endfunction()

add_32_bit_runner(i686 I386 --target=i686-linux-gnu -march=pentium4 -msse2)
add_32_bit_runner(armv7 ARM --target=armv7-linux-gnueabihf -marm -mfpu=vfpv3)
add_32_bit_runner(riscv32-ilp32 RISCV --target=riscv32-linux-gnu -march=rv32i -mabi=ilp32)
add_32_bit_runner(riscv32-ilp32f RISCV --target=riscv32-linux-gnu -march=rv32if -mabi=ilp32f)
add_32_bit_runner(riscv32-ilp32d RISCV --target=riscv32-linux-gnu -march=rv32ifd -mabi=ilp32d)
