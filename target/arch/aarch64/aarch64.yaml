version: 1
name: aarch64
triple: aarch64-unknown-linux-gnu
feature-sets:
  - {name: neon}
  - {name: fp16, features: "+fullfp16"}
  - {name: dotprod, features: "+dotprod,+lse"}
  - {name: v8.6, features: "+v8.6a,+fullfp16,+dotprod"}
  - {name: sve2, features: "+sve2"}
conventions:
  - {needs: "+fp-armv8", runner: aarch64}
emulator: [qemu-aarch64, -cpu, "max,pauth-impdef=on"]
emulator-lacks: [cssc, mops, sme2, sve2p1]
