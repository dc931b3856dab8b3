#include "fuzzers/patterns/Sketch.h"

#include "support/compat/Triple.h"
#include "target/edit/IREdits.h"
#include "target/profile/Backend.h"

#include "llvm/CodeGen/ValueTypes.h"

namespace iselfuzz::patterns {

Workshop::Workshop(const TargetSpec &Target, const PatternTrees &Table)
    : Target(Target), Table(Table), Allowed(Target.Limits),
      HasExtras(!Target.Simulator && Target.Limits.Only.empty()),
      Layout(dataLayoutOf(Target)), Word(Layout.getIntPtrType(Context)) {
  for (MVT Simple : Table.LegalTypes)
    if (Type *Ty = typeOf(Simple))
      LegalTypes.push_back(Ty);
  Knobs.NativeProgram = Knobs.Unguarded = 1;
  Knobs.OtherAddressSpace = Knobs.AddressSpaceCast = Knobs.Global = 0;
  Knobs.Masked = Knobs.Probed = Knobs.ExtraUse = Knobs.PoisonFlag = 0;
  Knobs.Reuse = Knobs.LoadedOperand = Knobs.SplatOperand = 0;
  Knobs.KnownBitsOperands = Knobs.Piecewise = Knobs.PoisonLane = 0;
  Knobs.Volatile = Knobs.Promise = Knobs.StackParameters = 0;
  Knobs.Extension = Knobs.OptimizeForSize = Knobs.ConstantOperand = 0;
  Knobs.keepTo(Allowed);
}

Type *Workshop::typeOf(MVT Simple) const {
  if (!Simple.isValid() || !(Simple.isInteger() || Simple.isFloatingPoint()) ||
      (Simple.isScalableVector() && Target.Semantics.VScales.empty()))
    return nullptr;
  return EVT(Simple).getTypeForEVT(Context);
}

static Function &standIn(Module &M, const Workshop &Shop) {
  M.setTargetTriple(moduleTriple(Triple(Shop.Target.TripleName)));
  M.setDataLayout(Shop.Layout);
  return *Function::Create(
      FunctionType::get(Type::getVoidTy(Shop.Context), false),
      GlobalValue::ExternalLinkage, "f", M);
}

Sketch::Sketch(const Workshop &Shop, Random &Rng)
    : M(std::make_unique<Module>("", Shop.Context)),
      D(standIn(*M, Shop), Shop.Target.Semantics, Shop.Knobs, Rng, /*Size=*/1) {
  D.B.SetInsertPoint(BasicBlock::Create(Shop.Context, "", &D.function()));
}

Sketch::~Sketch() {
  // The draft's parameters go first, and may still have uses.
  if (M)
    M->dropAllReferences();
}

std::unique_ptr<Module> Sketch::finish(Value *Result) {
  if (Result && Result->getType()->isVoidTy())
    Result = nullptr;
  D.B.CreateRet(Result);
  eraseUnused(*M, [&](Value &Each) { return &Each == &D.function(); });
  SmallVector<Value *> Used;
  for (const unique_value &Parameter : D.parameters())
    if (!Parameter->use_empty())
      Used.push_back(Parameter.get());
  replaceFunction(D.function(), Result ? Result->getType() : D.B.getVoidTy(),
                  Used);
  return std::move(M);
}

bool callsTargetIntrinsic(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.isTargetIntrinsic() && !F.use_empty();
  });
}

Spliced splice(Draft &D, const Module &Fragment, ArrayRef<Value *> Arguments) {
  Draft::Scaffolding Hidden(D);
  Function &Body = bodyOf(Fragment);
  DenseMap<Value *, Value *> Places;
  for (auto [Parameter, Argument] : zip_equal(Body.args(), Arguments))
    Places[&Parameter] = Argument;
  auto PlaceOf = [&](Value *Old) -> Value * {
    if (auto *Callee = dyn_cast<Function>(Old))
      return D.module()
          .getOrInsertFunction(Callee->getName(), Callee->getFunctionType())
          .getCallee();
    Value *New = Places.lookup(Old);
    return New ? New : Old;
  };
  Spliced Done;
  for (Instruction &Old : Body.front()) {
    if (isa<ReturnInst>(Old)) {
      Done.Result = Old.getNumOperands() ? PlaceOf(Old.getOperand(0)) : nullptr;
      break;
    }
    Instruction *New = Old.clone();
    for (Use &Operand : New->operands())
      Operand = PlaceOf(Operand);
    Places[&Old] = Done.Copies.emplace_back(D.B.Insert(New));
  }
  return Done;
}

} // namespace iselfuzz::patterns
