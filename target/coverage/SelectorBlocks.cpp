#include "target/coverage/SelectorBlocks.h"

#include "target/coverage/BlockProbes.h"
#include "target/profile/Backend.h"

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

/// "Class" for the symbol of a member of llvm::Class.
static StringRef classOf(StringRef Symbol) {
  size_t Length = 0;
  if ((!Symbol.consume_front("_ZN4llvm") &&
       !Symbol.consume_front("_ZNK4llvm")) ||
      Symbol.consumeInteger(10, Length))
    return {};
  return Symbol.take_front(Length);
}

static bool isOfBackend(StringRef Owner, StringRef Backend) {
  return Owner.starts_with(Backend) ||
         (Backend == "AMDGPU" && Owner.starts_with("SI"));
}

/// \p Backend is "" for the shared code.
static bool isSelectorCode(StringRef Symbol, StringRef File,
                           StringRef Backend) {
  StringRef Owner = File.empty() ? classOf(Symbol) : File;
  auto Starts = [&](StringRef Part) { return Owner.starts_with(Part); };
  auto Holds = [&](StringRef Part) { return Owner.contains(Part); };
  if (Backend.empty()
          ? none_of(SharedParts, Starts)
          : !isOfBackend(Owner, Backend) || none_of(BackendParts, Holds))
    return false;
  auto Mentions = [&](StringRef Part) {
    return Holds(Part) || Symbol.contains(Part);
  };
  if (any_of(Uninteresting, Mentions) ||
      (!ProbesFastISel && Mentions("FastISel")))
    return false;
  ItaniumPartialDemangler Name;
  return Name.partialDemangle(Symbol.str().c_str()) || !Name.isCtorOrDtor();
}

static std::mutex Lock;
/// What has been found so far, by backend.
static std::map<std::string, SelectorBlocks> ByBackend;

static Expected<const SelectorBlocks *> blocksOf(const std::string &Backend) {
  std::lock_guard Guard(Lock);
  if (auto Known = ByBackend.find(Backend); Known != ByBackend.end())
    return &Known->second;
  auto Code = findProbedCode([&](StringRef Symbol, StringRef File) {
    return isSelectorCode(Symbol, File, Backend);
  });
  if (!Code)
    return Code.takeError();
  auto Table = BlockTable::create(Code->Sites);
  if (!Table)
    return Table.takeError();
  ByBackend[Backend] = {std::move(Code->Functions), std::move(*Table)};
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
