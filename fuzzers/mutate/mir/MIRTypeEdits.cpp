// Edits of types: of numbers throughout, and of the pointer of one access.

#include "fuzzers/mir/Chooser.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"
#include "target/edit/Retyping.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

namespace iselfuzz::miredit {

namespace {
/// Changes a width or a number of lanes in each instruction that works lane by
/// lane. Conversions join those to the rest, and vanish between two of them.
struct LaneWiseRetyping {
  MIRSpecimen &S;
  /// See retyped.
  LLT Old, New;
  /// What each register is in its new type.
  DenseMap<Register, Register> Converted{0};

  LLT newType(Register Reg) const { return retyped(S.typeOf(Reg), Old, New); }
  bool canConvert(const MachineInstr &MI) const;
  Register convertOperand(const MachineOperand &Operand);
  /// Leaves \p MI without a use.
  void convertInstruction(MachineInstr &MI);
};
} // namespace

static bool isLaneWise(const MIRSpecimen &S, const MachineInstr &MI) {
  using enum TypeRule;
  return is_contained({Integer, ByteSwap, Shift, Rotate, Count, Overflow,
                       Compare, Select, Float, FloatCompare, Copy, Extend,
                       Truncate},
                      ruleOf(MI)) &&
         S.mayChange(MI) && S.areNumbers(sourcesOf(MI));
}

bool LaneWiseRetyping::canConvert(const MachineInstr &MI) const {
  if (!isLaneWise(S, MI))
    return false;
  SmallVector<Register> Values = sourcesOf(MI);
  Values.insert(Values.begin(), MI.getOperand(0).getReg());
  auto After = map_to_vector(Values, [&](Register R) { return newType(R); });
  if (all_of(Values, [&](Register R) { return newType(R) == S.typeOf(R); }) ||
      any_of(After, [&](LLT Ty) {
        return bitsOf(Ty) > MaxTypeBits || lanesOf(Ty) != lanesOf(After[0]);
      }))
    return false;

  TypeRule Typing = ruleOf(MI);
  LLT Result = After[0], Main = After[1];
  if (Typing == TypeRule::Select)
    return widthOf(Main) == 1;
  if (Typing == TypeRule::Extend)
    return widthOf(Result) > widthOf(Main);
  if (Typing == TypeRule::Truncate)
    return widthOf(Result) < widthOf(Main);
  LLT Other = Typing == TypeRule::Count ? Result : After.back();
  TypeList Others = secondTypes(operationOf(MI.getOpcode()), S.Target, Main);
  return is_contained(Others, LLT()) || is_contained(Others, Other);
}

/// The integer in every lane of \p Reg, if there is one.
static std::optional<APInt> splatValue(const MIRSpecimen &S, Register Reg) {
  return S.typeOf(Reg).isVector() ? getIConstantSplatVal(Reg, S.MRI)
                                  : getIConstantVRegVal(Reg, S.MRI);
}

Register LaneWiseRetyping::convertOperand(const MachineOperand &Operand) {
  Register Reg = Operand.getReg();
  LLT Ty = newType(Reg);
  if (Operand.isDef())
    return S.MRI.createGenericVirtualRegister(Ty);
  if (Register Known = Converted.lookup(Reg))
    return Known;
  if (auto Lane = splatValue(S, Reg); Lane && Ty != S.typeOf(Reg))
    return S.B.buildConstant(Ty, analogousInteger(*Lane, widthOf(Ty)))
        .getReg(0);
  return S.coerce(Reg, Ty);
}

void LaneWiseRetyping::convertInstruction(MachineInstr &MI) {
  S.B.setInstr(MI);
  MachineInstr &Copy =
      copyInstruction(S.B, MI, [&](const MachineOperand &Operand) {
        Register Reg = convertOperand(Operand);
        if (ruleOf(MI) != TypeRule::Shift || Operand.getOperandNo() != 2 ||
            widthOf(New) >= widthOf(Old) || splatValue(S, Reg))
          return Reg;
        // The amount must stay below the new width.
        LLT Ty = S.typeOf(Reg), Shifted = newType(MI.getOperand(0).getReg());
        APInt Mask =
            APInt(64, bit_floor(widthOf(Shifted)) - 1).zextOrTrunc(widthOf(Ty));
        return S.B.buildAnd(Ty, Reg, S.B.buildConstant(Ty, Mask)).getReg(0);
      });
  for (auto [Before, After] : zip_equal(resultsOf(MI), resultsOf(Copy))) {
    Register Back = S.coerce(After, S.typeOf(Before));
    replaceUses(S.MRI, Before, Back);
    Converted[Back] = After;
  }
}

bool type(MIRSpecimen &S) {
  MachineInstr *Example = S.pickInstruction(
      [&](MachineInstr &MI) { return isLaneWise(S, MI) && !isArtifact(MI); });
  if (!Example)
    return false;
  LLT Old = S.typeOf(sourcesOf(*Example).back());
  LLT Drawn = drawType(S.Rng, S.Target.Pointers);
  bool KeepsWidth =
      widthOf(Old) == 1 || S.Rng.chance(Old.isVector() ? 0.5 : 0.2);
  LaneWiseRetyping Change{S, Old,
                          KeepsWidth ? withWidth(Drawn, widthOf(Old))
                                     : withWidth(Old, widthOf(Drawn))};
  if (!Change.canConvert(*Example))
    return false;
  for (MachineInstr *MI : instructionsOf(S.MF))
    if (Change.canConvert(*MI))
      Change.convertInstruction(*MI);
  return S.commit();
}

/// Whether \p Pointer is a parameter, or an offset from one. The reference does
/// not know the address of anything else, nor whether it survives a cast.
static bool isPassedIn(const MIRSpecimen &S, Register Pointer) {
  const MachineInstr *MI = S.MRI.getVRegDef(Pointer);
  if (const auto *Offset = dyn_cast_or_null<GPtrAdd>(MI))
    return isPassedIn(S, Offset->getBaseReg());
  return MI && copiesIn(*MI);
}

bool addressSpace(MIRSpecimen &S) {
  const TargetSemantics &Semantics = S.Target.Spec.Semantics;
  const AddressSpace *From = Semantics.addressSpace(0);
  if (!From || From->CastsTo.empty())
    return false;
  const AddressSpace *To = Semantics.addressSpace(S.Rng.pick(From->CastsTo));
  // Not just any memory lies in an aperture, or stays constant.
  if (!To || To->Widening == PointerWidening::Aperture || To->ReadOnly)
    return false;
  MachineOperand *Pointer = S.pickOperand([&](MachineOperand &Operand) {
    return isa<GLoadStore>(Operand.getParent()) &&
           Operand.getOperandNo() == 1 &&
           S.typeOf(Operand.getReg()) == S.Target.pointer(0) &&
           isPassedIn(S, Operand.getReg());
  });
  if (!Pointer)
    return false;
  Pointer->setReg(
      S.B.buildAddrSpaceCast(S.Target.pointer(To->Number), Pointer->getReg())
          .getReg(0));
  MachineMemOperand &Memory = cast<GLoadStore>(Pointer->getParent())->getMMO();
  Memory = *S.MF.getMachineMemOperand(
      &Memory, MachinePointerInfo(To->Number, Memory.getOffset()),
      Memory.getMemoryType());
  return S.commit();
}

} // namespace iselfuzz::miredit
