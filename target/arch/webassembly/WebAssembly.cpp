#include "target/arch/Architecture.h"
#include "target/arch/webassembly/host/Node.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// These are overloaded only so that wasm32 and wasm64 can share them.
static bool hasRightWidth(CallBase &Call, VectorType *) {
  return !Call.getCalledOperand()->getName().starts_with("llvm.wasm.tls.") ||
         Call.getType()->isIntegerTy(
             Call.getDataLayout().getPointerSizeInBits());
}

extern constexpr Architecture WebAssemblyArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isWasm(); },
    .StartRunner = startNode,
    .Models =
        [](const Triple &) {
          return std::vector<StringRef>{"-relocation-model=pic"};
        },
    .Intrinsics = {.Complete = hasRightWidth}};

} // namespace iselfuzz
