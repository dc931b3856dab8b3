version: 1
name: sparc64
triple: sparc64-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: v9, cpu: v9}
  - {name: vis3, cpu: niagara4}
conventions:
  # lld lacks some relocations, such as those of thread-local variables.
  - {needs: "-soft-float,-hard-quad-float", linker: [sparc64-linux-gnu-ld]}
emulator: [qemu-sparc64, -cpu, Sun-UltraSparc-T2]
emulator-may-lack: [vis3]
