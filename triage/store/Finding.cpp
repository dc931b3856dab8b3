#include "triage/store/Finding.h"

#include "target/ir/TypeNames.h"
#include "triage/signature/Variant.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <chrono>
#include <ctime>

namespace iselfuzz {

static constexpr StringLiteral StatusNames[] = {"failing", "fixed", "back"};

StringRef statusName(FindingStatus Status) {
  return StatusNames[static_cast<int>(Status)];
}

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
        Each.Sightings.empty() ? "" : Each.Sightings.begin()->first, Each.Id);
  };
  return Age(*this) < Age(Other);
}

std::string makeFindingId(const Finding &New) {
  std::string Target = New.Name.Target;
  std::ranges::replace_if(Target, [](char C) { return !isAlnum(C); }, '_');
  return formatv("{0}-{1}-{2}-{3:x-10}", verdictName(New.verdict()), Target,
                 selectorName(New.best().Which),
                 xxh3_64bits(New.Name.str()) >> 24);
}

static auto rankOf(const Finding &Ranked) {
  const FailingCase &Best = Ranked.best();
  Selector AtO0 = StringRef(Best.Target.TripleName).starts_with("aarch64")
                      ? Selector::GlobalISel
                      : Selector::Fast;
  bool IsDefault =
      Best.Which == Selector::DAG || (Best.OptLevel == 0 && Best.Which == AtO0);
  return std::tuple(Ranked.verdict(), !IsDefault,
                    !all_of(typesIn(Best.Case.Text), isNativeType),
                    Ranked.Name.str());
}

void rankFindings(std::vector<Finding> &Findings) {
  std::multimap<decltype(rankOf(Findings[0])), Finding> Ranked;
  for (Finding &Each : Findings) {
    auto Rank = rankOf(Each);
    Ranked.emplace(std::move(Rank), std::move(Each));
  }
  llvm::move(make_second_range(Ranked), Findings.begin());
}

static json::Value toJSON(const Sighting &Seen) {
  return json::Object{{"count", Seen.Count}, {"first_time", Seen.FirstTime}};
}

static bool fromJSON(const json::Value &Stored, Sighting &Seen,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("count", Seen.Count) &&
         Fields.map("first_time", Seen.FirstTime);
}

json::Object describeFinding(const Finding &Found, json::Object Others) {
  Others["verdict"] = verdictName(Found.verdict());
  Others["signature"] = Found.Name.withoutVariant();
  Others["variant"] = Found.Name.Variant;
  return Others;
}

json::Value toJSON(const Finding &Stored) {
  const FailingCase &Best = Stored.best();
  json::Object Sightings;
  for (const auto &[Run, Seen] : Stored.Sightings)
    Sightings[Run] = toJSON(Seen);
  json::Object Fields{{"id", Stored.Id},
                      {"aliases", json::Array(Stored.Aliases)},
                      {"original", Stored.Original},
                      {"reduced", Stored.Reduced},
                      {"generator", Stored.Generator},
                      {"llvm_version", Stored.LLVMVersion},
                      {"llvm_revision", Stored.LLVMRevision},
                      {"types", json::Array(Stored.Types)},
                      {"targets", json::Array(Stored.Targets)},
                      {"sightings", std::move(Sightings)},
                      {"status", statusName(Stored.Status)},
                      {"status_time", Stored.StatusTime},
                      {"checked_time", Stored.CheckedTime},
                      // These follow from the rest, and are here for readers.
                      {"count", Stored.count()},
                      {"case", Stored.bestFile()},
                      {"command", Best.llcCommand(Stored.bestFile())}};
  if (Best.Seen.miscompile())
    Fields["args"] = Best.Seen.miscompile()->Input;
  for (const auto &[Key, Value] : Stored.UsersFields)
    Fields.try_emplace(Key, Value);
  return describeFinding(Stored, std::move(Fields));
}

bool fromJSON(const json::Value &Stored, Finding &Read, json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  auto MapSet = [&]<typename T>(StringLiteral Key, std::set<T> &Set) {
    std::vector<T> List;
    bool Good = Fields.map(Key, List);
    Set.insert(List.begin(), List.end());
    return Good;
  };
  std::string Status, Variant;
  if (!Fields || !Fields.map("id", Read.Id) ||
      !Fields.map("signature", Read.Name) ||
      !Fields.mapOptional("variant", Variant) ||
      !Fields.mapOptional("checked_time", Read.CheckedTime) ||
      !MapSet("aliases", Read.Aliases) ||
      !Fields.map("original", Read.Original) ||
      !Fields.map("reduced", Read.Reduced) ||
      !Fields.map("generator", Read.Generator) ||
      !Fields.map("llvm_version", Read.LLVMVersion) ||
      !Fields.map("llvm_revision", Read.LLVMRevision) ||
      !MapSet("types", Read.Types) || !MapSet("targets", Read.Targets) ||
      !Fields.map("sightings", Read.Sightings) ||
      !Fields.map("status", Status) ||
      !Fields.map("status_time", Read.StatusTime))
    return false;
  const auto *Name = find(StatusNames, Status);
  if (Name == std::end(StatusNames)) {
    Where.field("status").report("unknown value");
    return false;
  }
  Read.Status = static_cast<FindingStatus>(Name - StatusNames);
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
  if (Read.Name.Shape ||
      (dependsOnShape(Seen) && Seen.blame().stage() != Blame::Stage::Selector))
    Read.Name.Variant = Variant;
  for (Signature Alias : std::exchange(Read.Aliases, {})) {
    Alias.Variant = Alias.Shape ? Variant : "";
    Read.Aliases.insert(Alias);
  }
}

} // namespace iselfuzz
