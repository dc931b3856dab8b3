#include "triage/signature/Signature.h"

#include "oracles/judge/Shape.h"
#include "triage/signature/Families.h"
#include "triage/signature/TypeNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

/// The second group of \p Pattern's first match in \p Text, or "".
static StringRef findGroup(const Regex &Pattern, StringRef Text) {
  SmallVector<StringRef> Groups;
  return Pattern.match(Text, &Groups) ? Groups[2] : "";
}

/// \p Text with N in place of each number and address.
static std::string withoutNumbers(StringRef Text) {
  std::string Plain;
  while (!Text.empty()) {
    if (!isDigit(Text[0])) {
      Plain += isPrint(Text[0]) ? Text[0] : '?';
      Text = Text.drop_front();
      continue;
    }
    Text = Text.drop_while(Text.consume_front("0x") ? isHexDigit : isDigit);
    Plain += 'N';
  }
  return Plain;
}

/// The opcode of a machine instruction or a DAG node, as LLVM prints them.
static std::string opcodeOf(StringRef Instruction) {
  static const Regex Intrinsic("(@|%)(llvm\\.[a-z0-9_.]+)");
  static const Regex Machine("(^|[ \t])([A-Z][A-Za-z0-9_:]+)");
  if (StringRef Named = findGroup(Intrinsic, Instruction); !Named.empty())
    return withoutNumbers(Named);
  StringRef Rest = Instruction.contains(" = ") ? Instruction.split(" = ").second
                                               : Instruction;
  StringRef First = Rest.substr(0, Rest.find_first_of(" <[")).rtrim(':');
  bool IsDAGNode = Instruction.starts_with("t");
  StringRef Word = findGroup(Machine, Rest);
  return (IsDAGNode || Word.empty() ? First : Word).str();
}

static std::string selectionCause(StringRef Message) {
  auto [Lead, Instruction] = Message.split(": ");
  Lead.consume_back(" instruction");
  if (Instruction.empty())
    return withoutNumbers(Lead);
  if (Lead.contains("lower")) // What follows is the function's type.
    return Lead.str();
  if (Lead.contains("translate"))
    return formatv("{0} {1}", Lead, opcodeOf(Instruction).substr(0, 40));
  return formatv("{0} {1} {2}", Lead.lower(), opcodeOf(Instruction),
                 kindOfTypes(Instruction.split(" :: ").first));
}

bool isAssertion(const CompileFailure &Failure) {
  return StringRef(Failure.Message).starts_with("Assertion ");
}

/// What the assertion's author wrote in quotes, or else its condition.
static std::string assertionCause(StringRef Message) {
  Message.consume_back("' failed.");
  StringRef Condition = Message.substr(strlen("Assertion `"));
  std::string Words;
  if (size_t Start = Condition.rfind("&& \""); Start != StringRef::npos) {
    // Adjacent literals make one.
    bool IsQuoted = false;
    for (StringRef Part : split(Condition.substr(Start), '"'))
      if (std::exchange(IsQuoted, !IsQuoted))
        Words += Part;
  }
  return "assertion \"" + (Words.empty() ? Condition.str() : Words) + '"';
}

/// Accessors and builders, which assert on behalf of their callers.
static bool onlyChecks(StringRef Frame) {
  static constexpr StringLiteral Checkers[] = {"ArrayRef",
                                               "cast",
                                               "CastInfo",
                                               "CSEMIRBuilder::",
                                               "details::",
                                               "dyn_cast",
                                               "GenericMachineInstr::",
                                               "ilist_",
                                               "isa",
                                               "KnownBits::",
                                               "MachineInstr::",
                                               "MachineIRBuilder::",
                                               "MachineOperand::",
                                               "Register::",
                                               "SDValue::",
                                               "SelectionDAG::getConstant",
                                               "TypeSize::"};
  return any_of(Checkers,
                [&](StringRef Start) { return Frame.starts_with(Start); });
}

/// The innermost frames that tell one crash from another.
static SmallVector<StringRef> tellingFrames(const CompileFailure &Failure) {
  static constexpr StringLiteral Commonplace[] = {"std::",
                                                  "SmallVector",
                                                  "APInt::",
                                                  "APFloat::",
                                                  "detail::",
                                                  "EVT::",
                                                  "MVT::",
                                                  "LLT::",
                                                  "Type::",
                                                  "DenseMap",
                                                  "Folding",
                                                  "SDNode::",
                                                  "iselfuzz::",
                                                  "__wrap_",
                                                  "operator",
                                                  "SelectionDAG::getNode",
                                                  "MachineRegisterInfo::",
                                                  "TargetLowering::makeLibCall",
                                                  "getDefIgnoringCopies",
                                                  "getDefSrcRegIgnoringCopies"};
  SmallVector<StringRef> Telling;
  for (StringRef Frame : Failure.Frames)
    if (Telling.size() < 2 && !is_contained(Telling, Frame) &&
        !(isAssertion(Failure) && onlyChecks(Frame)) &&
        none_of(Commonplace,
                [&](StringRef Start) { return Frame.starts_with(Start); }))
      Telling.push_back(Frame);
  return Telling;
}

static std::string crashCause(const CompileFailure &Failure) {
  SmallVector<StringRef> Frames = tellingFrames(Failure);
  std::string Place = Frames.empty() ? Failure.Pass : join(Frames, " < ");
  std::string Words = isAssertion(Failure) ? assertionCause(Failure.Message)
                                           : withoutNumbers(Failure.Message);
  return Words.substr(0, 120) + (Place.empty() ? "" : " in " + Place);
}

StringRef culpritWithoutTypes(const Judgement &Seen) {
  static const Regex Lead("^()(G_[A-Z0-9_]+( [A-Z][A-Za-z]+)?|COPY)");
  // A combine replaces several instructions, and the blame often falls on one
  // that only uses the result.
  return StringRef(Seen.blame().Pass).ends_with("combiner")
             ? ""
             : findGroup(Lead, Seen.blame().Culprit);
}

/// Whether the fault lies in code that all targets share.
static bool isInSharedCode(const Judgement &Seen) {
  static constexpr StringLiteral Shared[] = {
      "CallLowering::",    "CombinerHelper::",
      "DAGCombiner::",     "DAGTypeLegalizer::",
      "IRTranslator::",    "LegalizationArtifactCombiner::",
      "LegalizerHelper::", "SelectionDAG",
      "TargetLowering::",  "VectorLegalizer::"};
  if (Seen.verdict() == Verdict::Miscompile) {
    StringRef Action = culpritWithoutTypes(Seen).split(' ').second;
    return !Action.empty() && Action != "Custom";
  }
  if (Seen.verdict() != Verdict::Crash)
    return false;
  SmallVector<StringRef> Frames = tellingFrames(*Seen.failure());
  return !Frames.empty() && all_of(Frames, [](StringRef Frame) {
    return any_of(Shared,
                  [&](StringRef Start) { return Frame.starts_with(Start); });
  });
}

/// The rules in \p Cycle. Which artifacts are combined on the way varies with
/// the types.
static std::string loopCause(StringRef Cycle) {
  std::set<StringRef> Rules;
  for (StringRef Step : split(Cycle, " -> "))
    if (!Step.ends_with(" Combine"))
      Rules.insert(Step);
  return Rules.empty() ? Cycle.str() : join(Rules, ", ");
}

/// Whether the compiler died before either selector began.
static bool isInIRPass(const Judgement &Seen) {
  return Seen.verdict() == Verdict::Crash &&
         Seen.failure()->Pass == "Module Verifier";
}

static StringRef blamedSelector(const Judgement &Seen, Selector Which) {
  return selectorName(Seen.InFallback ? Selector::DAG : Which);
}

/// A profile's name may be any text, but must be one word here.
static std::string blamedTarget(const TargetSpec &Target, bool IsShared) {
  std::string Word = IsShared ? "any" : Target.Name;
  std::ranges::replace_if(
      Word, [](char C) { return !isPrint(C) || C == ' ' || C == ':'; }, '_');
  return Word;
}

static std::string describeCause(const Judgement &Seen) {
  if (Seen.verdict() == Verdict::Miscompile) {
    StringRef Culprit = culpritWithoutTypes(Seen);
    if (Seen.blame().Culprit == ConventionCulprit)
      return Seen.blame().Culprit;
    if (Culprit.empty())
      return Seen.blame().Pass;
    // The legalizer has one way for vectors and another for scalars.
    bool OnVector =
        Culprit.contains(' ') && StringRef(Seen.blame().Culprit).contains('<');
    return formatv("{0} {1}{2}", Seen.blame().Pass, Culprit,
                   OnVector ? " vector" : "");
  }
  const CompileFailure &Failure = *Seen.failure();
  switch (Seen.verdict()) {
  case Verdict::Crash:
    return crashCause(Failure);
  case Verdict::Hang:
    return Failure.Subject.empty() ? Failure.Pass : loopCause(Failure.Subject);
  case Verdict::Verifier:
    return formatv("{0} after {1} {2}", withoutNumbers(Failure.Message),
                   Failure.Pass, withoutNumbers(opcodeOf(Failure.Subject)));
  default:
    return selectionCause(Failure.Message);
  }
}

bool isTimeOut(const Judgement &Seen) {
  return Seen.verdict() == Verdict::Hang && Seen.failure()->Subject.empty();
}

bool dependsOnShape(const Judgement &Seen) {
  switch (Seen.verdict()) {
  case Verdict::Miscompile:
    return Seen.blame().Culprit != ConventionCulprit &&
           culpritWithoutTypes(Seen).empty();
  case Verdict::Hang:
    return isTimeOut(Seen);
  case Verdict::Crash:
    // The type legalizer says this of whichever node it has no case for.
    return StringRef(Seen.reason()).contains("know how to");
  default:
    return false;
  }
}

std::string causeOf(const Judgement &Seen, const TargetSpec &Target,
                    Selector Which) {
  if (!isFinding(Seen.verdict()))
    return {};
  std::string Cause =
      formatv("{0} {1} {2}: {3}", verdictName(Seen.verdict()),
              blamedTarget(Target, isInSharedCode(Seen)),
              isInIRPass(Seen) ? "any" : blamedSelector(Seen, Which),
              describeCause(Seen));
  // A list of known failures holds nothing else.
  std::ranges::replace_if(Cause, [](char C) { return !isPrint(C); }, '?');
  return withFamilyNames(StringRef(Cause).rtrim().str(), Seen.verdict());
}

std::string plainSignatureOf(const Judgement &Seen, const TargetSpec &Target,
                             Selector Which) {
  std::string Signature = causeOf(Seen, Target, Which);
  // The node that the type legalizer does not know is then one of its own
  // making.
  bool IsIncidental =
      Seen.verdict() == Verdict::Crash &&
      (onlyMoves(Seen.Shape) || StringRef(Seen.Shape).starts_with("packed."));
  if (isFinding(Seen.verdict()) && dependsOnShape(Seen))
    Signature += IsIncidental ? " [moves]" : " [" + Seen.Shape + "]";
  return withFamilyNames(Signature, Seen.verdict());
}

StringRef passOnAnyTarget(StringRef Pass) {
  for (StringRef Shared : {"prelegalizer-combiner", "postlegalizer-combiner"})
    if (Pass.ends_with(Shared))
      return Shared;
  return Pass;
}

std::string signatureOf(const Judgement &Seen, const TargetSpec &Target,
                        Selector Which) {
  if (Seen.verdict() != Verdict::Miscompile)
    return plainSignatureOf(Seen, Target, Which);
  Judgement Wide = Seen;
  if (Seen.blame().OnAnyTarget)
    Wide.miscompile()->Blamed.Pass = passOnAnyTarget(Seen.blame().Pass);
  if (Seen.blame().OnAnySelector)
    Wide.miscompile()->Blamed.Pass = "ir-passes";
  SmallVector<std::string> Words{
      "miscompile",
      blamedTarget(Target, Seen.blame().OnAnyTarget || isInSharedCode(Seen)),
      (Seen.blame().OnAnySelector ? "any" : blamedSelector(Seen, Which).str()) +
          ":",
      describeCause(Wide)};
  if (dependsOnShape(Seen))
    Words.push_back(Seen.blame().Core.empty() ? "[" + Seen.Shape + "]"
                                              : Seen.blame().Core);
  erase(Words, "");
  return withFamilyNames(join(Words, " "), Seen.verdict());
}

} // namespace iselfuzz
