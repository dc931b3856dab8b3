#include "fuzzers/ir/Constraining.h"

#include "support/compat/IR.h"
#include "target/edit/IREdits.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::irgen {

static void constrain(Instruction &Plain, Intrinsic::ID ID, Random &Rng) {
  IRBuilder<> B(&Plain);
  auto *Call = dyn_cast<CallBase>(&Plain);
  SmallVector<Value *> Operands(Call ? Call->args() : Plain.operands());
  auto AddWord = [&](StringRef Word) {
    Operands.push_back(MetadataAsValue::get(
        B.getContext(), MDString::get(B.getContext(), Word)));
  };
  if (const auto *Compare = dyn_cast<FCmpInst>(&Plain)) {
    // These have no `true` and no `false`.
    AddWord(CmpInst::getPredicateName(std::clamp(
        Compare->getPredicate(), CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)));
    if (Rng.chance(0.4))
      ID = Intrinsic::experimental_constrained_fcmps;
  }
  if (Intrinsic::hasConstrainedFPRoundingModeOperand(ID))
    AddWord("round.dynamic");
  AddWord(Rng.chance(0.9) ? "fpexcept.strict"
                          : Rng.pick({"fpexcept.maytrap", "fpexcept.ignore"}));
  replaceInstruction(Plain, B.CreateIntrinsic(Plain.getType(), ID, Operands));
}

void constrainFloats(Module &M, Random &Rng) {
  for (Function &F : definedFunctions(M)) {
    F.addFnAttr(Attribute::StrictFP);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Intrinsic::ID ID = getConstrainedIntrinsicID(I))
        constrain(I, ID, Rng);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->addFnAttr(Attribute::StrictFP);
  }
}

void changeRounding(Function &F, Random &Rng) {
  auto SetBefore = [](Instruction &Next, RoundingMode Mode) {
    IRBuilder<> B(&Next);
    cast<CallBase>(B.CreateIntrinsic(B.getVoidTy(), Intrinsic::set_rounding,
                                     {B.getInt32(static_cast<int>(Mode))}))
        ->addFnAttr(Attribute::StrictFP);
  };
  using enum RoundingMode;
  SetBefore(*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
            Rng.pick({TowardZero, TowardPositive, TowardNegative}));
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.back()))
      SetBefore(Block.back(), NearestTiesToEven);
}

} // namespace iselfuzz::irgen
