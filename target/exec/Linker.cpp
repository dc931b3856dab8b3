#include "target/exec/Linker.h"

#include "support/compat/JITLink.h"
#include "target/arch/Architecture.h"
#include "target/exec/Wire.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/Object/ELFObjectFile.h"

namespace iselfuzz {

using namespace jitlink;

namespace {
/// One half of the image, which fills from its start.
struct Segment {
  wire::Area Area;
  uint64_t Used = 0;

  bool place(Block &B) {
    uint64_t Address =
        alignToBlock(orc::ExecutorAddr(Area.Start + Used), B).getValue();
    if (uint64_t Control = wire::Thread.Start + wire::Thread.Size;
        Address < Control + wire::ControlBlockSize &&
        Address + B.getSize() > Control)
      Address =
          alignToBlock(orc::ExecutorAddr(Control + wire::ControlBlockSize), B)
              .getValue();
    if (!Area.holds(Address, B.getSize()))
      return false;
    B.setAddress(orc::ExecutorAddr(Address));
    Used = Address + B.getSize() - Area.Start;
    return true;
  }
};

/// Links in two steps, so that objects may refer to one another: each is placed
/// and then waits for its undefined symbols, until all have been placed.
class ImageLinker final : JITLinkMemoryManager {
public:
  explicit ImageLinker(const LinkCorrections &Corrections)
      : Corrections(Corrections) {}

  void add(std::unique_ptr<LinkGraph> Graph);
  Expected<LinkedImage> finish(SymbolResolver Resolve);

private:
  class Context;
  class Allocation;

  struct WaitingObject {
    JITLinkContext::LookupMap Undefined;
    std::unique_ptr<JITLinkAsyncLookupContinuation> Continue;
  };

  void allocate(const JITLinkDylib *, LinkGraph &Graph,
                OnAllocatedFunction Done) override;
  void deallocate(std::vector<FinalizedAlloc> Allocations,
                  OnDeallocatedFunction Done) override;
  Error defineSymbols(LinkGraph &Graph);
  Expected<AsyncLookupResult> resolve(const WaitingObject &Object,
                                      SymbolResolver Resolve) const;
  void copyBlocks(LinkGraph &Graph);

  const LinkCorrections &Corrections;
  Segment Code{wire::Code}, Data{wire::Data, wire::ControlBlockSize};
  StringMap<Linkage> Globals;
  std::vector<WaitingObject> Waiting;
  LinkedImage Image;
  std::string FirstFailure;
};

class ImageLinker::Allocation final : public InFlightAlloc {
public:
  Allocation(ImageLinker &Linker, LinkGraph &Graph)
      : Linker(Linker), Graph(Graph) {}

  void abandon(OnAbandonedFunction Done) override { Done(Error::success()); }
  void finalize(OnFinalizedFunction Done) override {
    Linker.copyBlocks(Graph);
    Done(FinalizedAlloc());
  }

private:
  ImageLinker &Linker;
  LinkGraph &Graph;
};
} // namespace

// A graph keeps these in hash tables, but addresses must not vary between runs.
static SmallVector<Section *> sectionsInOrder(LinkGraph &Graph) {
  SmallVector<Section *> Sections(make_pointer_range(Graph.sections()));
  sort(Sections, [](const Section *A, const Section *B) {
    return A->getOrdinal() < B->getOrdinal();
  });
  return Sections;
}

static SmallVector<Block *> blocksInOrder(Section &S) {
  SmallVector<Block *> Blocks(S.blocks());
  if (Blocks.size() < 2)
    return Blocks;
  // Common symbols all have the address 0, and differ in their names.
  DenseMap<Block *, StringRef> Names;
  for (Symbol *Sym : S.symbols())
    if (Sym->hasName())
      Names[&Sym->getBlock()] =
          std::max(Names.lookup(&Sym->getBlock()), textOf(Sym->getName()));
  sort(Blocks, [&](Block *A, Block *B) {
    return std::pair(A->getAddress(), Names.lookup(A)) <
           std::pair(B->getAddress(), Names.lookup(B));
  });
  return Blocks;
}

class ImageLinker::Context final : public JITLinkContext {
public:
  explicit Context(ImageLinker &Linker)
      : JITLinkContext(nullptr), Linker(Linker) {}

  JITLinkMemoryManager &getMemoryManager() override { return Linker; }
  Error modifyPassConfig(LinkGraph &, PassConfiguration &Passes) override {
    if (Linker.Corrections.AddPasses)
      Linker.Corrections.AddPasses(Passes);
    return Error::success();
  }
  Error notifyResolved(LinkGraph &Graph) override {
    return Linker.defineSymbols(Graph);
  }
  void lookup(const LookupMap &Undefined,
              std::unique_ptr<JITLinkAsyncLookupContinuation> Next) override {
    Linker.Waiting.push_back({Undefined, std::move(Next)});
  }
  void notifyFinalized(FinalizedAlloc) override {}
  void notifyFailed(Error Failure) override {
    std::string Message = toString(std::move(Failure));
    if (Linker.FirstFailure.empty())
      Linker.FirstFailure = std::move(Message);
  }

private:
  ImageLinker &Linker;
};

void ImageLinker::add(std::unique_ptr<LinkGraph> Graph) {
  link_ELF(std::move(Graph), std::make_unique<Context>(*this));
}

void ImageLinker::allocate(const JITLinkDylib *, LinkGraph &Graph,
                           OnAllocatedFunction Done) {
  for (Section *S : sectionsInOrder(Graph)) {
    bool Writable = (S->getMemProt() & orc::MemProt::Write) != orc::MemProt();
    for (Block *B : blocksInOrder(*S)) {
      if (!(Writable ? Data : Code).place(*B))
        return Done(createStringError("the program is too large to load"));
      // Relocations are applied in place, to a copy of the object's bytes.
      if (!B->isZeroFill())
        B->setMutableContent(B->getMutableContent(Graph));
    }
  }
  Done(std::make_unique<Allocation>(*this, Graph));
}

void ImageLinker::deallocate(std::vector<FinalizedAlloc>,
                             OnDeallocatedFunction Done) {
  Done(Error::success());
}

Error ImageLinker::defineSymbols(LinkGraph &Graph) {
  for (Symbol *S : Graph.defined_symbols()) {
    if (!S->hasName())
      continue;
    StringRef Name = textOf(S->getName());
    uint64_t Address = S->getAddress().getValue();
    if (Corrections.PointerBits)
      Address |= Corrections.PointerBits(*S);
    if (S->getScope() == Scope::Local) {
      Image.Symbols.try_emplace(Name, Address);
      continue;
    }
    auto [Known, IsNew] = Globals.try_emplace(Name, S->getLinkage());
    // JITLink binds each object to its own copy, which is right only if both
    // are weak, and so interchangeable.
    if (IsNew)
      Image.Symbols[Name] = Address;
    else if (Known->second != Linkage::Weak || S->getLinkage() != Linkage::Weak)
      return createStringError("the symbol " + Name + " is defined twice");
  }
  return Error::success();
}

Expected<AsyncLookupResult> ImageLinker::resolve(const WaitingObject &Object,
                                                 SymbolResolver Resolve) const {
  auto Undefined =
      to_vector_of<std::pair<LinkName, SymbolLookupFlags>>(Object.Undefined);
  sort(Undefined, [](const auto &A, const auto &B) {
    return textOf(A.first) < textOf(B.first);
  });
  AsyncLookupResult Found;
  for (const auto &[Name, Need] : Undefined) {
    StringRef Text = textOf(Name);
    Expected<uint64_t> Address =
        Globals.contains(Text) ? Image.Symbols.at(Text) : Resolve(Text);
    if (Address)
      Found[Name] = {orc::ExecutorAddr(*Address), JITSymbolFlags::Exported};
    else if (Need == SymbolLookupFlags::WeaklyReferencedSymbol)
      consumeError(Address.takeError());
    else
      return Address.takeError();
  }
  return Found;
}

void ImageLinker::copyBlocks(LinkGraph &Graph) {
  Image.Code.resize(Code.Used);
  Image.Data.resize(Data.Used > wire::ControlBlockSize ? Data.Used : 0);
  for (Block *B : Graph.blocks()) {
    if (B->isZeroFill() || B->getSize() == 0)
      continue;
    uint64_t Address = B->getAddress().getValue();
    copy(B->getContent(), Address < Data.Area.Start
                              ? &Image.Code[Address - Code.Area.Start]
                              : &Image.Data[Address - Data.Area.Start]);
  }
}

Expected<LinkedImage> ImageLinker::finish(SymbolResolver Resolve) {
  for (WaitingObject &Object : Waiting)
    Object.Continue->run(resolve(Object, Resolve));
  if (!FirstFailure.empty())
    return createStringError(FirstFailure);
  return std::move(Image);
}

Error checkRunnable(MemoryBufferRef Bytes, Triple::ArchType Arch) {
  auto File = object::ObjectFile::createELFObjectFile(Bytes);
  if (!File)
    return createStringError("bad object file: " + toString(File.takeError()));
  Triple::ArchType Found = (*File)->getArch();
  // LLVM tells the two byte orders apart for other architectures.
  if (Found == Triple::arm && !(*File)->isLittleEndian())
    Found = Triple::armeb;
  // MIPS's n32 has 32-bit files for 64-bit code.
  if (Found == Triple::mips || Found == Triple::mipsel)
    if (cast<object::ELFObjectFileBase>(**File).getPlatformFlags() &
        ELF::EF_MIPS_ABI2)
      Found = Found == Triple::mips ? Triple::mips64 : Triple::mips64el;
  if (Found != Arch)
    return createStringError("the object file is not for " +
                             Triple::getArchTypeName(Arch));
  for (object::ELFSymbolRef S : (*File)->symbols())
    if (S.getELFType() == ELF::STT_GNU_IFUNC)
      return createStringError("indirect functions are not supported");
  StringRef Why =
      architectureOf(Triple(Triple::getArchTypeName(Arch)))
          .Linking.WhyNotRunnable(cast<object::ELFObjectFileBase>(**File));
  return Why.empty() ? Error::success() : createStringError(Why);
}

/// Nothing unwinds or debugs, and no other section refers to these.
static void dropUnusedSections(LinkGraph &Graph) {
  for (Section *S : sectionsInOrder(Graph))
    if (S->getName() == ".eh_frame" ||
        S->getMemLifetime() == orc::MemLifetime::NoAlloc)
      Graph.removeSection(*S);
}

Expected<LinkedImage> linkImage(ArrayRef<StringRef> Objects,
                                Triple::ArchType Arch, SymbolResolver Resolve) {
  const LinkCorrections &Corrections =
      architectureOf(Triple(Triple::getArchTypeName(Arch))).Linking;
  auto Names = std::make_shared<orc::SymbolStringPool>();
  std::vector<std::unique_ptr<WritableMemoryBuffer>> AlignedCopies;
  std::vector<std::unique_ptr<LinkGraph>> Graphs;
  for (StringRef Object : Objects) {
    WritableMemoryBuffer &Bytes = *AlignedCopies.emplace_back(
        WritableMemoryBuffer::getNewUninitMemBuffer(Object.size(), "object"));
    copy(Object, Bytes.getBufferStart());
    if (Error Failure = checkRunnable(Bytes, Arch))
      return Failure;
    auto Graph = Corrections.Read ? Corrections.Read(Bytes, Names)
                                  : readLinkGraph(Bytes, Names);
    if (!Graph)
      return Graph.takeError();
    Graphs.push_back(std::move(*Graph));
    dropUnusedSections(*Graphs.back());
  }
  ImageLinker Linker(Corrections);
  for (std::unique_ptr<LinkGraph> &Graph : Graphs)
    Linker.add(std::move(Graph));
  return Linker.finish(Resolve);
}

} // namespace iselfuzz
