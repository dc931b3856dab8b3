version: 1
name: spirv
triple: spirv64
# Its types live in a table beside the function, which MIR's text lacks.
leave-out: [mir, odd-integers, bfloat, fp128]
max-integer-width: 64
refusals:
  - requires the following SPIR-V extension
  - SPIR-V requirements
  - Unsupported Integer width
