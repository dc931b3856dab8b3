version: 1
name: hexagon
triple: hexagon-unknown-linux-musl
on-request: true
feature-sets:
  - {name: v67, cpu: hexagonv67}
  - {name: v60, cpu: hexagonv60}
  - {name: hvx, cpu: hexagonv66, features: "+hvxv66,+hvx-length128b"}
  - {name: v73, cpu: hexagonv73}
conventions:
  # lld cannot link what is addressed from the global pointer.
  - needs: "+hvx-length128b"
    clang-flags: [-mv66, -G0, -mhvx, -mhvx-length=128b]
    llc-options: [-hexagon-small-data-threshold=0]
  - clang-flags: [-mv66, -G0]
    llc-options: [-hexagon-small-data-threshold=0]
emulator: [qemu-hexagon]
emulator-lacks: [hvx-length64b, hvx-qfloat, hvx-ieee-fp]
