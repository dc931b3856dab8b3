// What differs between LLVM 19 and 22 in JITLink, which came to pool its names.

#pragma once

#include "support/LLVM.h"

#include "llvm/ExecutionEngine/JITLink/ELF.h"
#include "llvm/ExecutionEngine/Orc/SymbolStringPool.h"

namespace iselfuzz {

#if LLVM_VERSION_MAJOR >= 22

using LinkName = orc::SymbolStringPtr;

inline StringRef textOf(const LinkName &Name) { return *Name; }

inline LinkName linkName(jitlink::LinkGraph &Graph, StringLiteral Text) {
  return Graph.intern(Text);
}

inline auto readLinkGraph(MemoryBufferRef Object,
                          std::shared_ptr<orc::SymbolStringPool> Names) {
  return jitlink::createLinkGraphFromELFObject(Object, std::move(Names));
}

#else

using LinkName = StringRef;

inline StringRef textOf(LinkName Name) { return Name; }

inline LinkName linkName(jitlink::LinkGraph &, StringLiteral Text) {
  return Text;
}

inline auto readLinkGraph(MemoryBufferRef Object,
                          const std::shared_ptr<orc::SymbolStringPool> &) {
  return jitlink::createLinkGraphFromELFObject(Object);
}

#endif

} // namespace iselfuzz
