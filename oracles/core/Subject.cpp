#include "oracles/core/Subject.h"

#include "oracles/inputs/EveryInput.h"
#include "oracles/inputs/InputMemory.h"
#include "oracles/inputs/InputText.h"
#include "oracles/interp/Hosted.h"
#include "oracles/lift/LiftCase.h"
#include "support/compat/CodeGen.h"
#include "target/edit/MIREdits.h"
#include "target/ir/IRText.h"
#include "target/profile/LlcOptions.h"
#include "target/versions/Meanings.h"
#include "target/versions/OlderIR.h"
#include "target/versions/Spelling.h"
#include "target/versions/TypedMIR.h"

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

namespace {
struct UntypedCase {
  std::string Text;
  TargetSpec Target;
};
} // namespace

static Expected<std::string> addTypeKinds(const UntypedCase &Case) {
  auto Code = expectedToOptional(EditableMIR::parse(Case.Text, Case.Target));
  if (!Code || hasProperty(Code->MF, MachineProperty::Legalized))
    return Case.Text;
  return Code->print(/*WithKinds=*/true);
}
static const Job AddTypeKinds("add-type-kinds", addTypeKinds);

static bool touchesType(const Module &M, function_ref<bool(Type *)> IsWanted) {
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F), [&](const Instruction &I) {
      return IsWanted(I.getType()) ||
             any_of(I.operand_values(),
                    [&](const Value *V) { return IsWanted(V->getType()); });
    });
  });
}

/// Keeps the vector lengths that \p M allows. Says what else it needs of a
/// machine that the runner is not, if anything.
static std::string adaptToAssumptions(const Module &M,
                                      TargetSemantics &Semantics) {
  if (!is_contained<StringRef>({"", "global"}, M.getStackProtectorGuard()))
    return "the runner has no stack guard where the module's flag says";
  for (const Function &F : M) {
    if (F.hasFnAttribute(Attribute::ShadowCallStack) ||
        F.hasFnAttribute(Attribute::SafeStack) ||
        F.hasFnAttribute("split-stack"))
      return "the runner has only one stack";
    if (F.getFnAttribute("use-soft-float").getValueAsBool())
      return "the runner has no helpers for use-soft-float";
    if ((F.hasFnAttribute("aarch64_pstate_sm_enabled") ||
         F.hasFnAttribute("aarch64_pstate_sm_body")) &&
        !Semantics.VScales.empty())
      return "streaming mode has a vector length of its own";
    Attribute Scale = F.getFnAttribute(Attribute::VScaleRange);
    if (!Scale.isValid())
      continue;
    unsigned Least = Scale.getVScaleRangeMin(),
             Most = Scale.getVScaleRangeMax().value_or(MaxVScale);
    bool Scales = !Semantics.VScales.empty();
    std::erase_if(Semantics.VScales,
                  [&](unsigned Each) { return Each < Least || Each > Most; });
    if (Scales ? Semantics.VScales.empty() : Least > 2 || Most < MaxVScale)
      return "vscale_range asks for a vector length that no runner has";
  }
  if (Semantics.HasExcessPrecision && touchesType(M, [](Type *Ty) {
        return Ty->getScalarType()->is16bitFPTy();
      }))
    return "the helpers take a half or a bfloat in SSE registers; add +sse2";
  return {};
}

/// On 32-bit x86, older versions pass an fp128 to a helper at another
/// alignment. The helpers follow the clang that builds them, which also builds
/// this file.
static bool mayMisplaceQuad(const Module &M, unsigned Version) {
  if (Triple(M.getTargetTriple()).getArch() != Triple::x86 ||
      std::min<unsigned>(Version, __clang_major__) >= 22)
    return false;
  return touchesType(M,
                     [](Type *Ty) { return Ty->getScalarType()->isFP128Ty(); });
}

Expected<std::unique_ptr<Subject>>
Subject::create(const TestCase &Case, StringRef Name, const TargetSpec &Target,
                const InputPlan &Inputs, const Toolchain &Tools, Worker &Host,
                Surrounder Surround) {
  std::unique_ptr<Subject> Made(new Subject);
  Made->Case = Case;
  Made->Target = Target;
  Made->IsSampled = Inputs.IsSample;
  Made->Target.Semantics.LLVMVersion = Tools.Major;
  Made->IRText = Case.Text;
  if (Case.Kind == CaseKind::MIR) {
    Expected<LiftedFunction> Lifted = liftOne(Case, Name, Target, Host);
    if (!Lifted)
      return Lifted.takeError();
    if (needsTypeKinds(Tools.Major, Triple(Target.TripleName)) &&
        !hasTypeKinds(Case.Text))
      if (Error Failure =
              Host.run(AddTypeKinds, {Case.Text, Target}, /*CpuSeconds=*/20)
                  .moveInto(Made->Case.Text))
        return Failure;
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
  Made->Trials.Reason = adaptToAssumptions(*Made->IR, Made->Target.Semantics);
  if (!Made->LooseFloats.empty())
    Made->Trials.Reason = "no result is known under " + Made->LooseFloats;
  if (mayMisplaceQuad(*Made->IR, Tools.Major))
    Made->Trials.Reason = "the helpers take an fp128 as only LLVM 22 passes it";
  if (!Made->Trials.Reason.empty())
    return Made;
  if (Surround)
    Made->Outside = Surround(*Made->IR, Made->Target);
  Made->MayFindTrials = true;
  Made->TrialsToFind = Inputs.Count;
  Made->InputSeed = Inputs.Seed;
  if (Error Failure = Made->takeGivenInput(Inputs))
    return Failure;
  return Made;
}

Error Subject::takeGivenInput(const InputPlan &Inputs) {
  if (!Inputs.Given)
    return Error::success();
  ArrayRef<unsigned> VScales = Target.Semantics.VScales;
  Expected<CallInput> Input = parseInput(*Inputs.Given, *Reference,
                                         VScales.empty() ? 0 : VScales.front());
  if (Input && !is_contained(VScales, Input->VScale) &&
      (takesScalable(*Reference) || (Inputs.Strict && Input->VScale)))
    Input = createStringError("this function cannot be run at vscale " +
                              Twine(Input->VScale) + " on " + Target.label());
  if (!Input) {
    if (Inputs.Strict)
      return Input.takeError();
    consumeError(Input.takeError());
    return Error::success();
  }
  // An input that names no length is tried at them all.
  SmallVector<unsigned> Lengths(VScales);
  if (VScales.empty() || is_contained(VScales, Input->VScale))
    Lengths = {VScales.empty() ? 0 : Input->VScale};
  for (unsigned VScale : Lengths) {
    Input->VScale = VScale;
    RefOutcome Outcome = interpret(
        *Reference, *Input, Target.Semantics,
        {.MaxSteps = stepsForKnownInput(*Reference), .Outside = Outside.get()});
    if (Outcome.End == RefOutcome::Kind::Returned)
      Trials.add({*Input, std::move(Outcome)});
    else if (Outcome.End == RefOutcome::Kind::UndefinedBehavior)
      Trials.Reason = "undefined behaviour: " + Outcome.Reason;
    else
      Trials.Reason = Outcome.Reason;
  }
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
    MayFindTrials = false;
    TrialSet Found =
        findTrials(*Reference, Target.Semantics,
                   enoughTrials(*Reference, Count), InputSeed, Outside.get());
    // A given input goes first.
    Found.Inputs.insert(Found.Inputs.begin(), Trials.Inputs.begin(),
                        Trials.Inputs.end());
    Found.Expected.insert(Found.Expected.begin(), Trials.Expected.begin(),
                          Trials.Expected.end());
    Trials = std::move(Found);
  }
  return Trials;
}

bool Subject::hasDefinedInput() const {
  return !Trials.empty() ||
         (MayFindTrials &&
          !findTrials(*Reference, Target.Semantics, 1, InputSeed, Outside.get())
               .empty());
}

Expected<TestCase> Subject::caseFor(Selector Which) const {
  unsigned LLVMVersion = Target.Semantics.LLVMVersion;
  if (Case.Kind == CaseKind::MIR && Which == Selector::GlobalISel)
    return TestCase{Case.Kind, respell(Case.Kind, Case.Text, LLVMVersion)};
  if (!IR)
    return createStringError("SelectionDAG needs the case as IR, but " +
                             Trials.Reason);
  if (LLVMVersion >= LLVM_VERSION_MAJOR)
    return TestCase{CaseKind::IR, respell(CaseKind::IR, IRText)};
  Expected<std::string> Older = printIRFor(LLVMVersion, *IR);
  if (!Older)
    return Older.takeError();
  return TestCase{CaseKind::IR, std::move(*Older)};
}

} // namespace iselfuzz
