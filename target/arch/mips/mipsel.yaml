version: 1
name: mipsel
triple: mipsel-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: r2, cpu: mips32r2}
  - {name: mips2, cpu: mips2}
  - {name: r6, cpu: mips32r6}
  - {name: msa, cpu: mips32r5, features: "+fp64,+msa"}
  # FastISel takes no other code.
  - {name: pic, cpu: mips32r2, llc-options: [-relocation-model=pic]}
# Each processor has IEEE 754-2008's NaNs, since LLVM does not model the older kind.
conventions:
  - abi: o32
    needs: "+mips32r6,-mips3,-soft-float,-single-float"
    clang-flags: [-march=mips32r6, -mno-abicalls, -G0]
    emulator: [qemu-mipsel, -cpu, mips32r6-generic]
  - abi: o32
    needs: "+soft-float,-mips32r6,-mips3"
    clang-flags: [-march=mips32r2, -mnan=2008, -msoft-float, -mno-abicalls, -G0]
  - abi: o32
    needs: "+fp64,-mips32r6,-mips3,-single-float"
    clang-flags: [-march=mips32r5, -mnan=2008, -mfp64, -mmsa, -mno-abicalls, -G0]
  - abi: o32
    needs: "-mips32r6,-mips3,-single-float"
    clang-flags: [-march=mips32r2, -mnan=2008, -mfp32, -mno-abicalls, -G0]
emulator: [qemu-mipsel, -cpu, P5600]
emulator-lacks: [mips16, micromips]
emulator-may-lack: [dsp]
