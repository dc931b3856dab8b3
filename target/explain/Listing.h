// A function's operations at one moment of a compile, and what a step changed
// among them.

#pragma once

#include "support/Backtrace.h"
#include "target/explain/Blame.h"

namespace iselfuzz {

/// An instruction or a node that something depends on.
struct ListedOperation {
  /// Equal at two moments of one compile if it is the same operation.
  uint64_t Identity = 0;
  std::string Text;
  BlamedStep Step;
  /// Whether it only passes values on or is a constant, and so says little.
  bool IsGlue = false;
  /// The stack that made it, if that was watched.
  RawStack Made;
};

/// Operands come before their users.
using Listing = std::vector<ListedOperation>;

struct Change {
  /// The outermost operation that went, and the one that came if any did.
  std::vector<BlamedStep> Steps;
  /// A few lines each.
  std::string Before, After;
  /// Those that made the new operations, or else the one that took the step.
  std::vector<RawStack> Stacks;
};

/// \p Taking is the stack of the step between the two listings.
Change findChange(const Listing &Before, const Listing &After,
                  const RawStack &Taking);

/// Puts \p Made into \p Blamed, with the function of LLVM that its stacks have
/// in common. \p Backend is named as in LLVM's source tree. Not for a worker,
/// which has no room for the program's symbols.
void blameOn(const Change &Made, StringRef Backend, Blame &Blamed);

} // namespace iselfuzz
