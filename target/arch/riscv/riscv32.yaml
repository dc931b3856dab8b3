version: 1
name: riscv32
triple: riscv32-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: gc, features: "+m,+a,+f,+d,+c"}
  - {name: i}
  - {name: im, features: "+m,+a"}
  - {name: imf, features: "+m,+a,+f"}
  - {name: zb, features: "+m,+a,+f,+d,+zba,+zbb,+zbc,+zbs,+zbkb,+zfh"}
  - {name: v, features: "+m,+a,+f,+d,+v"}
  - {name: zve32x, features: "+m,+a,+zve32x"}
conventions:
  - {abi: ilp32d, needs: "+d,-e", runner: riscv32-ilp32d, rounds-dynamically: true}
  - {abi: ilp32f, needs: "+f,-e", runner: riscv32-ilp32f}
  - {abi: ilp32, needs: "-e", runner: riscv32-ilp32}
emulator:
  - qemu-riscv32
  - -cpu
  - rv32,v=true,vext_spec=v1.0,vlen=128,elen=64,rvv_ta_all_1s=true,rvv_ma_all_1s=true,zba=true,zbb=true,zbc=true,zbs=true,zbkb=true
emulator-lacks: [zcmp, zcmt, zfinx]
emulator-switches: [zabha, zacas, zawrs, zbkc, zbkx, zcb, zcmop, zfa, zfbfmin, zfh, zfhmin, zicond, zimop, zknd, zkne, zknh, zksed, zksh,
  zvbb, zvbc, zvfbfmin, zvfbfwma, zvfh, zvfhmin, zvkb, zvkg, zvkned, zvknha, zvknhb, zvksed, zvksh]
emulator-doubts:
  # QEMU 7.2 slides in only the low half of a double.
  - instruction: vfslide1down.vf,vfslide1up.vf
    probe: "li a0, 1; fcvt.d.w fa0, a0; vsetivli zero, 1, e64, m1, ta, ma; vfslide1down.vf v8, v8, fa0; vfmv.f.s fa1, v8; feq.d a0, fa0, fa1; bnez a0, 1f; unimp; 1: ret"
