#include "oracles/interp/memory/Memory.h"

#include "target/versions/Meanings.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz::interp {

Memory::Memory(const Module &M, const CallInput &Input,
               const TargetSemantics &Semantics,
               const InterpreterOptions &Options, RunState &Run, bool IsHosted)
    : Promised(Run, IsHosted), M(M), Layout(M.getDataLayout()), Input(Input),
      Semantics(Semantics), Options(Options), Run(Run), IsHosted(IsHosted),
      Objects(NullObject + 1) {}

Lane Memory::allocate(MemoryObject Fresh, unsigned Width) {
  if (Fresh.Size > MaxObjectSize && Fresh.Where != MemoryObject::OnStack &&
      Fresh.Where != MemoryObject::OnHeap) {
    Run.inconclusive("size limit: an object of " + Twine(Fresh.Size) +
                     " bytes");
    Fresh.Size = 0;
  }
  Run.reserve(sizeof(MemoryObject));
  Lane Pointer = Lane::unspecified(Width);
  Pointer.Unspecified.clearLowBits(std::min(Log2(Fresh.Alignment), Width - 1));
  Pointer.Origin.Object = nextObject();
  Objects.push_back(std::move(Fresh));
  return Pointer;
}

uint32_t Memory::objectOfBuffer(unsigned Index) {
  BufferObjects.resize(Input.Buffers.size());
  if (!BufferObjects[Index]) {
    const Buffer &Given = Input.Buffers[Index];
    const GlobalVariable *Global =
        Given.Global.empty() ? nullptr : M.getNamedGlobal(Given.Global);
    BufferObjects[Index] = nextObject();
    Objects.push_back({.Where = MemoryObject::InBuffer,
                       .Size = Given.Bytes.size(),
                       .IsConstant = Global && Global->isConstant(),
                       .BufferIndex = Index});
  }
  return BufferObjects[Index];
}

Lane Memory::findDeclared(const GlobalVariable &Global) {
  unsigned Width = laneWidth(Global.getType(), Layout);
  for (auto [Index, Given] : enumerate(Input.Buffers)) {
    if (Given.Global.empty() || Given.Global != Global.getName() ||
        !isUIntN(Width, Given.Address))
      continue;
    if (!isAligned(Global.getPointerAlignment(Layout), Given.Address))
      Run.undefined("@" + Global.getName() + " is misaligned");
    Lane Pointer = Lane::exactly(APInt(Width, Given.Address));
    Pointer.Origin.Object = objectOfBuffer(Index);
    return Pointer;
  }
  Run.inconclusive("no buffer for @" + Global.getName());
  return Lane::poison(Width);
}

void Memory::setAlive(uint32_t Object, bool Alive) {
  MemoryObject &Changed = Objects[Object];
  Changed.IsAlive = Alive;
  for (const auto &[Number, Page] : Changed.Pages)
    Run.release(Page.size() * sizeof(Cell));
  Changed.Pages = decltype(Changed.Pages)();
}

Cell Memory::cellAt(const MemoryObject &Source, uint64_t Offset) const {
  if (auto Page = Source.Pages.find(Offset / PageSize);
      Page != Source.Pages.end() &&
      Page->second[Offset % PageSize].From != Cell::Untouched)
    return Page->second[Offset % PageSize];
  if (Source.Where == MemoryObject::InBuffer)
    return Cell::initial(Input.Buffers[Source.BufferIndex].Bytes[Offset]);
  if (!Source.IsAlive)
    return {.Poison = 0xff, .From = Cell::Plain};
  return Source.StartsZero || ZeroesFreshMemory ? Cell::initial(0)
                                                : Cell::undef();
}

Cells Memory::cellsAt(const Provenance &Start, uint64_t Size) const {
  const MemoryObject &Source = Objects[Start.Object];
  Cells Bytes;
  Bytes.reserve(Size);
  for (uint64_t Index = 0; Index < Size; ++Index)
    Bytes.push_back(cellAt(Source, Start.Offset + Index));
  return Bytes;
}

void Memory::initialize(uint32_t Object, uint64_t Offset,
                        ArrayRef<Cell> Bytes) {
  MemoryObject &Target = Objects[Object];
  if (Offset > Target.Size || Bytes.size() > Target.Size - Offset)
    Run.unsupported("a type whose size overflows");
  if (Run.stopped() || Bytes.empty())
    return;
  for (const Cell &Byte : Bytes) {
    std::vector<Cell> &Page = Target.Pages[Offset / PageSize];
    if (Page.empty()) {
      Page.resize(std::min(PageSize, Target.Size));
      if (!Run.reserve(Page.size() * sizeof(Cell)))
        return;
    }
    Page[Offset++ % PageSize] = Byte;
  }
}

void Memory::checkSpace(MemoryObject &Target, const Request &Wanted) {
  const AddressSpace *Used = Semantics.addressSpace(Wanted.Space);
  if (Used && Used->ReadOnly && Wanted.IsWrite)
    Run.undefined("write to a read-only address space");
  if (is_contained(Target.Spaces, Wanted.Space))
    return;
  // Two spaces that are each related to a third need not alias one another.
  for (unsigned Number : Target.Spaces) {
    const AddressSpace *Earlier = Semantics.addressSpace(Number);
    if (!Used || !Earlier ||
        !(is_contained(Used->CastsTo, Number) ||
          is_contained(Earlier->CastsTo, Used->Number)))
      Run.inconclusive(
          "one object is reached through unrelated address spaces");
  }
  Target.Spaces.push_back(Wanted.Space);
}

std::string Memory::describeOutOfBounds(const Lane &Pointer,
                                        const Request &Wanted) const {
  const MemoryObject &Target = Objects[Pointer.Origin.Object];
  StringRef Access = Wanted.IsWrite ? "store" : "load";
  if (IsHosted && Pointer.Origin.Object == NullObject)
    return (Access + " through a null pointer").str();
  if (!IsHosted || Target.Where == MemoryObject::Nowhere)
    return "access out of bounds";
  return formatv("out-of-bounds {0} at offset {1} of an object of {2} bytes",
                 Access, Pointer.Origin.Offset, Target.Size);
}

Provenance Memory::admit(const Lane &Pointer, const Request &Wanted) {
  const AddressSpace *Space = Semantics.addressSpace(Wanted.Space);
  if (!Space && Wanted.Space != 0)
    Run.unsupported("access to address space " + Twine(Wanted.Space));
  if (!Pointer.Origin)
    Run.requireExact(Pointer, "address");
  if (Run.stopped())
    return {};

  Lane Resolved = resolve(Pointer);
  MemoryObject &Target = objectOf(Resolved);
  if (Target.Code)
    Run.unsupported("access to a function's code");
  else if (!isInBounds(Resolved, Wanted.Size))
    Run.undefined(describeOutOfBounds(Resolved, Wanted));
  else if (Target.Where == MemoryObject::OnHeap && !Target.IsAlive)
    Run.undefined("use after free");
  else if (Resolved.umax().countr_zero() < Log2(Wanted.Claimed))
    Run.undefined("misaligned access");
  else if (Wanted.IsWrite && Target.IsConstant)
    Run.undefined("write to a constant");
  else if (Wanted.IsWrite && !Target.IsAlive)
    Run.undefined("write to an object outside its lifetime");
  else if (Wanted.Size > maxAccessSize())
    Run.inconclusive("size limit: an access of " + Twine(Wanted.Size) +
                     " bytes");
  checkSpace(Target, Wanted);
  if (!Run.spend(Wanted.Size / 4))
    return {};

  if (!Target.IsConstant)
    Promised.check({Resolved.Origin, Wanted.Size, Wanted.IsWrite,
                    Target.Where == MemoryObject::OnStack,
                    Space && Space->ReadOnly, Wanted.By, Target.IsInaccessible,
                    Target.Where == MemoryObject::OnHeap});
  auto Notify = Wanted.IsWrite ? Options.OnBufferWrite : Options.OnBufferRead;
  if (Notify && Target.Where == MemoryObject::InBuffer)
    Notify(Target.BufferIndex, Resolved.Origin.Offset, Wanted.Ty, Wanted.Size);
  return Run.stopped() ? Provenance() : Resolved.Origin;
}

static IntegerPadding paddingIn(const TargetSemantics &Semantics) {
  return zeroExtendsStores(Semantics.LLVMVersion) ? IntegerPadding::Zeros
                                                  : IntegerPadding::Unspecified;
}

RefValue Memory::load(Type *Ty, const Lane &Pointer, unsigned Space,
                      Align Claimed, const Instruction *By) {
  uint64_t Size = Layout.getTypeStoreSize(Ty);
  Provenance Start = admit(Pointer, {Size, Ty, Space, Claimed, false, By});
  if (!Start)
    return {};
  Decoded Loaded =
      decode(Ty, cellsAt(Start, Size), Layout, paddingIn(Semantics));
  // Poison would be too mild: the stray bits spill into other values.
  if (Loaded.HasStrayPadding)
    Run.inconclusive("an odd-sized load of another type's bytes");
  return std::move(Loaded.Value);
}

void Memory::store(const RefValue &Value, const Lane &Pointer, unsigned Space,
                   Align Claimed, const Instruction *By) {
  uint64_t Size = Layout.getTypeStoreSize(Value.Ty);
  if (Provenance Start =
          admit(Pointer, {Size, Value.Ty, Space, Claimed, true, By}))
    initialize(Start.Object, Start.Offset,
               encode(Value, Layout, paddingIn(Semantics)));
}

Cells Memory::read(uint64_t Size, const Lane &Pointer, unsigned Space,
                   const Instruction *By) {
  Provenance Start = admit(Pointer, {Size, nullptr, Space, Align(), false, By});
  return Start ? cellsAt(Start, Size) : Cells();
}

void Memory::write(ArrayRef<Cell> Bytes, const Lane &Pointer, unsigned Space,
                   const Instruction *By) {
  if (Provenance Start =
          admit(Pointer, {Bytes.size(), nullptr, Space, Align(), true, By}))
    initialize(Start.Object, Start.Offset, Bytes);
}

RefBytes Memory::finalBytes(uint32_t Object) const {
  const MemoryObject &Source = Objects[Object];
  bool IsBuffer = Source.Where == MemoryObject::InBuffer;
  RefBytes Final{IsBuffer ? Input.Buffers[Source.BufferIndex].Bytes
                          : std::vector<uint8_t>(Source.Size),
                 std::vector<uint8_t>(
                     Source.Size, IsBuffer || Source.StartsZero ? 0xff : 0)};
  for (const auto &[PageIndex, Page] : Source.Pages)
    for (auto [Index, Byte] : enumerate(Page)) {
      if (Byte.From == Cell::Untouched)
        continue;
      uint64_t Offset = PageIndex * PageSize + Index;
      Final.Defined[Offset] = ~(Byte.Unspecified | Byte.Poison);
      Final.Bytes[Offset] = Byte.Bits;
    }
  return Final;
}

RefBytes Memory::finalBytesOfBuffer(unsigned Index) {
  return finalBytes(objectOfBuffer(Index));
}

} // namespace iselfuzz::interp
