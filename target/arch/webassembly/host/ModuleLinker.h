// Links WebAssembly objects into one module. wasm-ld cannot give a symbol a
// fixed address or export a local one, and takes longer than a compile.

#pragma once

#include "target/exec/Linker.h"

#include "llvm/BinaryFormat/Wasm.h"

namespace iselfuzz {

/// What the module of the helpers offers.
struct RuntimeExports {
  StringMap<wasm::WasmSignature> Functions;
  StringMap<uint64_t> Variables;
};

Expected<RuntimeExports> readExports(StringRef Module);

/// The image's code is a module without data. It imports the memory, the stack
/// pointer and helpers from "env", and exports the "table" in which a
/// function's address is its index.
Expected<LinkedImage> linkModule(const RuntimeExports &Runtime,
                                 ArrayRef<StringRef> Objects,
                                 const StringMap<uint64_t> &Externals);

} // namespace iselfuzz
