version: 1
name: armv7
triple: armv7-unknown-linux-gnueabihf
on-request: true
feature-sets:
  - {name: neon}
  - {name: vfp, features: "-neon"}
  - {name: a15, cpu: cortex-a15}
  - {name: thumb, cpu: cortex-a15, features: "+thumb-mode"}
conventions:
  - {needs: "+v7,+vfp2,-soft-float,-mclass", runner: armv7}
  - {needs: "+vfp2,-soft-float,-mclass", clang-flags: [-marm, -mfpu=vfpv3]}
  - needs: "+fpregs,-soft-float,+mclass"
    clang-flags: [-mthumb, -mcpu=cortex-m55]
    emulator: [qemu-arm, -cpu, cortex-m55]
emulator: [qemu-arm, -cpu, max]
# NEON does, whatever the FPSCR says, and LLVM uses it for scalars too.
flushes-denormals: true
