version: 1
name: thumbv8m
triple: thumbv8.1m.main-unknown-none-eabihf
on-request: true
feature-sets:
  - {name: mve.fp, features: "+mve.fp,+fp64"}
  - {name: mve, features: "+mve"}
  - {name: m55, cpu: cortex-m55}
emulator: [qemu-arm, -cpu, cortex-m55]
emulator-doubts:
  # QEMU 11.1 wants these aligned to a word, and LLVM only to an element.
  - instruction: vld20.8,vld20.16,vld40.8,vld40.16,vst20.8,vst20.16,vst40.8,vst40.16
    raises: SIGBUS
    probe: "sub sp, #72; add r0, sp, #2; vld20.8 {q0, q1}, [r0]; vld40.16 {q0, q1, q2, q3}, [r0]; vst20.16 {q0, q1}, [r0]; vst40.8 {q0, q1, q2, q3}, [r0]; add sp, #72; bx lr"
