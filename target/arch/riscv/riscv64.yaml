version: 1
name: riscv64
triple: riscv64-unknown-linux-gnu
feature-sets:
  - {name: gc, features: "+m,+a,+f,+d,+c"}
  - {name: i}
  - {name: im, features: "+m,+a"}
  - {name: imf, features: "+m,+a,+f"}
  - {name: zb, features: "+m,+a,+f,+d,+zba,+zbb,+zbc,+zbs,+zbkb,+zfh"}
  - {name: v, features: "+m,+a,+f,+d,+v"}
  - {name: rva23, features: "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbs,+zcb,+zfa,+zfh,+zicond,+zvbb,+zvfh"}
conventions:
  - {abi: lp64d, needs: "+d,-e", runner: riscv64-lp64d, rounds-dynamically: true}
  - {abi: lp64f, needs: "+f,-e", runner: riscv64-lp64f}
  - {abi: lp64, needs: "-e", runner: riscv64-lp64}
emulator:
  - qemu-riscv64
  - -cpu
  - rv64,v=true,vext_spec=v1.0,vlen=128,elen=64,rvv_ta_all_1s=true,rvv_ma_all_1s=true,zba=true,zbb=true,zbc=true,zbs=true,zbkb=true
emulator-lacks: [zcmp, zcmt, zfinx]
emulator-switches: [zabha, zacas, zawrs, zbkc, zbkx, zcb, zcmop, zfa, zfbfmin, zfh, zfhmin, zicond, zimop, zknd, zkne, zknh, zksed, zksh,
  zvbb, zvbc, zvfbfmin, zvfbfwma, zvfh, zvfhmin, zvkb, zvkg, zvkned, zvknha, zvknhb, zvksed, zvksh]
emulator-doubts:
  # QEMU 7.2 counts on into the upper half of the register.
  - instruction: ctzw
    probe: "li a0, 1; slli a0, a0, 63; ctzw a0, a0; li a1, 32; beq a0, a1, 1f; unimp; 1: ret"
