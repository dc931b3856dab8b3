// Mutates MIR.

#include "fuzzers/mutate/ThemeKeeper.h"
#include "fuzzers/mutate/ir/Sanitize.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"
#include "fuzzers/steering/Traits.h"
#include "support/compat/CodeGen.h"
#include "target/edit/MIRScaling.h"
#include "target/ir/IRLimits.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"

namespace iselfuzz {

static constexpr Edit<MIRSpecimen> Edits[] = {
    {"delete", 20, Growth::Shrinks, miredit::erase},
    {"constant", 12, Growth::Keeps, miredit::constant},
    {"opcode", 20, Growth::Keeps, miredit::opcode},
    {"operand", 5, Growth::Keeps, miredit::operand},
    {"flag", 4, Growth::Keeps, miredit::flag},
    {"type", 18, Growth::Grows, miredit::type},
    {"address-space", 1.5, Growth::Grows, miredit::addressSpace},
    {"insert", 18, Growth::Grows, miredit::insert}};

/// For a mutant that keeps a theme.
static constexpr Edit<MIRSpecimen> NearEdits[] = {
    {"sibling", 12, Growth::Keeps, miredit::sibling},
    {"neighbour", 30, Growth::Keeps, miredit::neighbour},
    {"lane", 24, Growth::Keeps, miredit::lane},
    {"predicate", 14, Growth::Keeps, miredit::predicate},
    {"flag", 7, Growth::Keeps, miredit::flag},
    {"swap", 7, Growth::Keeps, miredit::swap},
    {"second-use", 5, Growth::Grows, miredit::secondUse},
    {"access", 7, Growth::Keeps, miredit::access},
    {"type", 7, Growth::Grows, miredit::type},
    {"constant", 4, Growth::Keeps, miredit::constant},
    {"opcode", 3, Growth::Keeps, miredit::opcode},
    {"operand", 4, Growth::Keeps, miredit::operand},
    {"insert", 3, Growth::Grows, miredit::insert},
    {"delete", 5, Growth::Shrinks, miredit::erase}};

/// Mutants are not legal, so a case goes back to before the legalizer.
static Expected<EditableMIR> parseGeneric(StringRef Case,
                                          const TargetSpec &Target) {
  Expected<EditableMIR> Code = EditableMIR::parse(Case, Target);
  if (!Code)
    return Code;
  MachineFunction &MF = Code->MF;
  if (hasProperty(MF, MachineProperty::Selected))
    return createStringError("it is past instruction selection");
  if (hasProperty(MF, MachineProperty::RegBankSelected))
    for (const MachineInstr *MI : instructionsOf(MF))
      for (Register Result : resultsOf(*MI))
        if (MF.getRegInfo().getType(Result).isValid())
          MF.getRegInfo().setRegClassOrRegBank(Result, nullptr);
  MF.getProperties()
      .reset(MachineProperty::Legalized)
      .reset(MachineProperty::RegBankSelected)
      .reset(MachineProperty::FailsVerification);

  Function &Stub = MF.getFunction();
  Module &M = *Stub.getParent();
  if (Error Failure = checkModuleLimits(M))
    return Failure;
  forgetIR(MF);
  StripDebugInfo(M);
  for (Function &Other : M)
    if (&Other != &Stub)
      Other.deleteBody();
  // An edit may change the bits that the caller would take on trust.
  for (Attribute::AttrKind Kind : {Attribute::SExt, Attribute::ZExt})
    Stub.removeRetAttr(Kind);
  if (Error Failure = sanitize(Stub, Target))
    return Failure;
  if (verifyModule(M))
    return createStringError("invalid IR");
  return Code;
}

/// \p Code as a program, if the machine verifier has nothing against it.
static Expected<Program> vet(EditableMIR &Code, const TargetSpec &Target) {
  const MachineFunction &MF = Code.MF;
  if (!passesMachineVerifier(MF))
    return createStringError("the machine verifier rejects it");
  if (std::string What = ProgramFilter(Target.Limits).excess(MF); !What.empty())
    return createStringError("the profile leaves out " + What);

  Program Vetted{{CaseKind::MIR, Code.print()},
                 traitsOf(MF, Target.FeatureSet)};
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (MI.isBundled())
        return createStringError("it has bundles");
      if (!MI.isPreISelOpcode())
        continue;
      if (isTargetSpecificOpcode(MI.getOpcode()))
        return createStringError("it has opcodes that the legalizer makes");
      for (const MachineOperand &Result : MI.defs())
        if (LLT Ty = MF.getRegInfo().getType(Result.getReg());
            Ty.isValid() && !Ty.isScalableVector())
          Vetted.HasOddType |= isOddType(Ty);
    }
  if (Vetted.Traits.empty())
    return createStringError("it has no generic instruction");
  return Vetted;
}

std::optional<Mutant> mutateMIR(const MutationTask &Task) {
  MIRTarget &Target = MIRTarget::get(Task.Target);
  Random Rng(Task.Seed);
  std::optional<MIRSpecimen> Donor;
  std::optional<EditableMIR> Given =
      Task.Donor.empty()
          ? std::nullopt
          : expectedToOptional(EditableMIR::parse(Task.Donor, Task.Target));
  if (Given)
    Donor.emplace(Given->MF, nullptr, Target, Task.LLVMVersion, Rng);
  std::vector<std::string> Words = wordsOf(Task.Holds);
  auto HoldsWord = [&](const MachineFunction &MF) {
    return Words.empty() || holdsAny(computationsOf(MF), Words);
  };
  std::optional<ThemeKeeper> Keeper;
  unsigned Attempts = Task.Keeps ? ThemeKeeper::Attempts : MutationAttempts;
  for (unsigned Attempt = 0; Attempt != Attempts; ++Attempt) {
    auto Code = expectedToOptional(parseGeneric(Task.Parent, Task.Target));
    if (!Code)
      return std::nullopt;
    if (Task.Keeps && !Keeper)
      Keeper.emplace(*Task.Keeps, computationsOf(Code->MF), Rng);
    bool WasScalable = makeFixed(Code->MF);
    MIRSpecimen Subject(Code->MF, Donor ? &*Donor : nullptr, Target,
                        Task.LLVMVersion, Rng);
    std::vector<std::string> Applied =
        Keeper ? Keeper->applyEdits<MIRSpecimen>(Subject, NearEdits,
                                                 miredit::splice, Attempt)
               : applyEdits<MIRSpecimen>(Subject, Edits, miredit::splice, Task,
                                         Attempt);
    if (!HoldsWord(Code->MF) && miredit::insertWord(Subject, Rng.pick(Words)))
      Applied.emplace_back("focus");
    if (Applied.empty() || (WasScalable && !makeScalable(Code->MF)) ||
        !HoldsWord(Code->MF) ||
        (Keeper && !Keeper->accepts(computationsOf(Code->MF), Attempt)))
      continue;
    std::optional<Program> Made = expectedToOptional(vet(*Code, Task.Target));
    if (Made && Made->Case.Text.size() <= Task.MaxBytes &&
        Made->Case.Text != Task.Parent)
      return Mutant{std::move(*Made), std::move(Applied)};
  }
  return std::nullopt;
}

Expected<Program> adoptMIR(StringRef Text, const TargetSpec &Target) {
  Expected<EditableMIR> Parsed = parseGeneric(Text, Target);
  if (!Parsed)
    return Parsed.takeError();
  return vet(*Parsed, Target);
}

Expected<std::vector<Computation>> surveyMIR(StringRef Text,
                                             const TargetSpec &Target) {
  Expected<EditableMIR> Parsed = parseGeneric(Text, Target);
  if (!Parsed)
    return Parsed.takeError();
  return computationsOf(Parsed->MF);
}

} // namespace iselfuzz
