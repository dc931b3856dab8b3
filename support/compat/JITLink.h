// What differs between versions in JITLink, which came to pool its names.

#pragma once

#include "support/LLVM.h"

#include "llvm/ExecutionEngine/JITLink/ELF.h"
#include "llvm/ExecutionEngine/Orc/SymbolStringPool.h"
#if LLVM_VERSION_MAJOR < 21
#include "llvm/ExecutionEngine/JITLink/i386.h"
#endif

namespace iselfuzz {

#if LLVM_VERSION_MAJOR >= 20

using LinkName = orc::SymbolStringPtr;

inline StringRef textOf(const LinkName &Name) { return *Name; }

inline LinkName linkName(jitlink::LinkGraph &Graph, StringLiteral Text) {
  return Graph.intern(Text);
}

inline auto parseLinkGraph(MemoryBufferRef Object,
                           std::shared_ptr<orc::SymbolStringPool> Names) {
  return jitlink::createLinkGraphFromELFObject(Object, std::move(Names));
}

#else

using LinkName = StringRef;

inline StringRef textOf(LinkName Name) { return Name; }

inline LinkName linkName(jitlink::LinkGraph &, StringLiteral Text) {
  return Text;
}

inline auto parseLinkGraph(MemoryBufferRef Object,
                           const std::shared_ptr<orc::SymbolStringPool> &) {
  return jitlink::createLinkGraphFromELFObject(Object);
}

#endif

#if LLVM_VERSION_MAJOR >= 21

inline void readImplicitAddends(jitlink::Block &) {}

#else

/// An i386 object keeps each addend at the place to be fixed up. LLVM 20 passes
/// over most of them, so that `@g + 4` would be `@g`.
inline void readImplicitAddends(jitlink::Block &Code) {
  using namespace jitlink::i386;
  for (jitlink::Edge &Fixup : Code.edges()) {
    // These count from the end of the field, where ELF counts from its start.
    bool IsRelative =
        Fixup.getKind() == PCRel32 || Fixup.getKind() == BranchPCRel32;
    if (IsRelative || Fixup.getKind() == Pointer32 ||
        Fixup.getKind() == Delta32FromGOT) {
      int32_t Stored =
          support::endian::read32le(&Code.getContent()[Fixup.getOffset()]);
      Fixup.setAddend(Stored + (IsRelative ? 4LL : 0));
    }
  }
}

#endif

inline auto readLinkGraph(MemoryBufferRef Object,
                          const std::shared_ptr<orc::SymbolStringPool> &Names) {
  auto Graph = parseLinkGraph(Object, Names);
  if (Graph && (*Graph)->getTargetTriple().getArch() == Triple::x86)
    for (jitlink::Block *Code : (*Graph)->blocks())
      readImplicitAddends(*Code);
  return Graph;
}

} // namespace iselfuzz
