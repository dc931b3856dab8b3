#include "target/arch/Architecture.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ExecutionEngine/JITLink/ppc64.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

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

/// The first operand of a predicate, such as vcmpequb.p, names a test of CR6.
static bool isUnmarkedImmediate(const CallBase &Call, unsigned Index) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  return Index == 0 && Name.ends_with(".p") && !Name.contains(".bcd");
}

static bool findOpenBits(const CallBase &Call, ArrayRef<IntrinsicRules::Lanes>,
                         IntrinsicRules::Lanes &) {
  if (isUnmarkedImmediate(Call, 0)) {
    constexpr unsigned TestsOfCR6 = 4;
    const auto *Test = dyn_cast<ConstantInt>(Call.getArgOperand(0));
    return Test && Test->getValue().ult(TestsOfCR6);
  }
  // A load of one lane leaves the others undefined.
  return !Intrinsic::getBaseName(Call.getIntrinsicID())
              .starts_with("llvm.ppc.altivec.lve");
}

static StringRef elfABI(const Triple &Machine, ArrayRef<std::string> Options) {
  if (!Machine.isPPC64())
    return "";
  return optionValue(Options, "target-abi")
      .value_or(Machine.isLittleEndian() || Machine.isPPC64ELFv2ABI()
                    ? "elfv2"
                    : "elfv1");
}

extern constexpr Architecture PowerPCArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isPPC(); },
    .CallingStandard = elfABI,
    .UsualABIs = {"elfv1", "elfv2"},
    .DefaultCPU = [](const Triple &Machine) -> StringRef {
      return Machine.getArch() == Triple::ppc64le ? "ppc64le" : "generic";
    },
    .VaListWords =
        [](const Triple &Machine) { return Machine.isPPC64() ? 1U : 3U; },
    .Conventions = [](const Triple &) -> std::vector<CallingConv::ID> {
      return {CallingConv::Cold};
    },
    .Models = [](const Triple &Machine) -> std::vector<StringRef> {
      if (!Machine.isPPC64())
        return {"-relocation-model=pic"};
      return {"-code-model=small", "-code-model=large"};
    },
    .Assembly = {.PureInstruction = "^(add|subf?|n?and|x?or|nor|mullw|neg|mr)"
                                    "[[:blank:]]+[$]0(, *[$][0-9])+$",
                 .Example = "subf $0, $2, $1"},
    .Intrinsics = {.IsUnmarkedImmediate = isUnmarkedImmediate,
                   .FindOpenBits = findOpenBits},
    .Linking = {.AddPasses = addPasses,
                .HelpersNeedStubs = [](const Triple &Machine) {
                  return elfABI(Machine, {}) == "elfv2";
                }}};

} // namespace iselfuzz
