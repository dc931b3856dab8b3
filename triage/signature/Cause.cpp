#include "triage/signature/Cause.h"

#include "oracles/judge/Shape.h"
#include "target/ir/TypeNames.h"
#include "target/versions/Spelling.h"
#include "triage/signature/Families.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

static constexpr StringLiteral Any = "any";

/// \p Text with N in place of each number and address.
static std::string withoutNumbers(StringRef Text) {
  std::string Plain;
  while (!Text.empty()) {
    if (!isDigit(Text[0])) {
      Plain += Text[0];
      Text = Text.drop_front();
      continue;
    }
    Text = Text.drop_while(Text.consume_front("0x") ? isHexDigit : isDigit);
    Plain += 'N';
  }
  return Plain;
}

static std::string selectionCause(const CompileFailure &Failure) {
  constexpr size_t MaxIROpcode = 40;
  StringRef Lead = Failure.Gist;
  Lead.consume_back(" instruction");
  ArrayRef<BlamedStep> Steps = Failure.Blamed.Steps;
  if (Steps.empty())
    return withoutNumbers(Lead);
  std::string Opcode = storedOpcodeName(Steps[0].Opcode).str();
  // A backend hands most of these back to SelectionDAG, by one test.
  if (Failure.Blamed.stage() == Blame::Stage::Translator &&
      kindOfTypes(typesIn(Failure.Message)) == ScalableKind)
    return formatv("{0} {1}", Lead.lower(), ScalableKind);
  if (Opcode.starts_with("llvm."))
    Opcode = withoutNumbers(Opcode);
  if (Failure.Blamed.stage() == Blame::Stage::Translator)
    Opcode = Opcode.substr(0, MaxIROpcode);
  return formatv("{0} {1} {2}", Lead.lower(), Opcode,
                 kindOfTypes(Steps[0].Types));
}

static bool startsWithAny(StringRef Frame, ArrayRef<StringLiteral> Starts) {
  return any_of(Starts,
                [&](StringRef Start) { return Frame.starts_with(Start); });
}

// How the names of LLVM's functions start.
// clang-format off
/// These are on the way to all kinds of crashes.
static constexpr StringLiteral Commonplace[] = {
    "std::", "SmallVector", "APInt::", "APFloat::", "detail::", "EVT::",
    "MVT::", "LLT::", "Type::", "DenseMap", "Folding", "SDNode::", "iselfuzz::",
    "__wrap_", "operator", "SelectionDAG::getNode", "MachineRegisterInfo::",
    "TargetLowering::makeLibCall", "getDefIgnoringCopies",
    "getDefSrcRegIgnoringCopies"};
/// Accessors and builders, which assert on behalf of their callers.
static constexpr StringLiteral Checkers[] = {
    "ArrayRef", "cast", "CastInfo", "CSEMIRBuilder::", "details::", "dyn_cast",
    "GenericMachineInstr::", "ilist_", "isa", "KnownBits::", "MachineInstr::",
    "MachineIRBuilder::", "MachineOperand::", "Register::", "SDValue::",
    "SelectionDAG::getConstant", "TypeSize::"};
/// Code that all targets share.
static constexpr StringLiteral Shared[] = {
    "CallLowering::", "CombinerHelper::", "DAGCombiner::", "DAGTypeLegalizer::",
    "IRTranslator::", "LegalizationArtifactCombiner::", "LegalizerHelper::",
    "SelectionDAG", "TargetLowering::", "VectorLegalizer::"};
// clang-format on

static void nameCrash(const CompileFailure &Failure, Signature &Name) {
  bool Asserts = Failure.How == CompileFailure::Ending::Assertion;
  // The innermost two that tell one crash from another.
  SmallVector<StringRef> Frames;
  for (StringRef Frame : Failure.Blamed.Frames)
    if (Frames.size() < 2 && !is_contained(Frames, Frame) &&
        !(Asserts && startsWithAny(Frame, Checkers)) &&
        !startsWithAny(Frame, Commonplace))
      Frames.push_back(Frame);

  std::string Words = Asserts ? "assertion \"" + Failure.Gist + '"'
                              : withoutNumbers(Failure.Message);
  std::string Place =
      Frames.empty() ? Failure.Blamed.Pass : join(Frames, " < ");
  Name.Cause = withFunctionFamilies(Words.substr(0, 120) +
                                    (Place.empty() ? "" : " in " + Place));
  auto IsShared = [](StringRef Frame) { return startsWithAny(Frame, Shared); };
  if (!Frames.empty() && all_of(Frames, IsShared))
    Name.Target = Any;
  // Neither selector had begun.
  if (Failure.Blamed.stage() == Blame::Stage::IR)
    Name.Which = Any;
}

static std::string familyOfRule(const BlamedStep &Step, Verdict Kind) {
  return BlamedStep{.Opcode = familyOfOpcode(Step.Opcode, Kind),
                    .Action = Step.Action}
      .rule();
}

static void nameHang(const Blame &Blamed, Signature &Name) {
  // Which artifacts are combined on the way varies with the types.
  std::set<BlamedStep> Rules(Blamed.Steps.begin(), Blamed.Steps.end());
  std::erase_if(Rules, [](auto &Step) { return Step.Action == "Combine"; });
  for (const BlamedStep &Step : Rules)
    Name.Cause +=
        (Name.Cause.empty() ? "" : ", ") + familyOfRule(Step, Verdict::Hang);
  if (Rules.empty())
    Name.Cause = Blamed.Steps.empty() ? Blamed.passOnAnyTarget().str()
                                      : printSteps(Blamed.Steps);
  if (Blamed.passOnAnyTarget() != Blamed.Pass)
    Name.Target = Any;
}

/// Whether \p Function has the code for many operations, or has had it inlined.
static bool isDispatcher(StringRef Function) {
  static const Regex Dispatcher(
      "^$|::(.*(Result|Operand|Results)|Run|run.*|visit|combine|Legalize.*|"
      "Lower(Operation.*)?|Perform.*DAGCombine|"
      "(Expand|Promote)(Node)?|ConvertNodeToLibcall|SimplifyDemanded.*|"
      "tryCombineAll|CodeGenAndEmitDAG|[Ss]elect(Impl)?|applyMapping.*)$");
  return Dispatcher.match(Function);
}

/// Whether it is a pass after selection, which is blamed as a whole.
static bool isLaterPass(const Blame &Blamed) {
  return Blamed.Basis == Grounds::Experiment &&
         Blamed.stage() == Blame::Stage::Other;
}

/// What decides how a value of type \p Ty is put into registers.
static StringRef kindOfMoved(StringRef Ty) {
  return Ty.contains("bfloat") ? " bfloat"
         : Ty.contains("half") ? " half"
         : Ty.contains('<')    ? " vector"
                               : "";
}

static std::string stepWords(const Blame &Blamed) {
  const BlamedStep &Step = Blamed.Steps.front();
  std::string Opcode = familyOfOpcode(Step.Opcode, Verdict::Miscompile);
  if (!Step.Action.empty() && !Blamed.Maker.empty() &&
      is_contained({Blame::Stage::DAGCombiner, Blame::Stage::DAGLegalizer},
                   Blamed.stage()))
    return Step.rule() + " " + Blamed.Maker;
  // The legalizer has one way for vectors and another for scalars.
  if (!Step.Action.empty() && !StringRef(Step.Action).starts_with("Rule"))
    return Opcode + " " + Step.Action +
           (any_of(Step.Types, [](StringRef Ty) { return Ty.starts_with("<"); })
                ? " vector"
                : "");
  if (Step.Opcode == PassingStep || Step.Opcode == CrossingStep)
    return Step.Opcode + kindOfMoved(join(Step.Types, " ")).str();
  if (isLaterPass(Blamed))
    return "";
  if (!isDispatcher(Blamed.Maker))
    return Blamed.Maker;
  // An IR pass rewrites a branch together with its phis.
  if (Blamed.stage() == Blame::Stage::IR && Opcode == "phi")
    Opcode = "br";
  // These have one way to deal with an opcode.
  if (is_contained({Blame::Stage::Selector, Blame::Stage::Combiner},
                   Blamed.stage()))
    return Opcode;
  return StringRef(Blamed.Maker + " " + Opcode).ltrim().str();
}

static void nameMiscompile(const Blame &Blamed, Signature &Name) {
  if (Blamed.IsConvention) {
    Name.Cause = ConventionCulprit;
    return;
  }
  Name.Cause = Blamed.OnAnyTarget || Blamed.stage() == Blame::Stage::DAGCombiner
                   ? Blamed.passOnAnyTarget().str()
                   : Blamed.Pass;
  // The combiners before and after the legalizer share their rules.
  if (Blamed.stage() == Blame::Stage::Combiner &&
      Blamed.Maker.starts_with("CombinerHelper::"))
    Name.Cause = "combiner";
  // All passes have one folder.
  if (Blamed.Steps.size() == 1 && Blamed.Steps[0].Action == FoldAction)
    Name.Cause = IRPassesName;
  if (!Blamed.Steps.empty())
    Name.Cause = StringRef(Name.Cause + " " + stepWords(Blamed)).rtrim().str();
  bool IsSharedAction =
      Blamed.Pass == "legalizer" && !Blamed.Steps.empty() &&
      !is_contained<StringRef>({"", "Custom"}, Blamed.Steps[0].Action);
  if (Blamed.Pass == "legalizer" && !Blamed.Steps.empty() ? IsSharedAction
                                                          : Blamed.OnAnyTarget)
    Name.Target = Any;
  if (Blamed.OnAnySelector || isLaterPass(Blamed))
    Name.Which = Any;
}

/// What the stage check alone can tell, and so is known before reduction.
static Blame comparedPart(const Blame &Blamed) {
  if (Blamed.isPinned() || Blamed.IsConvention)
    return Blamed;
  bool IsFromInquiry = Blamed.Basis == Grounds::Elimination ||
                       Blamed.Basis == Grounds::Experiment;
  return {.Pass = IsFromInquiry ? "" : Blamed.Pass};
}

static std::string verifierCause(const CompileFailure &Failure) {
  ArrayRef<BlamedStep> Steps = Failure.Blamed.Steps;
  return formatv(
      "{0} after {1} {2}", withoutNumbers(Failure.Message), Failure.Blamed.Pass,
      Steps.empty()
          ? ""
          : withoutNumbers(familyOfOpcode(Steps[0].Opcode, Verdict::Verifier)));
}

bool isTimeOut(const Judgement &Seen) {
  return Seen.verdict() == Verdict::Hang && !Seen.failure()->loops();
}

bool dependsOnShape(const Judgement &Seen) {
  if (Seen.miscompile())
    return !Seen.blame().IsConvention && !Seen.blame().isPinned();
  // The type legalizer says this of whichever node it has no case for.
  return isTimeOut(Seen) ||
         (Seen.verdict() == Verdict::Crash &&
          StringRef(Seen.failure()->Message).contains("know how to"));
}

Signature causeOf(const Judgement &Seen, const TargetSpec &Target,
                  Selector Which) {
  Signature Name{.Kind = Seen.verdict(),
                 .Target = Target.Name,
                 .Which =
                     nameOf(Seen.InFallback ? Selector::DAG : Which).str()};
  if (Name.Kind == Verdict::Miscompile)
    nameMiscompile(comparedPart(Seen.blame()), Name);
  else if (Name.Kind == Verdict::Crash)
    nameCrash(*Seen.failure(), Name);
  else if (Name.Kind == Verdict::Hang)
    nameHang(Seen.blame(), Name);
  else if (Name.Kind == Verdict::Verifier)
    Name.Cause = verifierCause(*Seen.failure());
  else if (Name.Kind == Verdict::SelectionFailure)
    Name.Cause = selectionCause(*Seen.failure());
  // A list of known failures is printable, and has one word for a target.
  std::ranges::replace_if(
      Name.Target, [](char C) { return !isPrint(C) || C == ' ' || C == ':'; },
      '_');
  std::ranges::replace_if(Name.Cause, [](char C) { return !isPrint(C); }, '?');
  Name.Cause = StringRef(Name.Cause).rtrim().str();
  return Name;
}

Signature plainSignatureOf(const FailingCase &Failing) {
  Signature Name = causeOf(Failing);
  StringRef Shape = Failing.Seen.Shape;
  // The node that the type legalizer does not know is then one of its own
  // making.
  bool IsIncidental = Name.Kind == Verdict::Crash &&
                      (onlyMoves(Shape) || Shape.starts_with("packed."));
  if (dependsOnShape(Failing.Seen))
    Name.Shape = IsIncidental ? "moves" : familyOfShape(Shape, Name.Kind);
  return Name;
}

Signature signatureOf(const FailingCase &Failing) {
  Signature Name = plainSignatureOf(Failing);
  if (!Failing.Seen.miscompile())
    return Name;
  const Blame &Blamed = Failing.Seen.blame();
  nameMiscompile(Blamed, Name);
  if (!Blamed.Steps.empty() || !Blamed.Core.empty())
    Name.Shape.reset();
  if (Blamed.Steps.empty() && !Blamed.Core.empty())
    Name.Cause += (Name.Cause.empty() ? "" : " ") + familyOfCore(Blamed.Core);
  return Name;
}

} // namespace iselfuzz
