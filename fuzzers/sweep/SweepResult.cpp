#include "fuzzers/sweep/SweepResult.h"

#include "support/Files.h"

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

json::Value toJSON(const Cell &Result) {
  return json::Object{{"opcode", Result.Key.Opcode},
                      {"type", Result.Key.Type},
                      {"other_type", Result.Key.OtherType},
                      {"status", describe(Result.Status).Name},
                      {"executed", Result.Executed},
                      {"detail", Result.Detail},
                      {"case", Result.casePath()}};
}

json::Value toJSON(const SweepResult &Result) {
  return json::Object{{"version", FormatVersion},
                      {"target", Result.Target},
                      {"llvm", Result.LLVMVersion},
                      {"types", Result.Types},
                      {"cells", Result.Cells}};
}

static bool fromJSON(const json::Value &Stored, CellStatus &Status,
                     json::Path Where) {
  for (const StatusInfo &Known : cellStatuses())
    if (Stored.getAsString() == Known.Name) {
      Status = Known.Status;
      return true;
    }
  Where.report("unknown status");
  return false;
}

static bool fromJSON(const json::Value &Stored, Cell &Result,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("opcode", Result.Key.Opcode) &&
         Fields.map("type", Result.Key.Type) &&
         Fields.map("other_type", Result.Key.OtherType) &&
         Fields.map("status", Result.Status) &&
         Fields.map("executed", Result.Executed) &&
         Fields.map("detail", Result.Detail);
}

static bool fromJSON(const json::Value &Stored, SweepResult &Result,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  int64_t Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return false;
  if (Version != FormatVersion) {
    Where.field("version").report("unknown version");
    return false;
  }
  return Fields.map("target", Result.Target) &&
         Fields.map("llvm", Result.LLVMVersion) &&
         Fields.map("types", Result.Types) && Fields.map("cells", Result.Cells);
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

StringRef CellChange::kindName() const {
  static constexpr StringLiteral Names[] = {"broke", "fixed", "changed"};
  return Names[static_cast<size_t>(What)];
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
  for (const Cell &Old : Before.Cells)
    Earlier[Old.Key] = &Old;
  SweepDiff Diff;
  for (const Cell &New : After.Cells) {
    auto Match = Earlier.extract(New.Key);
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
