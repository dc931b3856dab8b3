// Gives a failure its signature.

#pragma once

#include "triage/signature/FailingCase.h"
#include "triage/signature/Signature.h"

namespace iselfuzz {

/// It has no variant.
Signature signatureOf(const FailingCase &Failing);

/// The signature that the case has before reduction finds its core and scope.
Signature plainSignatureOf(const FailingCase &Failing);

/// The plain signature without the program's shape: what reduction must keep.
Signature causeOf(const Judgement &Seen, const TargetSpec &Target,
                  Selector Which);
inline Signature causeOf(const FailingCase &Failing) {
  return causeOf(Failing.Seen, Failing.Target, Failing.Which);
}

/// Whether the compiler's own words tell too little, so that the signature
/// holds the program's shape and is settled only after reduction.
bool dependsOnShape(const Judgement &Seen);

/// Whether the compiler ran until it was killed, which takes seconds.
bool isTimeOut(const Judgement &Seen);

} // namespace iselfuzz
