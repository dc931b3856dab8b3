// What JITLink lacks or gets wrong for 32-bit ARM.

#pragma once

#include "support/LLVM.h"

#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace iselfuzz {

/// Changes the bytes of \p Object. The graph must be linked with addARMPasses.
Expected<std::unique_ptr<jitlink::LinkGraph>>
readARMObject(WritableMemoryBuffer &Object,
              std::shared_ptr<orc::SymbolStringPool> Names);

void addARMPasses(jitlink::PassConfiguration &Passes);

/// 1 for a Thumb function, whose address has that bit set, and else 0.
uint64_t thumbBit(const jitlink::LinkGraph &Graph, const jitlink::Symbol &S);

} // namespace iselfuzz
