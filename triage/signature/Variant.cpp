#include "triage/signature/Variant.h"

#include "oracles/judge/Shape.h"
#include "target/ir/IRText.h"
#include "target/ir/TypeNames.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

/// One bug shows at many widths that no machine has, so those go by class.
static StringRef classOfWidth(unsigned Width) {
  if (Width > 128)
    return "huge";
  return is_contained({1U, 8U, 16U, 32U, 64U, 128U}, Width) ? "" : "odd";
}

static std::string describeType(const Type &Scalar) {
  if (Scalar.isIntegerTy())
    if (StringRef Class = classOfWidth(Scalar.getIntegerBitWidth());
        !Class.empty())
      return Class.str();
  return llvm::to_string(Scalar);
}

static StringRef opcodeOf(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second;
  return I.getOpcodeName();
}

std::set<TypedOperation> typedOperationsOf(const Module &M) {
  std::set<TypedOperation> All;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      auto Add = [&](const Value *Each) {
        const Type *Scalar = Each->getType()->getScalarType();
        if (Scalar->isIntegerTy() || Scalar->isFloatingPointTy())
          All.insert(
              {operationName(I), opcodeOf(I).str(), describeType(*Scalar)});
      };
      Add(&I);
      for_each(I.operand_values(), Add);
    }
  return All;
}

/// Reduction makes types as simple as it can, so those that are left matter.
/// That does not hold of those that only carry a value to the operation.
static std::set<std::string> wordsOfIR(StringRef Text, StringRef Shape) {
  LLVMContext Context;
  auto M = expectedToOptional(parseIR(Text, "case", Context));
  if (!M)
    return {};
  std::set<std::string> Computing, Moving;
  for (const auto &[Name, Opcode, Type] : typedOperationsOf(**M)) {
    if (onlyMoves(Opcode)) {
      if (!StringRef(Type).starts_with("i"))
        Moving.insert(Type);
      continue;
    }
    if (Type != "i1")
      Computing.insert(Type);
    if (Name == "single-lane" || !is_contained(split(Shape, ' '), Name))
      Computing.insert(Opcode);
  }
  return Computing.empty() ? Moving : Computing;
}

/// The widths of registers say little: every value is extended to fit one.
static std::set<std::string> wordsOfMIR(StringRef Text) {
  std::set<std::string> Words;
  for (StringRef Type : typesIn(Text.split("body:").second)) {
    if (Type.consume_back(">"))
      Words.insert("vector");
    unsigned Width = 0;
    if (to_integer(Type.substr(Type.find_last_of("si") + 1), Width, 10))
      Words.insert(classOfWidth(Width).str());
  }
  Words.erase("");
  return Words;
}

std::string variantOf(const FailingCase &Failing) {
  const TestCase &Case = Failing.Case;
  std::set<std::string> Words = Case.Kind == CaseKind::IR
                                    ? wordsOfIR(Case.Text, Failing.Seen.Shape)
                                    : wordsOfMIR(Case.Text);
  // Reduction drops the options that the failure can do without.
  for (StringRef Option : Failing.Target.LlcOptions)
    Words.insert("-" + optionName(Option).str());
  return Words.empty() ? "plain" : join(Words, " ");
}

Signature bugName(const FailingCase &Failing) {
  Signature Name = signatureOf(Failing);
  // The selector sees none of the case's own types, only legal instructions.
  if (Name.Shape ||
      (dependsOnShape(Failing.Seen) && Failing.Seen.blame().Steps.empty() &&
       Failing.Seen.blame().stage() != Blame::Stage::Selector))
    Name.Variant = variantOf(Failing);
  return Name;
}

} // namespace iselfuzz
