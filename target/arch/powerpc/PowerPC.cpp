#include "target/arch/Architecture.h"

#include "llvm/ExecutionEngine/JITLink/ppc64.h"

namespace iselfuzz {

using namespace jitlink;

/// Works around two of JITLink's mistakes.
static Error correctEdges(LinkGraph &Graph) {
  for (Block *B : Graph.blocks())
    for (Edge &E : B->edges()) {
      // It would add a callee's offset in its section to the address of a stub.
      if (E.getKind() == ppc64::RequestCallNoTOC && E.getTarget().isDefined() &&
          !E.getTarget().isCallable())
        E.setKind(ppc64::CallBranchDelta);
      // It would clear the bits below an aligned offset, which are opcode.
      if (E.getKind() == ppc64::TOCDelta16LODS) {
        E.setKind(ppc64::TOCDelta16LO);
        E.setAddend(E.getAddend() +
                    support::endian::read16(&B->getContent()[E.getOffset()],
                                            Graph.getEndianness()));
      }
    }
  return Error::success();
}

static void addPasses(PassConfiguration &Passes) {
  Passes.PrePrunePasses.emplace_back(correctEdges);
}

extern constexpr Architecture PowerPCArchitecture{
    .Matches = &Triple::isPPC64,
    .UsualABIs = {"elfv2"},
    .DefaultCPU = [](const Triple &Machine) -> StringRef {
      return Machine.isLittleEndian() ? "ppc64le" : "";
    },
    .Linking = {.AddPasses = addPasses}};

} // namespace iselfuzz
