#include "fuzzers/engines/EnginePlan.h"

#include "support/Files.h"
#include "target/compile/OptionCheck.h"
#include "target/compile/SelectorSupport.h"
#include "target/profile/TargetChoice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

namespace iselfuzz {

static constexpr StringLiteral PlanFile = "plan.json";

static void mapFields(JSONFields &Fields, FocusStep &Step) {
  Fields.required("index", Step.Index);
  Fields.required("weight", Step.Weight);
}

static void mapFields(JSONFields &Fields, FocusWord &Word) {
  Fields.required("word", Word.Word);
  Fields.required("steps", Word.Steps);
}

static void mapFields(JSONFields &Fields, EnginePlan &Plan) {
  Fields.required("targets", Plan.Targets);
  Fields.required("levels", Plan.Levels);
  Fields.required("selectors", Plan.Selectors);
  Fields.required("kinds", Plan.Kinds);
  Fields.required("focus", Plan.Holds);
}

Error writeEnginePlan(const EnginePlan &Plan) {
  return writeFile(joinPath(Plan.ExchangeFolder, PlanFile),
                   formatv("{0}\n", toJSON(Plan)).str());
}

static Expected<EnginePlan> readStoredPlan(StringRef Folder) {
  std::string Path = joinPath(Folder, PlanFile);
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<EnginePlan> Plan = json::parse<EnginePlan>(*Text);
  if (!Plan)
    return createFileError(Path, Plan.takeError());
  Plan->ExchangeFolder = Folder;
  return Plan;
}

static StringRef settingOr(StringRef Variable, StringRef Default) {
  StringRef Value = std::getenv(Variable.str().c_str());
  return Value.empty() ? Default : Value;
}

/// Appends what \p Named makes of each word in \p Variable, or in \p Default.
template <typename T>
static Error readWords(StringRef Variable, StringRef Default, StringRef Choices,
                       std::optional<T> (*Named)(StringRef),
                       std::vector<T> &Values) {
  for (StringRef Word : split(settingOr(Variable, Default), ',')) {
    std::optional<T> Value = Named(Word);
    if (!Value)
      return createStringError(Variable + ": '" + Word + "' is none of " +
                               Choices);
    Values.push_back(*Value);
  }
  return Error::success();
}

static std::optional<unsigned> levelNamed(StringRef Name) {
  unsigned Level = 0;
  if (to_integer(Name, Level, 10) && Level <= 3)
    return Level;
  return std::nullopt;
}

static std::optional<Verdict> findingNamed(StringRef Name) {
  std::optional<Verdict> Named = valueNamed<Verdict>(Name);
  return Named && isFinding(*Named) ? Named : std::nullopt;
}

static Error readTargets(StringRef Default, EnginePlan &Plan) {
  std::string Host = Triple(sys::getProcessTriple()).getArchName().str();
  SmallVector<StringRef> Words;
  SplitString(settingOr("ISELFUZZ_LLC_OPTIONS", ""), Words);
  TargetOverrides Flags{.LlcOptions = {Words.begin(), Words.end()}};
  for (StringRef Name :
       split(settingOr("ISELFUZZ_TARGET", Default.empty() ? Host : Default),
             ',')) {
    Expected<std::vector<TargetSpec>> Sets = chooseTargets(Name, Flags);
    if (!Sets)
      return Sets.takeError();
    append_range(Plan.Targets, *Sets);
  }
  Judge Probe;
  for (const TargetSpec &Spec : Plan.Targets)
    if (Error Failure = checkLlcOptions(Probe.Compile.Tools, Spec, Probe.Host))
      return Failure;
  auto Lacks = keepTestable(Plan.Targets, Plan.Selectors, Probe.Host);
  if (!Lacks)
    return Lacks.takeError();
  if (Plan.Targets.empty())
    return createStringError(join(*Lacks, "; "));
  std::set<std::string> Warned;
  for (TargetSpec &Spec : Plan.Targets)
    if (Error Obstacle = Probe.checkCanRun(Spec)) {
      std::string Why = toString(std::move(Obstacle));
      if (Warned.insert(Spec.Name).second)
        WithColor::warning(errs(), "iselfuzz")
            << Why << "; the pass-by-pass check stands in\n";
      Spec.Runner.clear();
      Spec.WhyNotRun = std::move(Why);
    }
  return Error::success();
}

static Error readFindingRules(EnginePlan &Plan) {
  if (settingOr("ISELFUZZ_ABORT_ON", "") != "none")
    if (Error Failure =
            readWords("ISELFUZZ_ABORT_ON", "miscompile,crash,hang,verifier",
                      "miscompile, crash, hang, verifier, selection-failure",
                      findingNamed, Plan.AbortOn))
      return Failure;
  // OSS-Fuzz passes no variables to a fuzz target.
  std::string Shipped = resourcePath("share/iselfuzz/known-failures.txt");
  StringRef Path = settingOr("ISELFUZZ_KNOWN",
                             sys::fs::exists(Shipped) ? Shipped.c_str() : "");
  return Path.empty() ? Error::success()
                      : KnownFailures::read(Path).moveInto(Plan.Known);
}

static Expected<EnginePlan> readOwnPlan(StringRef ProgramPath) {
  StringRef Suffix = sys::path::filename(ProgramPath).split("--").second;
  auto [TargetName, SelectorNames] = Suffix.rsplit('-');
  if (!valueNamed<Selector>(SelectorNames)) {
    TargetName = Suffix;
    SelectorNames = "dag,gisel";
  }
  EnginePlan Plan{.Kinds = {CaseKind::IR}};
  if (Error Failure =
          readWords("ISELFUZZ_SELECTOR", SelectorNames, "dag, gisel, fast",
                    valueNamed<Selector>, Plan.Selectors))
    return Failure;
  if (is_contained(Plan.Selectors, Selector::GlobalISel))
    Plan.Kinds.push_back(CaseKind::MIR);
  if (Error Failure = readWords("ISELFUZZ_LEVEL", "0,1,2,2,2,3", "0, 1, 2, 3",
                                levelNamed, Plan.Levels))
    return Failure;
  if (Error Failure = readFindingRules(Plan))
    return Failure;
  if (Error Failure = readTargets(TargetName, Plan))
    return Failure;
  return Plan;
}

Expected<EnginePlan> readEnginePlan(StringRef ProgramPath) {
  StringRef Probes = settingOr("ISELFUZZ_COVERAGE", "blocks");
  if (Probes != "blocks" && Probes != "selection")
    return createStringError("ISELFUZZ_COVERAGE: '" + Probes +
                             "' is none of blocks, selection");
  StringRef Folder = settingOr(ExchangeVariable, "");
  Expected<EnginePlan> Plan =
      Folder.empty() ? readOwnPlan(ProgramPath) : readStoredPlan(Folder);
  if (Plan && Probes == "selection")
    Plan->Probes = Probing::Selection;
  return Plan;
}

} // namespace iselfuzz
