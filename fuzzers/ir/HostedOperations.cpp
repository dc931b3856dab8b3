// Operations that need a C library or a machine to ask: libm, string functions,
// variadic calls and inline assembly.

#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/RecipeTables.h"
#include "oracles/interp/Surroundings.h"
#include "target/arch/Architecture.h"

#include "llvm/IR/InlineAsm.h"

namespace iselfuzz::irgen {

static void compareMemory(Draft &D, Type *) {
  Type *SizeTy = D.B.getIntPtrTy(D.layout());
  Value *Left = D.addParameter(D.B.getPtrTy()),
        *Right = D.addParameter(D.B.getPtrTy());
  uint64_t Size = D.Rng.between(1, D.Rng.pick({8, 16, 33, 64}));
  // Two blocks at random would differ in their first byte.
  {
    Draft::Scaffolding Hidden(D);
    D.B.CreateMemMove(Right, Align(), Left, Align(), D.Rng.below(Size + 1));
  }
  bool HasOrder = D.Rng.chance(0.6);
  FunctionCallee Callee = D.module().getOrInsertFunction(
      HasOrder ? "memcmp" : "bcmp", D.B.getInt32Ty(), Left->getType(),
      Right->getType(), SizeTy);
  Draft::Scaffolding Hidden(D);
  Value *Order =
      D.B.CreateCall(Callee, {Left, Right, ConstantInt::get(SizeTy, Size)});
  using enum CmpInst::Predicate;
  D.adopt(*cast<Instruction>(D.B.CreateICmp(
      HasOrder ? D.Rng.pick({ICMP_EQ, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE})
               : D.Rng.pick({ICMP_EQ, ICMP_NE}),
      Order, D.B.getInt32(0))));
}

/// Makes \p Callee take all of \p Extras, and return the one at \p Returned.
static void defineVariadic(Function &Callee, ArrayRef<Value *> Extras,
                           size_t Returned, Random &Rng) {
  IRBuilder<> B(BasicBlock::Create(Callee.getContext(), "", &Callee));
  Type *ListTy = ArrayType::get(B.getPtrTy(), 4);
  Value *List = B.CreateAlloca(ListTy), *Copy = B.CreateAlloca(ListTy);
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::vastart, {List});
  size_t CopiedAt = Rng.below(2 * Extras.size());
  Value *Result = nullptr;
  for (auto [Index, Extra] : enumerate(Extras.take_front(Returned + 1))) {
    if (Index == CopiedAt) {
      B.CreateIntrinsic(B.getVoidTy(), Intrinsic::vacopy, {Copy, List});
      B.CreateIntrinsic(B.getVoidTy(), Intrinsic::vaend,
                        {std::exchange(List, Copy)});
    }
    Result = B.CreateVAArg(List, Extra->getType());
  }
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::vaend, {List});
  B.CreateRet(Result);
}

static void callVariadic(Draft &D, Type *Ty) {
  SmallVector<Value *, 16> Arguments = {D.variable(Ty)};
  auto Add = [&](unsigned Count) {
    while (Count--) {
      Type *Promoted = D.Rng.pick<Type *>(
          {D.B.getInt32Ty(), D.B.getInt64Ty(), D.B.getDoubleTy()});
      Arguments.push_back(D.Rng.chance(0.5) ? D.wholeConstant(Promoted)
                                            : D.parameter(Promoted));
    }
    return Arguments.size();
  };
  size_t Named = Add(D.Rng.pick({0, 0, 1, 3, 8}));
  size_t Returned = D.Rng.between(Named, Add(D.Rng.between(1, 12)) - 1);
  SmallVector<Type *> Parameters;
  for (Value *Argument : ArrayRef(Arguments).take_front(Named))
    Parameters.push_back(Argument->getType());
  Type *ResultTy = Arguments[Returned]->getType();
  Function *Callee =
      Function::Create(FunctionType::get(ResultTy, Parameters, true),
                       GlobalValue::ExternalLinkage,
                       "variadic" + Twine(D.module().size()), D.module());
  if (canTakeVariadic(D.module(), ResultTy) && !D.Rng.chance(D.Knobs.Declared))
    defineVariadic(*Callee, ArrayRef(Arguments).drop_front(Named),
                   Returned - Named, D.Rng);
  D.B.CreateCall(Callee, Arguments);
}

static void assemble(Draft &D, Type *) {
  const AssemblyRules &Rules =
      architectureOf(Triple(D.module().getTargetTriple())).Assembly;
  Type *Word = D.B.getIntPtrTy(D.layout());
  bool IsEmpty = Rules.Example.empty() || D.Rng.chance(0.3);
  StringRef Constraints =
      IsEmpty ? "=r,0,r" : D.Rng.pick({"=r,0,r", "=&r,0,r"});
  Value *First = D.variable(Word);
  D.B.CreateCall(InlineAsm::get(FunctionType::get(Word, {Word, Word}, false),
                                IsEmpty ? "" : Rules.Example,
                                (Constraints + Rules.Clobbers).str(),
                                /*hasSideEffects=*/false),
                 {First, D.operand(Word)});
}

/// The LangRef says little of ppc_fp128, but it holds each double exactly.
static void passThroughDoubleDouble(Draft &D, Type *) {
  if (!Triple(D.module().getTargetTriple()).isPPC())
    return;
  Type *Long = Type::getPPC_FP128Ty(D.B.getContext());
  Value *Left = D.variable(D.B.getDoubleTy());
  Value *Right = D.operand(D.B.getDoubleTy());
  Value *Condition = D.variable(D.B.getInt1Ty()), *Chosen = nullptr;
  {
    Draft::Scaffolding Hidden(D);
    Left = D.B.CreateFPExt(Left, Long);
    Right = D.B.CreateFPExt(Right, Long);
    Chosen = D.Rng.chance(0.3) ? D.B.CreateFNeg(Left)
             : D.Rng.chance(0.4)
                 ? D.B.CreateUnaryIntrinsic(Intrinsic::fabs, Left)
                 : D.B.CreateSelect(Condition, Left, Right);
  }
  Draft::Scaffolding Hidden(D);
  D.adopt(*cast<Instruction>(
      D.Rng.chance(0.5)
          ? D.B.CreateFPTrunc(Chosen, D.B.getDoubleTy())
          : D.B.CreateFCmp(static_cast<CmpInst::Predicate>(D.Rng.between(
                               CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)),
                           Chosen, Right)));
}

static constexpr Recipe Table[] = {
    {"libm", 3, Floats.cheapUpTo(128).fixed(),
     "{{sin|cos|tan|exp|exp2|exp10|log|log2|log10|atan|tanh}({x|x|fneg(x)})|"
     "pow(x, y)|sin(x); cos(x)}"},
    {"memcmp", 3, Ints.scalars(), compareMemory},
    {"variadic call", 3, Numbers.scalars().widths(32, 64, 32), callVariadic},
    {"assembly", 1.5, Ints.scalars(), assemble},
    {"double-double", 1, Floats.scalars(), passThroughDoubleDouble},
};

ArrayRef<Recipe> hostedOperations() { return Table; }

} // namespace iselfuzz::irgen
