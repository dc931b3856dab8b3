#include "triage/signature/Families.h"

#include "target/ops/Operation.h"
#include "target/versions/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

std::string familyOfOpcode(StringRef Opcode, Verdict Kind) {
  using enum Verdict;
  static constexpr std::tuple<Verdict, unsigned, const char *> Names[] = {
      {Miscompile, Family::CarryIn, "carry"},
      {Miscompile, Family::SaturatingConversion, "G_FPTOI_SAT"},
      {Miscompile, Family::AbsoluteDifference, "G_ABD"},
      {Hang, Family::Access, "access"},
      {Verifier, Family::IntegerCast, "cast"}};
  Opcode = storedOpcodeName(Opcode);
  const Operation &Op = operationNamed(Opcode);
  for (auto [For, Members, Name] : Names)
    if (For == Kind && Op.isIn(Members))
      return Name;
  if (Kind == Hang && Op.Rule == TypeRule::Count)
    return "bit-count";
  if (Kind == Miscompile)
    Opcode.consume_back("_ZERO_UNDEF");
  return Opcode.str();
}

std::string familyOfShape(StringRef Shape, Verdict Kind) {
  if (Kind == Verdict::Miscompile &&
      operationNamed(Shape).Rule == TypeRule::IntegerToFloat)
    return "itofp";
  StringRef Scalar = Shape;
  Scalar.consume_front("vector ");
  const Operation &Op = operationNamed("llvm." + Scalar.str());
  if (Kind == Verdict::Crash && Op.Rule == TypeRule::FloatToLong)
    return "to-long";
  bool Divides = Op.Rule == TypeRule::FixedPoint && Op.isIn(Family::Division);
  return Kind == Verdict::Crash && Divides ? "div.fix" : Shape.str();
}

std::string familyOfCore(ArrayRef<std::string> Opcodes) {
  auto IsIn = [](unsigned Members) {
    return [=](StringRef Name) { return operationNamed(Name).isIn(Members); };
  };
  SmallVector<std::string> Names;
  while (!Opcodes.empty()) {
    ArrayRef<std::string> Chain = Opcodes.take_while(IsIn(Family::CarryOut));
    bool Carries = any_of(Chain, IsIn(Family::CarryIn));
    Names.push_back(Carries ? "carry"
                            : familyOfOpcode(Opcodes[0], Verdict::Miscompile));
    Opcodes = Opcodes.drop_front(Carries ? Chain.size() : 1);
  }
  return join(Names, " ");
}

std::string withFunctionFamilies(std::string Cause) {
  // No name may match its own pattern.
  static const std::pair<Regex, StringRef> Families[] = {
      {Regex("TargetLowering::softenSetCCOperands"),
       "DAGTypeLegalizer::SoftenFloat"},
      {Regex("SoftenFloat[A-Za-z_]+"), "SoftenFloat"},
      {Regex("ArtifactValueFinder::tryCombine[A-Za-z]+"),
       "ArtifactValueFinder"},
      {Regex("_[SU](DIV|REM) "), "_DIV "},
      {Regex("SelectionDAG::getMem(cpy|move|set)"), "SelectionDAG::getMem"},
      {Regex("::getInstrPartialMappingIdxs"), "::getInstrMapping"}};
  for (const auto &[Members, Shared] : Families)
    while (Members.match(Cause))
      Cause = Members.sub(Shared, Cause);
  return Cause;
}

} // namespace iselfuzz
