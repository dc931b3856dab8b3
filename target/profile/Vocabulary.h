// The words by which a profile names types and operations.

#pragma once

#include "target/ops/Operation.h"

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace iselfuzz::vocabulary {

/// The words for one thing, its own name first.
using Names = SmallVector<std::string, 4>;

Names ofInteger(unsigned Width);
/// Empty if no IEEE format has that width.
Names ofFloat(unsigned Width);
/// \p Ty is no vector. Empty for what is no value, such as a label.
Names ofScalar(Type *Ty);
Names ofVector(const Names &Lane, unsigned Lanes);
Names ofOperation(IROpcode Opcode);
/// A generic opcode also goes by the words for the IR that it comes from.
Names ofOperation(unsigned GenericOpcode);
StringRef ofFamily(Family::Set Members);

bool namesType(StringRef Word);
bool namesOperation(StringRef Word);
/// Whether it stands for several types, or several operations.
bool namesGroup(StringRef Word);
/// The type that is called, say, "i24" or "v4f32". Null for any other word.
Type *typeNamed(StringRef Word, LLVMContext &Context);
/// A known word that \p Word may be a slip for, or "".
StringRef nearestWord(StringRef Word);

} // namespace iselfuzz::vocabulary
