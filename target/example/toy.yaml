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
  # LLVM's own type legalizer miscompiles loads and bitcasts of these.
  - packed-vectors
  # At an odd width, these take a remainder.
  - llvm.fshl
  - llvm.fshr
  - G_ROTL
  - G_ROTR
  # GlobalISel has no way to lower these for every type.
  - llvm.experimental.vector.compress
  - G_VECTOR_COMPRESS
  - llvm.memset.inline
  - llvm.vector.reverse
  # Only a backend that asks for these is given them.
  - G_BRJT
  - G_UAVGFLOOR
  - G_UAVGCEIL
  - G_SAVGFLOOR
  - G_SAVGCEIL
  - G_TRUNC_SSAT_S
  - G_TRUNC_SSAT_U
  - G_TRUNC_USAT_U
  - G_SBFX
  - G_UBFX
  - G_INDEXED_LOAD
  - G_INDEXED_SEXTLOAD
  - G_INDEXED_ZEXTLOAD
  - G_INDEXED_STORE
  - G_BZERO
