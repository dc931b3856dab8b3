#include "oracles/inputs/InputBuilder.h"

#include "oracles/inputs/InputMemory.h"
#include "oracles/interp/Hosted.h"
#include "support/compat/IR.h"
#include "target/exec/Arena.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Bytes on either side of what is touched, to catch a store that is too wide.
static constexpr int64_t Guard = 16;
/// So that a function that chases pointers comes to an end.
static constexpr size_t MostLoadedBuffers = 64;

/// What lies in the bytes of buffer \p Index that are never read. It differs
/// between buffers, or a copy that is too long would change nothing.
static uint8_t fillerOf(unsigned Index) { return 0xA5 + Index % 64; }

static Align alignmentOf(const Argument &Parameter) {
  return attributesOf(Parameter).getAlignment().valueOrOne();
}

/// The bytes that \p Parameter promises to point to.
static uint64_t promisedSize(const Argument &Parameter) {
  if (!Parameter.getType()->isPointerTy())
    return 0;
  Type *Pointee = Parameter.getPointeeInMemoryValueType();
  const DataLayout &Layout = Parameter.getParent()->getDataLayout();
  return std::max(
      {Parameter.getDereferenceableBytes(),
       Parameter.getDereferenceableOrNullBytes(),
       Pointee ? Layout.getTypeAllocSize(Pointee).getKnownMinValue() : 0});
}

/// Each buffer has a plot of the arena, four reaches long, to itself.
static size_t plotCount(const InputSpace &Space) {
  uint64_t Size = arena::of(Space.F.getDataLayout()).BuffersSize;
  if (Size > libc::HeapSize && isHosted(*Space.F.getParent()))
    Size -= libc::HeapSize;
  return Size / (4 * Space.Reach);
}

InputSpace::InputSpace(const Function &F, const TargetSemantics &Semantics,
                       Surroundings *Outside)
    : F(F), Semantics(Semantics), Outside(Outside), Hints(collectHints(F)),
      Globals(declaredGlobals(*F.getParent())) {
  uint64_t Furthest = Hints.LargestOffset;
  for (const Argument &Parameter : F.args())
    Furthest = std::max(
        {Furthest, promisedSize(Parameter), alignmentOf(Parameter).value()});
  for (const GlobalVariable *Global : Globals)
    Furthest = std::max({Furthest, declaredSize(*Global),
                         Global->getAlign().valueOrOne().value()});
  if (!arena::isNarrow(F.getDataLayout())) {
    Reach = PowerOf2Ceil(2 * std::clamp<uint64_t>(Furthest, 16 << 10, 1 << 20));
    return;
  }
  // Room is short, and a plot for each pointer counts for more than its reach.
  size_t Pointers = Globals.size() + count_if(F.args(), [](const Argument &A) {
                      return A.getType()->isPointerTy();
                    });
  Reach = PowerOf2Ceil(2 * std::clamp<uint64_t>(Furthest, 128, 1024));
  while (Reach > 4 * Guard && plotCount(*this) <= Pointers)
    Reach /= 2;
}

Trial InputBuilder::explore() {
  Input.VScale = Space.VScale;
  for (const GlobalVariable *Global :
       ArrayRef(Space.Globals).take_front(plotCount(Space)))
    addRegion(PointersMade++,
              std::min<uint64_t>(declaredSize(*Global), Space.Reach), 0,
              Global->getName());
  for (const Argument &Parameter : Space.F.args())
    Input.Arguments.push_back(
        drawValue(atVScale(Parameter.getType(), Input.VScale),
                  attributesOf(Parameter), demandsOf(Parameter)));

  auto OnRead = [this](unsigned Index, uint64_t Offset, Type *Ty,
                       uint64_t Size) {
    fillBeforeRead(Index, Offset, Ty, Size);
    touch(Index, Offset, Size);
  };
  auto OnWrite = [this](unsigned Index, uint64_t Offset, Type *,
                        uint64_t Size) { touch(Index, Offset, Size); };
  RefOutcome Outcome = run({Space.MaxSteps, OnRead, OnWrite});
  if (Outcome.End == RefOutcome::Kind::Returned && !Regions.empty()) {
    recordExtents();
    Outcome = trimAndRun(Outcome);
  }
  return {std::move(Input), std::move(Outcome)};
}

RefOutcome InputBuilder::run(InterpreterOptions Options) {
  Options.Outside = Space.Outside;
  RefOutcome Outcome = interpret(Space.F, Input, Space.Semantics, Options);
  Effort += Outcome.Steps;
  for (const Region &Each : Regions)
    Effort += Each.Held.size() / 256;
  // Each trial keeps a copy of a program's arrays.
  if (isHosted(*Space.F.getParent()))
    for (const RefBytes &Global : make_second_range(Outcome.Globals))
      Effort += Global.Bytes.size() / 64;
  return Outcome;
}

InputBuilder::Demands InputBuilder::demandsOf(const Argument &Parameter) const {
  if (!Parameter.getType()->isPointerTy())
    return {.Place = {std::max(alignmentOf(Parameter), Align(16))}};
  uint64_t Size = promisedSize(Parameter);
  bool IsOwn = Parameter.hasPointeeInMemoryValueAttr();
  // One that points to memory of its own has an alignment that the target
  // picks.
  Align Promised = std::max(alignmentOf(Parameter), Align(IsOwn ? 64 : 1));
  Placement Place = Space.Hints.Placements.lookup(&Parameter);
  if (Place.Modulus < Promised || !isAligned(Promised, Place.Residue))
    Place = {Promised};
  auto Has = [&](Attribute::AttrKind Kind) {
    return Parameter.hasAttribute(Kind);
  };
  return {.Place = Place,
          .Size = static_cast<int64_t>(std::min<uint64_t>(Size, Space.Reach)),
          .MayBeStray = Size == 0 && !IsOwn && !Has(Attribute::NonNull),
          .MayAlias = !IsOwn && !Has(Attribute::NoAlias) &&
                      !Has(Attribute::Initializes) &&
                      !isDeadOnReturn(attributesOf(Parameter)),
          .IsIdle = !Space.Hints.Followed.contains(&Parameter)};
}

RefValue InputBuilder::drawValue(Type *Ty, AttributeSet Promises,
                                 const Demands &Asked) {
  RefValue Value = Values.draw(Ty, Promises);
  if (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy())
    return Value;
  for (auto [Each, LaneTy] : zip(Value.Lanes, laneTypes(Ty)))
    if (auto *Pointer = dyn_cast<PointerType>(LaneTy))
      Each = Lane::exactly(drawPointer(Pointer, Asked));
  return Value;
}

APInt InputBuilder::drawPointer(PointerType *Ty, const Demands &Asked) {
  Random &Rng = Values.random();
  unsigned Width = Space.F.getDataLayout().getPointerTypeSizeInBits(Ty);
  unsigned PointerIndex = PointersMade++;
  auto PointerTo = [&](uint64_t Address) {
    return APInt(64, Address).zextOrTrunc(Width);
  };
  // A list needs an end, whereas other oddities are the first thing to go.
  bool IsBold = !Values.isRepair();
  if (Regions.size() >= plotCount(Space) ||
      (Asked.IsLoaded &&
       (Regions.size() >= MostLoadedBuffers || Rng.chance(0.1))))
    return PointerTo(0);
  // The end of the range that the pointer before starts, whatever its items.
  constexpr uint64_t CommonMultiple = 48;
  if (Values.length() && !Regions.empty() && PointerIndex <= 4 &&
      Regions.back().PointerIndex + 1 == PointerIndex && Asked.Size == 0 &&
      Input.Buffers.back().Global.empty() && Rng.chance(0.25))
    return PointerTo(Regions.back().Anchor +
                     CommonMultiple * (1 + Values.length() / 8));
  if (IsBold && Asked.MayBeStray &&
      Rng.chance(Space.Hints.TouchesMemory && !Asked.IsIdle ? 0.06 : 0.5)) {
    // Only a pointer to nothing can have its high bits set.
    APInt Stray =
        Rng.pickWeighted(integerRecipes()).Make({Rng, Space.Hints, Width});
    Stray.clearLowBits(std::min<unsigned>(Log2(Asked.Place.Modulus), Width));
    // No C program may so much as compute with one.
    return Rng.chance(0.3) || isHosted(*Space.F.getParent()) ? PointerTo(0)
                                                             : Stray;
  }
  bool MayAlias = Asked.MayAlias && !Space.Hints.ForbidsAliasing;
  if (MayAlias &&
      (Values.length() ? Rng.chance(0.1)
                       : IsBold && !Asked.IsLoaded && Rng.chance(0.2)))
    if (std::optional<uint64_t> Address = drawAlias(Ty, Asked, PointerIndex))
      return PointerTo(*Address);

  // No better aligned than promised, or code could get away with assuming so.
  uint64_t Skew = Asked.Place.Residue;
  if (IsBold && !Asked.IsLoaded && Rng.chance(0.4))
    Skew += Asked.Place.Modulus.value();
  Region &Added = addRegion(PointerIndex, Asked.Size, Skew % Space.Reach);
  Added.SharedAs = MayAlias ? Ty : nullptr;
  return PointerTo(Added.Anchor);
}

/// An address at or near that of an earlier argument.
std::optional<uint64_t> InputBuilder::drawAlias(PointerType *Ty,
                                                const Demands &Asked,
                                                unsigned PointerIndex) {
  Random &Rng = Values.random();
  SmallVector<unsigned> Choices;
  for (auto [Index, Each] : enumerate(Regions))
    if (Each.SharedAs == Ty)
      Choices.push_back(Index);
  if (Choices.empty() || Asked.Place.Modulus > 64)
    return std::nullopt;
  unsigned Index = Rng.pick(Choices);
  Region &Shared = Regions[Index];
  uint64_t Address =
      alignTo(Shared.Anchor, Asked.Place.Modulus) + Asked.Place.Residue +
      Rng.pick({0, 0, 0, -1, 1, 2}) * Asked.Place.Modulus.value();
  int64_t Offset = static_cast<int64_t>(Address - Shared.Anchor);
  Extent Promised = Extent{0, Asked.Size}.shifted(Offset);
  Shared.IsShared = true;
  Shared.Needed = Shared.Needed.joined(Promised);
  hold(Index,
       Shared.Held.joined(guarded(Index))
           .joined(Space.RecentExtents.lookup(PointerIndex).shifted(Offset)));
  return Address;
}

InputBuilder::Region &InputBuilder::addRegion(unsigned PointerIndex,
                                              int64_t Size, uint64_t Skew,
                                              StringRef Global) {
  unsigned Index = Regions.size();
  uint64_t Anchor = arena::of(Space.F.getDataLayout()).Buffers +
                    (4 * Index + 2) * Space.Reach + Skew;
  Regions.push_back({Anchor, {}, {0, Size}, PointerIndex});
  Input.Buffers.push_back({Anchor, {}, Global.str()});

  Extent Wanted{Global.empty() ? -Space.Reach : 0, Space.Reach};
  if (Sizes == Buffers::Usual)
    Wanted = Space.RecentExtents.lookup(PointerIndex);
  hold(Index, Wanted.joined(guarded(Index)));
  return Regions.back();
}

/// Makes buffer \p Index cover \p Wanted, and keeps the bytes that stay.
void InputBuilder::hold(unsigned Index, Extent Wanted) {
  Region &Known = Regions[Index];
  Buffer &Memory = Input.Buffers[Index];
  std::vector<uint8_t> Bytes(Wanted.size(), fillerOf(Index));
  int64_t Low = std::max(Wanted.Low, Known.Held.Low);
  int64_t High = std::min(Wanted.High, Known.Held.High);
  std::copy_n(Memory.Bytes.begin() + (Low - Known.Held.Low), High - Low,
              Bytes.begin() + (Low - Wanted.Low));
  Memory.Bytes = std::move(Bytes);
  Memory.Address = Known.Anchor + Wanted.Low;
  Known.Held = Wanted;
}

Extent InputBuilder::guarded(unsigned Index) const {
  Extent Needed = Regions[Index].Needed;
  // A global starts where its buffer does.
  bool IsGlobal = !Input.Buffers[Index].Global.empty();
  return {IsGlobal ? 0 : Needed.Low - Guard, Needed.High + Guard};
}

void InputBuilder::fillBeforeRead(unsigned Index, uint64_t Offset, Type *Ty,
                                  uint64_t Size) {
  Regions[Index].Touched.resize(Regions[Index].Held.size());
  if (Regions[Index].Touched.find_first_unset_in(Offset, Offset + Size) < 0)
    return;
  std::vector<uint8_t> Bytes;
  if (Ty && isInputType(Ty))
    Bytes =
        bytesOf(drawValue(Ty, {}, {.IsLoaded = true}), Space.F.getDataLayout());
  while (Bytes.size() < Size)
    Bytes.push_back(Values.random().next());
  for (uint64_t Byte : seq(Size))
    if (!Regions[Index].Touched[Offset + Byte])
      Input.Buffers[Index].Bytes[Offset + Byte] = Bytes[Byte];
}

void InputBuilder::touch(unsigned Index, uint64_t Offset, uint64_t Size) {
  Region &Known = Regions[Index];
  Known.Touched.resize(Known.Held.size());
  Known.Touched.set(Offset, Offset + Size);
  Known.Needed = Known.Needed.joined(
      Extent{0, static_cast<int64_t>(Size)}.shifted(Known.Held.Low + Offset));
}

void InputBuilder::recordExtents() {
  // One far access must not make all later buffers large.
  constexpr int64_t LargestKept = 2048;
  for (auto [Index, Known] : enumerate(Regions)) {
    if (Known.IsShared)
      continue;
    Extent &Usual = Space.RecentExtents[Known.PointerIndex];
    Usual = Usual.joined(guarded(Index));
    if (Usual.size() > LargestKept)
      Usual = guarded(Index);
  }
}

RefOutcome InputBuilder::trimAndRun(const RefOutcome &FirstRun) {
  SmallVector<Extent> Untrimmed;
  for (auto [Index, Known] : enumerate(Regions)) {
    Untrimmed.push_back(Known.Held);
    hold(Index, guarded(Index));
  }
  RefOutcome Outcome = run({.MaxSteps = Space.MaxSteps});
  auto IsPoison = [](const Lane &Each) { return Each.Poison; };
  if (Outcome.End == RefOutcome::Kind::Returned &&
      count_if(Outcome.Result.Lanes, IsPoison) <=
          count_if(FirstRun.Result.Lanes, IsPoison))
    return Outcome;

  // An inbounds pointer strayed beyond the bytes that are touched.
  for (auto [Index, Held] : enumerate(Untrimmed))
    hold(Index, Held);
  return run({.MaxSteps = Space.MaxSteps});
}

} // namespace iselfuzz
