#include "oracles/execution/MemoryEffect.h"

#include "oracles/core/Effect.h"
#include "oracles/execution/StandIns.h"
#include "oracles/interp/Exceptions.h"
#include "oracles/interp/Hosted.h"

#include "llvm/ADT/Sequence.h"

namespace iselfuzz {

static constexpr StringLiteral WrongStore = "stores wrong bytes";

namespace {
struct Write {
  uint64_t Offset, Size;
  /// Null for raw bytes.
  Type *Ty;

  bool covers(uint64_t Byte) const { return Byte - Offset < Size; }
};
} // namespace

/// Only floats have patterns that are worth telling from a few bytes.
static std::string effectOnStored(const Write &Store, const RefBytes &Wanted,
                                  ArrayRef<uint8_t> Actual, bool IsBigEndian) {
  if (!Store.Ty || !Store.Ty->isFPOrFPVectorTy() || Store.Ty->isScalableTy())
    return WrongStore.str();
  unsigned Width = Store.Ty->getScalarSizeInBits(), Count = Width / 8;
  auto Read = [&](ArrayRef<uint8_t> Bytes, uint64_t Offset) {
    APInt Bits(Width, 0);
    for (unsigned I : seq(Count))
      Bits.insertBits(Bytes[Offset + (IsBigEndian ? Count - 1 - I : I)], 8 * I,
                      8);
    return Bits;
  };
  RefValue Right{.Ty = Store.Ty}, Wrong;
  for (uint64_t At = Store.Offset;
       Store.covers(At + Count - 1) && At + Count <= Actual.size();
       At += Count) {
    Right.Lanes.push_back(
        Lane::partly(Read(Wanted.Bytes, At), ~Read(Wanted.Defined, At)));
    Wrong.Lanes.push_back(Lane::exactly(Read(Actual, At)));
  }
  return describeEffect(Right, Wrong, WrongStore);
}

std::string effectOnBuffer(const Function &Callee, const CallInput &Input,
                           const TargetSemantics &Semantics, unsigned Index,
                           const RefBytes &Wanted, ArrayRef<uint8_t> Actual) {
  std::vector<Write> Writes;
  auto Note = [&](unsigned Which, uint64_t Offset, Type *Ty, uint64_t Size) {
    if (Which == Index)
      Writes.push_back({Offset, Size, Ty});
  };
  if (interpret(Callee, Input, Semantics, {.OnBufferWrite = Note}).End !=
      RefOutcome::Kind::Returned)
    return describeEffect(Symptom::WrongMemory).str();

  // For each wrong byte, the write that should have decided it.
  SmallVector<const Write *> Deciders;
  for (size_t Byte : seq(Actual.size()))
    if ((Wanted.Bytes[Byte] ^ Actual[Byte]) & Wanted.Defined[Byte]) {
      auto Last = find_if(reverse(Writes),
                          [&](const Write &Each) { return Each.covers(Byte); });
      if (Last == Writes.rend())
        return "writes bytes it should leave alone";
      Deciders.push_back(&*Last);
    }
  if (Deciders.empty() || !all_equal(Deciders))
    return WrongStore.str();
  return effectOnStored(*Deciders[0], Wanted, Actual,
                        Callee.getDataLayout().isBigEndian());
}

std::string effectOnGlobal(StringRef Name, const RefBytes &Wanted,
                           ArrayRef<uint8_t> Actual) {
  if (Name == CallRecordName)
    return recordsSameCallees(Wanted.Bytes, Actual)
               ? "passes wrong arguments to a callee"
               : "makes wrong calls";
  if (is_contained(
          {libc::OutputName, libc::OutputHashName, libc::PrintedBitsName},
          Name))
    return "prints something else";
  if (Name == libc::StatusName)
    return "exits wrongly";
  if (is_contained(ExceptionNames, Name))
    return ((Actual[0] ? "wrongly raises the " : "does not raise the ") +
            Name.rsplit('_').second + " exception")
        .str();
  return describeEffect(Symptom::WrongMemory).str();
}

} // namespace iselfuzz
