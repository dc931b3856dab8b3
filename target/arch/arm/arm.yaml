version: 1
name: arm
triple: arm-unknown-none-eabi
on-request: true
# Floating-point values travel in integer registers, with or without an FPU.
feature-sets:
  - {name: v5, cpu: arm926ej-s}
  - {name: v4t, cpu: arm7tdmi}
  - {name: thumb1, cpu: arm1136j-s, features: "+thumb-mode"}
  - {name: softfp, cpu: cortex-a8}
  - {name: m0, cpu: cortex-m0, features: "+thumb-mode"}
  - {name: m4, cpu: cortex-m4, features: "+thumb-mode"}
conventions:
  - needs: "+mclass"
    clang-flags: [--target=thumbv8.1m.main-none-eabi, -mcpu=cortex-m55, -mfloat-abi=softfp]
    emulator: [qemu-arm, -cpu, cortex-m55]
  - clang-flags: [-march=armv7-a, -marm, -mfpu=neon, -mfloat-abi=softfp]
emulator: [qemu-arm, -cpu, max]
flushes-denormals: true
