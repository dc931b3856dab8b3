#include "triage/store/RunRecord.h"

namespace iselfuzz {

static constexpr std::pair<StringLiteral, uint64_t Tally::*> TallyFields[] = {
    {"tried", &Tally::Tried},
    {"compiled", &Tally::Compiled},
    {"executed", &Tally::Executed},
    {"executed_odd", &Tally::ExecutedOdd},
    {"passes_checked", &Tally::PassesChecked},
    {"unknown_opcodes", &Tally::UnknownOpcodes},
    {"only_compiled", &Tally::OnlyCompiled},
    {"inconclusive", &Tally::Inconclusive}};

Tally &Tally::operator+=(const Tally &More) {
  for (auto [Key, Field] : TallyFields)
    this->*Field += More.*Field;
  return *this;
}

Tally RunRecord::total(StringRef SelectorName) const {
  Tally Sum;
  for (const auto &[Target, BySelector] : Tallies)
    if (auto Found = BySelector.find(SelectorName.str());
        Found != BySelector.end())
      Sum += Found->second;
  return Sum;
}

json::Value toJSON(const Tally &Counts) {
  json::Object Fields;
  for (auto [Key, Field] : TallyFields)
    Fields[Key] = Counts.*Field;
  return Fields;
}

static bool fromJSON(const json::Value &Stored, Tally &Counts,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && all_of(TallyFields, [&](const auto &Entry) {
           return Fields.mapOptional(Entry.first, Counts.*Entry.second);
         });
}

static json::Value toJSON(const ProgressSample &Sample) {
  return json::Object{{"seconds", Sample.Seconds},
                      {"programs", Sample.Programs}};
}

static bool fromJSON(const json::Value &Stored, ProgressSample &Sample,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("seconds", Sample.Seconds) &&
         Fields.map("programs", Sample.Programs);
}

json::Value toJSON(const RunRecord &Run) {
  json::Object Tallies;
  for (const auto &[Target, BySelector] : Run.Tallies) {
    json::Object Row;
    for (const auto &[Which, Counts] : BySelector)
      Row[Which] = Counts;
    Tallies[Target] = std::move(Row);
  }
  json::Object Reached;
  for (const auto &[Kind, Count] : Run.Reached)
    Reached[Kind] = Count;
  return json::Object{{"id", Run.Id},
                      {"seed", Run.Seed},
                      {"shard", Run.Shard},
                      {"llvm_version", Run.LLVMVersion},
                      {"start_time", Run.StartTime},
                      {"seconds", Run.Seconds},
                      {"cpu_seconds", Run.CpuSeconds},
                      {"codegen_seconds", Run.CodegenSeconds},
                      {"finished", Run.Finished},
                      {"errors", Run.Errors},
                      {"programs", Run.Programs},
                      {"defined", Run.Defined},
                      {"tallies", std::move(Tallies)},
                      {"timeline", Run.Timeline},
                      {"coverage", std::move(Reached)},
                      {"resume", Run.Resume}};
}

bool fromJSON(const json::Value &Stored, RunRecord &Run, json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  if (!Fields)
    return false;
  if (const json::Value *Resume = Stored.getAsObject()->get("resume"))
    Run.Resume = *Resume;
  return Fields.map("id", Run.Id) && Fields.map("seed", Run.Seed) &&
         Fields.map("shard", Run.Shard) &&
         Fields.map("llvm_version", Run.LLVMVersion) &&
         Fields.map("start_time", Run.StartTime) &&
         Fields.map("seconds", Run.Seconds) &&
         Fields.map("cpu_seconds", Run.CpuSeconds) &&
         Fields.mapOptional("codegen_seconds", Run.CodegenSeconds) &&
         Fields.map("finished", Run.Finished) &&
         Fields.mapOptional("errors", Run.Errors) &&
         Fields.map("programs", Run.Programs) &&
         Fields.map("defined", Run.Defined) &&
         Fields.map("tallies", Run.Tallies) &&
         Fields.map("timeline", Run.Timeline) &&
         Fields.mapOptional("coverage", Run.Reached);
}

} // namespace iselfuzz
