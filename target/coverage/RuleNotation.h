// A rule of GlobalISel's match tables as text.

#pragma once

#include "target/coverage/MarkedRules.h"

namespace iselfuzz {

struct RuleText {
  /// The opcode or the intrinsic that the rule starts from.
  std::string Root;
  /// Such as "(G_ADD:s32 (G_MUL ?:s32, ?:s32), ?:s32) -> MADDWrrr".
  std::string Whole;
};

RuleText describeRule(RuleSteps Rule, const RuleTerms &Terms,
                      const TargetInstrInfo &Opcodes);

} // namespace iselfuzz
