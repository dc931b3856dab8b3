version: 1
name: bpf
triple: bpfel
leave-out: [floats, aggregates, dynamic-alloca]
max-parameters: 5
# A result must fit in one register.
refusals: [unable to allocate function return]
