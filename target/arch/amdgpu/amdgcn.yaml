version: 1
name: amdgcn
triple: amdgcn-amd-amdhsa
feature-sets:
  - {name: gfx900, cpu: gfx900}
  - {name: gfx803, cpu: gfx803}
  - {name: gfx90a, cpu: gfx90a}
  - {name: gfx1030, cpu: gfx1030}
  - {name: gfx1100, cpu: gfx1100}
  - {name: gfx1200, cpu: gfx1200}
address-spaces:
  - {number: 0, casts-to: [1, 3, 4, 5]}                       # flat
  - {number: 1, casts-to: [0, 4], holds-globals: true}        # global
  - {number: 3, null-value: -1, widening: aperture, casts-to: [0]}  # local
  - {number: 4, casts-to: [0, 1], read-only: true, holds-globals: true}  # constant
  - {number: 5, null-value: -1, widening: aperture, casts-to: [0]}  # private
  - {number: 7}                                               # buffer, 160 bits
