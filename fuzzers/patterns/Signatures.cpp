#include "fuzzers/patterns/Signatures.h"

#include "fuzzers/intrinsics/CallForm.h"
#include "oracles/interp/Surroundings.h"
#include "support/compat/IR.h"
#include "support/compat/Overloads.h"
#include "support/compat/Triple.h"

#include "llvm/ADT/SetVector.h"

#include <map>

namespace iselfuzz::patterns {

const IntrinsicRules &intrinsicRules(const Workshop &Shop) {
  return architectureOf(Triple(Shop.Target.TripleName)).Intrinsics;
}

SmallVector<Type *> withRelatives(ArrayRef<Type *> Types,
                                  const Workshop &Shop) {
  SmallSetVector<Type *, 16> All(Types.begin(), Types.end());
  for (Type *Ty : Types)
    if (Ty->isVectorTy()) {
      All.insert(Ty->getScalarType());
      All.insert(CmpInst::makeCmpResultType(Ty));
    }
  All.insert(Shop.Word);
  All.insert(Type::getInt32Ty(Shop.Context));
  All.insert(PointerType::getUnqual(Shop.Context));
  return to_vector(All);
}

static bool obeys(Type *Ty, OverloadRule Rule) {
  bool HasLane = Rule.Lane == OverloadRule::Pointer   ? Ty->isPointerTy()
                 : Rule.Lane == OverloadRule::Float   ? Ty->isFPOrFPVectorTy()
                 : Rule.Lane == OverloadRule::Integer ? Ty->isIntOrIntVectorTy()
                                                      : !Ty->isPointerTy();
  return HasLane && (Rule.Shape == OverloadRule::AnyShape ||
                     (Rule.Shape == OverloadRule::Vector) == Ty->isVectorTy());
}

static bool isLegal(Type *Ty, const Workshop &Shop) {
  if (Ty->isStructTy() || Ty->isFunctionTy())
    return all_of(Ty->subtypes(),
                  [&](Type *Part) { return isLegal(Part, Shop); });
  return Ty->isVectorTy()
             ? Shop.isLegal(Ty)
             : !Ty->isTargetExtTy() && Ty->getScalarSizeInBits() <= 64;
}

/// The first vector that is no mask, or else the first mask.
static VectorType *mainVector(FunctionType *Signature) {
  VectorType *Main = nullptr;
  for (Type *Ty : Signature->subtypes())
    if (auto *Vector = dyn_cast<VectorType>(
            Ty->isStructTy() ? Ty->getStructElementType(0) : Ty))
      if (!Main ||
          (Main->isIntOrIntVectorTy(1) && !Vector->isIntOrIntVectorTy(1)))
        Main = Vector;
  return Main;
}

static std::optional<ModelCall> makeCall(const CallWish &Wish,
                                         ArrayRef<Type *> Overloads,
                                         const Workshop &Shop) {
  auto M = std::make_unique<Module>("", Shop.Context);
  M->setTargetTriple(moduleTriple(Triple(Shop.Target.TripleName)));
  M->setDataLayout(Shop.Layout);
  Function *Callee =
      Intrinsic::getOrInsertDeclaration(M.get(), Wish.ID, Overloads);
  Function *F = Function::Create(Callee->getFunctionType(),
                                 GlobalValue::ExternalLinkage, "f", *M);
  IRBuilder<> B(BasicBlock::Create(Shop.Context, "", F));
  CallInst *Call = B.CreateCall(
      Callee, to_vector_of<Value *>(make_pointer_range(F->args())));
  if (!isLoneCall(*Call))
    return std::nullopt;
  for (Use &Operand : Call->args())
    if (isImmediate(Operand) && Operand->getType()->isScalableTy())
      return std::nullopt;
  for (Use &Operand : Call->args())
    if (Type *Ty = Operand->getType();
        isImmediate(Operand) && Ty->isIntOrIntVectorTy())
      Operand =
          ConstantInt::get(Ty, APInt(64, Wish.Immediate(Operand.getOperandNo()))
                                   .zextOrTrunc(Ty->getScalarSizeInBits()));
  if (!intrinsicRules(Shop).Complete(*Call, mainVector(F->getFunctionType())))
    return std::nullopt;
  return ModelCall{std::move(M), Call};
}

std::optional<ModelCall> findCall(const CallWish &Wish, const Workshop &Shop,
                                  Random &Rng) {
  const IntrinsicRules &Rules = intrinsicRules(Shop);
  StringRef Name = Intrinsic::getBaseName(Wish.ID);
  if (Rules.TupleFields(Name))
    return std::nullopt;
  bool TakesScalable =
      !Rules.ScalablePrefix.empty() && Name.starts_with(Rules.ScalablePrefix);
  SmallVector<TypeDescriptor> Parts;
  Intrinsic::getIntrinsicInfoTableEntries(Wish.ID, Parts);
  SmallVector<SmallVector<Type *>> Slots;
  uint64_t Signatures = 1;
  for (const TypeDescriptor &Part : Parts)
    if (std::optional<OverloadRule> Rule = overloadRule(Part))
      Signatures *= Slots
                        .emplace_back(make_filter_range(
                            Wish.Candidates,
                            [&](Type *Ty) {
                              return obeys(Ty, *Rule) &&
                                     (!Ty->isVectorTy() ||
                                      Ty->isScalableTy() == TakesScalable);
                            }))
                        .size();
  std::multimap<unsigned, SmallVector<Type *, 4>> ByMisfit;
  uint64_t First = Rng.next() >> 1;
  for (uint64_t Step :
       seq(std::min<uint64_t>(Signatures, Wish.MaxSignatures))) {
    SmallVector<Type *, 4> Overloads;
    uint64_t Digits =
        Signatures > Wish.MaxSignatures ? Rng.next() : First + Step;
    for (ArrayRef<Type *> Choices : Slots) {
      Overloads.push_back(Choices[Digits % Choices.size()]);
      Digits /= Choices.size();
    }
    if (!canDeriveTypes(Wish.ID, Overloads))
      continue;
    FunctionType *Signature =
        Intrinsic::getType(Shop.Context, Wish.ID, Overloads);
    if (std::optional<unsigned> Misfit = Wish.Misfit(Signature);
        Misfit && isLegal(Signature, Shop))
      ByMisfit.emplace(*Misfit, Overloads);
  }
  for (ArrayRef<Type *> Overloads : make_second_range(ByMisfit))
    if (std::optional<ModelCall> Made = makeCall(Wish, Overloads, Shop))
      return Made;
  return std::nullopt;
}

Value *keepNearby(Draft &D, const CallInst &Model, unsigned Index,
                  Value *Operand) {
  bool FollowsPointer =
      any_of(Model.getFunctionType()->params().take_front(Index),
             std::mem_fn(&Type::isPointerTy));
  if (!FollowsPointer || !irgen::MultiBit.admits(Operand->getType()))
    return Operand;
  return D.B.CreateAnd(Operand, D.Rng.pick({7, 15, 24, 31}));
}

} // namespace iselfuzz::patterns
