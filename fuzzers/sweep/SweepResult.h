// What a sweep found, as it is stored and compared.

#pragma once

#include "fuzzers/sweep/CellCase.h"
#include "triage/store/Review.h"

namespace iselfuzz {

enum class CellStatus {
  Legal,
  Legalized,
  /// What failed is the code around the instruction, in each form that we have.
  Scaffolding,
  Fails,
  Loops,
  Crashes,
  WrongCode,
};

struct StatusInfo {
  CellStatus Status;
  StringLiteral Name;
  /// For the terminal.
  char Mark;
  StringLiteral Meaning;
};

ArrayRef<StatusInfo> cellStatuses();
const StatusInfo &describe(CellStatus Status);

inline bool works(CellStatus Status) { return Status <= CellStatus::Legalized; }
inline bool isFault(CellStatus Status) { return Status >= CellStatus::Fails; }

struct Cell {
  CellKey Key;
  CellStatus Status = CellStatus::Legal;
  /// How many inputs were run and compared.
  uint64_t Executed = 0;
  /// The compiler's message, the wrong result, or why nothing was run.
  std::string Detail;
  /// Set if it does not work, and was tried on a baseline.
  std::optional<bool> IsRegression = std::nullopt;

  /// Its case file, relative to the sweep's folder.
  std::string casePath() const;
};

struct SweepResult {
  /// Such as "x86_64:avx2".
  std::string Target;
  std::string LLVMVersion;
  /// The columns.
  std::vector<std::string> Types;
  /// Row by row.
  std::vector<Cell> Cells;
  /// Set if it had a baseline.
  std::optional<ChangeTally> Changes;
  std::vector<WorseCase> Worse;

  size_t countRegressions() const {
    return std::ranges::count(Cells, true, &Cell::IsRegression);
  }
};

void mapFields(JSONFields &Fields, Cell &Result);
void mapFields(JSONFields &Fields, SweepResult &Result);

inline constexpr StringLiteral SweepFileName = "sweep.json";

/// \p Path is a sweep's folder, or the JSON file in it.
Expected<SweepResult> readSweep(StringRef Path);

struct CellChange {
  enum class Kind { Broke, Fixed, Changed };
  Kind What;
  Cell Before, After;
};

inline ArrayRef<StringLiteral> namesOf(CellChange::Kind) {
  static constexpr StringLiteral Names[] = {"broke", "fixed", "changed"};
  return Names;
}

struct SweepDiff {
  /// What broke comes first.
  std::vector<CellChange> Changes;
  /// How many cells both sweeps have, and how many only one has.
  size_t Shared = 0, Unshared = 0;
};

SweepDiff compareSweeps(const SweepResult &Before, const SweepResult &After);

} // namespace iselfuzz
