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
add_runner(riscv64-lp64 RISCV64 --target=riscv64-linux-gnu -march=rv64i -mabi=lp64)
add_runner(riscv64-lp64f RISCV64 --target=riscv64-linux-gnu -march=rv64if -mabi=lp64f)
add_runner(riscv64-lp64d RISCV64 --target=riscv64-linux-gnu -march=rv64ifd -mabi=lp64d)
