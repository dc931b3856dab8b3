version: 1
name: msp430
triple: msp430
on-request: true
feature-sets:
  - {name: base}
  - {name: hwmult16, features: "+hwmult16"}
  - {name: f5, cpu: msp430x, features: "+hwmultf5"}
conventions:
  - linker: [clang++]
emulator: [mspdebug]
