function(add_riscv_runner triple isa abi)
  add_runner(${triple}-${abi} entry.s --target=${triple}-linux-gnu -march=${isa}
    -mabi=${abi} LLVM_MC -mattr=+d -target-abi=${abi})
endfunction()

add_riscv_runner(riscv64 rv64i lp64)
add_riscv_runner(riscv64 rv64if lp64f)
add_riscv_runner(riscv64 rv64ifd lp64d)
add_riscv_runner(riscv32 rv32i ilp32)
add_riscv_runner(riscv32 rv32if ilp32f)
add_riscv_runner(riscv32 rv32ifd ilp32d)
