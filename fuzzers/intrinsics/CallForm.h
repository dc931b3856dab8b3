// The ways to call one of a target's intrinsics. LLVM's tables say which of its
// types are free, but only the backend knows which choices it can select.

#pragma once

#include "support/Worker.h"
#include "target/profile/TargetSpec.h"

#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

/// Choices that do not depend on the main vector type, so that a form that is
/// good for one is likely to be good for another.
struct CallForm {
  /// Picks the main type among the legal ones, and a second that is akin to it.
  uint64_t Main = 0, Kin = 0;
  /// Picks each free type from those two, their lanes, a mask and so on.
  std::vector<uint64_t> Types;
  uint64_t Immediates = 0;
};

struct LegalCall {
  CallForm Form;
  /// A module whose function makes the call. Its operands are parameters,
  /// unless they must be constants.
  std::string Text;
};

/// All of the intrinsics of \p Target that may be lone calls.
std::vector<Intrinsic::ID> candidateIntrinsics(const TargetSpec &Target);

/// A call of \p ID that compiles, if a search finds one. It starts from
/// \p Known, if that is given, and then gives up sooner.
Expected<std::optional<LegalCall>>
findLegalCall(const TargetSpec &Target, Intrinsic::ID ID, uint64_t Seed,
              const std::optional<CallForm> &Known, Worker &Host);

/// Whether LLVM can work out the types that follow from \p Overloads. It takes
/// for granted that one can be halved, for instance.
bool canDeriveTypes(Intrinsic::ID ID, ArrayRef<Type *> Overloads);

/// A selector may not look at the features, nor at an immediate's range. The
/// assembler does. This runs the backend on the module \p Text, and may crash.
bool compilesAndAssembles(StringRef Text, const TargetSpec &Target);

} // namespace iselfuzz
