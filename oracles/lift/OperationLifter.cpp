#include "oracles/lift/OperationLifter.h"

#include "support/compat/CodeGen.h"
#include "support/compat/IR.h"

#include "llvm/IR/Operator.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

using Key = decltype(OpcodeMeaning::For);

static AnyMeaning rowFor(Key For) {
  static const auto Index = [] {
    std::map<Key, AnyMeaning> All;
    for (ArrayRef<OpcodeMeaning> Table :
         {integerOpcodes(), floatOpcodes(), moveOpcodes(), memoryOpcodes()})
      for (auto [For, Lift] : Table) {
        All[For] = Lift;
        if (const auto *Rule = std::get_if<TypeRule>(&For))
          for (const Operation &Op : operationsWith(*Rule))
            if (Op.Generic && Op.IR)
              All.try_emplace(Op.Generic, Lift);
      }
    return All;
  }();
  auto Found = Index.find(For);
  return Found == Index.end() ? AnyMeaning() : Found->second;
}

AnyMeaning meaningOf(unsigned GenericOpcode) { return rowFor(GenericOpcode); }
AnyMeaning meaningOf(TypeRule Rule) { return rowFor(Rule); }

static ArrayRef<TargetMeaning> rowsOf(const Triple &Machine) {
  if (Machine.isAArch64())
    return aarch64Opcodes();
  if (Machine.isRISCV())
    return riscvOpcodes();
  return Machine.isAMDGCN() ? amdgpuOpcodes() : ArrayRef<TargetMeaning>();
}

AnyMeaning meaningOf(StringRef Name, const Triple &Machine) {
  for (auto [Own, Lift] : rowsOf(Machine))
    if (Own == Name)
      return Lift;
  return {};
}

int64_t OperationLifter::immediate(unsigned Index) {
  if (auto *Known = dyn_cast<ConstantInt>(bits(Index)))
    return Known->getValue().zextOrTrunc(64).getSExtValue();
  failOn("of a variable");
  return 0;
}

Value *OperationLifter::fail(const Twine &What) {
  if (Obstacle.empty())
    Obstacle = What.str();
  return nullptr;
}

Value *OperationLifter::real(unsigned Index) {
  Type *Ty = realType(Index);
  return Obstacle.empty() ? B.reinterpret(bits(Index), Ty)
                          : PoisonValue::get(Ty);
}

SmallVector<Value *>
OperationLifter::sources(Value *(OperationLifter::*Get)(unsigned)) {
  SmallVector<Value *> Sources;
  for (unsigned Index : seq(1U, count()))
    Sources.push_back((this->*Get)(Index));
  return Sources;
}

Value *OperationLifter::condition(Value *Boolean) {
  Type *Ty = Boolean->getType();
  Value *Low = B.CreateTrunc(Boolean, Ty->getWithNewBitWidth(1));
  TargetLowering::BooleanContent Content = booleansOf(Ty, false);
  if (Low == Boolean || Content == TargetLowering::UndefinedBooleanContent)
    return Low;
  // Some selectors test the low bit and some the whole register.
  bool Signed = Content == TargetLowering::ZeroOrNegativeOneBooleanContent;
  Value *Proper = B.CreateICmpEQ(B.CreateIntCast(Low, Ty, Signed), Boolean);
  return unclearUnless(Proper, Low);
}

Value *OperationLifter::boolean(Value *Condition, unsigned Index,
                                bool OfReals) {
  Type *Ty = B.integerType(type(Index));
  TargetLowering::BooleanContent Content = booleansOf(Ty, OfReals);
  if (Content == TargetLowering::UndefinedBooleanContent)
    return B.anyExtend(Condition, Ty);
  return B.CreateIntCast(Condition, Ty,
                         Content ==
                             TargetLowering::ZeroOrNegativeOneBooleanContent);
}

Value *OperationLifter::onlyIf(Value *Valid, Value *V) {
  Type *Ty = V->getType();
  return B.CreateSelect(Valid, V,
                        isSource() ? PoisonValue::get(Ty) : B.filler(Ty));
}

Value *OperationLifter::unclearUnless(Value *Valid, Value *V) {
  if (isSource() || Options.HonoursFlags)
    return onlyIf(Valid, V);
  return B.CreateSelect(Valid, V, B.unknown(V->getType()));
}

Value *OperationLifter::flagged(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !PendingFlags)
    return V;
  auto Take = [&](uint32_t Flag) {
    return (std::exchange(PendingFlags, PendingFlags & ~Flag) & Flag) != 0;
  };
  if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    I->setHasNoUnsignedWrap(Take(MachineInstr::NoUWrap));
    I->setHasNoSignedWrap(Take(MachineInstr::NoSWrap));
  } else if (isa<PossiblyExactOperator>(I)) {
    I->setIsExact(Take(MachineInstr::IsExact));
  } else if (isa<PossiblyNonNegInst>(I)) {
    I->setNonNeg(Take(MachineInstr::NonNeg));
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(I)) {
    Or->setIsDisjoint(Take(MachineInstr::Disjoint));
  } else if (auto *Compare = dyn_cast<ICmpInst>(I)) {
    setSameSignFlag(*Compare, Take(SameSignFlag));
  } else if (auto *Address = dyn_cast<GetElementPtrInst>(I)) {
    GEPNoWrapFlags Flags;
    if (Take(InBoundsFlag))
      Flags |= GEPNoWrapFlags::inBounds();
    if (Take(MachineInstr::NoUSWrap))
      Flags |= GEPNoWrapFlags::noUnsignedSignedWrap();
    if (Take(MachineInstr::NoUWrap))
      Flags |= GEPNoWrapFlags::noUnsignedWrap();
    Address->setNoWrapFlags(Flags);
  }
  return V;
}

} // namespace iselfuzz
