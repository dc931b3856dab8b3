version: 1
name: ppc64le
triple: powerpc64le-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: pwr8, cpu: pwr8}
  - {name: pwr9, cpu: pwr9}
  - {name: pwr10, cpu: pwr10}
conventions:
  # Without VSX, an fp128 travels in other registers.
  - {needs: "+vsx", runner: ppc64le}
emulator: [qemu-ppc64le, -cpu, power10]
emulator-lacks: [isa-future-instructions]
emulator-doubts:
  # QEMU 7.2 puts a denormal in every class.
  - instruction: xststdcsp
    probe: "li 3, 0x36B; sldi 3, 3, 52; mtvsrd 0, 3; xststdcsp 0, 0, 64; bnelr; trap"
