#include "fuzzers/loops/Loop.h"

#include "fuzzers/ir/Steps.h"
#include "target/edit/IREdits.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace iselfuzz {

using namespace irgen;

namespace {
class LoopBuilder {
public:
  LoopBuilder(Module &M, Random &Rng);

  void build(Function &Kernel);

private:
  Value *parameter(Type *Ty);
  Value *element(Type *Ty, Value *Array, Value *At);
  Value *position();
  Value *load(Type *Ty);
  Value *source(Type *Ty);
  PHINode *carried(Value *Initial);
  void store(Value *Result);
  Value *reduce(Value *Result);
  MDNode *drawHints();

  Random &Rng;
  IRBuilder<> B;
  Function &Body;
  BasicBlock *Entry, *Header;
  Value *Count = nullptr;
  PHINode *Index = nullptr;
  SmallVector<unique_value> Parameters;
  /// Each phi of the header, and its value for the next round.
  SmallVector<std::pair<PHINode *, Value *>> Carried;
  /// Arrays of this many fields each are read in turns, where it is not 1.
  const unsigned Fields;
  SmallDenseMap<Type *, std::pair<Value *, unsigned>> Structures;
};
} // namespace

LoopBuilder::LoopBuilder(Module &M, Random &Rng)
    : Rng(Rng), B(M.getContext()),
      Body(*Function::Create(FunctionType::get(B.getVoidTy(), false),
                             GlobalValue::ExternalLinkage, "f", M)),
      Entry(BasicBlock::Create(M.getContext(), "", &Body)),
      Header(BasicBlock::Create(M.getContext(), "", &Body)),
      Fields(Rng.pick({1, 1, 1, 1, 1, 2, 2, 3, 4})) {}

Value *LoopBuilder::parameter(Type *Ty) {
  return Parameters.emplace_back(new Argument(Ty)).get();
}

/// An i1 is kept in a byte.
static Type *inMemory(Type *Ty) {
  return Ty->isIntegerTy(1) ? Type::getInt8Ty(Ty->getContext()) : Ty;
}

Value *LoopBuilder::element(Type *Ty, Value *Array, Value *At) {
  return B.CreateInBoundsGEP(inMemory(Ty),
                             Array ? Array : parameter(B.getPtrTy()), At);
}

/// Where in an array this round reads or writes.
Value *LoopBuilder::position() {
  switch (Rng.below(14)) {
  case 0:
    return B.CreateNSWSub(Count, Index);
  case 1:
    return B.CreateNSWMul(
        Index, ConstantInt::get(Index->getType(), Rng.between(2, 3)));
  case 2: {
    Type *Ty = B.getIntNTy(Rng.pick({8, 16, 32}));
    Value *Where = B.CreateLoad(Ty, element(Ty, nullptr, Index));
    return B.CreateZExt(B.CreateAnd(Where, 31), Index->getType());
  }
  default:
    return Index;
  }
}

Value *LoopBuilder::load(Type *Ty) {
  Value *Array = nullptr, *At = nullptr;
  if (Fields == 1) {
    At = position();
  } else {
    auto &[Shared, Read] = Structures[Ty];
    Array = Shared = Shared ? Shared : parameter(B.getPtrTy());
    At = B.CreateNSWAdd(
        B.CreateNSWMul(Index, ConstantInt::get(Index->getType(), Fields)),
        ConstantInt::get(Index->getType(), Read++ % Fields));
  }
  return B.CreateTrunc(B.CreateLoad(inMemory(Ty), element(Ty, Array, At)), Ty);
}

PHINode *LoopBuilder::carried(Value *Initial) {
  PHINode *Phi =
      IRBuilder<>(Header, Header->begin()).CreatePHI(Initial->getType(), 2);
  Phi->addIncoming(Initial, Entry);
  return Phi;
}

Value *LoopBuilder::source(Type *Ty) {
  switch (Parameters.size() > 1 ? Rng.below(12) : 11) {
  case 0:
  case 1:
    return parameter(Ty);
  case 2:
    return Ty->isIntegerTy() ? B.CreateZExtOrTrunc(Index, Ty)
                             : B.CreateSIToFP(Index, Ty);
  case 3: {
    // What the round before has loaded.
    PHINode *Before = carried(parameter(Ty));
    Carried.emplace_back(Before, load(Ty));
    return Before;
  }
  case 4:
    // As C promotes a narrow integer.
    if (Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 16)
      return B.CreateIntCast(load(B.getIntNTy(Rng.pick({8, 16}))), Ty,
                             Rng.chance(0.5));
    [[fallthrough]];
  default:
    return load(Ty);
  }
}

void LoopBuilder::store(Value *Result) {
  Type *Ty = Result->getType();
  BasicBlock *After = nullptr;
  if (Rng.chance(0.2)) {
    BasicBlock *Then = BasicBlock::Create(B.getContext(), "", &Body);
    After = BasicBlock::Create(B.getContext(), "", &Body);
    B.CreateCondBr(B.CreateIsNeg(load(B.getInt8Ty())), Then, After);
    B.SetInsertPoint(Then);
  }
  B.CreateStore(B.CreateZExt(Result, inMemory(Ty)),
                element(Ty, nullptr, position()));
  if (After) {
    B.CreateBr(After);
    B.SetInsertPoint(After);
  }
}

Value *LoopBuilder::reduce(Value *Result) {
  using I = Instruction;
  bool IsFloat = Result->getType()->isFloatingPointTy();
  if (!IsFloat && Result->getType()->getIntegerBitWidth() < 64 &&
      Rng.chance(0.5))
    Result = B.CreateIntCast(Result, B.getIntNTy(Rng.pick({32, 64})),
                             Rng.chance(0.5));
  Type *Ty = Result->getType();
  PHINode *Total =
      carried(Rng.chance(0.5) ? parameter(Ty) : Constant::getNullValue(Ty));
  Value *Next = nullptr;
  if (Rng.chance(0.15))
    Next = B.CreateSelect(B.CreateIsNeg(load(B.getInt8Ty())), Result, Total);
  else if (Rng.chance(0.3))
    Next = B.CreateBinaryIntrinsic(
        IsFloat ? Rng.pick({Intrinsic::maximum, Intrinsic::minimum})
                : Rng.pick({Intrinsic::smax, Intrinsic::smin, Intrinsic::umax,
                            Intrinsic::umin}),
        Total, Result);
  else
    Next = B.CreateBinOp(
        IsFloat ? I::FAdd
                : Rng.pick({I::Add, I::Add, I::Add, I::And, I::Or, I::Xor}),
        Total, Result);
  Carried.emplace_back(Total, Next);
  return Next;
}

/// What `#pragma clang loop` can ask for.
MDNode *LoopBuilder::drawHints() {
  LLVMContext &Context = B.getContext();
  SmallVector<Metadata *> Hints = {nullptr};
  auto Add = [&](double Chance, StringRef Name, Constant *Value) {
    if (Rng.chance(Chance))
      Hints.push_back(MDNode::get(
          Context, {MDString::get(Context, "llvm.loop." + Name.str()),
                    ConstantAsMetadata::get(Value)}));
  };
  Add(0.25, "vectorize.width", B.getInt32(Rng.pick({2, 4, 8, 16})));
  Add(0.3, "vectorize.predicate.enable", B.getTrue());
  Add(0.5, "vectorize.scalable.enable", B.getInt1(Rng.chance(0.8)));
  // These two keep a case small.
  Add(0.7, "interleave.count", B.getInt32(1));
  Add(0.8, "unroll.count", B.getInt32(1));
  MDNode *Loop = MDNode::getDistinct(Context, Hints);
  Loop->replaceOperandWith(0, Loop);
  return Loop;
}

void LoopBuilder::build(Function &Kernel) {
  B.SetInsertPoint(Entry);
  Type *Counter = B.getIntPtrTy(Body.getDataLayout());
  Value *Wanted = parameter(Counter);
  Count = Rng.chance(0.4)
              ? ConstantInt::get(Counter,
                                 Rng.pick({2, 3, 4, 4, 8, 8, 16, 17, 31, 32}))
              : B.CreateNUWAdd(B.CreateAnd(Wanted, Rng.pick({15, 31, 63})),
                               ConstantInt::get(Counter, 1));
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  Index = carried(Constant::getNullValue(Counter));

  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : Kernel.args())
    Arguments.push_back(source(Parameter.getType()));
  Value *Result = B.CreateCall(&Kernel, Arguments);
  cast<CallInst>(Result)->setAttributes(Kernel.getAttributes());
  Value *Total = Rng.chance(0.35) ? reduce(Result) : nullptr;
  if (!Total || Rng.chance(0.15))
    store(Result);

  Value *Next = B.CreateNUWAdd(Index, ConstantInt::get(Counter, 1));
  Carried.emplace_back(Index, Next);
  for (auto [Phi, Again] : Carried)
    Phi->addIncoming(Again, B.GetInsertBlock());
  BasicBlock *Exit = BasicBlock::Create(B.getContext(), "", &Body);
  B.CreateCondBr(B.CreateICmpEQ(Next, Count), Exit, Header)
      ->setMetadata(LLVMContext::MD_loop, drawHints());
  B.SetInsertPoint(Exit);
  B.CreateRet(Total);

  Function *F =
      replaceFunction(Body, Total ? Total->getType() : B.getVoidTy(),
                      map_to_vector(Parameters, [](const unique_value &Each) {
                        return Each.get();
                      }));
  if (Rng.chance(0.85))
    for (Argument &Parameter : F->args())
      if (Parameter.getType()->isPointerTy())
        Parameter.addAttr(Attribute::NoAlias);
}

bool buildLoop(Module &M, const TargetSemantics &Semantics, IRKnobs Knobs,
               Random &Rng) {
  Knobs.NativeProgram = 1;
  Knobs.UsesMemory = false;
  Knobs.Vector = Knobs.Unguarded = Knobs.PoisonFlag = Knobs.Promise = 0;
  Knobs.StackParameters = Knobs.OptimizeForSize = Knobs.CallWeight = 0;
  Knobs.IsHosted = false;
  Knobs.MaxParameters = 4;
  Function *Kernel =
      emitFunction(M, "kernel", Semantics, Knobs, Rng, Rng.between(1, 3));
  if (Kernel->arg_empty() ||
      !all_of(Kernel->getFunctionType()->subtypes(), [](Type *Ty) {
        return Numbers.scalars().admits(Ty) && isNative(Ty);
      }))
    return false;
  Kernel->setLinkage(GlobalValue::InternalLinkage);
  Kernel->addFnAttr(Attribute::AlwaysInline);
  LoopBuilder(M, Rng).build(*Kernel);
  return true;
}

} // namespace iselfuzz
