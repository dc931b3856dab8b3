version: 1
name: bpf
triple: bpfel
leave-out: [floats, aggregates, dynamic-alloca]
max-parameters: 5
