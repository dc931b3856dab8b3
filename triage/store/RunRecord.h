// What one `iselfuzz run` did.

#pragma once

#include "support/JSONFields.h"
#include "triage/store/Review.h"

namespace iselfuzz {

/// Counts of programs, under one selector.
struct Tally {
  uint64_t Tried = 0, Compiled = 0, Executed = 0;
  /// Of the executed, the MIR programs that hold an odd type.
  uint64_t ExecutedOdd = 0;
  /// Where code is not run: checked pass by pass, and cut short by an opcode
  /// that the lifter lacks.
  uint64_t PassesChecked = 0, UnknownOpcodes = 0;
  /// Those with the verdicts `compiled` and `inconclusive`.
  uint64_t OnlyCompiled = 0, Inconclusive = 0;

  Tally &operator+=(const Tally &More);
};

struct ProgressSample {
  double Seconds = 0;
  uint64_t Programs = 0;
};

struct RunRecord {
  /// Unique among machines.
  std::string Id;
  uint64_t Seed = 0;
  /// Such as "2/8".
  std::string Shard = "1/1";
  std::string LLVMVersion;
  /// In seconds since 1970.
  int64_t StartTime = 0;
  double Seconds = 0, CpuSeconds = 0;
  /// Of CpuSeconds, those inside LLVM's code generator.
  double CodegenSeconds = 0;
  /// False if it was stopped or killed.
  bool Finished = false;
  /// Why it did not check all that it was asked to, each as valid UTF-8.
  std::vector<std::string> Errors;

  /// How many were judged.
  uint64_t Programs = 0;
  /// How many of them had an input on which they are defined.
  uint64_t Defined = 0;
  /// By target, then by selector.
  std::map<std::string, std::map<std::string, Tally>> Tallies;
  std::vector<ProgressSample> Timeline;
  /// How many features of each kind were reached, and how many cases "kept".
  std::map<std::string, uint64_t> Reached;

  /// Set if it had a baseline.
  std::optional<ChangeTally> Changes;
  std::string BaselineVersion;
  /// The commonest first.
  std::vector<WorseCase> Worse;
  /// The functions that its patch touches.
  std::vector<TouchedFunction> Touched;
  /// Where a later run would go on. Only the campaign reads it.
  json::Value Resume = nullptr;

  /// The sum over all targets.
  Tally total(StringRef SelectorName) const;
};

void mapFields(JSONFields &Fields, Tally &Counts);
void mapFields(JSONFields &Fields, RunRecord &Run);

} // namespace iselfuzz
