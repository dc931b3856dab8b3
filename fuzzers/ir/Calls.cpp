// Calls of functions that the program defines, and how arguments reach them.

#include "fuzzers/ir/Steps.h"
#include "target/arch/Architecture.h"
#include "target/edit/IREdits.h"

namespace iselfuzz::irgen {

static bool guaranteesTailCalls(const Module &M) {
  return architectureOf(Triple(M.getTargetTriple())).GuaranteesTailCalls;
}

static CallingConv::ID pickConvention(Draft &D) {
  Triple Machine(D.module().getTargetTriple());
  if (std::vector Own = architectureOf(Machine).Conventions(Machine);
      D.Knobs.IsHosted && !Own.empty() && D.Rng.chance(D.Knobs.OtherConvention))
    return D.Rng.pick(Own);
  if (D.Rng.chance(0.2))
    return CallingConv::Fast;
  return D.Rng.chance(0.25) && guaranteesTailCalls(D.module())
             ? CallingConv::Tail
             : CallingConv::C;
}

/// The LangRef forbids musttail if the result turns into an sret pointer.
static bool isReturnedInRegisters(const Function &F) {
  Type *Ty = F.getReturnType();
  return Ty->isVoidTy() || Ty->isPointerTy() ||
         (Ty->isSingleValueType() && !Ty->isVectorTy() &&
          Ty->getPrimitiveSizeInBits() <= 64);
}

static CallInst *call(IRBuilderBase &B, Function &Callee,
                      ArrayRef<Value *> Arguments) {
  CallInst *Call = B.CreateCall(&Callee, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(
      Callee.getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

static Value *lastElement(IRBuilderBase &B, Type *Array, Value *Pointer) {
  return B.CreateConstGEP2_32(Array, Pointer, 0,
                              Array->getArrayNumElements() - 1);
}

/// Makes \p Parameter the last element of a byval array, whose size decides how
/// it is copied. Returns the function that takes the place of its own.
static Function *passInMemory(Draft &D, Argument &Parameter) {
  Function &Old = *Parameter.getParent();
  LLVMContext &Context = Old.getContext();
  Type *Ty = Parameter.getType();
  Type *Array = ArrayType::get(Ty, D.Rng.pick({1, 1, 2, 3, 17}));
  unique_value Pointer(new Argument(D.layout().getAllocaPtrType(Context)));

  IRBuilder<> B(&Old.getEntryBlock().front());
  Value *Element = lastElement(B, Array, Pointer.get());
  Parameter.replaceAllUsesWith(B.CreateLoad(Ty, Element));
  // The caller must not see this.
  if (D.Rng.chance(0.3))
    B.CreateStore(Constant::getNullValue(Ty), Element, /*isVolatile=*/true);

  unsigned Index = Parameter.getArgNo();
  SmallVector<Value *, 16> Parameters(make_pointer_range(Old.args()));
  Parameters[Index] = Pointer.get();
  Function *New = replaceFunction(Old, Old.getReturnType(), Parameters);
  New->addParamAttrs(Index,
                     AttrBuilder(Context).addByValAttr(Array).addAlignmentAttr(
                         D.layout().getABITypeAlign(Array)));
  return New;
}

/// A function with the parameters of \p Callee, or with \p UsedOnly those that
/// it uses.
static Function *declareLike(Function &Callee, bool UsedOnly) {
  AttributeList Attributes = Callee.getAttributes();
  SmallVector<Type *, 16> Types;
  SmallVector<AttributeSet, 16> Kept;
  for (Argument &Parameter : Callee.args()) {
    if (UsedOnly && Parameter.use_empty())
      continue;
    Types.push_back(Parameter.getType());
    Kept.push_back(Attributes.getParamAttrs(Parameter.getArgNo()));
  }
  Module &M = *Callee.getParent();
  Function *New =
      Function::Create(FunctionType::get(Callee.getReturnType(), Types, false),
                       Callee.getLinkage(), "forward" + Twine(M.size()), M);
  New->setCallingConv(Callee.getCallingConv());
  New->setAttributes(
      AttributeList::get(M.getContext(), {}, Attributes.getRetAttrs(), Kept));
  return New;
}

/// A function that ends in a tail call of \p Callee. Its arguments change
/// places, so that one on the stack overwrites another that is still needed.
static Function *addForwarder(Draft &D, Function &Callee) {
  bool IsMust =
      guaranteesTailCalls(D.module()) &&
      is_contained({CallingConv::C, CallingConv::Fast, CallingConv::Tail},
                   Callee.getCallingConv()) &&
      isReturnedInRegisters(Callee) && D.Rng.chance(0.6);
  bool MayDiffer = !IsMust || Callee.getCallingConv() == CallingConv::Tail;
  Function *Forwarder = declareLike(Callee, MayDiffer && D.Rng.chance(0.5));

  SmallVector<Value *, 16> Arguments;
  for (Argument &Wanted : Callee.args()) {
    SmallVector<Value *, 16> Fitting;
    for (Argument &Own : Forwarder->args())
      if (Own.getType() == Wanted.getType() &&
          Own.hasByValAttr() == Wanted.hasByValAttr())
        Fitting.push_back(&Own);
    Arguments.push_back(Wanted.use_empty() ? D.constant(Wanted.getType())
                                           : D.Rng.pick(Fitting));
  }
  IRBuilder<> B(BasicBlock::Create(Callee.getContext(), "", Forwarder));
  CallInst *Call = call(B, Callee, Arguments);
  Call->setTailCallKind(IsMust ? CallInst::TCK_MustTail : CallInst::TCK_Tail);
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  return Forwarder;
}

static Function *emitCallee(Draft &D, unsigned Count) {
  // The caller passes any values, so the callee may assume nothing of them.
  IRKnobs Pure = D.Knobs;
  Pure.UsesMemory = false;
  Pure.ControlFlow = Pure.Promise = Pure.Unguarded = Pure.PoisonFlag = 0;
  Pure.StackParameters *= 4;
  Function *Callee =
      emitFunction(D.module(), "callee" + Twine(D.module().size()), D.Semantics,
                   Pure, D.Rng, std::max(Count, 1U));
  if (D.Rng.chance(0.5))
    Callee->setLinkage(GlobalValue::InternalLinkage);
  Callee->setCallingConv(pickConvention(D));

  if (D.Knobs.UsesMemory && !Callee->arg_empty() && D.Rng.chance(D.Knobs.ByVal))
    if (Argument *Moved = Callee->getArg(D.Rng.below(Callee->arg_size()));
        !Moved->getType()->isScalableTy())
      Callee = passInMemory(D, *Moved);
  Function *Called =
      D.Rng.chance(D.Knobs.Forwarded) ? addForwarder(D, *Callee) : Callee;
  if (D.Knobs.IsHosted && D.Rng.chance(D.Knobs.Declared))
    Callee->deleteBody();
  return Called;
}

void emitCall(Draft &D, unsigned Count) {
  Function *Callee = emitCallee(D, Count);
  SmallVector<Value *, 8> Arguments;
  StoreInst *Original = nullptr;
  for (Argument &Parameter : Callee->args()) {
    Type *Ty = Parameter.getType();
    if (!Parameter.hasByValAttr()) {
      bool IsUnused = Parameter.use_empty() && !Callee->isDeclaration();
      Arguments.push_back(IsUnused ? D.constant(Ty) : D.operand(Ty));
      continue;
    }
    Type *Array = Parameter.getParamByValType();
    Value *Stored = D.operand(Array->getArrayElementType());
    BasicBlock &Entry = D.function().getEntryBlock();
    Value *Slot = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Array);
    Draft::Scaffolding Hidden(D);
    Original = D.B.CreateStore(Stored, lastElement(D.B, Array, Slot));
    Arguments.push_back(Slot);
  }
  CallInst *Call = call(D.B, *Callee, Arguments);
  Call->setTailCall(D.Rng.chance(0.4));
  if (Type *Ty = Call->getType(); Ty->isAggregateType()) {
    unsigned Members = Ty->isStructTy() ? Ty->getStructNumElements()
                                        : Ty->getArrayNumElements();
    for (unsigned Member = 0; Member != Members; ++Member)
      D.B.CreateExtractValue(Call, Member);
  }
  if (Original && D.Rng.chance(0.5))
    D.B.CreateLoad(Original->getValueOperand()->getType(),
                   Original->getPointerOperand());
}

} // namespace iselfuzz::irgen
