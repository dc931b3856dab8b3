version: 1
# amdgcn has a profile of its own.
name: r600
triple: r600
leave-out: [double, calls]
