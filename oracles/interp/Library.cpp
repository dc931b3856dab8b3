// Variadic arguments, and the functions of the C library that a backend may
// expand.

#include "oracles/interp/Machine.h"
#include "support/compat/IR.h"
#include "target/arch/Architecture.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace iselfuzz {

/// The exact operation that libm's \p Name is, or zero.
static unsigned exactOperation(StringRef Name) {
  using interp::intrinsic;
  for (StringRef Stem :
       {Name,
        Name.ends_with("f") || Name.ends_with("l") ? Name.drop_back() : ""}) {
    if (Stem == "fmod")
      return Instruction::FRem;
    if (Stem == "fmin" || Stem == "fmax")
      return intrinsic(Stem == "fmin" ? Intrinsic::minnum : Intrinsic::maxnum);
    if (is_contained<StringRef>({"sqrt", "fabs", "copysign", "floor", "ceil",
                                 "trunc", "rint", "nearbyint", "round",
                                 "roundeven", "fma", "ldexp", "lround",
                                 "llround", "lrint", "llrint"},
                                Stem))
      return intrinsic(Intrinsic::lookupIntrinsicID("llvm." + Stem.str()));
  }
  return 0;
}

static bool isStringFunction(StringRef Name) {
  return is_contained<StringRef>({"memcpy", "memmove", "mempcpy", "memset",
                                  "memcmp", "bcmp", "memchr", "strlen",
                                  "strnlen", "strcmp", "strcpy", "stpcpy"},
                                 Name);
}

bool isKnownLibraryFunction(StringRef Name) {
  return exactOperation(Name) || isStringFunction(Name) ||
         isInexactLibraryFunction(Name);
}

/// LLVM lets any wide type pass for it, but the runner has only C's.
static bool takesOtherLongDouble(const CallBase &Site) {
  Triple Machine(Site.getModule()->getTargetTriple());
  return Site.getCalledOperand()->getName().ends_with("l") &&
         any_of(Site.getFunctionType()->params(), [&](Type *Ty) {
           return Ty->isFloatingPointTy() &&
                  !(Machine.isX86()   ? Ty->isX86_FP80Ty()
                    : Machine.isPPC() ? Ty->isPPC_FP128Ty()
                    : Machine.isARM() ? Ty->isDoubleTy()
                                      : Ty->isFP128Ty());
         });
}

/// Whether \p F is lround, llrintf or the like, which LLVM's list lacks.
static bool roundsToLong(const Function &F) {
  StringRef Name = F.getName();
  bool IsFloat = Name.consume_back("f");
  unsigned Width =
      Name.starts_with("ll") ? 64 : F.getDataLayout().getPointerSizeInBits();
  return is_contained<StringRef>({"lround", "llround", "lrint", "llrint"},
                                 Name) &&
         Width >= 32 && F.getReturnType()->isIntegerTy(Width) &&
         F.arg_size() == 1 && !F.isVarArg() &&
         (IsFloat ? F.getArg(0)->getType()->isFloatTy()
                  : F.getArg(0)->getType()->isDoubleTy());
}

/// Whether \p Site passes what the library's function of that name takes.
static bool isLibraryCall(const CallBase &Site) {
  const Function *Callee = Site.getCalledFunction();
  if (Callee && Callee->getName() != "ceil" && takesOtherLongDouble(Site))
    return false;
  TargetLibraryInfoImpl Library(Triple(Site.getModule()->getTargetTriple()));
  LibFunc Known;
  return Callee && Site.getCallingConv() == CallingConv::C &&
         (Library.getLibFunc(*Callee, Known) || roundsToLong(*Callee)) &&
         !Site.hasByValArgument() &&
         !Site.getAttributes().hasAttrSomewhere(Attribute::InReg);
}

namespace interp {

static std::pair<uint32_t, int64_t> placeOf(const Lane &Pointer) {
  return {Pointer.Origin.Object, Pointer.Origin.Offset};
}

static unsigned vaListWords(const Module &M) {
  return architectureOf(Triple(M.getTargetTriple()))
      .VaListWords(Triple(M.getTargetTriple()));
}

/// A va_list is opaque: its bytes are unspecified. They are marked with how
/// many arguments are \p Left, which tells if the program has put others there.
static Cells listBytes(const Module &M, size_t Left) {
  const DataLayout &Layout = M.getDataLayout();
  // Where va_arg is not lowered, as many as any target has.
  unsigned Words = vaListWords(M) ? vaListWords(M) : 4;
  Cell Marked = Cell::undef();
  Marked.Tag = Left + 1;
  return Cells(Words * Layout.getPointerSize(), Marked);
}

static void requireIntact(const RefValue &List, const Cells &Wanted,
                          Memory &Mem, RunState &Run) {
  if (!equal(Mem.read(Wanted.size(), List.Lanes[0], spaceOf(List), nullptr),
             Wanted, [](const Cell &A, const Cell &B) {
               return A.From == B.From && A.Tag == B.Tag;
             }))
    Run.unsupported("a va_list that the program writes itself");
}

void Machine::handleVariadic(const CallBase &Site, Operands Args) {
  if (Site.getIntrinsicID() == Intrinsic::vaend) {
    VariadicLists.erase(placeOf(Mem.resolve(Args[0].Lanes[0])));
    return;
  }
  SmallVector<RefValue, 0> Left(Top->Extra);
  if (Site.getIntrinsicID() == Intrinsic::vacopy) {
    auto Source = VariadicLists.find(placeOf(Mem.resolve(Args[1].Lanes[0])));
    if (Source == VariadicLists.end())
      return Run.undefined("va_copy of a list that was not started");
    Left = Source->second;
    requireIntact(Args[1], listBytes(M, Left.size()), Mem, Run);
  }
  Mem.write(listBytes(M, Left.size()), Args[0].Lanes[0], spaceOf(Args[0]),
            &Site);
  VariadicLists[placeOf(Mem.resolve(Args[0].Lanes[0]))] = std::move(Left);
}

RefValue Machine::nextVariadic(Type *Ty, const RefValue &List) {
  auto Left = VariadicLists.find(placeOf(Mem.resolve(List.Lanes[0])));
  if (!canTakeVariadic(M, Ty))
    Run.unsupported("va_arg of this type on this target");
  else if (Left == VariadicLists.end())
    Run.unsupported("va_arg on a list that was started elsewhere");
  else
    requireIntact(List, listBytes(M, Left->second.size()), Mem, Run);
  if (!Run.stopped() && (Left->second.empty() || Left->second.front().Ty != Ty))
    Run.undefined("va_arg of what was not passed");
  if (Run.stopped())
    return {};
  RefValue Next = Left->second.front();
  Left->second.erase(Left->second.begin());
  Mem.write(listBytes(M, Left->second.size()), List.Lanes[0], spaceOf(List),
            nullptr);
  return Next;
}

/// Nothing if the run stops.
std::optional<uint8_t> Machine::byteAt(const RefValue &Pointer,
                                       uint64_t Offset) {
  unsigned Space = spaceOf(Pointer);
  RefValue Byte =
      Mem.load(Type::getInt8Ty(M.getContext()),
               Mem.advance(Pointer.Lanes[0],
                           Lane::exactly(APInt(Layout.getIndexSizeInBits(Space),
                                               Offset))),
               Space, Align(), nullptr);
  if (!Run.spend(16) || !Run.requireExact(Byte.Lanes[0], "a byte of a string"))
    return std::nullopt;
  return Byte.Lanes[0].Bits.getZExtValue();
}

/// The offset of the first byte that is \p Wanted, or else \p Most.
uint64_t Machine::findByte(const RefValue &Pointer, uint8_t Wanted,
                           uint64_t Most) {
  uint64_t Offset = 0;
  while (Offset < Most && byteAt(Pointer, Offset).value_or(Wanted) != Wanted)
    ++Offset;
  return Offset;
}

static bool onlyMeetsZero(const CallBase &Site, bool OnlyForEquality) {
  return all_of(Site.users(), [&](const User *Each) {
    const auto *Compare = dyn_cast<ICmpInst>(Each);
    return Compare && isa<Constant>(Compare->getOperand(1)) &&
           cast<Constant>(Compare->getOperand(1))->isNullValue() &&
           (!OnlyForEquality || Compare->isEquality());
  });
}

/// Only the sign of the result is defined, and for bcmp only whether it is 0.
RefValue Machine::compareBytes(const CallBase &Site, Operands Args,
                               bool EndsAtZero) {
  uint64_t Size =
      EndsAtZero ? UINT64_MAX : Args[2].Lanes[0].Bits.getLimitedValue();
  // memcmp may read all its bytes.
  if (!EndsAtZero && Size)
    for (const RefValue &Pointer : Args.take_front(2))
      Mem.read(Size, Pointer.Lanes[0], spaceOf(Pointer), &Site);
  int Order = 0;
  for (uint64_t Offset = 0; Offset < Size && !Order && !Run.stopped();
       ++Offset) {
    int Left = byteAt(Args[0], Offset).value_or(0);
    Order = Left - byteAt(Args[1], Offset).value_or(0);
    if (EndsAtZero && !Left)
      break;
  }
  unsigned Width = Site.getType()->getIntegerBitWidth();
  bool HasSign = Site.getCalledOperand()->getName() != "bcmp";
  Lane Result = Lane::exactly(APInt(Width, Order, /*isSigned=*/true));
  // A call that no backend may expand gets the difference, from the runner.
  if (Order && !(IsHosted && Site.isNoBuiltin()) &&
      !onlyMeetsZero(Site, !HasSign))
    Result =
        Lane::partly(Result.Bits, APInt::getLowBitsSet(Width, Width - HasSign));
  return {Site.getType(), {Result}};
}

RefValue Machine::callLibrary(const CallBase &Site, Operands Args) {
  StringRef Name = Site.getCalledOperand()->getName();
  if (!isLibraryCall(Site)) {
    Run.unsupported("call of @" + Name + " with an unusual signature");
    return {};
  }
  if (unsigned Code = exactOperation(Name))
    return applyToLanes(Code, cast<Operator>(Site), Args);
  if (!isStringFunction(Name))
    return askMachine(Site, Args);
  for (const RefValue &Arg : Args)
    if (Arg.Ty->isIntegerTy() &&
        !Run.requireExact(Arg.Lanes[0], "an argument of @" + Name))
      return {};

  Type *Ty = Site.getType();
  unsigned Width = Layout.getPointerSizeInBits();
  auto Number = [&](uint64_t Value) {
    return Lane::exactly(APInt(Width, Value));
  };
  auto After = [&](uint64_t Offset) -> RefValue {
    return {Ty, {Mem.advance(Args[0].Lanes[0], Number(Offset))}};
  };
  uint64_t Last = Args.back().Lanes[0].Bits.getLimitedValue();
  if (Name.ends_with("cmp"))
    return compareBytes(Site, Args, Name == "strcmp");
  if (Name.ends_with("len"))
    return {
        Ty,
        {Number(findByte(Args[0], 0, Name == "strlen" ? UINT64_MAX : Last))}};
  if (Name == "memchr") {
    uint64_t Offset =
        findByte(Args[0], Args[1].Lanes[0].Bits.getZExtValue(), Last);
    return Offset < Last ? After(Offset) : RefValue{Ty, {Number(0)}};
  }
  if (Name.starts_with("st")) {
    uint64_t Length = findByte(Args[1], 0, UINT64_MAX);
    copyBytes(Site, {Args[0], Args[1], {nullptr, {Number(Length + 1)}}});
    return After(Name == "stpcpy" ? Length : 0);
  }
  if (Name == "memset")
    setBytes(Site, Args);
  else
    copyBytes(Site, Args);
  return After(Name == "mempcpy" ? Last : 0);
}

} // namespace interp

bool canTakeVariadic(const Module &M, Type *Ty) {
  return interp::vaListWords(M) &&
         (Ty->isIntegerTy(32) || Ty->isIntegerTy(64) || Ty->isDoubleTy() ||
          Ty == PointerType::getUnqual(M.getContext()));
}

} // namespace iselfuzz
