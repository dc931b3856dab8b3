version: 1
name: armeb
triple: armeb-unknown-linux-gnueabi
on-request: true
feature-sets:
  - {name: neon, cpu: cortex-a9}
  - {name: v6, cpu: arm1136j-s}
  - {name: thumb, cpu: cortex-a15, features: "+thumb-mode"}
conventions:
  - needs: "-mclass"
    clang-flags: [-march=armv7-a, -marm, -mfpu=neon, -mfloat-abi=softfp]
    linker: [ld.lld, --be8]
emulator: [qemu-armeb, -cpu, max]
flushes-denormals: true
