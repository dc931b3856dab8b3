#include "target/patterns/Review.h"

#include "support/Files.h"
#include "target/patterns/Inference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

StringRef PatternRemark::kindName() const {
  static constexpr StringLiteral Names[] = {"type-error", "tablegen-error",
                                            "never-matches", "never-selected"};
  return Names[What];
}

namespace {
class Reviewer {
public:
  Reviewer(const TableGenInput &Input, const Records &All,
           const ProcessEnd &Selector, const StringMap<bool> &WasSelected)
      : Input(Input), All(All), Types(All), Selector(Selector),
        Errors(readErrors(Selector.Errors)), WasSelected(WasSelected) {}

  PatternReview reviewAll();

private:
  void review(Record Def);
  void reviewUse(Record Def);
  bool foldIntoPattern(const TableGenError &Said);
  void addUntracedErrors();
  StringRef outermostInstruction(Term Result);
  PatternRemark &add(PatternRemark::Kind What, Record Def);
  std::string withFolder(StringRef Place) const;

  const TableGenInput &Input;
  const Records &All;
  ValueTypes Types;
  /// How TableGen fared when it made the selector.
  const ProcessEnd &Selector;
  /// Those that are not yet traced to a pattern.
  std::vector<TableGenError> Errors;
  const StringMap<bool> &WasSelected;
  PatternReview Review;
};
} // namespace

/// The dump names a file without its folder.
std::string Reviewer::withFolder(StringRef Place) const {
  for (const std::string &Folder : Input.IncludeFolders)
    if (sys::fs::exists(joinPath(Folder, Place.rsplit(':').first)))
      return Folder == "." ? Place.str() : joinPath(Folder, Place);
  return Place.str();
}

PatternRemark &Reviewer::add(PatternRemark::Kind What, Record Def) {
  PatternRemark &Added = Review.Remarks.emplace_back(
      PatternRemark{.What = What,
                    .Record = Def.name().str(),
                    .Pattern = sourceOf(Def).text()});
  for (StringRef Place : Def.places())
    Added.Places.push_back(withFolder(Place));
  Added.Places.erase(unique(Added.Places), Added.Places.end());
  return Added;
}

/// Names the first node of \p Typed that has no type left, or else several.
static bool blameFromDump(StringRef Typed, PatternRemark &Remark) {
  SmallVector<StringRef> Parts;
  if (Regex(R"(([^ (),:]+):\{ [^}]*\[\][^}]*\}(:\$[A-Za-z0-9_]+)?)")
          .match(Typed, &Parts))
    Remark.Reason = "TableGen has no type left for it.";
  else if (
      Regex(
          R"(([^ (),:]+):\{ [^}]*\[([^]]+ [^]]+)\][^}]*\}(:\$[A-Za-z0-9_]+)?)")
          .match(Typed, &Parts))
    Remark.Reason = formatv("It could be {0}: put a cast around it.",
                            join(split(Parts[2], ' '), " or "));
  else
    return false;
  Remark.Node = (Parts[1] + Parts.back()).str();
  return true;
}

/// Skips such as COPY_TO_REGCLASS, which no coverage probe counts.
StringRef Reviewer::outermostInstruction(Term Result) {
  if (WasSelected.contains(Result.head()))
    return Result.head();
  for (Term Argument : Result.arguments())
    if (StringRef Inner = outermostInstruction(Argument); !Inner.empty())
      return Inner;
  return "";
}

void Reviewer::reviewUse(Record Def) {
  std::vector<Term> Made = Def["ResultInstrs"].elements();
  auto Use = WasSelected.find(
      Made.empty() ? Def.name() : outermostInstruction(Made.front()));
  if (Use == WasSelected.end() || Use->second)
    return;
  PatternRemark &Remark = add(PatternRemark::NeverSelected, Def);
  Remark.Node = Use->first();
  Remark.Reason = "The campaign never selected this instruction.";
}

void Reviewer::review(Record Def) {
  if (!sourceOf(Def).isDag())
    return;
  auto [IsOff, Fault] = inferTypes(Def, All, Types);
  if (IsOff)
    return;
  ++Review.Patterns;
  std::optional<TableGenError> Said;
  if (auto Found =
          std::ranges::find(Errors, Def.name(), &TableGenError::Record);
      Found != Errors.end()) {
    Said = *Found;
    Errors.erase(Found);
  }
  // TableGen has the last word on whether types are consistent.
  bool IsUnheld = Fault && Fault->What == TypeFault::Unheld;
  if (!Said && !IsUnheld && (!Fault || Selector.succeeded()))
    return reviewUse(Def);

  PatternRemark &Remark = add(IsUnheld && !Said ? PatternRemark::NeverMatches
                                                : PatternRemark::TypeError,
                              Def);
  if (Said)
    Remark.TableGenSaid = Said->Message;
  if (Fault) {
    Remark.Node = Fault->Node;
    Remark.Reason = Fault->Reason;
    if (!Said && !IsUnheld && Selector.Signal)
      Remark.Reason += " TableGen ended with " + Selector.describe() + ".";
  } else if (!StringRef(Remark.TableGenSaid).contains_insensitive("type") ||
             !blameFromDump(Said->TypedPattern, Remark)) {
    Remark.What = PatternRemark::TableGenError;
  }
}

/// Whether \p Said belongs to a pattern that has a remark already. TableGen
/// repeats some errors in the name of a fragment, and gives others no name.
bool Reviewer::foldIntoPattern(const TableGenError &Said) {
  if (!Said.Record.empty())
    return All[Said.Record].isA("PatFrags") &&
           any_of(Review.Remarks, [&](const PatternRemark &Remark) {
             return Remark.What == PatternRemark::TypeError &&
                    Remark.TableGenSaid == Said.Message;
           });
  auto Unclaimed = make_filter_range(Review.Remarks, [](const auto &Remark) {
    return Remark.What == PatternRemark::TypeError &&
           Remark.TableGenSaid.empty();
  });
  if (!Said.Place.empty() || !hasSingleElement(Unclaimed))
    return false;
  Unclaimed.begin()->TableGenSaid = Said.Message;
  return true;
}

void Reviewer::addUntracedErrors() {
  auto Has = [&](PatternRemark::Kind What) {
    return is_contained(
        map_range(Review.Remarks, [](const auto &Each) { return Each.What; }),
        What);
  };
  for (const TableGenError &Said : Errors) {
    if (foldIntoPattern(Said))
      continue;
    PatternRemark Remark{.What = PatternRemark::TableGenError,
                         .Record = Said.Record,
                         .TableGenSaid = Said.Message};
    if (!Said.Place.empty())
      Remark.Places = {Said.Place};
    // While it builds the matcher, TableGen infers each pattern's types anew,
    // and does so in the name of the first fragment of all.
    if (All[Said.Record].isA("PatFrags") &&
        StringRef(Said.Message).starts_with("Type set is empty") &&
        Has(PatternRemark::NeverMatches))
      Remark.Reason = "TableGen names this fragment when it fails on a type "
                      "that no register class holds, whatever the pattern. See "
                      "those that never match.";
    Review.Remarks.push_back(std::move(Remark));
  }
  if (!Has(PatternRemark::TypeError) && !Has(PatternRemark::TableGenError))
    Review.Remarks.push_back(
        {.What = PatternRemark::TableGenError,
         .Places = {Input.File},
         .Reason = formatv("TableGen ended with {0}, and named no pattern.",
                           Selector.describe())});
}

PatternReview Reviewer::reviewAll() {
  for (StringRef Class : {"Instruction", "Pattern"})
    for (Record Def : All.allOf(Class))
      review(Def);
  if (!Selector.succeeded())
    addUntracedErrors();
  else if (!Review.Patterns)
    Review.Obstacle = "it has no patterns";
  stable_sort(Review.Remarks, [](const auto &A, const auto &B) {
    if (A.What != B.What || A.Places.empty() || B.Places.empty())
      return std::pair(A.What, A.Places.size() != 0) <
             std::pair(B.What, B.Places.size() != 0);
    return StringRef(A.Places[0]).compare_numeric(B.Places[0]) < 0;
  });
  return std::move(Review);
}

/// Most of a backend's instructions are in its description, even if the two are
/// of different versions.
static bool describes(const Records &All, const StringMap<bool> &Instructions) {
  size_t Known = count_if(All.allOf("Instruction"), [&](Record Def) {
    return Instructions.contains(Def.name());
  });
  return 2 * Known >= Instructions.size();
}

static PatternReview outOfBudget(const Budget &Limits) {
  return {.Obstacle = formatv("llvm-tblgen needs more than {0} CPU seconds or "
                              "{1} MiB; see --time and --memory",
                              static_cast<uint64_t>(Limits.CpuSeconds),
                              Limits.MemoryMiB)};
}

Expected<PatternReview> reviewPatterns(const TableGenInput &Input,
                                       const StringMap<bool> &WasSelected) {
  Expected<ProgramResult> Dump = runTableGen(Input, "-print-detailed-records");
  if (!Dump)
    return Dump.takeError();
  if (exhaustedBudget(Dump->End))
    return outOfBudget(Input.Limits);
  if (!Dump->End.succeeded())
    return createStringError(
        formatv("{0}: llvm-tblgen cannot read it ({1}):\n{2}", Input.File,
                Dump->End.describe(), StringRef(Dump->End.Errors).rtrim()));
  Expected<Records> All = Records::index(Dump->Output);
  if (!All)
    return createStringError(Input.Program + ": " + toString(All.takeError()));
  if (All->allOf("Target").empty())
    return createStringError(Input.File + ": defines no Target; name the file "
                                          "that includes all the others");
  if (!describes(*All, WasSelected))
    return createStringError(Input.File +
                             ": does not describe the campaign's target");

  Expected<ProgramResult> Selector = runTableGen(Input, "-gen-dag-isel");
  if (!Selector)
    return Selector.takeError();
  if (exhaustedBudget(Selector->End))
    return outOfBudget(Input.Limits);
  return Reviewer(Input, *All, Selector->End, WasSelected).reviewAll();
}

} // namespace iselfuzz
