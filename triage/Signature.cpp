#include "triage/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

/// Each match of \p Pattern's second group in \p Text.
static SmallVector<StringRef> findAll(const Regex &Pattern, StringRef Text) {
  SmallVector<StringRef> Found, Groups;
  while (Pattern.match(Text, &Groups)) {
    Found.push_back(Groups[2]);
    Text = Text.substr(Groups[2].end() - Text.begin());
  }
  return Found;
}

/// The types of IR, MIR and SelectionDAG, in the order of \p Text.
static SmallVector<StringRef> typeList(StringRef Text) {
  static const Regex Type("(^|[ (:,{[])(<[0-9]+ x "
                          "[a-z]+[0-9]*|(v[0-9]+|nxv[0-9]+)?(i|s|p|f|bf)[0-9]+|"
                          "half|bfloat|float|double|fp128)([ ),>]|$)");
  return findAll(Type, Text);
}

std::set<std::string> typesIn(StringRef Text) {
  std::set<std::string> Types;
  for (StringRef Line : split(Text, '\n'))
    if (!Line.contains("target datalayout"))
      for (StringRef Type : typeList(Line))
        if (Type[0] != 'p')
          Types.insert((Type + (Type[0] == '<' ? ">" : "")).str());
  return Types;
}

namespace {
struct TypeParts {
  /// Zero for a scalar.
  unsigned Lanes = 0;
  StringRef Element;
  /// Zero unless the element is an integer.
  unsigned Width = 0;

  explicit TypeParts(StringRef Type) {
    if (Type.consume_front("<") || Type.consume_front("v") ||
        Type.consume_front("nxv"))
      Type.consumeInteger(10, Lanes);
    Element = Type.ltrim(" x").rtrim('>');
    if (Element.starts_with("i") || Element.starts_with("s"))
      to_integer(Element.drop_front(), Width);
  }
};
} // namespace

bool isNativeType(StringRef Type) {
  TypeParts Parts(Type);
  return (Parts.Lanes == 0 ||
          (Parts.Lanes > 1 && isPowerOf2_32(Parts.Lanes))) &&
         is_contained({0U, 1U, 8U, 16U, 32U, 64U, 128U}, Parts.Width);
}

/// One bug at forty widths is one bug, so only the kind of a type counts.
static std::string kindOfType(StringRef Type) {
  TypeParts Parts(Type);
  if (Parts.Lanes)
    return Parts.Element.starts_with("p") ? "pointer-vector" : "vector";
  if (Parts.Element.starts_with("p"))
    return "pointer";
  if (!Parts.Width)
    return Parts.Element.str();
  if (!isNativeType(Type))
    return "odd";
  return Parts.Width <= 64 ? "scalar" : "wide";
}

/// The most unusual kind among the types of \p Instruction.
static std::string kindOfTypes(StringRef Instruction) {
  std::set<std::string> Kinds;
  for (StringRef Type : typeList(Instruction))
    Kinds.insert(kindOfType(Type));
  for (const char *Kind : {"pointer-vector", "vector", "odd", "wide"})
    if (Kinds.contains(Kind))
      return Kind;
  if (Kinds.size() > 1)
    Kinds.erase("pointer");
  if (Kinds.size() > 1)
    Kinds.erase("scalar");
  return Kinds.empty() ? "" : *Kinds.begin();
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
  if (auto Named = findAll(Intrinsic, Instruction); !Named.empty())
    return withoutNumbers(Named[0]);
  StringRef Rest = Instruction.contains(" = ") ? Instruction.split(" = ").second
                                               : Instruction;
  StringRef First =
      Rest.take_until([](char C) { return C == ' ' || C == '<'; });
  bool IsDAGNode = Instruction.starts_with("t");
  auto Words = findAll(Machine, Rest);
  return (IsDAGNode || Words.empty() ? First : Words[0]).str();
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

/// The innermost frames that tell one crash from another.
static std::string crashPlace(const CompileFailure &Failure) {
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
                                                  "MachineRegisterInfo::"};
  SmallVector<StringRef> Telling;
  for (StringRef Frame : Failure.Frames)
    if (Telling.size() < 2 && !is_contained(Telling, Frame) &&
        none_of(Commonplace,
                [&](StringRef Start) { return Frame.starts_with(Start); }))
      Telling.push_back(Frame);
  return Telling.empty() ? Failure.Pass : join(Telling, " < ");
}

static std::string describeCause(const Judgement &Seen) {
  if (Seen.Result == Verdict::Miscompile) {
    auto [Opcode, Types] = StringRef(Seen.Culprit).split(' ');
    if (!Opcode.starts_with("G_"))
      return Seen.Culprit.empty() ? Seen.Pass : Seen.Culprit;
    return formatv("{0} {1}", Seen.Pass, Opcode);
  }
  const CompileFailure &Failure = *Seen.Failure;
  switch (Seen.Result) {
  case Verdict::Crash:
    return withoutNumbers(Failure.Message).substr(0, 120) + " in " +
           crashPlace(Failure);
  case Verdict::Hang:
    return Failure.Subject.empty() ? Failure.Pass : Failure.Subject;
  case Verdict::Verifier:
    return formatv("{0} after {1} {2}", withoutNumbers(Failure.Message),
                   Failure.Pass, withoutNumbers(opcodeOf(Failure.Subject)));
  default:
    return selectionCause(Failure.Message);
  }
}

bool dependsOnShape(const Judgement &Seen) {
  switch (Seen.Result) {
  case Verdict::Miscompile:
    return Seen.Culprit.empty();
  case Verdict::Hang:
    return Seen.Failure->Subject.empty();
  case Verdict::Crash:
    // The type legalizer says this of whichever node it has no case for.
    return StringRef(Seen.Reason).contains("know how to");
  default:
    return false;
  }
}

std::string causeOf(const Judgement &Seen, const TargetSpec &Target,
                    Selector Which) {
  if (!isFinding(Seen.Result))
    return {};
  std::string Cause =
      formatv("{0} {1} {2}: {3}", verdictName(Seen.Result), Target.Name,
              selectorName(Which), describeCause(Seen));
  return StringRef(Cause).rtrim().str();
}

std::string signatureOf(const Judgement &Seen, const TargetSpec &Target,
                        Selector Which) {
  std::string Signature = causeOf(Seen, Target, Which);
  if (isFinding(Seen.Result) && dependsOnShape(Seen))
    Signature += " [" + Seen.Shape + "]";
  return Signature;
}

} // namespace iselfuzz
