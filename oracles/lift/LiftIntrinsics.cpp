#include "oracles/lift/LiftIntrinsics.h"

#include "oracles/lift/OperationLifter.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

namespace {

class CallLifter final : public OperationLifter {
public:
  CallLifter(IntrinsicInst &Call, BitBuilder &B, const LiftOptions &Options)
      : OperationLifter(B, Options), Call(Call) {
    Type *Ty = Call.getType();
    if (!Ty->isVoidTy())
      for (Type *Part : Ty->isStructTy() ? Ty->subtypes() : ArrayRef(Ty))
        Operands.push_back(PoisonValue::get(Part));
    Results = Operands.size();
    Operands.push_back(B.getInt32(Call.getIntrinsicID()));
    append_range(Operands, Call.args());
  }

  void replaceBy(Meaning Row) {
    if (Value *First = Row(*this))
      set(0, First);
    if (!Obstacle.empty())
      return;
    Value *Whole = Operands[0];
    if (Call.getType()->isStructTy()) {
      Whole = PoisonValue::get(Call.getType());
      for (unsigned Index : seq(Results))
        Whole = B.CreateInsertValue(Whole, Operands[Index], Index);
    }
    if (Results)
      Call.replaceAllUsesWith(Whole);
    Call.eraseFromParent();
  }

  StringRef name() const override {
    return Call.getCalledFunction()->getName();
  }
  unsigned count() const override { return Operands.size(); }
  Type *type(unsigned Index) override { return B.integerType(realType(Index)); }
  Type *realType(unsigned Index) override { return Operands[Index]->getType(); }
  Value *bits(unsigned Index) override { return Operands[Index]; }
  void set(unsigned Index, Value *V) override {
    Operands[Index] = B.reinterpret(V, realType(Index));
  }

private:
  IntrinsicInst &Call;
  SmallVector<Value *> Operands;
  unsigned Results = 0;
};

} // namespace

void liftIntrinsics(Module &M) {
  const LiftOptions Options{.Role = Side::Compiled, .HonoursFlags = false};
  for (Function &Callee : M) {
    Meaning Row =
        Callee.isTargetIntrinsic()
            ? meaningOf(Intrinsic::getBaseName(Callee.getIntrinsicID()),
                        Triple(M.getTargetTriple()))
                  .Shared
            : nullptr;
    if (!Row)
      continue;
    for (User *Each : make_early_inc_range(Callee.users()))
      if (auto *Call = dyn_cast<IntrinsicInst>(Each)) {
        BitBuilder B(Call->getParent(), Options.Fill);
        B.SetInsertPoint(Call);
        CallLifter(*Call, B, Options).replaceBy(Row);
      }
  }
}

} // namespace iselfuzz
