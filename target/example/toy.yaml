version: 1
name: toy
triple: toy
address-spaces:
  - {number: 0, casts-to: [1], holds-globals: true}
  - {number: 1, casts-to: [0]}
simulator:
  command: [toy-sim]
  takes: assembly
leave-out:
  # Toy has no instructions for these, and no runtime library to do them.
  - floats
  - atomics
  - division
  # LLVM's common code miscompiles loads and bitcasts of these.
  - packed-vectors
  # At an odd width, these take a remainder.
  - llvm.fshl
  - llvm.fshr
  - G_ROTL
  - G_ROTR
  # GlobalISel has no way to lower these for every type.
  - llvm.experimental.vector.compress
  - uncommon-intrinsics
  - llvm.memset.inline
  - llvm.vector.reverse
  # Only a backend that asks for these is given them.
  - G_BRJT
  - combiner-opcodes
