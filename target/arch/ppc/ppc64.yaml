version: 1
name: ppc64
# Big-endian. With musl the ABI is ELFv2.
triple: powerpc64-unknown-linux-musl
on-request: true
feature-sets:
  - {name: pwr8, cpu: pwr8}
  - {name: pwr7, cpu: pwr7}
  - {name: pwr9, cpu: pwr9}
  - {name: pwr10, cpu: pwr10}
  - {name: g5, cpu: g5}
conventions:
  # Without VSX, an fp128 travels in other registers.
  - {needs: "+vsx", runner: ppc64}
  - {needs: "+hard-float", clang-flags: [-mcpu=970]}
emulator: [qemu-ppc64, -cpu, power10]
emulator-lacks: [isa-future-instructions]
emulator-doubts:
  # QEMU 7.2 and 10.0 put a denormal in every class.
  - instruction: xststdcsp
    probe: "li 3, 0x36B; sldi 3, 3, 52; mtvsrd 0, 3; xststdcsp 0, 0, 64; bnelr; trap"
  # QEMU 7.2 and 10.0 round to double first.
  - instruction: xscvsxdsp,xscvuxdsp
    converts-from: 54
    probe: "li 3, 1; sldi 4, 3, 60; sldi 3, 3, 36; add 3, 3, 4; addi 3, 3, 1; mtvsrd 0, 3; xscvsxdsp 1, 0; fcfids 0, 0; fcmpu 0, 0, 1; beqlr; trap"
  # QEMU 7.2 converts each lane after a NaN as if it were one.
  - instruction: xvcvspsxws,xvcvspuxws,xvcvspsxds,xvcvspuxds,xvcvdpsxws,xvcvdpuxws,xvcvdpsxds,xvcvdpuxds
    probe: "li 3, -1; lis 4, 0x4000; sldi 4, 4, 32; mtvsrdd 0, 3, 4; xvcvdpuxds 0, 0; mfvsrld 3, 0; cmpdi 3, 2; beqlr; trap"
# GlobalISel refuses every function of a big-endian PowerPC.
selectors: [dag, fast]
