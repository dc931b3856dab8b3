// Where a program's loads and stores go.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/Instructions.h"

namespace iselfuzz::irgen {

class Draft;

/// An address, and the alignment that an access to it may claim.
struct Place {
  Value *Pointer = nullptr;
  Align Alignment;
};

/// Hands out places that are in bounds and aligned: behind parameters, in
/// globals and on the stack, in any address space. Their addresses never become
/// operands, since the reference does not know those of allocas and globals.
class Places {
public:
  explicit Places(Draft &D) : D(D) {}

  /// Holds a value of type \p Ty, and is never written.
  Place source(Type *Ty);
  /// The caller sees it, and nothing else reads or writes it.
  Place sink(Type *Ty);
  /// The caller fills it and sees it, and other places may overlap it. For
  /// byte-sized types only. An atomic place is aligned to its size.
  Place shared(Type *Ty, bool Atomic = false);
  /// Must be written before it is read, and only then is it observed.
  Place scratch(Type *Ty);

  Place offset(Place From, uint64_t Bytes);
  LoadInst *load(Type *Ty, Place From);
  StoreInst *store(Value *Stored, Place To);
  /// For a scalable vector, the least.
  uint64_t sizeOf(Type *Ty) const;

  enum class Access { Read, Write, Atomic };
  /// \p Pointer in another address space that reaches the same memory, if it
  /// draws one that suits \p Use.
  Value *castAddressSpace(Value *Pointer, Access Use);

private:
  /// Memory behind a pointer parameter, handed out from its start.
  struct Stretch {
    Value *Base = nullptr;
    uint64_t Used = 0;
  };

  Align naturalAlignment(Type *Ty) const;
  Value *pointerParameter(Access Use);
  Place global(Type *Ty, Access Use);
  Place scalable(Value *&Base, Type *Ty);
  Place reach(Place Object, Access Use);
  Place anywhereIn(Value *Base, Type *Ty, Access Use);
  Place nextIn(Stretch &Free, Type *Ty, Access Use);

  Draft &D;
  /// Pointer parameters, made on demand.
  Value *Input = nullptr, *Shared = nullptr;
  Value *ScalableInput = nullptr, *ScalableShared = nullptr;
  Stretch PaddedInput, Output;
};

} // namespace iselfuzz::irgen
