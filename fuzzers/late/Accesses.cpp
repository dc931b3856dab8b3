// The memory of a routine: runs of neighbouring accesses, pointers that move,
// and objects that make the frame large.

#include "fuzzers/ir/Pattern.h"
#include "fuzzers/late/Routine.h"

namespace iselfuzz::irgen {

Value *Routine::offset(Value *Pointer, int64_t Bytes) {
  if (Bytes == 0)
    return Pointer;
  return B.CreatePtrAdd(
      Pointer, ConstantInt::getSigned(
                   D.layout().getIndexType(Pointer->getType()), Bytes));
}

Type *Routine::pickElement() {
  Type *Ty = anyVariable()->getType();
  if (Ty->isScalableTy() || Rng.chance(0.25))
    return B.getIntNTy(Rng.pick({8, 16, 32, 32}));
  return Ty;
}

/// Where the range of some machine's offsets or stack adjustments ends.
int64_t Routine::pickEdge(uint64_t Most) {
  if (D.layout().getPointerSizeInBits() <= 16)
    Most = 128;
  else if (!D.Knobs.IsHosted)
    Most = std::min<uint64_t>(Most, 4096);
  while (true)
    if (uint64_t Edge =
            Rng.pick({64, 128, 256, 256, 512, 512, 1024, 2048, 2048, 2048, 4096,
                      4096, 8192, 16384, 32768, 32768, 65536, 1 << 19});
        Edge <= Most)
      return Edge;
}

/// The inputs let pointers overlap now and then.
void Routine::addPointer() {
  Type *Element = Windows.empty() || Rng.chance(0.3) ? pickElement()
                                                     : Windows.back().Element;
  int64_t Size = D.Memory.sizeOf(Element), Start = 0;
  if (Rng.chance(0.4)) {
    // Each input holds all the bytes up to there.
    int64_t Edge = pickEdge(Rng.chance(0.05) ? 32768 : 4096);
    Start = Rng.pick({Edge, Edge, -Edge}) - 2 * Size;
  } else if (Rng.chance(0.3)) {
    Start = -2 * Size;
  }
  Align Alignment(std::min<int64_t>(Size, 16));
  Value *Pointer = D.addParameter(B.getPtrTy());
  // Plain to see, so that the inputs are aligned.
  absorb(B.CreateAlignedLoad(Element, Pointer, Align(16)));
  Windows.push_back(
      {unsigned(Now.Variables.size()), Element, Alignment, Start});
  Now.Variables.emplace_back(Pointer);
}

AllocaInst *Routine::openStackObject(bool HasLifetime) {
  uint64_t Size = StackWindowSize;
  if (int64_t Edge = pickEdge(1 << 19); Rng.chance(0.65))
    Size = std::max<int64_t>(Size, Edge + 8 * Rng.between(-14, 3));
  Align Alignment(Rng.pick({4, 8, 8, 16, 16, 16, 16, 32, 64, 256}));
  if (D.layout().getPointerSizeInBits() <= 16)
    Alignment = Align();
  unsigned Space = D.layout().getAllocaAddrSpace();
  AllocaInst *Object = nullptr;
  if (!HasLifetime && D.Knobs.IsHosted && !D.Knobs.Limits && Rng.chance(0.12)) {
    Value *Extra = B.CreateZExtOrTrunc(B.CreateAnd(integerVariable(), 120),
                                       B.getInt32Ty());
    Object = B.CreateAlloca(B.getInt8Ty(), Space,
                            B.CreateAdd(Extra, B.getInt32(Size)));
  } else {
    BasicBlock &Entry = D.function().getEntryBlock();
    Object = IRBuilder<>(&Entry, Entry.begin())
                 .CreateAlloca(ArrayType::get(B.getInt8Ty(), Size));
  }
  Object->setAlignment(Alignment);
  if (HasLifetime)
    B.CreateLifetimeStart(Object);

  uint64_t Last = Size - StackWindowSize;
  int64_t Start = Rng.pick({uint64_t(0), Last, Rng.below(Last + 1) & ~7});
  Type *Element = pickElement();
  if (D.Memory.sizeOf(Element) > StackWindowSize / 2)
    Element = B.getInt32Ty();
  Windows.push_back({unsigned(Now.Variables.size()), Element, Alignment, Start,
                     /*IsOnStack=*/true});
  Now.Variables.emplace_back(Object);
  Value *From = offset(Input, 8 * Rng.below(8));
  B.CreateMemCpy(offset(Object, Start), commonAlignment(Alignment, Start), From,
                 Align(8), StackWindowSize);
  return Object;
}

void Routine::closeStackObject() {
  Window Closed = Windows.pop_back_val();
  Place Out = Results.take(StackWindowSize);
  B.CreateMemCpy(Out.Pointer, Out.Alignment,
                 offset(Now.Variables.pop_back_val(), Closed.Start),
                 commonAlignment(Closed.Alignment, Closed.Start),
                 StackWindowSize);
}

/// Objects whose lifetimes do not overlap may share their slot.
void Routine::temporary() {
  SaveAndRestore Inside(Depth, Depth + 1);
  // LLVM 22 changed the markers' operands.
  if (!D.Knobs.isForLinkedLLVM() || D.Knobs.Limits)
    return;
  AllocaInst *Object = openStackObject(/*HasLifetime=*/true);
  statements(Rng.between(1, 3));
  closeStackObject();
  B.CreateLifetimeEnd(Object);
}

/// Number \p Slot of the \p Ty that lie side by side in \p Where.
Place Routine::placeIn(const Window &Where, Type *Ty, int64_t Slot) {
  int64_t Size = D.Memory.sizeOf(Ty);
  int64_t Bytes = Where.Start + (Where.IsOnStack ? Slot * Size % StackWindowSize
                                                 : Slot * Size);
  Place At{Now.Variables[Where.Variable],
           commonAlignment(Where.Alignment, Bytes)};
  // An index keeps the compiler from knowing what overlaps.
  if ((!Where.IsOnStack || Bytes + 2 * Size <= Where.Start + StackWindowSize) &&
      Rng.chance(0.08)) {
    Value *Index = B.CreateAnd(integerVariable(), Where.IsOnStack ? 1 : 3);
    At = {B.CreateGEP(Ty, At.Pointer, Index),
          commonAlignment(At.Alignment, Size)};
  }
  At.Pointer = offset(At.Pointer, Bytes);
  return At;
}

Value *Routine::storable(Type *Ty) {
  if (Rng.chance(0.2))
    return Rng.chance(0.5) ? Constant::getNullValue(Ty) : constant(Ty);
  if (Handle *Same = variableOf(Ty))
    return *Same;
  return resize(integerVariable(), Ty);
}

void Routine::absorb(Value *Loaded) {
  Type *Ty = Loaded->getType();
  Handle *Into = variableOf(Ty);
  if (!Into || (Ty->isIntegerTy() && Rng.chance(0.3))) {
    Handle &Other = integerVariable();
    if (!Into ||
        Other->getType()->getIntegerBitWidth() > Ty->getIntegerBitWidth())
      Into = &Other;
    Loaded = resize(Loaded, (*Into)->getType());
  }
  mixInto(*Into, Loaded);
}

/// A run of loads, stores or both on neighbours. What comes between them may
/// forbid joining them.
void Routine::access() {
  const Window &From = Rng.pick(Windows);
  const Window &To = Rng.chance(0.5) ? From : Rng.pick(Windows);
  Type *Ty = From.Element;
  if (To.IsOnStack && D.Memory.sizeOf(Ty) > StackWindowSize / 2)
    Ty = To.Element;
  unsigned Length = Rng.pick({1, 1, 2, 2, 2, 3, 4});
  unsigned First = Rng.below(3) + Twists, Shift = Rng.below(3);
  bool Backwards = Rng.chance(0.3), LoadsFirst = Rng.chance(0.5);
  enum {
    Loads,
    Stores,
    Copies,
    Updates
  } Kind = Rng.pick({Loads, Loads, Stores, Stores, Stores, Copies, Updates});

  auto Intrude = [&] {
    if (Rng.chance(0.1))
      compute();
    if (!Rng.chance(0.2))
      return;
    const Window &Where = Rng.chance(0.7) ? To : Rng.pick(Windows);
    Type *Other =
        Rng.chance(0.5) ? Where.Element : B.getIntNTy(8 << Rng.below(4));
    Place At = placeIn(Where, Other, First + Rng.below(Length + 1));
    if (Rng.chance(0.6))
      D.Memory.store(storable(Other), At);
    else
      absorb(D.Memory.load(Other, At));
  };
  SmallVector<std::pair<unsigned, Value *>, 4> Held;
  auto Finish = [&] {
    for (auto [Slot, Loaded] : std::exchange(Held, {})) {
      if (Kind == Loads) {
        absorb(Loaded);
        continue;
      }
      Value *Stored = Kind == Stores ? storable(Ty) : Loaded;
      if (Handle Updated = Loaded; Kind == Updates) {
        mixInto(Updated, storable(Ty));
        Stored = Updated;
      }
      D.Memory.store(Stored, Kind == Updates ? placeIn(From, Ty, Slot)
                                             : placeIn(To, Ty, Slot + Shift));
      Intrude();
    }
  };
  for (unsigned Step : seq(Length)) {
    unsigned Slot = First + (Backwards ? Length - 1 - Step : Step);
    Held.push_back({Slot, nullptr});
    if (Kind != Stores) {
      Held.back().second = D.Memory.load(Ty, placeIn(From, Ty, Slot));
      Intrude();
    }
    if (!LoadsFirst)
      Finish();
  }
  Finish();
}

/// With an access just before or after, as an indexed addressing mode has it.
void Routine::advance() {
  const Window &Moved = Rng.pick(Windows);
  if (Moved.IsOnStack)
    return;
  Handle &Pointer = Now.Variables[Moved.Variable];
  Type *Ty = Moved.Element;
  auto Access = [&] {
    if (Place At{Pointer, Moved.Alignment}; Rng.chance(0.5))
      absorb(D.Memory.load(Ty, At));
    else
      D.Memory.store(storable(Ty), At);
  };
  bool IsPre = Rng.chance(0.5);
  if (!IsPre)
    Access();
  int64_t Bytes = D.Memory.sizeOf(Ty) * Rng.pick({1, 1, 1, 2, 2, 3, 4});
  if (int64_t Edge = pickEdge(512); Rng.chance(0.15))
    Bytes = Edge - Moved.Alignment.value() * Rng.below(2);
  if (Rng.chance(0.12))
    Pointer = B.CreateGEP(Ty, Pointer, B.CreateAnd(integerVariable(), 3));
  else
    Pointer = offset(Pointer, Rng.chance(0.3) ? -Bytes : Bytes);
  if (IsPre)
    Access();
}

} // namespace iselfuzz::irgen
