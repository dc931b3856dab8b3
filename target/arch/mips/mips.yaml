version: 1
name: mips
triple: mips-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: r2, cpu: mips32r2}
  - {name: mips2, cpu: mips2}
  - {name: r6, cpu: mips32r6}
  - {name: msa, cpu: mips32r5, features: "+fp64,+msa"}
  # FastISel takes no other code.
  - {name: pic, cpu: mips32r2, llc-options: [-relocation-model=pic]}
conventions:
  - abi: o32
    needs: "+mips32r6,-mips3,-soft-float,-single-float"
    clang-flags: [-march=mips32r6, -mno-abicalls, -G0]
    emulator: [qemu-mips, -cpu, mips32r6-generic]
  # QEMU's one processor with MSA refuses a program that has the older NaNs.
  - abi: o32
    needs: "+msa,+fp64,-mips32r6,-mips3,-soft-float"
    features: "+nan2008"
    clang-flags: [-march=mips32r5, -mnan=2008, -mfp64, -mmsa, -mno-abicalls, -G0]
    emulator: [qemu-mips, -cpu, P5600]
  - abi: o32
    needs: "+soft-float,-mips32r6,-mips3"
    clang-flags: [-march=mips32r2, -msoft-float, -mno-abicalls, -G0]
  - abi: o32
    needs: "+fp64,-mips32r6,-mips3,-single-float"
    clang-flags: [-march=mips32r2, -mfp64, -mno-abicalls, -G0]
  - abi: o32
    needs: "-mips32r6,-mips3,-single-float"
    clang-flags: [-march=mips32r2, -mfp32, -mno-abicalls, -G0]
emulator: [qemu-mips, -cpu, 74Kf]
emulator-lacks: [mips16, micromips]
emulator-may-lack: [dsp]
