// What a program really computes: the instructions that feed a result or an
// effect. A focus and a test's theme are both checked against these.

#pragma once

#include "target/profile/Vocabulary.h"

#include "llvm/CodeGenTypes/LowLevelType.h"

namespace llvm {
class MachineFunction;
class Module;
} // namespace llvm

namespace iselfuzz {

struct Computation {
  /// Its opcode or intrinsic, or else "splat", "atomic load" or "atomic store".
  std::string Operation;
  /// See Motif.
  std::string Kind;
  /// A profile's words for its operation and its types.
  vocabulary::Names Words;
  /// False if its operands, such as constants or poison, let it be folded away,
  /// or if only such instructions use it.
  bool IsLive = true;
};

std::vector<Computation> computationsOf(const Module &M);
std::vector<Computation> computationsOf(const MachineFunction &MF);

/// Whether something live goes by one of \p Words.
inline bool holdsAny(ArrayRef<Computation> Computed,
                     ArrayRef<std::string> Words) {
  return any_of(Computed, [&](const Computation &Each) {
    return Each.IsLive && any_of(Words, [&](const std::string &Word) {
             return is_contained(Each.Words, Word);
           });
  });
}
/// The same, and quick to say no.
bool holdsAny(const Module &M, ArrayRef<std::string> Words);

/// A profile's words for a type. A vector also goes by those for its lanes.
vocabulary::Names wordsFor(Type *Ty);
vocabulary::Names wordsFor(LLT Ty, bool AsFloat);

/// A Computation's Kind.
inline std::string kindName(bool IsFloat, bool IsVector, bool IsScalable) {
  return std::string(IsScalable ? "scalable " : "") +
         (IsFloat ? "float" : "integer") + (IsVector ? " vectors" : "s");
}

} // namespace iselfuzz
