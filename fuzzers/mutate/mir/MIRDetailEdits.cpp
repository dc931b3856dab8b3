// Edits of one detail of one instruction.

#include "fuzzers/ir/Constants.h"
#include "fuzzers/mir/Rules.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz::miredit {

using Site = MIRSpecimen::Site;

static std::string drawFloatText(LLT Ty, Random &Rng) {
  LLVMContext Context;
  std::string Text;
  raw_string_ostream OS(Text);
  ConstantFP::get(Context, irgen::pickFloat(getFltSemanticForLLT(Ty), Rng))
      ->print(OS);
  return Text;
}

static std::string drawConstant(MIRSpecimen &S, Site &Where, LLT Ty) {
  TypeRule Typing = ruleOf(S.at(Where));
  unsigned Width = widthOf(Ty);
  if (is_contained({TypeRule::Float, TypeRule::FloatCompare}, Typing) &&
      canBeFloat(Ty)) {
    LLT Lane = Ty.getScalarType();
    return S.splat(
        Where, Ty,
        S.add(Where, "G_FCONSTANT", Lane, {drawFloatText(Lane, S.Rng)}));
  }
  APInt Lane = irgen::pickInteger(Width, S.Rng);
  if (Where.Operand == 1 && Typing == TypeRule::Shift) {
    LLT Shifted = S.typeOf(S.at(Where).Operands[0]);
    Lane = APInt(64, irgen::pickShiftAmount(widthOf(Shifted), S.Rng))
               .zextOrTrunc(Width);
  } else if (Typing == TypeRule::Divide && Lane.isZero()) {
    Lane = 1;
  }
  return S.constant(Where, Ty, Lane);
}

/// The width of a sign extension, or a lane of a shuffle.
static bool changeImmediate(MIRSpecimen &S) {
  auto Where = S.pickInstruction([&](const MIRInstruction &MI) {
    return is_contained({TypeRule::SignExtendInReg, TypeRule::Shuffle},
                        ruleOf(MI)) &&
           S.mayChange(MI) && S.numberType(MI.Operands[0]).isValid();
  });
  if (!Where)
    return false;
  MIRInstruction &MI = S.at(*Where);
  LLT Ty = S.typeOf(MI.Operands[0]);
  std::string &Last = MI.Operands.back();
  if (ruleOf(MI) == TypeRule::SignExtendInReg) {
    Last = utostr(irgen::pickShiftAmount(widthOf(Ty), S.Rng));
    return true;
  }
  SmallVector<StringRef> Mask;
  StringRef(Last).split('(').second.drop_back().split(Mask, ", ");
  std::string Lane = utostr(S.Rng.below(2 * lanesOf(Ty)));
  Mask[S.Rng.below(Mask.size())] = Lane;
  Last = "shufflemask(" + join(Mask, ", ") + ")";
  return true;
}

bool constant(MIRSpecimen &S) {
  if (S.Rng.chance(0.4) && changeImmediate(S))
    return true;
  bool ReplacesVariable = S.Rng.chance(0.25);
  auto Where = S.pickOperand([&](const MIRInstruction &MI, unsigned Operand) {
    const std::string &Name = MI.Operands[Operand];
    if (!S.mayChange(MI) || !S.numberType(Name).isValid())
      return false;
    if (Operand == 1 &&
        is_contained({TypeRule::Shift, TypeRule::Divide}, ruleOf(MI)))
      return S.numberType(MI.Operands[0]).isValid();
    return S.isFree(MI, Operand) && (S.definitionOf(Name)->isConstant() ||
                                     (ReplacesVariable && Operand != 0));
  });
  if (!Where)
    return false;
  std::string New =
      drawConstant(S, *Where, S.typeOf(S.at(*Where).Operands[Where->Operand]));
  S.at(*Where).Operands[Where->Operand] = New;
  return S.commit();
}

/// The other opcodes that take the same operands by the same rule.
static std::vector<Operation> siblingsOf(const MIRSpecimen &S,
                                         const MIRInstruction &MI) {
  const Operation &Old = operationNamed(MI.Opcode);
  auto FormOf = [&](const Operation &Row) {
    const MCInstrDesc &Form =
        S.Target.Machine->getMCInstrInfo()->get(Row.Generic);
    return std::pair(Form.getNumDefs(), Form.getNumOperands());
  };
  std::vector<Operation> Siblings;
  for (const Operation &Row : genericOperations())
    if (Row.Rule == Old.Rule && Row.Generic != Old.Generic &&
        FormOf(Row) == FormOf(Old) && Row.Since <= std::max(S.LLVMVersion, 16U))
      Siblings.push_back(Row);
  return Siblings;
}

static bool changePredicate(MIRInstruction &Compare, Random &Rng) {
  bool IsReal = Compare.Opcode == "G_FCMP";
  auto Predicate = CmpInst::Predicate(
      IsReal ? Rng.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)
             : Rng.between(CmpInst::ICMP_EQ, CmpInst::ICMP_SLE));
  Compare.Flags.clear();
  Compare.Operands[0] = ((IsReal ? "floatpred(" : "intpred(") +
                         CmpInst::getPredicateName(Predicate) + ")")
                            .str();
  return true;
}

bool opcode(MIRSpecimen &S) {
  auto Where = S.pickInstruction([&](const MIRInstruction &MI) {
    return S.mayChange(MI) && ruleOf(MI) != TypeRule::None &&
           ruleOf(MI) != TypeRule::Assert &&
           (!MI.isArtifact() || ruleOf(MI) == TypeRule::Extend);
  });
  if (!Where)
    return false;
  MIRInstruction &MI = S.at(*Where);
  if (is_contained({TypeRule::Compare, TypeRule::FloatCompare}, ruleOf(MI)))
    return changePredicate(MI, S.Rng);
  std::vector<Operation> Siblings = siblingsOf(S, MI);
  if (Siblings.empty())
    return false;
  MI.Opcode = S.Rng.pickWeighted(Siblings).name();
  MI.Flags.clear();
  return S.commit();
}

bool operand(MIRSpecimen &S) {
  auto Where = S.pickFreeOperand();
  if (!Where)
    return false;
  std::string &Old = S.at(*Where).Operands[Where->Operand];
  std::vector<std::string> Others = S.numbersBefore(*Where);
  erase_if(Others, [&](const std::string &Other) {
    return Other == Old || S.typeOf(Other) != S.typeOf(Old);
  });
  if (Others.empty())
    return false;
  Old = S.Rng.pick(Others);
  return S.commit();
}

/// The flags that \p MI may have, each of which can only make poison.
static SmallVector<StringRef, 3> flagsFor(const MIRInstruction &MI,
                                          unsigned LLVMVersion) {
  static constexpr struct {
    StringLiteral Flag, Opcodes;
    unsigned Since;
  } Table[] = {{"nsw ", "G_ADD G_SUB G_MUL G_SHL", 0},
               {"nuw ", "G_ADD G_SUB G_MUL G_SHL", 0},
               {"exact ", "G_LSHR G_ASHR G_SDIV G_UDIV", 0},
               {"nnan ", "G_FADD G_FSUB G_FMUL G_FMINNUM G_FMAXNUM G_FCMP", 0},
               {"ninf ", "G_FADD G_FSUB G_FMUL G_FMINNUM G_FMAXNUM G_FCMP", 0},
               {"disjoint ", "G_OR", 19},
               {"nneg ", "G_ZEXT G_UITOFP", 19},
               {"samesign ", "G_ICMP", 22}};
  SmallVector<StringRef, 3> Flags;
  for (const auto &[Flag, Opcodes, Since] : Table)
    if (Since <= LLVMVersion && is_contained(split(Opcodes, ' '), MI.Opcode))
      Flags.push_back(Flag);
  return Flags;
}

bool flag(MIRSpecimen &S) {
  bool OfAccess = S.Rng.chance(0.15);
  auto Where = S.pickInstruction([&](const MIRInstruction &MI) {
    return OfAccess ? StringRef(MI.Memory).starts_with("(load (") ||
                          StringRef(MI.Memory).starts_with("(store (")
                    : S.mayChange(MI) && !flagsFor(MI, S.LLVMVersion).empty();
  });
  if (!Where)
    return false;
  MIRInstruction &MI = S.at(*Where);
  if (OfAccess)
    MI.Memory.insert(1, "volatile ");
  else
    MI.Flags = MI.Flags.empty() ? S.Rng.pick(flagsFor(MI, S.LLVMVersion)) : "";
  return true;
}

} // namespace iselfuzz::miredit
