version: 1
name: x86_64
triple: x86_64-unknown-linux-gnu
feature-sets:
  - {name: baseline, cpu: x86-64}
  - {name: sse4, cpu: x86-64-v2}
  - {name: avx2, cpu: x86-64-v3}
  - {name: avx512, cpu: x86-64-v4}
conventions:
  - {needs: "+sse2,-soft-float", runner: x86_64, rounds-dynamically: true}
emulator: [qemu-x86_64, -cpu, max]
emulator-lacks: [avx512f, avxvnni, avxifma, avxneconvert, egpr, fma4, gfni, ndd, tbm]
emulator-doubts:
  # QEMU reads the lanes that are masked off too, and may fault there.
  - instruction: vmaskmovps,vmaskmovpd,vpmaskmovd,vpmaskmovq
    probe: "xor %eax, %eax; vxorps %xmm0, %xmm0, %xmm0; vmaskmovps (%eax), %xmm0, %xmm0; ret"
address-spaces:
  - {number: 0, casts-to: [270, 271, 272], holds-globals: true}
  - {number: 270, widening: sign, casts-to: [0, 272]}
  - {number: 271, widening: zero, casts-to: [0, 272]}
  - {number: 272, casts-to: [0, 270, 271]}
