#include "cli/AimOptions.h"

#include "target/compile/SelectorSupport.h"
#include "target/profile/Backend.h"
#include "target/profile/Profile.h"

namespace iselfuzz {

using FeatureSets = std::vector<TargetSpec>;

AimFlags::AimFlags(Command &Owner, const TargetFlags &Targets,
                   const PipelineFlags &Pipelines)
    : Targets(Targets), Pipelines(Pipelines),
      Tests(
          Owner, "mutate", cl::value_desc("file or folder"),
          cl::desc("Fuzz only mutants of these tests, under their RUN lines")),
      Diff(Owner, "diff", cl::value_desc("file, or -"),
           cl::desc("Aim at this patch: mutate its tests, and steer toward "
                    "its functions")) {}

Expected<std::vector<Configuration>>
AimFlags::configurationsWithoutLines(const CampaignPlan &Plan,
                                     StringRef FileTriple) const {
  std::vector<TargetSpec> Specs;
  if (!Targets.namesTarget() && !FileTriple.empty()) {
    if (Error Failure = Targets.targets(FileTriple).moveInto(Specs))
      return Failure;
  } else {
    for (const FeatureSets &Sets : Plan.Targets)
      append_range(Specs, Sets);
  }
  std::vector<Configuration> All;
  for (const TargetSpec &Spec : Specs)
    for (unsigned Level : Pipelines.levels(2))
      for (Selector Which : Plan.Selectors)
        if (listsSelector(Spec, Which))
          All.push_back({Spec, Level, Which});
  return All;
}

/// The profiles of \p Backends. One that a campaign takes only on request is
/// taken if its backend has no other.
static Expected<std::vector<FeatureSets>>
targetsOfBackends(ArrayRef<std::string> Backends,
                  const TargetOverrides &Given) {
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  std::ranges::stable_sort(*Profiles, {}, &Profile::OnRequest);
  std::vector<FeatureSets> Chosen;
  for (StringRef Backend : Backends)
    if (auto First = find_if(*Profiles,
                             [&](const Profile &Each) {
                               return backendName(Each.TripleName) == Backend;
                             });
        First != Profiles->end())
      if (Error Failure =
              chooseTargets(First->Name, Given).moveInto(Chosen.emplace_back()))
        return Failure;
  return Chosen;
}

/// Adds the machines of \p Groups to \p Targets, since a patch often needs a
/// feature that only its tests name.
static void addTargetsOfTests(ArrayRef<TestGroup> Groups,
                              std::vector<FeatureSets> &Targets) {
  // Each further one costs its own pipelines, and dilutes the others.
  constexpr size_t MaxSets = 12;
  for (const TestGroup &Group : Groups) {
    const TargetSpec &Spec = Group.Config.Target;
    auto Row = find_if(Targets, [&](const FeatureSets &Sets) {
      return Sets.front().Name == Spec.Name;
    });
    FeatureSets &Sets = Row == Targets.end() ? Targets.emplace_back() : *Row;
    if (Sets.size() < MaxSets && none_of(Sets, [&](const TargetSpec &Old) {
          return Old.machineKey() == Spec.machineKey();
        }))
      Sets.push_back(Spec);
  }
}

Error AimFlags::applyTo(CampaignPlan &Plan, Worker &Host) const {
  if (!isGiven())
    return Error::success();
  if (Diff.getNumOccurrences() > 1)
    return createStringError("--diff can be given only once");
  Patch Changes;
  if (Diff.getNumOccurrences())
    if (Error Failure = readPatch(Diff).moveInto(Changes))
      return Failure;
  for_each(Changes.Warnings, printWarning);
  Plan.Touched = std::move(Changes.Functions);
  Plan.OtherTouchedFiles = std::move(Changes.OtherFiles);

  std::optional<RunLineOverrides> Given;
  if (!Targets.namesTarget()) {
    Given = {Targets.overrides(), Pipelines.levels({})};
    if (Pipelines.namesSelector())
      Given->Selectors = Plan.Selectors;
    auto Touched = targetsOfBackends(Changes.Backends, Targets.overrides());
    if (!Touched)
      return Touched.takeError();
    if (!Touched->empty())
      Plan.Targets = std::move(*Touched);
  }

  constexpr double ReadingShare = 0.25;
  Clock::time_point Start = Clock::now(),
                    Deadline =
                        Plan.Seconds
                            ? secondsFromNow(ReadingShare * *Plan.Seconds)
                            : Clock::time_point::max();
  auto Otherwise = [&](StringRef FileTriple) {
    return configurationsWithoutLines(Plan, FileTriple);
  };
  TestReader Reader(Given, Otherwise, Plan.Tools, Host, printSkipped);
  Reader.addPatched(Changes.Tests, Deadline);
  for (const std::string &Path : Tests)
    if (Error Failure = Reader.addPath(Path, Deadline))
      return Failure;
  Plan.Tests = std::move(Reader.Groups);
  if (Plan.Seconds)
    *Plan.Seconds -= std::min(secondsSince(Start), *Plan.Seconds / 2);
  if (Plan.Tests.empty())
    printWarning(Diff + ": the patch has no test to mutate");

  if (!Given)
    return Error::success();
  if (isOnlyMutants()) {
    Plan.Targets.clear();
    Plan.Selectors.clear();
  }
  addTargetsOfTests(Plan.Tests, Plan.Targets);
  for (const TestGroup &Group : Plan.Tests)
    if (!is_contained(Plan.Selectors, Group.Config.Which))
      Plan.Selectors.push_back(Group.Config.Which);
  sort(Plan.Selectors);
  return Error::success();
}

} // namespace iselfuzz
