version: 1
name: i686
triple: i686-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: sse2, cpu: pentium4}
  - {name: sse4, cpu: x86-64-v2}
  - {name: avx2, cpu: x86-64-v3}
conventions:
  - {needs: "+sse2,+x87,-soft-float", runner: i686}
  # Without SSE2, the LangRef warns that any result may come of x87 arithmetic.
  - {needs: "+x87,-soft-float", runner: i686, excess-precision: true}
emulator: [qemu-i386, -cpu, max]
emulator-lacks: [avx512f, avxvnni, avxifma, avxneconvert, fma4, gfni, tbm]
emulator-doubts:
  # QEMU reads the lanes that are masked off too, and may fault there.
  - instruction: vmaskmovps,vmaskmovpd,vpmaskmovd,vpmaskmovq
    probe: "xor %eax, %eax; vxorps %xmm0, %xmm0, %xmm0; vmaskmovps (%eax), %xmm0, %xmm0; ret"
