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
