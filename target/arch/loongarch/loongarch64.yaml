version: 1
name: loongarch64
triple: loongarch64-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: lsx, features: "+d,+lsx"}
  - {name: base, features: "+d,-lsx"}
  - {name: lasx, features: "+d,+lasx"}
conventions:
  - {abi: lp64d, needs: "+lasx", clang-flags: [-mlasx, -mno-relax]}
  - {abi: lp64d, needs: "+lsx", clang-flags: [-mlsx, -mno-relax]}
  - {abi: lp64d, needs: "+d", clang-flags: [-mno-lsx, -mno-relax]}
  - {abi: lp64s, clang-flags: [-msoft-float, -mno-lsx, -mno-relax]}
emulator: [qemu-loongarch64]
emulator-may-lack: [lsx, frecipe, lam-bh, lamcas, scq]
