// Builds functions of ours that move values between frames and calls.

#pragma once

#include "oracles/execution/Frame.h"

#include "llvm/IR/IRBuilder.h"

namespace iselfuzz {

/// An empty module for the target of \p Model.
std::unique_ptr<Module> moduleLike(const Module &Model);

/// `void (ptr arguments, ptr result)`, which is what a runner calls.
FunctionType *entryType(LLVMContext &Context);

class GlueBuilder : public IRBuilder<> {
public:
  /// Starts the function \p Name of \p M, which is compiled like \p Model.
  GlueBuilder(Module &M, const Function &Model, const Twine &Name,
              FunctionType *Signature, AttributeList Attributes = {});

  /// Where that is not the target's, as in a module whose functions differ.
  void takeProcessorOf(const Function &Model);

  Value *load(Type *Ty, Value *Base, uint64_t Offset);
  void store(Value *Stored, Value *Base, uint64_t Offset);
  Value *at(Value *Base, uint64_t Offset);

  Value *fromCarrier(Value *Carried, Type *Ty);
  Value *toCarrier(Value *Plain, Type *Carrier, bool Signed = false);

  Value *partOf(Value *Whole, const Slot &Place);
  Value *withPart(Value *Whole, Value *Part, const Slot &Place);

  /// It narrows from a wider load, which leaves garbage in the other bits.
  Value *loadSlot(const Slot &Place, Value *Base);
  /// The values of \p Types, which \p Layout was made for.
  SmallVector<Value *> loadAll(ArrayRef<Type *> Types, const Frame &Layout,
                               Value *Base);
  /// Stores the part of \p Whole that \p Place is for.
  void storeSlot(Value *Whole, const Slot &Place, Value *Base,
                 bool Signed = false);

  Function *F;
};

} // namespace iselfuzz
