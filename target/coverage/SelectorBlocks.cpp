#include "target/coverage/SelectorBlocks.h"

#include "target/coverage/BlockProbes.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Demangle/Demangle.h"

#include <atomic>
#include <map>
#include <mutex>

namespace iselfuzz {

/// How the names of the shared classes and files start.
static constexpr StringLiteral SharedParts[] = {
    "SelectionDAG", "DAGCombiner",       "DAGTypeLegalizer", "Legalize",
    "Legalization", "TargetLowering",    "InstrEmitter",     "IRTranslator",
    "Combiner",     "CallLowering",      "RegBankSelect",    "GISel",
    "GIMatchTable", "InstructionSelect", "LoadStoreOpt",     "Localizer",
    "FastISel"};
/// What the names of a backend's own contain.
static constexpr StringLiteral BackendParts[] = {"ISel",
                                                 "TargetLowering",
                                                 "SelectionDAG",
                                                 "Legaliz",
                                                 "CallLowering",
                                                 "RegBank",
                                                 "RegisterBankInfo",
                                                 "InstructionSelector",
                                                 "CombinerHelper"};
/// Code that never runs here, or that sets things up whatever the case is.
static constexpr StringLiteral Uninteresting[] = {"SelectionDAGDumper",
                                                  "SelectionDAGPrinter",
                                                  "TargetLoweringObjectFile",
                                                  "_M_manager",
                                                  "_GLOBAL__sub_I",
                                                  "__cxx_global",
                                                  "PassOnce",
                                                  "getAnalysisUsage",
                                                  "getPassName",
                                                  "callDefaultCtor",
                                                  "iselfuzz"};

static std::atomic<bool> ProbesFastISel = false;

void probeFastISelToo() { ProbesFastISel = true; }

/// "Class" for the symbol of a member of llvm::Class, or of a Class in an
/// anonymous namespace. "" for a function that is in no class.
static StringRef classOf(StringRef Symbol) {
  size_t Length = 0;
  // Each of GlobalISel's selectors and combiners has its own instance of this.
  if (StringRef Own = Symbol.split("executeMatchTableIKN").second; !Own.empty())
    Symbol = Own;
  else if (!Symbol.consume_front("_ZN"))
    return {};
  Symbol.consume_front("K");
  if ((!Symbol.consume_front("4llvm") &&
       !Symbol.consume_front("12_GLOBAL__N_1")) ||
      Symbol.consumeInteger(10, Length) || Symbol.substr(Length, 1) == "E")
    return {};
  return Symbol.take_front(Length);
}

static bool isOfBackend(StringRef Owner, StringRef Backend) {
  return Owner.starts_with(Backend) ||
         (Backend == "AMDGPU" && Owner.starts_with("SI"));
}

/// Whether the class or the file \p Owner is part of a selector. \p Backend is
/// "" for the shared code.
static bool isSelectorPart(StringRef Owner, StringRef Backend) {
  auto Starts = [&](StringRef Part) { return Owner.starts_with(Part); };
  auto Holds = [&](StringRef Part) { return Owner.contains(Part); };
  return (Backend.empty()
              ? any_of(SharedParts, Starts)
              : isOfBackend(Owner, Backend) && any_of(BackendParts, Holds)) &&
         none_of(Uninteresting, Holds) &&
         (ProbesFastISel || !Holds("FastISel"));
}

static bool isInteresting(StringRef Symbol) {
  if (any_of(Uninteresting,
             [&](StringRef Part) { return Symbol.contains(Part); }) ||
      (!ProbesFastISel && Symbol.contains("FastISel")))
    return false;
  ItaniumPartialDemangler Name;
  return Name.partialDemangle(Symbol.str().c_str()) || !Name.isCtorOrDtor();
}

/// The addresses of the selector's functions among \p All. Packaged libraries
/// do not say which file a static function is from, but a file's code stays
/// together. So one counts if it lies between two that are known to.
static DenseSet<uint64_t> selectorCodeIn(ArrayRef<CodeFunction> All,
                                         StringRef Backend) {
  constexpr unsigned MaxStrangersBetween = 12, MaxCopiesInARow = 8;
  DenseSet<uint64_t> Chosen;
  std::vector<const CodeFunction *> Statics;
  unsigned Strangers = MaxStrangersBetween + 1, SinceOthers = 0;
  for (const CodeFunction &Each : All) {
    StringRef Class = classOf(Each.Symbol);
    if (!isSelectorPart(Class, Backend) &&
        !isSelectorPart(Each.File, Backend)) {
      if (Each.IsLocal && Class.empty())
        Statics.push_back(&Each);
      else
        ++Strangers;
      if (any_of(BackendParts,
                 [&](StringRef Part) { return Class.contains(Part); }))
        SinceOthers = 0;
      continue;
    }
    // A backend's files hold copies of a few inline methods of shared classes.
    bool MayBeCopy = Backend.empty() && ++SinceOthers <= MaxCopiesInARow;
    if (std::exchange(Strangers, 0) > MaxStrangersBetween || MayBeCopy)
      Statics.clear();
    Statics.push_back(&Each);
    for (const CodeFunction *Member : std::exchange(Statics, {}))
      if (isInteresting(Member->Symbol))
        Chosen.insert(Member->Address);
  }
  return Chosen;
}

/// Small numbers are mostly opcodes and types. Others with many runs of ones
/// are mostly sets of those, or the multipliers of hashes.
static std::vector<int64_t> likelyConstants(std::vector<int64_t> Compared) {
  constexpr int MaxEdges = 4;
  erase_if(Compared, [](uint64_t Bits) {
    bool Repeats =
        Bits == rotl(Bits, 32) || Bits == uint32_t(Bits & 0xffff) * 0x10001;
    int Edges = popcount(Bits ^ rotl(Bits, 1));
    return !Repeats && Edges > (isInt<16>(Bits) ? 2 : MaxEdges);
  });
  sort(Compared);
  Compared.erase(unique(Compared), Compared.end());
  return Compared;
}

static std::mutex Lock;
/// What has been found so far, by backend.
static std::map<std::string, SelectorBlocks> ByBackend;

static Expected<const SelectorBlocks *> blocksOf(const std::string &Backend) {
  std::lock_guard Guard(Lock);
  if (auto Known = ByBackend.find(Backend); Known != ByBackend.end())
    return &Known->second;
  static std::vector<CodeFunction> All;
  if (All.empty())
    if (Error Failure = programFunctions().moveInto(All))
      return Failure;
  DenseSet<uint64_t> Chosen = selectorCodeIn(All, Backend);
  auto Code = findProbedCode(
      [&](const CodeFunction &Each) { return Chosen.contains(Each.Address); });
  if (!Code)
    return Code.takeError();
  auto Table = BlockTable::create(Code->Sites);
  if (!Table)
    return Table.takeError();
  ByBackend[Backend] = {std::move(Code->Functions), std::move(*Table),
                        likelyConstants(std::move(Code->Constants))};
  return &ByBackend[Backend];
}

Expected<std::array<const SelectorBlocks *, 2>>
selectorBlocks(const TargetSpec &Target) {
  std::string Backend = backendName(Target.TripleName).str();
  std::array<const SelectorBlocks *, 2> Both{};
  if (Error Failure = blocksOf("").moveInto(Both[0]))
    return Failure;
  if (Error Failure = blocksOf(Backend).moveInto(Both[1]))
    return Failure;
  return Both;
}

Expected<std::vector<std::string>>
selectorBlockTables(const TargetSpec &Target) {
  auto Both = selectorBlocks(Target);
  if (!Both)
    return Both.takeError();
  return std::vector{(*Both)[0]->Table->Path, (*Both)[1]->Table->Path};
}

std::vector<int64_t> comparedConstants(const TargetSpec &Target) {
  std::vector<int64_t> All;
  if (auto Both = expectedToOptional(selectorBlocks(Target)))
    for (const SelectorBlocks *Each : *Both)
      append_range(All, Each->Constants);
  return All;
}

static Expected<Done> armJob(const std::string &TablePath) {
  if (Error Failure = armBlockProbes(TablePath))
    return Failure;
  return Done();
}
static const Job ArmJob("arm-blocks", armJob);

Error checkBlockProbes(const TargetSpec &Target, Worker &Host) {
  auto Both = selectorBlocks(Target);
  if (!Both)
    return Both.takeError();
  const BlockTable &Shared = *Both->front()->Table;
  if (Shared.Sites.empty())
    return createStringError("this program is stripped of its symbols");
  return Host.run(ArmJob, Shared.Path, /*CpuSeconds=*/10).takeError();
}

void retireBlocks(const Coverage &Reached) {
  auto Blocks = make_range(
      lower_bound(Reached, makeFeature(FeatureKind::Block, 0)), Reached.end());
  if (Blocks.empty())
    return;
  std::lock_guard Guard(Lock);
  for (Feature Block : Blocks)
    for (const auto &[Backend, Found] : ByBackend)
      if (BlockSite *Site = Found.Table->find(detailOf(Block)))
        Site->retire();
}

void reviveBlocks() {
  std::lock_guard Guard(Lock);
  for (const auto &[Backend, Found] : ByBackend)
    for (BlockSite &Site : Found.Table->Sites)
      Site.Retired = false;
}

} // namespace iselfuzz
