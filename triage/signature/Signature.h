// One line that is equal for failures of one cause. See docs/findings.md.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// Such as "selection-failure x86_64 gisel: unable to legalize G_LOAD odd".
/// Empty if \p Seen is no finding.
std::string signatureOf(const Judgement &Seen, const TargetSpec &Target,
                        Selector Which);

inline std::string signatureOf(const FailingCase &Failing) {
  return signatureOf(Failing.Seen, Failing.Target, Failing.Which);
}

/// The signature that the case has before reduction finds its core and scope.
std::string plainSignatureOf(const Judgement &Seen, const TargetSpec &Target,
                             Selector Which);

/// The plain signature without the program's shape: what reduction must keep.
std::string causeOf(const Judgement &Seen, const TargetSpec &Target,
                    Selector Which);

/// Whether the compiler's own words tell too little, so that the signature
/// holds the program's shape and is settled only after reduction.
bool dependsOnShape(const Judgement &Seen);

/// \p Pass without the target that a combiner is named after.
StringRef passOnAnyTarget(StringRef Pass);

/// A miscompile's culprit, such as "G_SEXT_INREG" or "G_STORE WidenScalar".
/// Empty unless it can be relied on.
StringRef culpritWithoutTypes(const Judgement &Seen);

bool isAssertion(const CompileFailure &Failure);

/// Whether the compiler ran until it was killed, which takes seconds.
bool isTimeOut(const Judgement &Seen);

} // namespace iselfuzz
