#include "oracles/core/Subject.h"

#include "oracles/inputs/InputText.h"
#include "oracles/lift/LiftCase.h"
#include "target/ir/IRText.h"
#include "target/ir/OlderIR.h"
#include "target/profile/LlcOptions.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

static Expected<LiftedFunction> liftOne(const TestCase &Case, StringRef Name,
                                        const TargetSpec &Target,
                                        Worker &Host) {
  auto Lifted = liftCase(Case, Target, Host);
  if (!Lifted)
    return Lifted.takeError();
  for (LiftedFunction &Candidate : *Lifted)
    if (Candidate.Name == Name)
      return std::move(Candidate);
  return createStringError("no machine function '" + Name + "'");
}

/// Attributes under which code needs another machine than the runner is.
static std::string unmetAssumption(const Module &M) {
  for (const Function &F : M) {
    if (F.getFnAttribute("use-soft-float").getValueAsBool())
      return "the runner has no helpers for use-soft-float";
    Attribute Scale = F.getFnAttribute(Attribute::VScaleRange);
    if (Scale.isValid() && (Scale.getVScaleRangeMin() > 2 ||
                            Scale.getVScaleRangeMax().value_or(16) < 16))
      return "vscale_range fixes the vector length";
  }
  return {};
}

/// On 32-bit x86, older versions pass an fp128 to a helper at another
/// alignment. The helpers follow the clang that builds them, which also builds
/// this file.
static bool mayMisplaceQuad(const Module &M, unsigned Version) {
  if (Triple(M.getTargetTriple()).getArch() != Triple::x86 ||
      std::min<unsigned>(Version, __clang_major__) >= 22)
    return false;
  auto IsQuad = [](const Value *V) {
    return V->getType()->getScalarType()->isFP128Ty();
  };
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F), [&](const Instruction &I) {
      return IsQuad(&I) || any_of(I.operand_values(), IsQuad);
    });
  });
}

Expected<std::unique_ptr<Subject>>
Subject::create(const TestCase &Case, StringRef Name, const TargetSpec &Target,
                const InputPlan &Inputs, const Toolchain &Tools, Worker &Host) {
  std::unique_ptr<Subject> Made(new Subject);
  Made->Case = Case;
  Made->Target = Target;
  Made->LLVMVersion = Tools.Major;
  Made->IRText = Case.Text;
  if (Case.Kind == CaseKind::MIR) {
    Expected<LiftedFunction> Lifted = liftOne(Case, Name, Target, Host);
    if (!Lifted)
      return Lifted.takeError();
    if (!Lifted->Executable)
      Made->NotCallable = Lifted->Reason;
    Made->Unfit = std::move(Lifted->Unfit);
    Made->IRText = std::move(Lifted->IR);
    if (Made->IRText.empty()) {
      Made->Trials.Reason = Lifted->Reason;
      return Made;
    }
  }

  if (Error Failure = parseIR(Made->IRText, Name, Made->Context, &Target)
                          .moveInto(Made->IR))
    return Failure;
  if (Tools.Major != LLVM_VERSION_MAJOR)
    Made->IR->setDataLayout(dataLayoutFor(Tools.Major, Target));
  Made->Reference = Made->IR->getFunction(Name);
  if (!Made->Reference || Made->Reference->isDeclaration())
    return createStringError("no function '" + Name + "' is defined");
  Made->LooseFloats = looseFloatOption(Target, *Made->IR);
  Made->Trials.Reason = unmetAssumption(*Made->IR);
  if (!Made->LooseFloats.empty())
    Made->Trials.Reason = "no result is known under " + Made->LooseFloats;
  if (mayMisplaceQuad(*Made->IR, Tools.Major))
    Made->Trials.Reason = "the helpers take an fp128 as only LLVM 22 passes it";
  if (!Made->Trials.Reason.empty())
    return Made;
  Made->TrialsToFind = Inputs.Count;
  Made->InputSeed = Inputs.Seed;
  if (Error Failure = Made->takeGivenInput(Inputs))
    return Failure;
  return Made;
}

Error Subject::takeGivenInput(const InputPlan &Inputs) {
  if (!Inputs.Given)
    return Error::success();
  Expected<CallInput> Input = parseInput(*Inputs.Given, *Reference);
  if (!Input) {
    if (Inputs.Strict)
      return Input.takeError();
    consumeError(Input.takeError());
    return Error::success();
  }
  RefOutcome Outcome = interpret(*Reference, *Input, Target.Semantics);
  if (Outcome.End == RefOutcome::Kind::Returned)
    Trials.add({std::move(*Input), std::move(Outcome)});
  else if (Outcome.End == RefOutcome::Kind::UndefinedBehavior)
    Trials.Reason = "undefined behaviour: " + Outcome.Reason;
  else
    Trials.Reason = Outcome.Reason;
  return Error::success();
}

std::string Subject::whyNotRun(Selector Which) const {
  if (Which == Selector::GlobalISel && !NotCallable.empty())
    return NotCallable + "; MIR runs if all of it can be lifted, it tracks "
                         "liveness and it keeps to C's calling convention";
  if (!LooseFloats.empty())
    return LooseFloats + " allows results that the LangRef does not; the code "
                         "would run without that option";
  if (Target.isExecuted())
    return "";
  return Target.WhyNotRun.empty() ? "there is no runner for " + Target.label()
                                  : Target.WhyNotRun;
}

const TrialSet &Subject::trials() {
  if (unsigned Count = std::exchange(TrialsToFind, 0)) {
    TrialSet Found = findTrials(*Reference, Target.Semantics, Count, InputSeed);
    // A given input goes first.
    if (!Trials.empty()) {
      Found.Inputs.insert(Found.Inputs.begin(), std::move(Trials.Inputs[0]));
      Found.Expected.insert(Found.Expected.begin(),
                            std::move(Trials.Expected[0]));
    }
    Trials = std::move(Found);
  }
  return Trials;
}

bool Subject::hasDefinedInput() const {
  return !Trials.empty() ||
         (TrialsToFind &&
          !findTrials(*Reference, Target.Semantics, 1, InputSeed).empty());
}

Expected<TestCase> Subject::caseFor(Selector Which) const {
  if (Case.Kind == CaseKind::MIR && Which == Selector::GlobalISel)
    return Case;
  if (!IR)
    return createStringError("SelectionDAG needs the case as IR, but " +
                             Trials.Reason);
  if (LLVMVersion >= LLVM_VERSION_MAJOR)
    return TestCase{CaseKind::IR, IRText};
  Expected<std::string> Older = printIRFor(LLVMVersion, *IR);
  if (!Older)
    return Older.takeError();
  return TestCase{CaseKind::IR, std::move(*Older)};
}

} // namespace iselfuzz
