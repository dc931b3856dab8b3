#include "support/compat/JITLink.h"
#include "target/arch/Architecture.h"

#include "llvm/Support/Regex.h"

namespace iselfuzz {

using namespace jitlink;

/// The symbol that a stub or a GOT entry leads to.
static Symbol &targetOf(Symbol &Entry) {
  return Entry.getBlock().edges().begin()->getTarget();
}

/// Makes calls direct, as a static linker would. JITLink's stubs clobber t3,
/// which carries an argument under fastcc.
static Error bypassStubs(LinkGraph &Graph) {
  Section *Stubs = Graph.findSectionByName("$__STUBS");
  if (!Stubs)
    return Error::success();
  for (Block *B : Graph.blocks())
    for (Edge &E : B->edges())
      if (E.getTarget().isDefined() &&
          &E.getTarget().getBlock().getSection() == Stubs)
        E.setTarget(targetOf(targetOf(E.getTarget())));
  return Error::success();
}

/// LLVM 16 passes a half to __extendhfsf2 as an integer, and later
/// versions as a float. Only the former declares version 2.0 of the base ISA.
static void adaptToOldHalfConvention(LinkGraph &Graph) {
  Section *Attributes = Graph.findSectionByName(".riscv.attributes");
  if (!Attributes || none_of(Attributes->blocks(), [](Block *B) {
        StringRef Text(B->getContent().data(), B->getSize());
        return Text.contains("rv32i2p0") || Text.contains("rv64i2p0");
      }))
    return;
  for (Symbol *Callee : Graph.external_symbols())
    if (textOf(Callee->getName()) == "__extendhfsf2")
      Callee->setName(linkName(Graph, "__gnu_h2f_ieee"));
}

static LinkCorrections::GraphOrError
readObject(WritableMemoryBuffer &Object, LinkCorrections::NamePool Names) {
  auto Graph = readLinkGraph(Object, std::move(Names));
  if (Graph)
    adaptToOldHalfConvention(**Graph);
  return Graph;
}

static void addPasses(PassConfiguration &Passes) {
  Passes.PostPrunePasses.emplace_back(bypassStubs);
}

static bool knowsABI(StringRef ABI, const Triple &Machine) {
  return Regex(Machine.isArch64Bit() ? "^lp64[fde]?$" : "^ilp32[fde]?$")
      .match(ABI);
}

extern constexpr Architecture RISCVArchitecture{
    .Matches = &Triple::isRISCV,
    .KnowsABI = knowsABI,
    .Vectors = {.Feature = "zve32x",
                .OptionStem = "riscv-v-vector-bits-",
                .Longest = 1024,
                .QemuProperty = "vlen"},
    .Linking = {.Read = readObject, .AddPasses = addPasses}};

} // namespace iselfuzz
