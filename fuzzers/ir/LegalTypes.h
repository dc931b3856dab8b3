// The types that a backend has registers for.

#pragma once

#include "support/Worker.h"
#include "target/profile/TargetSpec.h"

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace iselfuzz::irgen {

/// An integer of 8 to 64 bits, a half, a float or a double, or a vector of one.
struct LegalType {
  unsigned Width = 0;
  bool IsFloat = false;
  /// 1 for a scalar.
  unsigned Lanes = 1;
  bool IsScalable = false;

  Type *in(LLVMContext &Context) const;
  bool operator==(const LegalType &) const = default;
};

/// Asks the linked LLVM's backend, once for each machine. Vectors have up to
/// 512 bits, and are scalable only if \p MayScale.
Expected<std::vector<LegalType>> legalTypesOf(const TargetSpec &Target,
                                              bool MayScale, Worker &Host);

} // namespace iselfuzz::irgen
