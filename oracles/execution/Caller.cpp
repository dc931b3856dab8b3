#include "oracles/execution/Caller.h"

#include "oracles/execution/GlueBuilder.h"
#include "oracles/interp/Exceptions.h"
#include "target/arch/Architecture.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"

namespace iselfuzz {

CallFrames::CallFrames(const FunctionType &Signature, const DataLayout &Layout,
                       unsigned VScale)
    : Arguments(Signature.params(), Layout, VScale, Layout.getPointerSize()),
      Result(Signature.getReturnType(), Layout, VScale),
      Arena(arena::of(Layout)) {}

bool CallFrames::fitArena() const {
  return std::max(Arguments.Size, Result.Size) <= Arena.FrameSize / 2;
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
  AttrBuilder Own(Context);
  if (StringRef Key = "no_callee_saved_registers"; Callee.hasFnAttribute(Key))
    Own.addAttribute(Key);
  return AttributeList::get(Context, AttributeSet::get(Context, Own),
                            Keep(All.getRetAttrs()), Parameters);
}

static void recordExceptions(GlueBuilder &B) {
  Module &M = *B.F->getParent();
  Triple Machine(M.getTargetTriple());
  auto [Read, Bits] = architectureOf(Machine).Exceptions(Machine);
  Value *Flags = B.CreateCall(
      InlineAsm::get(FunctionType::get(B.getIntPtrTy(M.getDataLayout()), false),
                     Read, "=r,~{memory}", /*hasSideEffects=*/true));
  for (auto [Name, Bit] : zip_equal(ExceptionNames, Bits))
    B.CreateStore(
        B.CreateAnd(B.CreateTrunc(B.CreateLShr(Flags, Bit), B.getInt8Ty()), 1),
        new GlobalVariable(M, B.getInt8Ty(), /*isConstant=*/false,
                           GlobalValue::ExternalLinkage, B.getInt8(0), Name));
}

std::unique_ptr<Module> buildCaller(const Function &Callee,
                                    const TargetSpec &Target) {
  std::unique_ptr<Module> M = moduleLike(*Callee.getParent());
  GlueBuilder B(*M, Callee, CallerName, entryType(M->getContext()));
  CallFrames Frames(Callee);
  FunctionType *Signature = Callee.getFunctionType();
  Value *Address = B.load(B.F->getType(), B.F->getArg(0), 0);
  CallInst *Call = B.CreateCall(
      Signature, Address,
      B.loadAll(Signature->params(), Frames.Arguments, B.F->getArg(0)));
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(conventionOf(Callee));
  if (raisesKnownExceptions(Callee, Target.Semantics))
    recordExceptions(B);
  for (const Slot &Place : Frames.Result.Slots)
    B.storeSlot(Call, Place, B.F->getArg(1),
                Callee.hasRetAttribute(Attribute::SExt));
  B.CreateRetVoid();
  return M;
}

static Value *loadByLane(GlueBuilder &B, const Slot &Place, Value *Base) {
  if (!isa<FixedVectorType>(Place.Ty))
    return B.loadSlot(Place, Base);
  Value *Built = PoisonValue::get(Place.Ty);
  for (unsigned I = 0; I < Place.Lanes; ++I)
    Built = B.CreateInsertElement(
        Built,
        B.fromCarrier(B.load(Place.Carrier, Base, Place.laneOffset(I)),
                      Place.Ty->getScalarType()),
        I);
  return Built;
}

static void storeByLane(GlueBuilder &B, Argument &Whole, const Slot &Place,
                        Value *Base) {
  if (!isa<FixedVectorType>(Place.Ty))
    return B.storeSlot(&Whole, Place, Base, Whole.hasSExtAttr());
  Value *Part = B.partOf(&Whole, Place);
  for (unsigned I = 0; I < Place.Lanes; ++I)
    B.store(B.toCarrier(B.CreateExtractElement(Part, I), Place.Carrier,
                        Whole.hasSExtAttr()),
            Base, Place.laneOffset(I));
}

std::unique_ptr<Module> buildEcho(const Function &Callee) {
  std::unique_ptr<Module> M = moduleLike(*Callee.getParent());
  GlueBuilder B(*M, Callee, EchoName, Callee.getFunctionType(),
                conventionOf(Callee));
  B.F->setCallingConv(Callee.getCallingConv());
  auto Address = [&](uint64_t Fixed) {
    return B.CreateIntToPtr(
        ConstantInt::get(B.getIntPtrTy(M->getDataLayout()), Fixed),
        B.getPtrTy());
  };
  CallFrames Frames(Callee);
  for (const Slot &Place : Frames.Arguments.Slots)
    storeByLane(B, *B.F->getArg(Place.Value), Place,
                Address(echoArguments(Frames.Arena)));
  if (Callee.getReturnType()->isVoidTy()) {
    B.CreateRetVoid();
    return M;
  }
  Value *Result = PoisonValue::get(Callee.getReturnType());
  for (const Slot &Place : Frames.Result.Slots)
    Result = B.withPart(
        Result, loadByLane(B, Place, Address(echoResult(Frames.Arena))), Place);
  B.CreateRet(Result);
  return M;
}

FunctionType *signatureOf(const CallBase &Site) {
  SmallVector<Type *> Parameters(Site.getFunctionType()->params());
  erase_if(Parameters, std::mem_fn(&Type::isMetadataTy));
  return FunctionType::get(Site.getType(), Parameters, false);
}

/// The assembly of \p Site, with each output that has no input tied to a new
/// one among \p Operands.
static FunctionCallee withGarbage(const CallBase &Site, uint8_t Garbage,
                                  SmallVectorImpl<Value *> &Operands) {
  const auto &Plain = *cast<InlineAsm>(Site.getCalledOperand());
  Type *Ty = Site.getType();
  std::string Ties;
  for (auto [Index, Output, Constraint] :
       zip(seq<unsigned>(UINT_MAX),
           Ty->isStructTy() ? Ty->subtypes() : ArrayRef(Ty),
           Plain.ParseConstraints()))
    if (!Constraint.hasMatchingInput()) {
      Ties += "," + std::to_string(Index);
      Operands.push_back(
          ConstantInt::get(Output, APInt::getSplat(Output->getIntegerBitWidth(),
                                                   APInt(8, Garbage))));
    }
  std::string Constraints(Plain.getConstraintString());
  Constraints.insert(std::min(Constraints.find(",~"), Constraints.size()),
                     Ties);
  auto *Signature = FunctionType::get(
      Ty, map_to_vector(Operands, std::mem_fn(&Value::getType)), false);
  return {Signature,
          InlineAsm::get(Signature, Plain.getAsmString(), Constraints, false,
                         false, Plain.getDialect())};
}

std::unique_ptr<Module> buildLoneCall(const CallBase &Site, const Twine &Name,
                                      uint8_t Garbage) {
  std::unique_ptr<Module> M = moduleLike(*Site.getModule());
  const Function &Parent = *Site.getFunction();
  GlueBuilder B(*M, Parent, Name, entryType(M->getContext()));
  B.takeProcessorOf(Parent);
  FunctionType *Signature = signatureOf(Site);
  CallFrames Frames(*Signature, M->getDataLayout());
  SmallVector<Value *> Loaded = B.loadAll(Signature->params(), Frames.Arguments,
                                          B.F->getArg(0)),
                       Operands;
  for (const Use &Operand : Site.args())
    Operands.push_back(
        isa<MetadataAsValue>(Operand) ||
                (isa<ConstantData>(Operand) && isImmediate(Operand))
            ? Operand.get()
            : Loaded[Operand.getOperandNo()]);
  FunctionCallee Callee =
      Site.isInlineAsm()
          ? withGarbage(Site, Garbage, Operands)
          : M->getOrInsertFunction(Site.getCalledOperand()->getName(),
                                   Site.getFunctionType());
  CallInst *Call = B.CreateCall(Callee, Operands);
  if (Site.isStrictFP()) {
    Call->addFnAttr(Attribute::StrictFP);
    B.F->addFnAttr(Attribute::StrictFP);
  }
  for (const Slot &Place : Frames.Result.Slots)
    B.storeSlot(Call, Place, B.F->getArg(1));
  B.CreateRetVoid();
  return M;
}

/// Elsewhere the ABI passes a vector as an aggregate, which is clang's to
/// lower.
static bool passesVectors(const Triple &Machine) {
  return Machine.isX86() || Machine.isAArch64() || Machine.isARM() ||
         Machine.isThumb() || Machine.isPPC() || Machine.isSystemZ();
}

static bool isDocumented(Type *Ty, const Triple &Machine) {
  uint64_t Bits = Ty->getPrimitiveSizeInBits().getKnownMinValue();
  if (Ty->isVectorTy())
    return passesVectors(Machine) && !Ty->isScalableTy() && Bits == 128 &&
           is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits());
  if (Ty->isIntegerTy())
    return Bits <= 64 || Bits == 128;
  return !Ty->isAggregateType();
}

bool hasDocumentedConvention(const Function &Callee) {
  Triple Machine(Callee.getParent()->getTargetTriple());
  return Callee.getCallingConv() == CallingConv::C &&
         all_of(Callee.getFunctionType()->subtypes(),
                [&](Type *Ty) { return isDocumented(Ty, Machine); });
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
