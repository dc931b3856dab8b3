// Mutates MIR, as text. LLVM's parser only gets to see the results.

#include "fuzzers/mutate/Edit.h"
#include "fuzzers/mutate/ir/Sanitize.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"
#include "fuzzers/steering/Traits.h"
#include "support/compat/CodeGen.h"
#include "target/ir/IRText.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz {

static constexpr Edit<MIRSpecimen>
    Splice = {"splice", 0, Growth::Grows, miredit::splice},
    Edits[] = {{"delete", 20, Growth::Shrinks, miredit::erase},
               {"constant", 12, Growth::Keeps, miredit::constant},
               {"opcode", 20, Growth::Keeps, miredit::opcode},
               {"operand", 5, Growth::Keeps, miredit::operand},
               {"flag", 4, Growth::Keeps, miredit::flag},
               {"type", 18, Growth::Grows, miredit::type},
               {"address-space", 1.5, Growth::Grows, miredit::addressSpace},
               {"insert", 18, Growth::Grows, miredit::insert}};

static StringRef valueOf(const MIRText &Text, StringRef Key) {
  for (StringRef Line : split(Text.Keys, '\n'))
    if (auto [Name, Value] = Line.split(':'); Name == Key)
      return Value.split(" #").first.trim().trim("'\"");
  return {};
}

/// \p IR with \p Name as "f", its only definition.
static Expected<std::string> sanitizeStub(StringRef IR, StringRef Name,
                                          const TargetSpec &Target) {
  LLVMContext Context;
  std::string Alone = IR.str();
  if (IR.count("define ") > 1) {
    auto Whole = parseIR(IR, "", Context, &Target);
    if (!Whole)
      return Whole.takeError();
    for (Function &Other : **Whole)
      if (Other.getName() != Name)
        Other.deleteBody();
    Alone = printIR(**Whole);
  }
  auto M = parseSanitized(Alone, Context, Target);
  if (!M)
    return M.takeError();
  // An edit may change the bits that the caller would take on trust.
  for (Attribute::AttrKind Kind : {Attribute::SExt, Attribute::ZExt})
    (*M)->getFunction("f")->removeRetAttr(Kind);
  return printIR(**M);
}

/// Mutants are not legal, so a case goes back to before the legalizer.
static Expected<MIRText> parseGeneric(StringRef Case,
                                      const TargetSpec &Target) {
  std::optional<MIRText> Text = MIRText::parse(Case);
  if (!Text)
    return createStringError("it is not one machine function without bundles");
  if (valueOf(*Text, "selected") == "true")
    return createStringError("it is past instruction selection");
  if (valueOf(*Text, "regBankSelected") == "true")
    for (MIRInstruction *MI : Text->instructions())
      for (MIRResult &Result : MI->Results)
        if (!Result.TypeName.empty())
          Result.Class = "_";
  if (!Text->IR.empty())
    if (Error Failure = sanitizeStub(Text->IR, valueOf(*Text, "name"), Target)
                            .moveInto(Text->IR))
      return Failure;
  for (StringRef Key : {"name", "legalized", "regBankSelected", "failedISel",
                        "failsVerification", "callSites"})
    Text->dropKey(Key);
  Text->Keys = "name:            f\n" + Text->Keys;
  return std::move(*Text);
}

/// The trait of \p MI as the generator names it, or "" if it has no type.
static std::string traitOf(const MachineInstr &MI, StringRef FeatureSet) {
  const MachineFunction &MF = *MI.getMF();
  SmallVector<LLT, 4> Types;
  for (const MachineOperand &Operand : MI.explicit_operands())
    if (Operand.isReg() && MF.getRegInfo().getType(Operand.getReg()).isValid())
      Types.push_back(MF.getRegInfo().getType(Operand.getReg()));
  if (Types.empty() ||
      any_of(Types, [](LLT Ty) { return Ty.isScalableVector(); }))
    return {};
  bool GoesByResult = MI.mayLoadOrStore() ||
                      MI.getOpcode() == TargetOpcode::G_SELECT ||
                      MI.getNumDefs() >= Types.size();
  return traitOf(FeatureSet,
                 MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode()),
                 Types[GoesByResult ? 0 : MI.getNumDefs()], Types[0]);
}

/// \p Text as a program, if the machine verifier has nothing against it.
static Expected<Program> vet(const MIRText &Text, const TargetSpec &Target) {
  Program Vetted{{CaseKind::MIR, Text.print()}, {}};
  // The parser aborts on invalid MIR, unless selection is said to have failed.
  std::string Marked = Vetted.Case.Text;
  Marked.insert(Marked.find("\nbody: |\n"), "\nfailedISel: true");
  auto Parsed = ParsedMIR::parse(Marked, Target);
  if (!Parsed)
    return Parsed.takeError();
  // A stray line among the keys may have become a part of its name.
  if ((*Parsed)->Functions.size() != 1 ||
      (*Parsed)->Functions.front()->getName() != "f")
    return createStringError("it is not one machine function");
  MachineFunction &MF = *(*Parsed)->Functions.front();
  MF.getProperties().reset(MachineProperty::FailedISel);
  if (!passesMachineVerifier(MF) || !MF.getRegInfo().isSSA())
    return createStringError("the machine verifier rejects it");
  if (std::string What = ProgramFilter(Target.Limits).excess(MF); !What.empty())
    return createStringError("the profile leaves out " + What);

  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (!MI.isPreISelOpcode())
        continue;
      if (isTargetSpecificOpcode(MI.getOpcode()))
        return createStringError("it has opcodes that the legalizer makes");
      if (std::string Trait = traitOf(MI, Target.FeatureSet); !Trait.empty())
        Vetted.Traits.push_back(std::move(Trait));
      for (const MachineOperand &Result : MI.defs())
        if (LLT Ty = MF.getRegInfo().getType(Result.getReg());
            Ty.isValid() && !Ty.isScalableVector())
          Vetted.HasOddType |= isOddType(Ty);
    }
  if (Vetted.Traits.empty())
    return createStringError("it has no generic instruction");
  sort(Vetted.Traits);
  Vetted.Traits.erase(unique(Vetted.Traits), Vetted.Traits.end());
  return Vetted;
}

std::optional<Mutant> mutateMIR(const MutationTask &Task) {
  std::optional<MIRText> Parent =
      expectedToOptional(parseGeneric(Task.Parent, Task.Target));
  if (!Parent)
    return std::nullopt;
  MIRTarget &Target = MIRTarget::get(Task.Target);
  Random Rng(Task.Seed);
  std::optional<MIRSpecimen> Donor;
  if (std::optional<MIRText> Text = MIRText::parse(Task.Donor))
    Donor.emplace(std::move(*Text), nullptr, Target, Task.LLVMVersion, Rng);
  bool IsTooLong = Task.Shrinks || Task.Parent.size() > Task.MaxBytes;
  for (unsigned Attempt = 0; Attempt != MutationAttempts; ++Attempt) {
    MIRSpecimen Subject(*Parent, Donor ? &*Donor : nullptr, Target,
                        Task.LLVMVersion, Rng);
    unsigned MaxSize = std::max(Subject.size(), MaxMutantSize);
    std::vector<std::string> Applied = applyEdits<MIRSpecimen>(
        Subject, Edits, Attempt < MutationAttempts / 2 ? &Splice : nullptr,
        IsTooLong, Rng);
    if (Applied.empty() || Subject.size() > MaxSize)
      continue;
    std::optional<Program> Made =
        expectedToOptional(vet(Subject.Text, Task.Target));
    if (Made && Made->Case.Text.size() <= Task.MaxBytes &&
        Made->Case.Text != Task.Parent)
      return Mutant{std::move(*Made), std::move(Applied)};
  }
  return std::nullopt;
}

Expected<Program> adoptMIR(StringRef Text, const TargetSpec &Target) {
  Expected<MIRText> Parsed = parseGeneric(Text, Target);
  if (!Parsed)
    return Parsed.takeError();
  return vet(*Parsed, Target);
}

} // namespace iselfuzz
