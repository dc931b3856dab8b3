#include "support/compat/JITLink.h"
#include "target/arch/Architecture.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ExecutionEngine/JITLink/aarch32.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

using namespace jitlink;

static uint64_t thumbBit(const Symbol &S) {
  return (S.getTargetFlags() & aarch32::ThumbSymbol) != 0;
}

/// JITLink leaves the Thumb bit out of a function's address, and takes the
/// signed offset in a movt for an unsigned one.
static Error correctAddresses(LinkGraph &Graph) {
  using namespace aarch32;
  for (Block *B : Graph.blocks())
    for (Edge &E : B->edges())
      switch (E.getKind()) {
      case Arm_MovwAbsNC:
      case Arm_MovtAbs:
      case Thumb_MovwAbsNC:
      case Thumb_MovtAbs:
        E.setAddend(SignExtend64<16>(E.getAddend()));
        [[fallthrough]];
      case Data_Pointer32:
      case Data_Delta32:
        E.setAddend(E.getAddend() | thumbBit(E.getTarget()));
        break;
      default:
        break;
      }
  return Error::success();
}

// JITLink refuses a conditional call, which has the relocation of a branch. So
// it is linked as a branch, marked with a KeepAlive edge, and then put back.

/// The bit that makes a branch a call, and the instruction's byte that has it.
constexpr unsigned LinkBit = 1, LinkByte = 3;

/// Returns where the calls are.
static Expected<DenseSet<const char *>>
turnCallsIntoBranches(WritableMemoryBuffer &Object) {
  auto File = object::ObjectFile::createELFObjectFile(Object);
  if (!File)
    return File.takeError();
  DenseSet<const char *> Calls;
  for (const object::SectionRef &Table : (*File)->sections()) {
    Expected<object::section_iterator> Code = Table.getRelocatedSection();
    if (!Code)
      return Code.takeError();
    if (*Code == (*File)->section_end())
      continue;
    Expected<StringRef> Bytes = (*Code)->getContents();
    if (!Bytes)
      return Bytes.takeError();
    for (const object::RelocationRef &Use : Table.relocations()) {
      if (Use.getType() != ELF::R_ARM_JUMP24 ||
          Use.getOffset() + LinkByte >= Bytes->size())
        continue;
      char *Instruction = const_cast<char *>(Bytes->data()) + Use.getOffset();
      if (Instruction[LinkByte] & LinkBit) {
        Instruction[LinkByte] ^= LinkBit;
        Calls.insert(Instruction);
      }
    }
  }
  return Calls;
}

static Error restoreCalls(LinkGraph &Graph) {
  for (Block *B : Graph.blocks())
    for (const Edge &E : B->edges())
      if (E.getKind() == Edge::KeepAlive)
        B->getAlreadyMutableContent()[E.getOffset() + LinkByte] |= LinkBit;
  return Error::success();
}

static LinkCorrections::GraphOrError
readObject(WritableMemoryBuffer &Object,
           const LinkCorrections::NamePool &Names) {
  auto Calls = turnCallsIntoBranches(Object);
  if (!Calls)
    return Calls.takeError();
  auto Graph = readLinkGraph(Object, Names);
  if (!Graph)
    return Graph;
  for (Block *B : (*Graph)->blocks())
    for (Edge &E : to_vector(B->edges()))
      if (Calls->contains(B->getContent().data() + E.getOffset()))
        B->addEdge(Edge::KeepAlive, E.getOffset(), E.getTarget(), 0);
  // Nothing unwinds.
  for (Section *S : to_vector(make_pointer_range((*Graph)->sections())))
    if (S->getName().starts_with(".ARM.exidx") ||
        S->getName().starts_with(".ARM.extab"))
      (*Graph)->removeSection(*S);
  return Graph;
}

static void addPasses(PassConfiguration &Passes) {
  Passes.PrePrunePasses.emplace_back(correctAddresses);
  Passes.PostFixupPasses.emplace_back(restoreCalls);
}

static StringRef floatABI(const Triple &Machine,
                          ArrayRef<std::string> Options) {
  StringRef Asked = optionValue(Options, "float-abi").value_or("default");
  if (Asked != "default")
    return Asked;
  return Machine.getEnvironmentName().contains("hf") ? "hard" : "soft";
}

/// Beside vectors, nearly every i32 is a flag, a lane or an alignment.
static bool isUnmarkedImmediate(const CallBase &Call, unsigned Index) {
  static const Regex EndsInOne("shift(n|ins|su)|\\.[su]sat(16)?$");
  if (EndsInOne.match(Intrinsic::getBaseName(Call.getIntrinsicID())))
    return Index == Call.arg_size() - 1;
  return Call.getArgOperand(Index)->getType()->isIntegerTy(32) &&
         any_of(Call.getFunctionType()->subtypes(),
                [](Type *Ty) { return Ty->isVectorTy() || Ty->isStructTy(); });
}

static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // The carry comes with the other flags of FPSCR, as earlier code left them.
  constexpr unsigned CarryBit = 29;
  if (Name.starts_with("llvm.arm.mve.vadc") ||
      Name.starts_with("llvm.arm.mve.vsbc"))
    Open.back() = ~APInt::getOneBitSet(32, CarryBit);
  if (Name != "llvm.arm.mve.pred.i2v")
    return true;
  // MVE's predicate has a bit for each byte, which its intrinsics obey. A lane
  // whose bits differ is neither true nor false.
  unsigned Bytes = 16 / Open.size();
  for (auto [Index, Lane] : enumerate(Open))
    if (APInt Bits = Operands[0][0].extractBits(Bytes, Index * Bytes);
        !Bits.isZero() && !Bits.isAllOnes())
      Lane.setAllBits();
  return true;
}

extern constexpr Architecture ARMArchitecture{
    .Matches =
        [](const Triple &Machine) {
          return Machine.isARM() || Machine.isThumb();
        },
    .CallingStandard = floatABI,
    .UsualABIs = {"aapcs", "aapcs-linux"},
    .RefusesGlobalISel =
        [](const MCSubtargetInfo &Processor) {
          return Processor.checkFeatures("+thumb-mode") &&
                 !Processor.checkFeatures("+thumb2");
        },
    .Conventions = [](const Triple &) -> std::vector<CallingConv::ID> {
      return {CallingConv::ARM_AAPCS, CallingConv::ARM_APCS,
              CallingConv::Swift};
    },
    .Assembly = {.PureInstruction =
                     "^(add|sub|rsb|and|orr|eor|bic|mul|mvn|mov|rev|rbit|clz)"
                     "[[:blank:]]+[$]0(, *([$][0-9]|#-?[0-9]+))+$",
                 .Example = "sub $0, $1, $2"},
    .Intrinsics = {.IsUnmarkedImmediate = isUnmarkedImmediate,
                   .FindOpenBits = findOpenBits},
    .Linking = {.Read = readObject,
                .AddPasses = addPasses,
                .PointerBits = thumbBit}};

} // namespace iselfuzz
