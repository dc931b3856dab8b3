#include "oracles/execution/Caller.h"

#include "oracles/interp/Interpreter.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/IRBuilder.h"

namespace iselfuzz {

CallFrames::CallFrames(const Function &Callee)
    : Arguments(Callee.getFunctionType()->params(), Callee.getDataLayout(),
                Callee.getDataLayout().getPointerSize()),
      Result(Callee.getReturnType(), Callee.getDataLayout()) {}

bool CallFrames::fitArena() const {
  return std::max(Arguments.Size, Result.Size) <= arena::FrameSize / 2;
}

/// The attributes that decide how values travel, and none that promise things.
static AttributeList conventionOf(const Function &Callee) {
  LLVMContext &Context = Callee.getContext();
  auto Keep = [&](AttributeSet All) {
    AttrBuilder Kept(Context);
    for (Attribute::AttrKind Kind : ABIAttributes)
      if (All.hasAttribute(Kind))
        Kept.addAttribute(All.getAttribute(Kind));
    if (All.hasAttribute(Attribute::ByVal))
      Kept.addAlignmentAttr(All.getAlignment());
    return AttributeSet::get(Context, Kept);
  };
  AttributeList All = Callee.getAttributes();
  SmallVector<AttributeSet> Parameters;
  for (unsigned I = 0; I < Callee.arg_size(); ++I)
    Parameters.push_back(Keep(All.getParamAttrs(I)));
  return AttributeList::get(Context, {}, Keep(All.getRetAttrs()), Parameters);
}

namespace {
/// Builds a module of one function that is compiled like the callee.
class GlueBuilder : public IRBuilder<> {
public:
  GlueBuilder(const Function &Callee, StringRef Name, FunctionType *Signature,
              AttributeList Attributes)
      : IRBuilder(Callee.getContext()),
        M(std::make_unique<Module>("", Callee.getContext())) {
    M->setTargetTriple(Callee.getParent()->getTargetTriple());
    M->setDataLayout(Callee.getDataLayout());
    F = Function::Create(Signature, GlobalValue::ExternalLinkage, Name, *M);
    F->setAttributes(Attributes);
    F->setDoesNotThrow();
    // These decide whether 512-bit vectors travel whole.
    for (StringRef Key : {"min-legal-vector-width", "prefer-vector-width"})
      if (Callee.hasFnAttribute(Key))
        F->addFnAttr(Callee.getFnAttribute(Key));
    SetInsertPoint(BasicBlock::Create(Context, "", F));
  }

  Value *load(Type *Ty, Value *Base, uint64_t Offset) {
    return CreateAlignedLoad(Ty, at(Base, Offset),
                             commonAlignment(Align(16), Offset),
                             /*isVolatile=*/true);
  }

  void store(Value *Stored, Value *Base, uint64_t Offset) {
    CreateAlignedStore(Stored, at(Base, Offset),
                       commonAlignment(Align(16), Offset));
  }

  Value *address(uint64_t Fixed) {
    return CreateIntToPtr(
        ConstantInt::get(getIntPtrTy(M->getDataLayout()), Fixed), getPtrTy());
  }

  Value *fromCarrier(Value *Carried, Type *Ty) {
    return Ty->isPtrOrPtrVectorTy() ? CreateIntToPtr(Carried, Ty)
                                    : CreateTrunc(Carried, Ty);
  }

  Value *toCarrier(Value *Plain, Type *Carrier, bool Signed = false) {
    Type *Ty = Plain->getType()->getWithNewType(Carrier);
    if (Plain->getType()->isPtrOrPtrVectorTy())
      return CreatePtrToInt(Plain, Ty);
    return Signed ? CreateSExt(Plain, Ty) : CreateZExt(Plain, Ty);
  }

  Value *partOf(Value *Whole, const Slot &Place) {
    return Place.Path.empty() ? Whole : CreateExtractValue(Whole, Place.Path);
  }

  Value *withPart(Value *Whole, Value *Part, const Slot &Place) {
    return Place.Path.empty() ? Part
                              : CreateInsertValue(Whole, Part, Place.Path);
  }

  std::unique_ptr<Module> M;
  Function *F;

private:
  Value *at(Value *Base, uint64_t Offset) {
    return Offset ? CreateConstGEP1_64(getInt8Ty(), Base, Offset) : Base;
  }
};
} // namespace

static Value *loadWhole(GlueBuilder &B, const Slot &Place, Value *Base) {
  if (!Place.Ty->isVectorTy())
    return B.fromCarrier(B.load(Place.Carrier, Base, Place.Offset), Place.Ty);
  Value *Vector =
      B.load(FixedVectorType::get(Place.Carrier, Place.CarrierLanes), Base,
             Place.Offset);
  if (Place.CarrierLanes != Place.Lanes)
    Vector = B.CreateShuffleVector(Vector, to_vector(seq<int>(Place.Lanes)));
  return B.fromCarrier(Vector, Place.Ty);
}

std::unique_ptr<Module> buildCaller(const Function &Callee) {
  Type *Pointer = PointerType::getUnqual(Callee.getContext());
  GlueBuilder B(Callee, CallerName,
                FunctionType::get(Type::getVoidTy(Callee.getContext()),
                                  {Pointer, Pointer}, false),
                {});
  CallFrames Frames(Callee);
  Value *Address = B.load(Pointer, B.F->getArg(0), 0);
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : Callee.args())
    Arguments.push_back(PoisonValue::get(Parameter.getType()));
  for (const Slot &Place : Frames.Arguments.Slots)
    Arguments[Place.Value] = B.withPart(
        Arguments[Place.Value], loadWhole(B, Place, B.F->getArg(0)), Place);

  CallInst *Call = B.CreateCall(Callee.getFunctionType(), Address, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(conventionOf(Callee));
  for (const Slot &Place : Frames.Result.Slots)
    B.store(B.toCarrier(B.partOf(Call, Place), Place.Carrier,
                        Callee.hasRetAttribute(Attribute::SExt)),
            B.F->getArg(1), Place.Offset);
  B.CreateRetVoid();
  return std::move(B.M);
}

static Value *loadByLane(GlueBuilder &B, const Slot &Place, Value *Base) {
  Value *Built = PoisonValue::get(Place.Ty);
  for (unsigned I = 0; I < Place.Lanes; ++I) {
    Value *Element =
        B.fromCarrier(B.load(Place.Carrier, Base, Place.laneOffset(I)),
                      Place.Ty->getScalarType());
    Built = Place.Ty->isVectorTy() ? B.CreateInsertElement(Built, Element, I)
                                   : Element;
  }
  return Built;
}

std::unique_ptr<Module> buildEcho(const Function &Callee) {
  GlueBuilder B(Callee, EchoName, Callee.getFunctionType(),
                conventionOf(Callee));
  B.F->setCallingConv(Callee.getCallingConv());
  CallFrames Frames(Callee);
  for (const Slot &Place : Frames.Arguments.Slots) {
    Argument *Parameter = B.F->getArg(Place.Value);
    Value *Part = B.partOf(Parameter, Place);
    for (unsigned I = 0; I < Place.Lanes; ++I)
      B.store(B.toCarrier(Place.Ty->isVectorTy()
                              ? B.CreateExtractElement(Part, I)
                              : Part,
                          Place.Carrier, Parameter->hasSExtAttr()),
              B.address(EchoArguments), Place.laneOffset(I));
  }
  if (Callee.getReturnType()->isVoidTy()) {
    B.CreateRetVoid();
    return std::move(B.M);
  }
  Value *Result = PoisonValue::get(Callee.getReturnType());
  for (const Slot &Place : Frames.Result.Slots)
    Result =
        B.withPart(Result, loadByLane(B, Place, B.address(EchoResult)), Place);
  B.CreateRet(Result);
  return std::move(B.M);
}

static bool isDocumented(Type *Ty) {
  uint64_t Bits = Ty->getPrimitiveSizeInBits().getKnownMinValue();
  if (Ty->isVectorTy())
    return Bits == 128 &&
           is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits());
  if (Ty->isIntegerTy())
    return Bits <= 64 || Bits == 128;
  return !Ty->isAggregateType();
}

bool hasDocumentedConvention(const Function &Callee) {
  return Callee.getCallingConv() == CallingConv::C &&
         all_of(Callee.getFunctionType()->subtypes(), isDocumented);
}

static bool hasPadding(Type *Ty) {
  if (Ty->isAggregateType())
    return any_of(Ty->subtypes(), hasPadding);
  unsigned Bits = Ty->getScalarSizeInBits();
  return Bits > 64 && Bits % 8 != 0;
}

bool passesPadding(const Function &Callee) {
  return any_of(Callee.getFunctionType()->subtypes(), hasPadding);
}

} // namespace iselfuzz
