// One line that is equal for failures of one cause:
//
//   VERDICT TARGET SELECTOR: CAUSE [SHAPE] {VARIANT}

#pragma once

#include "oracles/core/Judgement.h"

#include "llvm/Support/JSON.h"

namespace iselfuzz {

/// The verdicts that findings have, worst first.
inline constexpr Verdict FindingVerdicts[] = {
    Verdict::Miscompile, Verdict::Crash, Verdict::Hang, Verdict::Verifier,
    Verdict::SelectionFailure};

struct Signature {
  /// If it is no finding's, the signature prints as "".
  Verdict Kind = Verdict::Inconclusive;
  /// Either may be "any".
  std::string Target, Which;
  /// Such as "unable to legalize G_LOAD odd". May be empty.
  std::string Cause;
  /// The program's shape, where the cause tells too little. See shapeOf.
  std::optional<std::string> Shape;
  /// What tells apart bugs that have all the rest in common. See variantOf.
  std::string Variant;

  std::string str() const;
  /// What str() has after the colon.
  std::string tail() const;
  static std::optional<Signature> parse(StringRef Text);
  /// The same for the text after the verdict.
  static std::optional<Signature> parse(Verdict Kind, StringRef Rest);

  /// Whether it tells of a miscompiled program, and not of the fault.
  bool describesProgram() const {
    return Kind == Verdict::Miscompile && (Shape || !Variant.empty());
  }

  Signature withoutVariant() const {
    return {Kind, Target, Which, Cause, Shape, ""};
  }
  Signature causeAlone() const {
    return {Kind, Target, Which, Cause, std::nullopt, ""};
  }

  /// By the text, since a cause may end as if it had a shape.
  bool operator==(const Signature &Other) const { return str() == Other.str(); }
  bool operator<(const Signature &Other) const { return str() < Other.str(); }
};

inline json::Value toJSON(const Signature &Name) { return Name.str(); }
bool fromJSON(const json::Value &Stored, Signature &Name, json::Path Where);

} // namespace iselfuzz
