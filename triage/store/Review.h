// What a run learnt about a patch, beside its findings.

#pragma once

#include "support/JSONFields.h"

namespace iselfuzz {

/// Counts of programs, each under all of its selectors.
struct ChangeTally {
  /// Those that both compilers were given, and those that they compiled
  /// differently.
  uint64_t Compared = 0, Changed = 0;
  /// Of the changed, those with more and with fewer bytes of code.
  uint64_t Grew = 0, Shrank = 0;

  ChangeTally &operator+=(const ChangeTally &More);
  /// A sentence, which says plainly if nothing changed.
  std::string describe() const;
  bool operator==(const ChangeTally &) const = default;
};

struct CodeSize {
  /// Bytes is 0 if the backend writes no objects.
  uint64_t Instructions = 0, Bytes = 0;
  /// The instructions and labels, a line each.
  std::vector<std::string> Assembly;

  bool operator==(const CodeSize &) const = default;
};

/// A case whose code is right, but longer than a yardstick's.
struct WorseCase {
  /// Such as "riscv64-dag-3fa9c2d1".
  std::string Id;
  std::string Target, Which;
  /// "baseline", or "dag" for GlobalISel beside SelectionDAG.
  std::string Against;
  /// The case, the name of its file, and the llc command for that.
  std::string Text, File;
  std::vector<std::string> Command;
  CodeSize Before, After;
  /// The mnemonics that it has more and fewer of, sorted.
  std::vector<std::string> Added, Removed;
  /// How many cases grew in this way.
  uint64_t Count = 1;
  bool IsReduced = false;

  /// Such as "riscv64 dag: 3 to 4 instructions, 10 to 14 bytes (+slli)".
  std::string title() const;
  /// Whether \p Large may have grown for the same reason, among others.
  bool explains(const WorseCase &Large) const;
  bool operator==(const WorseCase &) const = default;
};

/// A function of LLVM that a patch touches.
struct TouchedFunction {
  std::string Name;
  /// 0 blocks if it could not be watched.
  uint64_t Blocks = 0, Reached = 0;
  /// Why it could not, or what was watched in its place.
  std::string Note;

  /// Such as "31 of 40 blocks (77%)".
  std::string describeReach() const;
  bool operator==(const TouchedFunction &) const = default;
};

void mapFields(JSONFields &Fields, ChangeTally &Counts);
void mapFields(JSONFields &Fields, CodeSize &Size);
void mapFields(JSONFields &Fields, WorseCase &Worse);
void mapFields(JSONFields &Fields, TouchedFunction &Touched);

} // namespace iselfuzz
