version: 1
name: loongarch32
triple: loongarch32-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: double, features: "+d"}
  - {name: soft}
conventions:
  - {abi: ilp32d, needs: "+d", clang-flags: [-mdouble-float, -mno-lsx, -mno-relax]}
  - {abi: ilp32s, clang-flags: [-msoft-float, -mno-lsx, -mno-relax]}
emulator: [bash, ../runner/arch/loongarch/qemu-loongarch32.sh]
# Its moves to an integer register may leave a value that is not sign-extended.
emulator-lacks: [lsx]
emulator-may-lack: [frecipe]
