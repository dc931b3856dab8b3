version: 1
name: ppc
triple: powerpc-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: g3, cpu: g3}
  - {name: altivec, cpu: "7450"}
conventions:
  - {needs: "+altivec,-64bitregs", clang-flags: [-mcpu=7450]}
  - {needs: "+hard-float,-spe,-altivec,-64bitregs"}
emulator: [qemu-ppc, -cpu, "7450"]
emulator-may-lack: [vsx, isel, fsqrt]
selectors: [dag]
