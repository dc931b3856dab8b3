#include "oracles/lift/dag/Conventions.h"

#include "oracles/interp/Interpreter.h"
#include "oracles/lift/Helpers.h"
#include "oracles/lift/Parts.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"

namespace iselfuzz {

AttributeList passingAttributes(AttributeList All,
                                const FunctionType &Signature) {
  LLVMContext &Context = Signature.getContext();
  auto Keep = [&](AttributeSet Own) {
    AttrBuilder Kept(Context);
    for (Attribute::AttrKind Kind : ABIAttributes)
      if (Own.hasAttribute(Kind))
        Kept.addAttribute(Own.getAttribute(Kind));
    if (Own.hasAttribute(Attribute::ByVal))
      Kept.addAlignmentAttr(Own.getAlignment());
    return AttributeSet::get(Context, Kept);
  };
  SmallVector<AttributeSet> Parameters;
  for (unsigned Index : seq(Signature.getNumParams()))
    Parameters.push_back(Keep(All.getParamAttrs(Index)));
  return AttributeList::get(Context, {}, Keep(All.getRetAttrs()), Parameters);
}

namespace {

class ModelBuilder : public IRBuilder<> {
public:
  using IRBuilder::IRBuilder;

  Value *fetch(Type *Ty) {
    Value *Whole = Ty->isVoidTy() ? nullptr : PoisonValue::get(Ty);
    forEachPart(Ty, [&](Type *Part, ArrayRef<unsigned> Path) {
      Value *Loaded = CreateLoad(Part, nextAddress(), /*isVolatile=*/true);
      Whole = Path.empty() ? Loaded : CreateInsertValue(Whole, Loaded, Path);
    });
    return Whole;
  }

  void deliver(Value *Whole) {
    forEachPart(Whole->getType(), [&](Type *, ArrayRef<unsigned> Path) {
      CreateStore(Path.empty() ? Whole : CreateExtractValue(Whole, Path),
                  nextAddress(), /*isVolatile=*/true);
    });
  }

  /// A pointer of 16 bits has room for few parts.
  bool hasDistinctAddresses(const DataLayout &Layout) const {
    return isIntN(Layout.getPointerSizeInBits(), addressOfPart(Parts));
  }

private:
  Value *nextAddress() {
    return CreateIntToPtr(getInt32(addressOfPart(Parts++)), getPtrTy());
  }

  unsigned Parts = 0;
};

} // namespace

const ConventionModel *Conventions::model(bool IsCaller,
                                          FunctionType *Signature,
                                          CallingConv::ID Convention,
                                          AttributeList Attributes) {
  Attributes = passingAttributes(Attributes, *Signature);
  auto [Entry, IsNew] = Models.try_emplace(
      {IsCaller, Signature, Convention, Attributes.getRawPointer()});
  if (!IsNew || !Build || Signature->isVarArg())
    return Entry->second ? &*Entry->second : nullptr;

  Module M("model", F.getContext());
  M.setTargetTriple(F.getParent()->getTargetTriple());
  M.setDataLayout(F.getDataLayout());
  ModelBuilder B(M.getContext());
  Function *Callee =
      Function::Create(Signature, Function::ExternalLinkage, "callee", M);
  Callee->setCallingConv(Convention);
  Callee->setAttributes(Attributes);
  Callee->setDSOLocal(true);
  Function *Model =
      IsCaller ? Function::Create(FunctionType::get(B.getVoidTy(), false),
                                  Function::ExternalLinkage, "caller", M)
               : Callee;
  // The processor and the length of its vectors may change the convention.
  for (Attribute Setting : F.getAttributes().getFnAttrs())
    if (Setting.isStringAttribute() ||
        Setting.hasAttribute(Attribute::VScaleRange))
      Model->addFnAttr(Setting);
  // Or a pass would compute one address from another.
  Model->addFnAttr(Attribute::NoInline);
  Model->addFnAttr(Attribute::OptimizeNone);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Model));
  if (IsCaller) {
    SmallVector<Value *> Arguments;
    for (Type *Ty : Signature->params())
      Arguments.push_back(B.fetch(Ty));
    CallInst *Call = B.CreateCall(Callee, Arguments);
    Call->setCallingConv(Convention);
    Call->setAttributes(Attributes);
    B.deliver(Call);
    B.CreateRetVoid();
  } else {
    for (Argument &Parameter : Callee->args())
      B.deliver(&Parameter);
    B.CreateRet(B.fetch(Signature->getReturnType()));
  }
  if (B.hasDistinctAddresses(M.getDataLayout()) && !verifyModule(M))
    Entry->second = Build(M);
  if (!Entry->second)
    return nullptr;
  // Such as the memcpy of a byval argument.
  for (const DAGNode &Node : Entry->second->DAG.Nodes)
    if (Node.Call && !Node.Call->Instruction)
      calleeOf(*Node.Call);
  return &*Entry->second;
}

const ConventionModel *Conventions::caller() {
  return model(/*IsCaller=*/true, F.getFunctionType(), F.getCallingConv(),
               F.getAttributes());
}

const CallBase &Conventions::siteOf(const DAGCall &Call) const {
  return cast<CallBase>(
      *std::next(inst_begin(F), Call.Instruction.value_or(0)));
}

const ConventionModel *Conventions::calleeOf(const DAGCall &Call) {
  if (Call.Instruction) {
    const CallBase &Site = siteOf(Call);
    // Such a call moves the stack, which is for a later pass to do.
    bool Pops =
        Call.IsTail && is_contained({CallingConv::Tail, CallingConv::SwiftTail},
                                    Site.getCallingConv());
    if (Pops || any_of(Site.getFunctionType()->subtypes(),
                       [](Type *Ty) { return Ty->isScalableTy(); }))
      return nullptr;
    return model(/*IsCaller=*/false, Site.getFunctionType(),
                 Site.getCallingConv(), Site.getAttributes());
  }
  std::optional<Helper> Found = findHelper(Call.Callee, *F.getParent());
  if (!Found || !Call.KeepsToC)
    return nullptr;
  auto *Signature = FunctionType::get(Found->Result, Found->Parameters, false);
  // The helpers return an int, which some targets read as a whole register.
  AttributeList Attributes;
  if (Signature->getReturnType()->isIntegerTy(32))
    Attributes = Attributes.addRetAttribute(F.getContext(), Attribute::SExt);
  return model(/*IsCaller=*/false, Signature, CallingConv::C, Attributes);
}

} // namespace iselfuzz
