#include "oracles/lift/Boundary.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

using Place = InferredBoundary::Place;

static Place *findOverlapping(MutableArrayRef<Place> Places, Register Reg,
                              const TargetRegisterInfo &TRI) {
  Place *Found = find_if(
      Places, [&](const Place &Old) { return TRI.regsOverlap(Old.Reg, Reg); });
  return Found == Places.end() ? nullptr : Found;
}

InferredBoundary::InferredBoundary(const MachineFunction &MF, Module &Scratch)
    : MF(MF), TRI(*MF.getSubtarget().getRegisterInfo()), Scratch(Scratch) {
  if (MF.empty())
    return;
  findArguments();
  findResults();
}

/// \p Reg holds what \p Copy does: a real number if that is what it is for.
Place InferredBoundary::placeOf(Register Reg, Register Copy) const {
  const TargetLowering &Lowering = *MF.getSubtarget().getTargetLowering();
  auto IsFor = [&](Type *Ty) {
    EVT Machine = EVT::getEVT(Ty);
    return Lowering.isTypeLegal(Machine) &&
           Lowering.getRegClassFor(Machine.getSimpleVT(), true)->contains(Reg);
  };
  Type *Ty = registerType(MF, Copy);
  Type *Real = Ty->isIntegerTy() ? BitBuilder::realType(Ty) : nullptr;
  return {Reg, Real && IsFor(Real) && !IsFor(Ty) ? Real : Ty};
}

void InferredBoundary::findArguments() {
  SmallVector<Place> Written;
  for (const MachineBasicBlock *Block :
       ReversePostOrderTraversal<const MachineFunction *>(&MF)) {
    size_t WrittenBefore = Written.size();
    for (const MachineInstr &MI : *Block) {
      if (MI.isCopy()) {
        Register To = MI.getOperand(0).getReg();
        Register From = MI.getOperand(1).getReg();
        if (From.isPhysical() && !findOverlapping(Written, From, TRI) &&
            !MF.getRegInfo().isReserved(From)) {
          Place *Old = findOverlapping(Arguments, From, TRI);
          if (!Old)
            Arguments.push_back(placeOf(From, To));
          else if (TRI.isSuperRegister(Old->Reg, From))
            *Old = placeOf(From, To);
        }
      }
      for (const MachineOperand &Result : MI.all_defs())
        if (Result.getReg().isPhysical())
          Written.push_back({Result.getReg(), nullptr});
    }
    if (Block->succ_empty())
      Written.truncate(WrittenBefore);
  }
}

void InferredBoundary::findResults() {
  SmallVector<Place> Written;
  const MachineInstr *Return = nullptr;
  for (const MachineBasicBlock &Block : MF) {
    for (const MachineInstr &MI : Block) {
      if (MI.isReturn())
        Return = &MI;
      if (MI.isCall())
        Written.clear();
      if (!MI.isCopy() || !MI.getOperand(0).getReg().isPhysical())
        continue;
      Place New = placeOf(MI.getOperand(0).getReg(), MI.getOperand(1).getReg());
      if (Place *Old = findOverlapping(Written, New.Reg, TRI))
        *Old = New;
      else
        Written.push_back(New);
    }
  }
  if (Return) {
    for (const MachineOperand &Use : Return->all_uses()) {
      Register Reg = Use.getReg();
      if (Reg.isVirtual())
        Results.push_back({Reg, registerType(MF, Reg)});
      else if (Place *Result = findOverlapping(Written, Reg, TRI))
        Results.push_back(*Result);
    }
  }
  if (Results.empty())
    Results = Written;
}

FunctionType *InferredBoundary::signature() const {
  auto TypesOf = [](ArrayRef<Place> Places) {
    return to_vector(map_range(Places, [](const Place &P) { return P.Ty; }));
  };
  LLVMContext &Context = Scratch.getContext();
  Type *Result = Type::getVoidTy(Context);
  if (!Results.empty())
    Result = Results.size() == 1 ? Results[0].Ty
                                 : StructType::get(Context, TypesOf(Results));
  return FunctionType::get(Result, TypesOf(Arguments), false);
}

Value *InferredBoundary::enter(Lifter &L, Function &Lifted) const {
  for (auto [Where, Parameter] : zip(Arguments, Lifted.args())) {
    Parameter.setName(StringRef(TRI.getName(Where.Reg)).lower());
    L.Registers.write(Where.Reg, &Parameter);
  }
  return nullptr;
}

Value *InferredBoundary::leave(Lifter &L, Value *) const {
  auto Read = [&](const Place &Where) {
    return Where.Reg.isPhysical()
               ? L.readPhysical(Where.Reg, Where.Ty)
               : L.B.reinterpret(L.valueOf(Where.Reg), Where.Ty);
  };
  if (Results.size() < 2)
    return Results.empty() ? nullptr : Read(Results[0]);
  Value *All = PoisonValue::get(signature()->getReturnType());
  for (auto [Index, Where] : enumerate(Results))
    All = L.B.CreateInsertValue(All, Read(Where), Index);
  return All;
}

/// Puts \p Places in the order of \p Registers, if they are the same registers.
static void reorder(SmallVector<Place> &Places, ArrayRef<MCRegister> Registers,
                    const TargetRegisterInfo &TRI) {
  SmallVector<Place> Ordered;
  for (MCRegister Reg : Registers)
    if (Place *Found = findOverlapping(Places, Reg, TRI))
      Ordered.push_back(*Found);
  if (Ordered.size() == Places.size() && Registers.size() == Places.size())
    Places = Ordered;
}

/// Whether each place is the register beside it, or its low part.
static bool agree(ArrayRef<Place> Places, ArrayRef<MCRegister> Registers,
                  const TargetRegisterInfo &TRI) {
  return equal(Places, Registers, [&](const Place &Where, MCRegister Reg) {
    if (Where.Reg == Reg)
      return true;
    unsigned Part = TRI.getSubRegIndex(Reg, Where.Reg);
    return Part && TRI.getSubRegIdxOffset(Part) == 0;
  });
}

/// Whether \p Where holds a value that fills a register as C would have it.
static bool isPlain(const Place &Where, const MachineFunction &MF) {
  const TargetLowering &Lowering = *MF.getSubtarget().getTargetLowering();
  return Where.Reg.isPhysical() && Lowering.isTypeLegal(Lowering.getValueType(
                                       MF.getDataLayout(), Where.Ty, true));
}

std::string InferredBoundary::fitToConvention() {
  const char *Unusual = "its registers are not the calling convention's";
  for (const Place &Where : concat<Place>(Arguments, Results))
    if (!isPlain(Where, MF))
      return Unusual;
  for (unsigned Attempt = 0; Attempt != 2; ++Attempt) {
    Function *Declared =
        Function::Create(signature(), Function::ExternalLinkage, "", Scratch);
    auto Erase = make_scope_exit([&] { Declared->eraseFromParent(); });
    std::unique_ptr<Convention> Rules = Convention::of(*Declared, MF);
    if (!Rules)
      break;
    if (agree(Arguments, Rules->argumentRegisters(), TRI) &&
        agree(Results, Rules->resultRegisters(), TRI))
      return Rules->checkReturns(MF);
    reorder(Arguments, Rules->argumentRegisters(), TRI);
    reorder(Results, Rules->resultRegisters(), TRI);
  }
  return Unusual;
}

} // namespace iselfuzz
