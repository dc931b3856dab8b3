#include "fuzzers/campaign/Guide.h"

#include "fuzzers/campaign/Corpus.h"
#include "fuzzers/mutate/Mutator.h"
#include "support/Files.h"
#include "target/coverage/SelectorBlocks.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

/// What a case counts for that this run has not measured, and the most that any
/// does: to the first programs everything is new.
static constexpr unsigned PresumedGain = 16, MaxGain = 400;

static CaseKind kindOfFile(StringRef Path) {
  return Path.ends_with(".mir") ? CaseKind::MIR : CaseKind::IR;
}

Guide::Guide(const CampaignPlan &Plan, StringRef Folder)
    // With a program count, the number of jobs must not matter.
    : Lag(Plan.Programs ? 32 : 4 + 4 * Plan.Jobs), Imports(Plan.Targets.size()),
      Plan(Plan), Folder(Folder) {
  for (const std::vector<TargetSpec> &Sets : Plan.Targets)
    Pools.emplace_back(Sets.size());
}

bool Guide::generates(CaseKind Kind) const {
  return any_of(Plan.Generators, [&](const Generator *Source) {
    return Source->Mutates == Kind;
  });
}

CorpusLayout Guide::corpusOf(size_t Target) const {
  return corpusOfTarget(asFileName(Plan.Targets[Target].front().Name));
}

void Guide::addToAllSets(size_t Target, const SharedCase &Case) {
  for (size_t Set = 0; Set < Plan.Targets[Target].size(); ++Set)
    pool({Target, Set}, Case->Kind).add(Case, Plan.Baseline ? 1 : PresumedGain);
}

Error Guide::loadImports(Worker &Host, function_ref<void(Error)> Warn) {
  // Each target reads the files, and mostly with the same complaints.
  StringSet<> Said;
  auto WarnOnce = [&](Error Damage) {
    if (std::string Text = toString(std::move(Damage));
        Said.insert(Text).second)
      Warn(createStringError(Text));
  };
  for (const std::string &Corpus : Plan.Corpora) {
    size_t Loaded = 0;
    for (auto [Target, Sets] : enumerate(Plan.Targets)) {
      // Reading gets half of the run at most, in equal parts.
      Clock::time_point Deadline =
          Plan.Seconds
              ? secondsFromNow(*Plan.Seconds / 2 / Plan.Corpora.size() /
                               Plan.Targets.size())
              : Clock::time_point::max();
      auto Cases = loadCases(Corpus, Sets.front(), Host, WarnOnce, Deadline);
      if (!Cases)
        return Cases.takeError();
      Loaded += Cases->size();
      for (Program &Each : *Cases)
        addToAllSets(Target,
                     Imports[Target].emplace_back(
                         std::make_shared<TestCase>(std::move(Each.Case))));
    }
    if (Loaded == 0)
      return createStringError(Corpus + ": holds no case for these targets");
  }
  return Error::success();
}

void Guide::loadSeeds(Worker &Host, function_ref<void(Error)> Warn) {
  for (auto [Target, Sets] : enumerate(Plan.Targets)) {
    // Not every seed suits every target.
    auto Cases = loadCases(seedFolder(), Sets.front(), Host, consumeError);
    if (!Cases)
      return Warn(Cases.takeError());
    for (Program &Each : *Cases)
      if (generates(Each.Case.Kind))
        addToAllSets(Target, std::make_shared<TestCase>(std::move(Each.Case)));
  }
}

void Guide::startProbes(Worker &Host, function_ref<void(Error)> Warn) {
  Probes = Probing::Selection;
  if (is_contained(Plan.Selectors, Selector::Fast))
    probeFastISelToo();
  // Which program is the first to reach a block depends on timing.
  // With a baseline, only the blocks that a patch touches tell anything.
  if ((Plan.Programs || Plan.Baseline) && Plan.Touched.empty())
    return;
  for (const std::vector<TargetSpec> &Sets : Plan.Targets)
    if (Error Failure = checkBlockProbes(Sets.front(), Host))
      return Warn(
          createStringError("block coverage: " + toString(std::move(Failure))));
  Probes = Probing::Blocks;
  retireBlocks(Reached.features("", FeatureKind::Block));
}

/// As many of the stored cases as the pools hold, by their paths in Folder.
std::vector<std::string> Guide::chooseStored(uint64_t Seed) const {
  Random Rng(Seed);
  std::vector<std::string> Chosen;
  if (!Plan.followsCoverage())
    return Chosen;
  for (auto [Target, Sets] : enumerate(Plan.Targets)) {
    std::vector<std::string> Files =
        expectedToOptional(
            listFolder(joinPath(Folder, corpusOf(Target).Folder)))
            .value_or(std::vector<std::string>());
    llvm::shuffle(Files.begin(), Files.end(), [&] { return Rng.next(); });
    std::map<std::pair<size_t, CaseKind>, size_t> Taken;
    for (StringRef File : Files)
      if (auto Setting = settingOfFile(File, Sets);
          Setting && generates(kindOfFile(File)) &&
          Taken[{Setting->Set, kindOfFile(File)}]++ < Pool::Capacity)
        Chosen.push_back(
            joinPath(corpusOf(Target).Folder, sys::path::filename(File)));
  }
  return Chosen;
}

std::string Guide::journalPath(const Start &From) const {
  uint64_t Hash = xxh3_64bits(*From.PlanKey);
  for (const std::vector<SharedCase> &Cases : Imports)
    for (const SharedCase &Case : Cases)
      Hash = Random::deriveSeed(Hash, xxh3_64bits(Case->Text));
  return formatv("{0}/guidance/{1}-{2:x-16}.journal", Folder, From.Seed, Hash);
}

Error Guide::loadStored(const Start &From, function_ref<void(Error)> Warn) {
  if (From.PlanKey)
    if (Error Damage = Journal::open(journalPath(From)).moveInto(Decisions))
      Warn(std::move(Damage));
  if (Decisions && Decisions->isEmpty())
    Decisions->begin(Lag, chooseStored(From.Seed));
  if (Error Failure = createFolder(joinPath(Folder, "guidance")))
    return Failure;
  if (Decisions) {
    Lag = Decisions->Lag;
    if (Error Failure = Decisions->flush())
      return Failure;
    dropOldJournals(Folder, journalPath(From));
  }

  for (StringRef Path :
       Decisions ? Decisions->Parents : chooseStored(From.Seed))
    for (auto [Target, Sets] : enumerate(Plan.Targets)) {
      std::optional<CorpusSetting> Setting = settingOfFile(Path, Sets);
      if (!Setting || sys::path::parent_path(Path) != corpusOf(Target).Folder)
        continue;
      TestCase Case{.Kind = kindOfFile(Path)};
      std::string File = placeOfParent(Folder, Path);
      if (!Decisions || !sys::fs::exists(File))
        File = joinPath(Folder, Path);
      if (Error Damage = readTextFile(File).moveInto(Case.Text))
        Warn(std::move(Damage));
      else
        pool({Target, Setting->Set}, Case.Kind)
            .add(std::make_shared<TestCase>(Case), PresumedGain);
    }
  return Error::success();
}

void Guide::openCorpora(function_ref<void(Error)> Warn) {
  JournalParents = parentsOfJournals(Folder);
  for (size_t Target = 0; Target < Plan.Targets.size(); ++Target)
    Corpora.try_emplace(corpusOf(Target).Folder, Folder, corpusOf(Target),
                        Warn);
}

Expected<Guide> Guide::load(const CampaignPlan &Plan, StringRef Folder,
                            const Start &From, function_ref<void(Error)> Warn) {
  Guide Loaded(Plan, Folder);
  Worker Host;
  if (Error Failure = Loaded.loadImports(Host, Warn))
    return Failure;
  if (Plan.isGuided())
    if (Error Failure = Loaded.loadStored(From, Warn))
      return Failure;
  if (Plan.followsCoverage()) {
    Loaded.loadSeeds(Host, Warn);
    Loaded.openCorpora(Warn);
    if (sys::fs::exists(joinPath(Folder, ReachedFile)))
      if (Error Damage = ReachedSet::load(Folder).moveInto(Loaded.Reached))
        Warn(std::move(Damage));
  }
  if (Plan.Tools.isLinked())
    Loaded.startProbes(Host, Warn);
  Loaded.Touched.watch(Plan.Touched, Loaded.Probes == Probing::Blocks ? ""
                                     : Plan.Tools.isLinked()
                                         ? "block coverage does not work here"
                                         : "an --llc gives no coverage");
  for (StringRef File : Plan.OtherTouchedFiles)
    Loaded.Touched.addUnwatched(File);
  return Loaded;
}

/// How much \p Kept, which gained \p Gain, promises as a parent.
static unsigned worthOf(const Outcome &Kept, unsigned Gain) {
  // It is the first to leave the pool.
  if (Kept.IsFinding || Kept.TimedOut)
    return 1;
  // SelectionDAG may yet gain from IR, but sees MIR only as a twin.
  if (Kept.FailsToSelect)
    return Kept.Case.Kind == CaseKind::IR ? divideCeil(Gain, 4) : 1;
  return Gain;
}

unsigned Guide::gainOf(const Outcome &Judged, StringRef TargetName) {
  constexpr unsigned ForChange = 8, ForNewTrait = 16, MaxTraits = 4;
  unsigned Covered = Reached.add(TargetName, Judged.Reached);
  unsigned Near = Touched.add(Judged.Reached);
  if (!Plan.Baseline || ChangesAreCommon)
    return Covered + Near;
  if (Judged.ChangedWith.empty())
    return Near;
  // Where a patch changes much, its commonest effect must not take all the
  // time.
  unsigned New = count_if(Judged.Traits, [&](StringRef Trait) {
    return ChangedTraits.insert(Trait).second;
  });
  return Near + ForChange + ForNewTrait * std::min(New, MaxTraits);
}

Guide::Yield Guide::learn(std::optional<uint64_t> Round, StringRef TargetName,
                          MutableArrayRef<Outcome> Outcomes, double Seconds) {
  // The time, and then each program's gain and whether it timed out.
  std::vector<unsigned> Figures{
      Plan.Programs ? 0 : static_cast<unsigned>(std::min(Seconds, 1e3) * 1e6)};
  for (const Outcome &Each : Outcomes)
    Figures.push_back(2 * std::min(gainOf(Each, TargetName), MaxGain) +
                      Each.TimedOut);
  if (!Plan.isGuided())
    return {};
  if (Decisions && Round)
    Figures = Decisions->settle(*Round, std::move(Figures));

  Yield Total{.Microseconds = Figures.front()};
  for (auto [Each, Figure] : zip(Outcomes, drop_begin(Figures))) {
    Each.TimedOut = Figure % 2;
    unsigned Gain = Figure / 2;
    if (Gain == 0)
      continue;
    Total.Gain += Gain;
    ++Kept;
    Each.Worth = worthOf(Each, Gain);
  }
  return Total;
}

void Guide::keep(Machine Where, unsigned OptLevel, Outcome &Good) {
  auto Case = std::make_shared<const TestCase>(std::move(Good.Case));
  pool(Where, Case->Kind).add(Case, Good.Worth);
  if (Plan.followsCoverage())
    Corpora.at(corpusOf(Where.Target).Folder)
        .offer(corpusFileName(*Case, Plan.Targets[Where.Target][Where.Set],
                              OptLevel),
               Case->Text, Good.Reached);
}

std::map<std::string, uint64_t> Guide::counts() const {
  if (Probes == Probing::None)
    return {};
  std::map<std::string, uint64_t> Counts = Reached.counts();
  Counts["kept"] = Kept;
  return Counts;
}

Error Guide::save(bool Everything) {
  for (StoredCorpus &Stored : make_second_range(Corpora)) {
    if (Error Failure = Stored.savePrograms(JournalParents))
      return Failure;
    if (Everything)
      if (Error Failure = Stored.saveWitnesses())
        return Failure;
  }
  if (Decisions)
    if (Error Failure = Decisions->flush())
      return Failure;
  if (!Everything || !Plan.followsCoverage())
    return Error::success();
  return writeFile(joinPath(Folder, ReachedFile), Reached.encode());
}

} // namespace iselfuzz
