#include "target/compile/Refusal.h"

namespace iselfuzz {

/// How LLVM's backends word a refusal. A bare "unsupported" is not among them:
/// the legalizers say it of their own gaps.
static constexpr StringLiteral RefusalPhrases[] = {
    // In general.
    "not support", "not yet support", "doesn't support", "only support",
    "is unsupported", "not allowed", "only allowed", "are allowed",
    "not permitted", "is prohibited", "not compatible", "incompatible with",
    " require", "unimplemented on AIX",
    // Calls.
    "musttail", "ABI-changing tail call", "guaranteed tail call", "GHC ",
    "unsupported calling convention", "unimplemented calling convention",
    "unsupported variadic", "register return with", "interrupt", "ISRs cannot",
    "inalloca attribute", "operand bundles", "segmented stacks",
    "unsupported stack",
    // What the case names.
    "unsupported GC", "no GCMetadataPrinter", "invalid register name",
    "non-reserved register", "invalid type for register", "inline asm",
    "unsupported asm", "unsupported code model", "COMDAT", "unaligned atomic",
    "Cannot cast between two non-generic"};

bool isRefusal(const CompileFailure &Failure, const TargetSpec &Target,
               const Toolchain &Tools) {
  StringRef Message = Failure.Message;
  if (Failure.How != CompileFailure::Ending::FatalError)
    return false;
  auto Says = [&](StringRef Part) {
    return Message.contains_insensitive(Part);
  };
  if (any_of(Target.Refusals, Says))
    return true;
  if (Failure.What != CompileFailure::Kind::Crash)
    return false;
  // reportFatalUsageError exits without a stack. From an external llc, a stack
  // may be missing for other reasons.
  if (Tools.isLinked() && Failure.Blamed.Frames.empty() &&
      Failure.Blamed.Pass.empty())
    return true;
  // Whether a scalable vector is supported is the legalizer's own business.
  return any_of(RefusalPhrases, Says) && !Says("scalable");
}

} // namespace iselfuzz
