// A va_list as the ABI has it, since clang turns va_arg into loads from one.

#include "oracles/interp/Machine.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz::interp {

namespace {
/// Where a variadic function finds some of its arguments.
struct Area {
  /// The size of a slot, and of all of them. Only registers have an end.
  uint64_t Slot, End = UINT64_MAX;
  /// Where the arguments without a name start, and where the next one goes.
  uint64_t First = 0, Next = First;
  SmallVector<std::pair<uint64_t, const RefValue *>> Values = {};
};

enum AreaKind { Stack, Integers, Floats };
} // namespace

/// Whether the list is one pointer, into slots of a pointer's size.
static bool hasPlainList(const Triple &Machine) {
  return Machine.isRISCV() || Machine.isARM() || Machine.isThumb() ||
         Machine.isLoongArch() || Machine.isWasm() || Machine.isPPC64() ||
         Machine.isMIPS() || Machine.getArch() == Triple::x86;
}

/// The size of a va_list, or 0 if its layout is not known.
static uint64_t listSize(const Triple &Machine, uint64_t Word) {
  if (hasPlainList(Machine))
    return Word;
  if (!Machine.isOSBinFormatELF() || Word != 8)
    return 0;
  return Machine.isAArch64() ? 32 : Machine.isX86() ? 24 : 0;
}

static SmallVector<Area, 3> emptyAreas(const Triple &Machine, uint64_t Word) {
  if (Machine.isAArch64())
    return {{8}, {8, 64}, {16, 128}};
  if (Machine.getArch() == Triple::x86_64)
    return {{8}, {8, 48}, {16, 176, 48}};
  return {{Word}};
}

/// Gives a value of type \p Ty its slot. \p Value is null if it has a name.
static void place(MutableArrayRef<Area> Areas, Type *Ty, const RefValue *Value,
                  const Triple &Machine, const DataLayout &Layout) {
  uint64_t Size = Layout.getTypeStoreSize(Ty);
  Area *Chosen = &Areas[Stack];
  if (Areas.size() > 1 && !Ty->isX86_FP80Ty())
    if (Area &Registers = Areas[Ty->isIntOrPtrTy() ? Integers : Floats];
        Registers.Next < Registers.End)
      Chosen = &Registers;
  uint64_t At = alignTo(Chosen->Next, Machine.getArch() == Triple::x86
                                          ? Align(4)
                                          : Layout.getABITypeAlign(Ty));
  Chosen->Next = At + alignTo(Size, Chosen->Slot);
  if (!Value)
    Chosen->First = Chosen->Next;
  else
    Chosen->Values.emplace_back(Layout.isBigEndian() ? Chosen->Next - Size : At,
                                Value);
}

static bool isPlain(Type *Ty) {
  return Ty && (Ty->isPointerTy() || Ty->isFloatTy() || Ty->isDoubleTy() ||
                Ty->isFP128Ty() || Ty->isX86_FP80Ty() ||
                (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64));
}

bool Machine::layOutVariadic(const CallBase &Site, Operands Args) {
  const Function &F = *Site.getFunction();
  Triple Target(M.getTargetTriple());
  unsigned Width = Layout.getPointerSizeInBits();
  uint64_t Size = listSize(Target, Width / 8);
  if (!Size || any_of(instructions(F), IsaPred<VAArgInst>))
    return false;
  const Lane &List = Args[0].Lanes[0];
  if (Site.getIntrinsicID() == Intrinsic::vacopy) {
    Mem.write(Mem.read(Size, Args[1].Lanes[0], 0, &Site), List, 0, &Site);
    return true;
  }

  if (!all_of(F.getFunctionType()->params(), isPlain) ||
      F.getAttributes().hasAttrSomewhere(Attribute::ByVal) ||
      F.hasStructRetAttr() || !all_of(Top->Extra, [](const RefValue &Arg) {
        return isPlain(Arg.Ty);
      })) {
    Run.unsupported("a variadic function that takes a struct or a vector");
    return true;
  }
  SmallVector<Area, 3> Areas = emptyAreas(Target, Width / 8);
  for (Type *Ty : F.getFunctionType()->params())
    place(Areas, Ty, nullptr, Target, Layout);
  for (const RefValue &Arg : Top->Extra)
    place(Areas, Arg.Ty, &Arg, Target, Layout);

  // A slot that no argument is in lies past the end, or holds poison.
  Type *Pointer = Args[0].Ty;
  auto Allocate = [&](ArrayRef<Area> Parts, uint64_t Bytes) {
    Lane Start = allocateOnStack(Bytes, Align(2 * Width / 8), Pointer);
    Mem.initialize(Start.Origin.Object, 0,
                   Cells(Bytes, {.Poison = 0xff, .From = Cell::Plain}));
    for (const Area &Part : Parts)
      for (auto [Offset, Value] : Part.Values)
        Mem.initialize(Start.Origin.Object, Offset, encode(*Value, Layout));
    return Start;
  };
  auto After = [&](const Lane &Start, uint64_t Offset) {
    return Mem.advance(Start, Lane::exactly(APInt(Width, Offset)));
  };
  uint64_t Written = 0;
  auto Add = [&](Type *Ty, const Lane &Field) {
    Mem.store({Ty, {Field}}, After(List, Written), 0, Align(), &Site);
    Written += Field.width() / 8;
  };
  auto AddOffset = [&](uint64_t Offset) {
    Add(Type::getInt32Ty(M.getContext()),
        Lane::exactly(APInt(32, static_cast<uint32_t>(Offset))));
  };
  Lane OnStack =
      After(Allocate(Areas[Stack], Areas[Stack].Next), Areas[Stack].First);
  if (Target.getArch() == Triple::x86_64) {
    AddOffset(Areas[Integers].First);
    AddOffset(Areas[Floats].First);
    Add(Pointer, OnStack);
    Add(Pointer, Allocate(ArrayRef(Areas).drop_front(), Areas[Floats].End));
    return true;
  }
  Add(Pointer, OnStack);
  for (const Area &Registers : drop_begin(Areas))
    Add(Pointer, After(Allocate(Registers, Registers.End), Registers.End));
  for (const Area &Registers : drop_begin(Areas))
    AddOffset(Registers.First - Registers.End);
  return true;
}

} // namespace iselfuzz::interp
