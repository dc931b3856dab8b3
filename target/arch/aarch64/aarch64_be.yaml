version: 1
name: aarch64_be
triple: aarch64_be-unknown-linux-gnu
on-request: true
feature-sets:
  - {name: neon}
  - {name: v8.6, features: "+v8.6a,+fullfp16,+dotprod"}
conventions:
  - {needs: "+fp-armv8"}
emulator: [qemu-aarch64_be, -cpu, "max,pauth-impdef=on"]
emulator-may-lack: [cssc, lse128, mops, rcpc3, sme2, sve2p1]
# GlobalISel refuses every function of a big-endian AArch64.
selectors: [dag, fast]
