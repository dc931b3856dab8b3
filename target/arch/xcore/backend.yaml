version: 1
name: xcore
triple: xcore
# The stack is never realigned.
refusals: [emitPrologue unsupported alignment]
