#include "oracles/execution/GlueBuilder.h"

#include "support/compat/IR.h"

#include "llvm/ADT/Sequence.h"

namespace iselfuzz {

std::unique_ptr<Module> moduleLike(const Module &Model) {
  auto M = std::make_unique<Module>("", Model.getContext());
  M->setTargetTriple(Model.getTargetTriple());
  M->setDataLayout(Model.getDataLayout());
  return M;
}

FunctionType *entryType(LLVMContext &Context) {
  Type *Pointer = PointerType::getUnqual(Context);
  return FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer}, false);
}

GlueBuilder::GlueBuilder(Module &M, const Function &Model, const Twine &Name,
                         FunctionType *Signature, AttributeList Attributes)
    : IRBuilder(M.getContext()),
      F(Function::Create(Signature, GlobalValue::ExternalLinkage, Name, M)) {
  F->setAttributes(Attributes);
  F->setDoesNotThrow();
  // These decide whether long vectors travel whole.
  for (StringRef Key : {"min-legal-vector-width", "prefer-vector-width"})
    if (Model.hasFnAttribute(Key))
      F->addFnAttr(Model.getFnAttribute(Key));
  if (Model.hasFnAttribute(Attribute::VScaleRange))
    F->addFnAttr(Model.getFnAttribute(Attribute::VScaleRange));
  SetInsertPoint(BasicBlock::Create(Context, "", F));
}

void GlueBuilder::takeProcessorOf(const Function &Model) {
  for (StringRef Key : {"target-cpu", "target-features"})
    if (Model.hasFnAttribute(Key))
      F->addFnAttr(Model.getFnAttribute(Key));
}

Value *GlueBuilder::at(Value *Base, uint64_t Offset) {
  return Offset ? CreateConstGEP1_64(getInt8Ty(), Base, Offset) : Base;
}

Value *GlueBuilder::load(Type *Ty, Value *Base, uint64_t Offset) {
  return CreateAlignedLoad(Ty, at(Base, Offset),
                           commonAlignment(Align(16), Offset),
                           /*isVolatile=*/true);
}

void GlueBuilder::store(Value *Stored, Value *Base, uint64_t Offset) {
  CreateAlignedStore(Stored, at(Base, Offset),
                     commonAlignment(Align(16), Offset));
}

Value *GlueBuilder::fromCarrier(Value *Carried, Type *Ty) {
  return Ty->isPtrOrPtrVectorTy() ? CreateIntToPtr(Carried, Ty)
                                  : CreateTrunc(Carried, Ty);
}

Value *GlueBuilder::toCarrier(Value *Plain, Type *Carrier, bool Signed) {
  Type *Ty = Plain->getType()->getWithNewType(Carrier);
  if (Plain->getType()->isPtrOrPtrVectorTy())
    return CreatePtrToInt(Plain, Ty);
  return Signed ? CreateSExt(Plain, Ty) : CreateZExt(Plain, Ty);
}

Value *GlueBuilder::partOf(Value *Whole, const Slot &Place) {
  Value *Part =
      Place.Path.empty() ? Whole : CreateExtractValue(Whole, Place.Path);
  if (!Place.Field)
    return Part;
  return CreateIntrinsic(
      Place.Ty, Intrinsic::lookupIntrinsicID("llvm.riscv.tuple.extract"),
      {Part, getInt32(*Place.Field)});
}

Value *GlueBuilder::withPart(Value *Whole, Value *Part, const Slot &Place) {
  if (Place.Field) {
    Value *Tuple = partOf(Whole, {.Path = Place.Path});
    Part =
        CreateIntrinsic(Tuple->getType(),
                        Intrinsic::lookupIntrinsicID("llvm.riscv.tuple.insert"),
                        {Tuple, Part, getInt32(*Place.Field)});
  }
  return Place.Path.empty() ? Part : CreateInsertValue(Whole, Part, Place.Path);
}

Value *GlueBuilder::loadSlot(const Slot &Place, Value *Base) {
  if (!isa<FixedVectorType>(Place.Ty))
    return fromCarrier(
        load(Place.Ty->getWithNewType(Place.Carrier), Base, Place.Offset),
        Place.Ty);
  Value *Vector = load(FixedVectorType::get(Place.Carrier, Place.CarrierLanes),
                       Base, Place.Offset);
  if (Place.CarrierLanes != Place.Lanes)
    Vector = CreateShuffleVector(Vector, to_vector(seq<int>(Place.Lanes)));
  return fromCarrier(Vector, Place.Ty);
}

SmallVector<Value *> GlueBuilder::loadAll(ArrayRef<Type *> Types,
                                          const Frame &Layout, Value *Base) {
  SmallVector<Value *> Values;
  for (Type *Ty : Types)
    Values.push_back(PoisonValue::get(Ty));
  for (const Slot &Place : Layout.Slots)
    Values[Place.Value] =
        withPart(Values[Place.Value], loadSlot(Place, Base), Place);
  return Values;
}

void GlueBuilder::storeSlot(Value *Whole, const Slot &Place, Value *Base,
                            bool Signed) {
  store(toCarrier(partOf(Whole, Place), Place.Carrier, Signed), Base,
        Place.Offset);
}

} // namespace iselfuzz
