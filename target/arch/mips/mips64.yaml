version: 1
name: mips64
triple: mips64-unknown-linux-gnuabi64
on-request: true
feature-sets:
  - {name: r2, cpu: mips64r2}
  - {name: mips3, cpu: mips3}
  - {name: r6, cpu: mips64r6}
  - {name: msa, cpu: mips64r5, features: "+msa"}
conventions:
  - abi: n64
    needs: "+mips64r6,-soft-float,-single-float"
    clang-flags: [-march=mips64r6, -mno-abicalls, -G0]
    emulator: [qemu-mips64, -cpu, I6400]
  - abi: n64
    needs: "+soft-float,-mips64r6"
    clang-flags: [-march=mips64r2, -msoft-float, -mno-abicalls, -G0]
  - abi: n64
    needs: "-mips64r6,-single-float"
    clang-flags: [-march=mips64r5, -mmsa, -mno-abicalls, -G0]
emulator: [qemu-mips64, -cpu, Loongson-3A4000]
emulator-lacks: [mips16, micromips, cnmips]
emulator-may-lack: [dsp]
