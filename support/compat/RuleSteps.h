// What differs between versions in the byte code of GlobalISel's match tables.

#pragma once

#include "support/LLVM.h"

#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutor.h"

namespace iselfuzz::rulestep {

// NOLINTBEGIN(readability-identifier-naming): these are LLVM's names.

/// A step that the linked LLVM lacks has a number that no byte has.
#define HAS(Step) inline constexpr unsigned Step = llvm::Step
#define LACKS(Step) inline constexpr unsigned Step = 256 + __LINE__

#if LLVM_VERSION_MAJOR >= 20
HAS(GIM_CheckNumOperandsLE);
HAS(GIM_CheckNumOperandsGE);
HAS(GIR_CopyRemaining);
#else
LACKS(GIM_CheckNumOperandsLE);
LACKS(GIM_CheckNumOperandsGE);
LACKS(GIR_CopyRemaining);
#endif

#if LLVM_VERSION_MAJOR >= 21
HAS(GIM_CheckLeafOperandPredicate);
HAS(GIM_CheckAllSameOperand);
HAS(GIM_CheckAllSameOperandIgnoreCopies);
#else
LACKS(GIM_CheckLeafOperandPredicate);
LACKS(GIM_CheckAllSameOperand);
LACKS(GIM_CheckAllSameOperandIgnoreCopies);
#endif

#if LLVM_VERSION_MAJOR >= 23
LACKS(GIM_CheckFeatures);
HAS(GIM_Try_CheckFeatures);
HAS(GIM_SwitchTypeShape);
#else
HAS(GIM_CheckFeatures);
LACKS(GIM_Try_CheckFeatures);
LACKS(GIM_SwitchTypeShape);
#endif

#undef HAS
#undef LACKS
// NOLINTEND(readability-identifier-naming)

inline constexpr bool ChecksFeaturesInTry = LLVM_VERSION_MAJOR >= 23;

} // namespace iselfuzz::rulestep
