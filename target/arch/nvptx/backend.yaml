version: 1
name: nvptx
triple: nvptx64
address-spaces:
  - {number: 0, casts-to: [1, 3, 4, 5]}                                # generic
  - {number: 1, casts-to: [0], holds-globals: true}                    # global
  - {number: 3, widening: aperture, casts-to: [0]}                     # shared
  - {number: 4, casts-to: [0], read-only: true, holds-globals: true}   # constant
  - {number: 5, widening: aperture, casts-to: [0]}                     # local
refusals: [PTX does not support, NVPTX backend does not support, requires PTX ISA]
