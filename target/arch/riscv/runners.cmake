function(add_riscv_runner triple isa abi float_bytes)
  add_runner(${triple}-${abi} entry.s --target=${triple}-linux-gnu -march=${isa}
    -mabi=${abi} LLVM_MC -mattr=+d -target-abi=${abi})
endfunction()

add_riscv_runner(riscv64 rv64i lp64 0)
add_riscv_runner(riscv64 rv64if lp64f 4)
add_riscv_runner(riscv64 rv64ifd lp64d 8)
add_riscv_runner(riscv32 rv32i ilp32 0)
add_riscv_runner(riscv32 rv32if ilp32f 4)
add_riscv_runner(riscv32 rv32ifd ilp32d 8)
