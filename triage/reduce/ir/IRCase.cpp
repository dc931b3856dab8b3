#include "triage/reduce/ir/IRCase.h"

#include "oracles/inputs/InputMemory.h"
#include "oracles/inputs/InputText.h"
#include "support/compat/IR.h"
#include "target/exec/Arena.h"
#include "target/ir/IRText.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace iselfuzz {

std::unique_ptr<IRCase> IRCase::parse(const FailingCase &Failing) {
  if (Failing.Case.Kind != CaseKind::IR)
    return nullptr;
  std::unique_ptr<IRCase> Case(new IRCase(Failing));
  if (errorToBool(parseIR(Failing.Case.Text, "", Case->Context, &Failing.Target)
                      .moveInto(Case->M)))
    return nullptr;
  Case->Entry = Case->M->getFunction(Failing.Function);
  if (!Case->Entry || Case->Entry->isDeclaration())
    return nullptr;
  if (const Miscompile *Difference = Failing.Seen.miscompile())
    Case->Input =
        expectedToOptional(parseInput(Difference->Input, *Case->Entry));
  for (Instruction *I : Case->instructions())
    if (isInstructionTriviallyDead(I))
      Case->Spared.emplace_back(I);
  for (GlobalValue &Global : Case->M->global_values())
    if (Global.use_empty() && !Global.isDeclaration())
      Case->Spared.emplace_back(&Global);
  return Case;
}

void IRCase::nameParameters() {
  for (Argument &Parameter : Entry->args())
    if (!Parameter.hasName())
      Parameter.setName("a" + Twine(Parameter.getArgNo()));
}

RefValue IRCase::zeroOf(Type *Ty) const {
  RefValue Zero{.Ty = Ty};
  for (Type *Scalar : laneTypes(Ty))
    Zero.Lanes.push_back(Lane::exactly(
        APInt::getZero(M->getDataLayout().getTypeSizeInBits(Scalar))));
  return Zero;
}

std::optional<FailingCase> IRCase::withText(const FailingCase &Failing,
                                            StringRef Text) {
  FailingCase Edited = Failing;
  Edited.Case.Text = Text;
  std::unique_ptr<IRCase> Old = parse(Failing), New = parse(Edited);
  if (!Old || !New)
    return std::nullopt;
  if (!Old->Input)
    return New->finish();
  New->Input = CallInput{.Buffers = Old->Input->Buffers};
  for (const Argument &Parameter : New->Entry->args()) {
    if (!isInputType(Parameter.getType()))
      return std::nullopt;
    RefValue &Given =
        New->Input->Arguments.emplace_back(New->zeroOf(Parameter.getType()));
    // The two have different contexts, so their types compare only as text.
    for (auto [Before, Had] : zip(Old->Entry->args(), Old->Input->Arguments))
      if (Before.getName() == Parameter.getName() &&
          to_string(*Had.Ty) == to_string(*Given.Ty))
        Given.Lanes = Had.Lanes;
  }
  return New->finish();
}

std::vector<Instruction *> IRCase::instructions() const {
  std::vector<Instruction *> All;
  for (Function &F : *M)
    append_range(All, make_pointer_range(llvm::instructions(F)));
  return All;
}

SmallVector<Argument *> IRCase::parameters() const {
  return to_vector_of<Argument *>(make_pointer_range(Entry->args()));
}

void IRCase::sweep() {
  SmallPtrSet<Value *, 8> Kept(Spared.begin(), Spared.end());
  Kept.insert(Entry);
  for (bool Changed = true; std::exchange(Changed, false);) {
    std::vector<Instruction *> All = instructions();
    for (Instruction *I : reverse(All))
      if (!Kept.contains(I) && isInstructionTriviallyDead(I)) {
        I->eraseFromParent();
        Changed = true;
      }
    SmallVector<GlobalValue *> Unused;
    for (GlobalValue &Global : M->global_values()) {
      Global.removeDeadConstantUsers();
      if (Global.use_empty() && !Kept.contains(&Global))
        Unused.push_back(&Global);
    }
    for (GlobalValue *Global : Unused)
      Global->eraseFromParent();
    Changed |= !Unused.empty();
  }
}

std::optional<FailingCase> IRCase::finish() {
  if (verifyModule(*M))
    return std::nullopt;
  sweep();
  // The parser knows the attributes of intrinsics.
  for (Function &F : *M)
    if (F.isIntrinsic())
      F.setAttributes({});
  FailingCase Edited = Source;
  Edited.Case.Text = printIR(*M);
  if (Input) {
    erase_if(Input->Buffers, [&](const Buffer &Memory) {
      const GlobalVariable *Global = M->getNamedGlobal(Memory.Global);
      return !Memory.Global.empty() && !(Global && Global->isDeclaration());
    });
    Edited.Seen.miscompile()->Input = formatInput(*Input, *Entry);
  }
  return Edited;
}

/// Moves the body of \p Old to a function with the parameters \p Kept, and then
/// one of type \p Added if that is not null.
static Function *rebuild(Function &Old, Type *Result, ArrayRef<Argument *> Kept,
                         Type *Added = nullptr) {
  LLVMContext &Context = Old.getContext();
  AttributeList Attributes = Old.getAttributes();
  SmallVector<Type *> Types;
  SmallVector<AttributeSet> Sets;
  for (const Argument *Parameter : Kept) {
    Types.push_back(Parameter->getType());
    Sets.push_back(attributesFitFor(
        Types.back(), Attributes.getParamAttrs(Parameter->getArgNo())));
  }
  if (Added)
    Types.push_back(Added);
  Function *New =
      Function::Create(FunctionType::get(Result, Types, Old.isVarArg()),
                       Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setAttributes(AttributeList::get(
      Context, Attributes.getFnAttrs(),
      Result == Old.getReturnType() ? Attributes.getRetAttrs() : AttributeSet(),
      Sets));
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip(Kept, New->args())) {
    From->replaceAllUsesWith(&To);
    To.takeName(From);
  }
  New->takeName(&Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

void IRCase::changeSignature(Type *Result, ArrayRef<Argument *> Kept) {
  if (Input) {
    std::vector<RefValue> Arguments;
    for (const Argument *Parameter : Kept)
      Arguments.push_back(Input->Arguments[Parameter->getArgNo()]);
    Input->Arguments = std::move(Arguments);
  }
  Entry = rebuild(*Entry, Result, Kept);
}

Argument *IRCase::addParameter(const RefValue &Given) {
  Entry = rebuild(*Entry, Entry->getReturnType(), parameters(), Given.Ty);
  if (Input)
    Input->Arguments.push_back(Given);
  return Entry->getArg(Entry->arg_size() - 1);
}

Argument *IRCase::addBuffer(std::vector<uint8_t> Bytes) {
  constexpr uint64_t Gap = 4096;
  uint64_t Address = arena::Buffers;
  if (Input) {
    for (const Buffer &Memory : Input->Buffers)
      Address = std::max(
          Address, alignTo(Memory.Address + Memory.Bytes.size() + Gap, Gap));
    Input->Buffers.push_back({.Address = Address, .Bytes = std::move(Bytes)});
  }
  const DataLayout &Layout = M->getDataLayout();
  unsigned Space = Layout.getDefaultGlobalsAddressSpace();
  return addParameter(
      {PointerType::get(Context, Space),
       {Lane::exactly(APInt(64, Address)
                          .zextOrTrunc(Layout.getPointerSizeInBits(Space)))}});
}

void IRCase::returnZero(Type *Result) {
  changeSignature(Result, parameters());
  for (BasicBlock &Block : *Entry)
    if (isa<ReturnInst>(Block.getTerminator()))
      ReplaceInstWithInst(
          Block.getTerminator(),
          ReturnInst::Create(Context, Result->isVoidTy()
                                          ? nullptr
                                          : Constant::getNullValue(Result)));
}

void IRCase::returnAfter(Instruction &Last, bool WithValue) {
  returnZero(WithValue ? Last.getType() : Type::getVoidTy(Context));
  BasicBlock *Block = Last.getParent();
  Block->splitBasicBlock(isa<PHINode>(Last) ? Block->getFirstNonPHIIt()
                                            : std::next(Last.getIterator()));
  ReplaceInstWithInst(Block->getTerminator(),
                      ReturnInst::Create(Context, WithValue ? &Last : nullptr));
  EliminateUnreachableBlocks(*Entry, nullptr, /*KeepOneInputPHIs=*/true);
}

RefValue IRCase::valueOf(const Instruction &I) const {
  RefValue Found = zeroOf(I.getType());
  if (!Input)
    return Found;

  // A slice that ends at I, in a copy with a context of its own.
  FailingCase Now = Source;
  Now.Case.Text = printIR(*M);
  Now.Seen.miscompile()->Input = formatInput(*Input, *Entry);
  std::unique_ptr<IRCase> Slice = parse(Now);
  if (!Slice || !Slice->Input)
    return Found;
  std::vector<Instruction *> All = instructions();
  Slice->returnAfter(*Slice->instructions()[find(All, &I) - All.begin()], true);
  RefOutcome Outcome =
      interpret(*Slice->Entry, *Slice->Input, Source.Target.Semantics);
  if (Outcome.End == RefOutcome::Kind::Returned)
    for (auto [To, From] : zip(Found.Lanes, Outcome.Result.Lanes))
      To.Bits = From.Bits;
  return Found;
}

void IRCase::replace(Instruction &I, Value *Other) {
  I.replaceAllUsesWith(Other);
  I.eraseFromParent();
}

bool IRCase::canReplace(const Instruction &I, InputRoute Way) const {
  return I.getFunction() == Entry && !I.isTerminator() && !I.use_empty() &&
         isInputType(I.getType()) &&
         (Way != InputRoute::CastFromI64 || I.getType()->isIntegerTy());
}

void IRCase::replaceByInput(Instruction &I, InputRoute Way) {
  RefValue Had = valueOf(I);
  IRBuilder<> B(&*Entry->getEntryBlock().getFirstInsertionPt());
  Value *New = nullptr;
  switch (Way) {
  case InputRoute::Parameter:
    New = addParameter(Had);
    break;
  case InputRoute::Load:
    New =
        B.CreateLoad(I.getType(), addBuffer(bytesOf(Had, M->getDataLayout())));
    break;
  case InputRoute::CastFromI64:
    New = B.CreateSExtOrTrunc(
        addParameter({B.getInt64Ty(),
                      {Lane::exactly(Had.Lanes[0].Bits.sextOrTrunc(64))}}),
        I.getType());
    break;
  }
  New->takeName(&I);
  replace(I, New);
}

Constant *constantOf(const RefValue &Given) {
  Type *Scalar = Given.Ty->getScalarType();
  if (!Scalar->isIntegerTy() && !Scalar->isFloatingPointTy())
    return nullptr;
  SmallVector<Constant *> Lanes;
  for (const Lane &Each : Given.Lanes)
    Lanes.push_back(
        Scalar->isIntegerTy()
            ? ConstantInt::get(Scalar, Each.Bits)
            : ConstantFP::get(Scalar,
                              APFloat(Scalar->getFltSemantics(), Each.Bits)));
  return Given.Ty->isVectorTy() ? ConstantVector::get(Lanes) : Lanes[0];
}

} // namespace iselfuzz
