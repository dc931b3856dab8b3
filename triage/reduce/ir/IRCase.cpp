#include "triage/reduce/ir/IRCase.h"

#include "oracles/inputs/InputMemory.h"
#include "oracles/inputs/InputText.h"
#include "target/edit/IREdits.h"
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
  RefValue Zero{.Ty = fixed(Ty)};
  for (Type *Scalar : laneTypes(Zero.Ty))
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
  New->Input =
      CallInput{.Buffers = Old->Input->Buffers, .VScale = Old->Input->VScale};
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

SmallVector<Value *> IRCase::parameters() const {
  return to_vector_of<Value *>(make_pointer_range(Entry->args()));
}

std::optional<FailingCase> IRCase::finish() {
  if (verifyModule(*M))
    return std::nullopt;
  eraseUnused(*M, [&](Value &Unused) {
    return &Unused == Entry || is_contained(Spared, &Unused);
  });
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

void IRCase::changeSignature(Type *Result, ArrayRef<Value *> Kept) {
  if (Input) {
    std::vector<RefValue> Arguments;
    for (const Value *Parameter : Kept)
      Arguments.push_back(
          Input->Arguments[cast<Argument>(Parameter)->getArgNo()]);
    Input->Arguments = std::move(Arguments);
  }
  if (Result != Entry->getReturnType())
    Entry->setAttributes(Entry->getAttributes().removeAttributesAtIndex(
        Context, AttributeList::ReturnIndex));
  Entry = replaceFunction(*Entry, Result, Kept);
}

Argument *IRCase::addParameter(Type *Ty, const RefValue &Given) {
  unique_value Added(new Argument(Ty));
  SmallVector<Value *> Parameters = parameters();
  Parameters.push_back(Added.get());
  Entry = replaceFunction(*Entry, Entry->getReturnType(), Parameters);
  if (Input)
    Input->Arguments.push_back(Given);
  return Entry->getArg(Entry->arg_size() - 1);
}

Argument *IRCase::addBuffer(std::vector<uint8_t> Bytes) {
  const DataLayout &Layout = M->getDataLayout();
  uint64_t Address = arena::of(Layout).Buffers, Gap = arena::of(Layout).Gap;
  if (Input) {
    for (const Buffer &Memory : Input->Buffers)
      Address = std::max(
          Address, alignTo(Memory.Address + Memory.Bytes.size() + Gap, Gap));
    Input->Buffers.push_back({.Address = Address, .Bytes = std::move(Bytes)});
  }
  unsigned Space = Layout.getDefaultGlobalsAddressSpace();
  Type *Ty = PointerType::get(Context, Space);
  return addParameter(
      Ty,
      {Ty,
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
  std::unique_ptr<Surroundings> Outside =
      LoneCalls ? LoneCalls->surround(*Slice->M, Source.Target) : nullptr;
  RefOutcome Outcome =
      interpret(*Slice->Entry, *Slice->Input, Source.Target.Semantics,
                {.Outside = Outside.get()});
  if (Outcome.End == RefOutcome::Kind::Returned)
    for (auto [To, From] : zip(Found.Lanes, Outcome.Result.Lanes))
      To.Bits = From.Bits;
  return Found;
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
    New = addParameter(I.getType(), Had);
    break;
  case InputRoute::Load:
    New =
        B.CreateLoad(I.getType(), addBuffer(bytesOf(Had, M->getDataLayout())));
    break;
  case InputRoute::CastFromI64:
    New = B.CreateSExtOrTrunc(
        addParameter(B.getInt64Ty(),
                     {B.getInt64Ty(),
                      {Lane::exactly(Had.Lanes[0].Bits.sextOrTrunc(64))}}),
        I.getType());
    break;
  }
  New->takeName(&I);
  replaceInstruction(I, New);
}

} // namespace iselfuzz
