version: 1
name: wasm32
triple: wasm32-unknown-unknown
on-request: true
feature-sets:
  - {name: generic}
  - {name: mvp, cpu: mvp}
  - {name: simd128, features: "+simd128"}
  - {name: tail-call, features: "+tail-call,+simd128,+atomics"}
conventions:
  - {clang-flags: [-mcpu=mvp], linker: [wasm-ld]}
emulator: [node]
# Node refuses a module with an instruction that it lacks.
emulator-may-lack: [relaxed-simd, fp16, wide-arithmetic]
