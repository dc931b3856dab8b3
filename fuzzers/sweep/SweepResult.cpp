#include "fuzzers/sweep/SweepResult.h"

#include "support/Files.h"
#include "target/versions/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <map>

namespace iselfuzz {

static constexpr int64_t FormatVersion = 1;

ArrayRef<StatusInfo> cellStatuses() {
  using enum CellStatus;
  static constexpr StatusInfo All[] = {
      {Legal, "legal", '=', "the rules take it as it is"},
      {Legalized, "legalized", '+', "the legalizer turns it into working code"},
      {Scaffolding, "scaffolding", '?',
       "the code around it fails, so nothing is known of it"},
      {Fails, "fails", 'F', "it cannot be legalized, mapped or selected"},
      {Loops, "loops", 'L', "the compiler does not finish"},
      {Crashes, "crashes", 'C', "the compiler dies, or its verifier objects"},
      {WrongCode, "wrong-code", 'W', "the result differs from the reference"},
  };
  return All;
}

const StatusInfo &describe(CellStatus Status) {
  return cellStatuses()[static_cast<size_t>(Status)];
}

/// "<4 x s16>" as "4xs16".
static std::string inFileName(StringRef Name) {
  std::string Safe;
  copy_if(Name, std::back_inserter(Safe),
          [](char C) { return isAlnum(C) || C == '_'; });
  return Safe;
}

std::string Cell::casePath() const {
  return "cases/" + inFileName(Key.Opcode) + "/" + inFileName(Key.Type) +
         (Key.OtherType.empty() ? "" : "-") + inFileName(Key.OtherType) +
         ".mir";
}

static ArrayRef<StringLiteral> namesOf(CellStatus) {
  static const auto Names =
      to_vector(map_range(cellStatuses(), std::mem_fn(&StatusInfo::Name)));
  return Names;
}

void mapFields(JSONFields &Fields, Cell &Result) {
  Fields.required("opcode", Result.Key.Opcode);
  Fields.required("type", Result.Key.Type);
  Fields.required("other_type", Result.Key.OtherType);
  Fields.required("status", Result.Status);
  Fields.required("executed", Result.Executed);
  Fields.required("detail", Result.Detail);
  Fields.sparse("regression", Result.IsRegression);
  Fields.derived("case", [&] { return Result.casePath(); });
}

void mapFields(JSONFields &Fields, SweepResult &Result) {
  Fields.version(FormatVersion);
  Fields.required("target", Result.Target);
  Fields.required("llvm", Result.LLVMVersion);
  Fields.required("types", Result.Types);
  Fields.required("cells", Result.Cells);
  Fields.sparse("changes", Result.Changes);
  Fields.sparse("worse_code", Result.Worse);
}

Expected<SweepResult> readSweep(StringRef Path) {
  std::string File =
      sys::fs::is_directory(Path) ? joinPath(Path, SweepFileName) : Path.str();
  Expected<std::string> Text = readTextFile(File);
  if (!Text)
    return Text.takeError();
  Expected<SweepResult> Result = json::parse<SweepResult>(*Text, "sweep");
  if (!Result)
    return createStringError(
        File + ": not the result of a sweep: " + toString(Result.takeError()));
  return Result;
}

static CellChange::Kind kindOfChange(CellStatus Before, CellStatus After) {
  if (works(After) && !works(Before))
    return CellChange::Kind::Fixed;
  // Wrong code is worse than any way of not compiling.
  if ((works(Before) && !works(After)) || After == CellStatus::WrongCode)
    return CellChange::Kind::Broke;
  return CellChange::Kind::Changed;
}

SweepDiff compareSweeps(const SweepResult &Before, const SweepResult &After) {
  std::map<CellKey, const Cell *> Earlier;
  auto UnderAnyVersion = [](CellKey Key) {
    Key.Opcode = storedOpcodeName(Key.Opcode).str();
    return Key;
  };
  for (const Cell &Old : Before.Cells)
    Earlier[UnderAnyVersion(Old.Key)] = &Old;
  SweepDiff Diff;
  for (const Cell &New : After.Cells) {
    auto Match = Earlier.extract(UnderAnyVersion(New.Key));
    if (!Match)
      continue;
    ++Diff.Shared;
    if (const Cell &Old = *Match.mapped(); Old.Status != New.Status)
      Diff.Changes.push_back({kindOfChange(Old.Status, New.Status), Old, New});
  }
  Diff.Unshared = Before.Cells.size() + After.Cells.size() - 2 * Diff.Shared;
  stable_sort(Diff.Changes, [](const CellChange &A, const CellChange &B) {
    return A.What < B.What;
  });
  return Diff;
}

} // namespace iselfuzz
