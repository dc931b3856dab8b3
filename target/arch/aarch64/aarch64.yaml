version: 1
name: aarch64
triple: aarch64-unknown-linux-gnu
feature-sets:
  - {name: neon}
  - {name: fp16, features: "+fullfp16"}
  - {name: dotprod, features: "+dotprod,+lse"}
  - {name: v8.6, features: "+v8.6a,+fullfp16,+dotprod"}
  - {name: sve2, features: "+sve2"}
  - {name: sve, features: "+sve"}
  - {name: v9, features: "+v9a,+sve2,+sve2-bitperm,+bf16,+i8mm,+fp16fml,+sha3"}
conventions:
  - {needs: "+fp-armv8", runner: aarch64, rounds-dynamically: true}
emulator: [qemu-aarch64, -cpu, "max,pauth-impdef=on"]
emulator-may-lack: [cssc, lse128, mops, rcpc3, sme2, sve2p1]
