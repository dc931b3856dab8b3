version: 1
name: s390x
triple: s390x-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: z13, cpu: z13}
  - {name: z10, cpu: z10}
  - {name: z196, cpu: z196}
  - {name: z14, cpu: z14}
  - {name: z15, cpu: z15}
conventions:
  - {needs: "+vector,-soft-float", clang-flags: [-march=z13]}
  - {needs: "-soft-float", clang-flags: [-march=z10]}
emulator: [qemu-s390x, -cpu, max]
emulator-may-lack: [vector-enhancements-3, miscellaneous-extensions-4, nnp-assist]
