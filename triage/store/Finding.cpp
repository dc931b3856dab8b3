#include "triage/store/Finding.h"

#include "target/ir/TypeNames.h"
#include "triage/signature/Variant.h"
#include "triage/store/Sightings.h"
#include "triage/title/Title.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <chrono>
#include <ctime>

namespace iselfuzz {

std::set<Signature> Finding::names() const {
  std::set<Signature> All = Aliases;
  All.insert(Name);
  return All;
}

void Finding::nameAfterCase() {
  if (isFinding(Name.Kind))
    Aliases.insert(Name);
  Name = bugName(best());
  Aliases.erase(Name);
}

/// Another machine's clock may have been ahead when it stored \p Time.
static int64_t nowAndAfter(int64_t Time) {
  using namespace std::chrono;
  auto Now = system_clock::now().time_since_epoch();
  return std::max<int64_t>(duration_cast<microseconds>(Now).count(), Time + 1);
}

void Finding::markFailing() {
  if (isFixed()) {
    Status = FindingStatus::Back;
    StatusTime = std::time(nullptr);
  }
  CheckedTime = nowAndAfter(CheckedTime);
}

void Finding::markFixed() {
  if (!isFixed())
    StatusTime = std::time(nullptr);
  Status = FindingStatus::Fixed;
  // If it comes back, that a baseline once had it too is no excuse.
  best().Before.reset();
  CheckedTime = nowAndAfter(CheckedTime);
}

std::string Finding::bestFile() const {
  return ((Reduced ? "reduced" : "original") + best().Case.extension()).str();
}

uint64_t Finding::count() const {
  uint64_t Total = 0;
  for (const auto &[Run, Seen] : Sightings)
    Total += Seen.Count;
  return Total;
}

int64_t Finding::firstTime() const {
  int64_t First = 0;
  for (const auto &[Run, Seen] : Sightings)
    if (!First || Seen.FirstTime < First)
      First = Seen.FirstTime;
  return First;
}

bool Finding::isOlderThan(const Finding &Other) const {
  // Times are whole seconds, but the ids of runs sort as they began.
  auto Age = [](const Finding &Each) {
    return std::tuple(
        Each.firstTime(),
        Each.Sightings.empty() ? "" : firstRunOf(Each.Sightings.begin()->first),
        StringRef(Each.Id));
  };
  return Age(*this) < Age(Other);
}

std::string makeFindingId(const Finding &New) {
  std::string Target = New.Name.Target;
  std::ranges::replace_if(Target, [](char C) { return !isAlnum(C); }, '_');
  return formatv("{0}-{1}-{2}-{3:x-10}", nameOf(New.verdict()), Target,
                 nameOf(New.best().Which), xxh3_64bits(New.Name.str()) >> 24);
}

/// Finding the types is most of what loading a finding costs, and cases have
/// many lines in common.
static bool hasOnlyNativeTypes(StringRef Text, StringMap<bool> &ByLine) {
  return all_of(split(Text, '\n'), [&](StringRef Line) {
    auto [Known, IsNew] = ByLine.try_emplace(Line);
    if (IsNew)
      Known->second = all_of(typesIn(Line), isNativeType);
    return Known->second;
  });
}

static auto rankOf(const Finding &Ranked, StringMap<bool> &NativeByLine) {
  const FailingCase &Best = Ranked.best();
  Selector AtO0 = StringRef(Best.Target.TripleName).starts_with("aarch64")
                      ? Selector::GlobalISel
                      : Selector::Fast;
  bool IsDefault =
      Best.Which == Selector::DAG || (Best.OptLevel == 0 && Best.Which == AtO0);
  return std::tuple(!Ranked.isRegression(), Ranked.verdict(), !IsDefault,
                    !hasOnlyNativeTypes(Best.Case.Text, NativeByLine),
                    Ranked.Name.str());
}

void rankFindings(std::vector<Finding> &Findings) {
  StringMap<bool> NativeByLine;
  std::multimap<decltype(rankOf(Findings[0], NativeByLine)), Finding> Ranked;
  for (Finding &Each : Findings) {
    auto Rank = rankOf(Each, NativeByLine);
    Ranked.emplace(std::move(Rank), std::move(Each));
  }
  llvm::move(make_second_range(Ranked), Findings.begin());
}

static void mapFields(JSONFields &Fields, Sighting &Seen) {
  Fields.required("count", Seen.Count);
  Fields.required("first_time", Seen.FirstTime);
}

json::Object describeFinding(const Finding &Found, json::Object Others) {
  Others["verdict"] = nameOf(Found.verdict());
  Others["title"] = titleOf(Found.best()).str();
  Others["signature"] = Found.Name.withoutVariant();
  Others["variant"] = Found.Name.Variant;
  describeBaseline(Found.best(), Others);
  return Others;
}

/// Those that are stored as they are.
static void mapPlainFields(JSONFields &Fields, Finding &Found) {
  Fields.required("id", Found.Id);
  Fields.required("aliases", Found.Aliases);
  Fields.required("original", Found.Original);
  Fields.required("reduced", Found.Reduced);
  Fields.required("generator", Found.Generator);
  Fields.required("llvm_version", Found.LLVMVersion);
  Fields.required("llvm_revision", Found.LLVMRevision);
  Fields.required("types", Found.Types);
  Fields.required("targets", Found.Targets);
  Fields.required("sightings", Found.Sightings);
  Fields.required("status", Found.Status);
  Fields.required("status_time", Found.StatusTime);
  Fields.optional("checked_time", Found.CheckedTime);
}

json::Value toJSON(const Finding &Stored) {
  const FailingCase &Best = Stored.best();
  JSONFields Plain;
  mapPlainFields(Plain, const_cast<Finding &>(Stored));
  json::Object &Fields = Plain.Written;
  // These follow from the rest, and are here for readers.
  Fields["count"] = Stored.count();
  Fields["case"] = Stored.bestFile();
  Fields["command"] = Best.llcCommand(Stored.bestFile());
  if (Best.Seen.miscompile())
    Fields["args"] = Best.Seen.miscompile()->Input;
  for (const auto &[Key, Value] : Stored.UsersFields)
    Fields.try_emplace(Key, Value);
  return describeFinding(Stored, std::move(Fields));
}

bool fromJSON(const json::Value &Stored, Finding &Read, json::Path Where) {
  JSONFields Fields(Stored, Where);
  std::string Variant;
  mapPlainFields(Fields, Read);
  Fields.required("signature", Read.Name);
  Fields.optional("variant", Variant);
  if (!Fields.IsGood)
    return false;
  if (!Variant.empty())
    Read.Name.Variant = Variant;
  json::Value Ours = Read;
  for (const auto &[Key, Value] : *Stored.getAsObject())
    if (Key != "format" && Key != "args" && !Ours.getAsObject()->get(Key))
      Read.UsersFields[Key.str()] = Value;
  return true;
}

void upgradeFromFormat1(Finding &Read) {
  int64_t Latest = Read.StatusTime;
  for (const auto &[Run, Seen] : Read.Sightings)
    Latest = std::max(Latest, Seen.FirstTime);
  Read.CheckedTime = Latest * std::micro::den;

  // A replay may have changed the judgement, so the signatures have to tell.
  const Judgement &Seen = Read.best().Seen;
  std::string Variant = variantOf(Read.best());
  const Blame &Blamed = Seen.blame();
  bool NamesStep = Seen.miscompile() && !Blamed.Steps.empty() &&
                   Blamed.stage() != Blame::Stage::Combiner &&
                   (StringRef(Blamed.Steps[0].Opcode).starts_with("G_") ||
                    Blamed.Steps[0].Opcode == "COPY");
  if (Read.Name.Shape ||
      (dependsOnShape(Seen) && !NamesStep && Blamed.Pass != SelectorPassName))
    Read.Name.Variant = Variant;
  for (Signature Alias : std::exchange(Read.Aliases, {})) {
    Alias.Variant = Alias.Shape ? Variant : "";
    Read.Aliases.insert(Alias);
  }
}

} // namespace iselfuzz
