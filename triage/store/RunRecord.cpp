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

void mapFields(JSONFields &Fields, Tally &Counts) {
  for (auto [Key, Field] : TallyFields)
    Fields.optional(Key, Counts.*Field);
}

static void mapFields(JSONFields &Fields, ProgressSample &Sample) {
  Fields.required("seconds", Sample.Seconds);
  Fields.required("programs", Sample.Programs);
}

void mapFields(JSONFields &Fields, RunRecord &Run) {
  Fields.required("id", Run.Id);
  Fields.required("seed", Run.Seed);
  Fields.required("shard", Run.Shard);
  Fields.required("llvm_version", Run.LLVMVersion);
  Fields.required("start_time", Run.StartTime);
  Fields.required("seconds", Run.Seconds);
  Fields.required("cpu_seconds", Run.CpuSeconds);
  Fields.optional("codegen_seconds", Run.CodegenSeconds);
  Fields.required("finished", Run.Finished);
  Fields.optional("errors", Run.Errors);
  Fields.required("programs", Run.Programs);
  Fields.required("defined", Run.Defined);
  Fields.required("tallies", Run.Tallies);
  Fields.required("timeline", Run.Timeline);
  Fields.optional("coverage", Run.Reached);
  Fields.sparse("changes", Run.Changes);
  Fields.sparse("baseline_version", Run.BaselineVersion);
  Fields.sparse("worse_code", Run.Worse);
  Fields.sparse("touched_functions", Run.Touched);
  Fields.optional("resume", Run.Resume);
}

} // namespace iselfuzz
