version: 1
name: thumbv8m
triple: thumbv8.1m.main-unknown-none-eabihf
on-request: true
feature-sets:
  - {name: mve.fp, features: "+mve.fp,+fp64"}
  - {name: mve, features: "+mve"}
  - {name: m55, cpu: cortex-m55}
emulator: [qemu-arm, -cpu, cortex-m55]
