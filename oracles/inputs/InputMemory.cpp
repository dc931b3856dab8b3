#include "oracles/inputs/InputMemory.h"

#include "target/exec/Arena.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

SmallVector<const GlobalVariable *> declaredGlobals(const Module &M) {
  SmallVector<const GlobalVariable *> Globals;
  for (const GlobalVariable &Global : M.globals())
    if (Global.isDeclaration() && Global.hasName() && !Global.use_empty() &&
        !Global.isThreadLocal())
      Globals.push_back(&Global);
  return Globals;
}

uint64_t declaredSize(const GlobalVariable &Global) {
  Type *Ty = Global.getValueType();
  return Ty->isSized()
             ? Global.getDataLayout().getTypeAllocSize(Ty).getKnownMinValue()
             : 0;
}

bool takesScalable(const Function &F) {
  return any_of(F.getFunctionType()->params(),
                [](Type *Ty) { return Ty->isScalableTy(); });
}

bool isInputType(Type *Ty) {
  if (isa<StructType, ArrayType, VectorType>(Ty) || isVectorTuple(Ty))
    return Ty->isSized() && all_of(Ty->subtypes(), isInputType);
  return Ty->isIntOrPtrTy() || Ty->isFloatingPointTy();
}

CallInput programInput(const Function &Main, unsigned Arguments) {
  const DataLayout &Layout = Main.getDataLayout();
  uint64_t Start = arena::of(Layout).Buffers, Word = Layout.getPointerSize();
  auto Pointer = [&](uint64_t Offset) {
    return RefValue{PointerType::getUnqual(Main.getContext()),
                    {Lane::exactly(APInt(8 * Word, Start + Offset))}};
  };
  CallInput Input;
  if (Main.arg_empty())
    return Input;
  // Nulls end argv, and are all of the environment.
  const uint64_t Slots = Arguments + 8, Name = Slots * Word;
  constexpr char Texts[] = "a.out\0"
                           "12";
  std::vector<uint8_t> Bytes;
  for (unsigned Index : seq(Arguments + 1))
    append_range(Bytes, bytesOf(Pointer(Name + (Index ? strlen(Texts) + 1 : 0)),
                                Layout));
  Bytes.resize(Name);
  append_range(Bytes, Texts);
  Input.Buffers.push_back({Start, std::move(Bytes), ""});
  Type *Count = Main.getArg(0)->getType();
  Input.Arguments.push_back(
      {Count,
       {Lane::exactly(APInt(Count->getIntegerBitWidth(), Arguments + 1))}});
  for (size_t Index : seq<size_t>(1, Main.arg_size()))
    Input.Arguments.push_back(Pointer(Index == 1 ? 0 : Name - Word));
  return Input;
}

/// A vector is stored like the integer that a bitcast makes of it.
static void storePacked(ArrayRef<Lane> Lanes, bool IsBigEndian, uint8_t *Out) {
  unsigned Width = Lanes.front().Bits.getBitWidth();
  unsigned Size = divideCeil(Width * Lanes.size(), 8);
  APInt Whole(Size * 8, 0);
  for (auto [Index, Each] : enumerate(Lanes))
    Whole.insertBits(Each.Bits,
                     Width * (IsBigEndian ? Lanes.size() - 1 - Index : Index));
  for (unsigned Byte : seq(Size))
    Out[IsBigEndian ? Size - 1 - Byte : Byte] =
        Whole.extractBitsAsZExtValue(8, Byte * 8);
}

/// Takes the lanes of a value of type \p Ty off the front of \p Lanes.
static void store(Type *Ty, ArrayRef<Lane> &Lanes, const DataLayout &Layout,
                  uint8_t *Out) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Member, Offset] :
         zip(Struct->elements(),
             Layout.getStructLayout(Struct)->getMemberOffsets()))
      store(Member, Lanes, Layout, Out + Offset.getFixedValue());
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    uint64_t Stride = Layout.getTypeAllocSize(Array->getElementType());
    for (uint64_t Index : seq(Array->getNumElements()))
      store(Array->getElementType(), Lanes, Layout, Out + Index * Stride);
  } else {
    auto *Vector = dyn_cast<FixedVectorType>(Ty);
    unsigned Count = Vector ? Vector->getNumElements() : 1;
    storePacked(Lanes.take_front(Count), Layout.isBigEndian(), Out);
    Lanes = Lanes.drop_front(Count);
  }
}

std::vector<uint8_t> bytesOf(const RefValue &Stored, const DataLayout &Layout) {
  std::vector<uint8_t> Bytes(Layout.getTypeStoreSize(Stored.Ty));
  ArrayRef<Lane> Lanes = Stored.Lanes;
  store(Stored.Ty, Lanes, Layout, Bytes.data());
  return Bytes;
}

} // namespace iselfuzz
