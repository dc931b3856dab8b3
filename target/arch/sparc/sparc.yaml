version: 1
name: sparc
triple: sparc-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: v8, cpu: v8}
  - {name: leon3, cpu: leon3}
  - {name: v9, cpu: v9}
conventions:
  # lld links no 32-bit SPARC.
  - needs: "+v9,-soft-float,-hard-quad-float"
    clang-flags: [-mcpu=v9, -mv8plus]
    linker: [sparc64-linux-gnu-ld, -melf32_sparc]
    emulator: [qemu-sparc32plus, -cpu, Sun-UltraSparc-T2]
  - needs: "-soft-float,-hard-quad-float"
    clang-flags: [-mcpu=v8]
    linker: [sparc64-linux-gnu-ld, -melf32_sparc]
emulator: [qemu-sparc, -cpu, LEON3]
