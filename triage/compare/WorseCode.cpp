#include "triage/compare/WorseCode.h"

#include "support/Escape.h"
#include "target/compile/Code.h"
#include "triage/reduce/Reduce.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

using Words = std::vector<std::string>;

/// Those that \p These has more of than \p Those, once each.
static Words surplus(const Words &These, const Words &Those) {
  Words More;
  std::ranges::set_difference(These, Those, std::back_inserter(More));
  More.erase(unique(More), More.end());
  return More;
}

static bool hasMoreInstructions(const WorseCase &Measured) {
  return Measured.After.Instructions > Measured.Before.Instructions;
}

namespace {
/// Compiles cases of one target with the compiler under test and a yardstick.
struct Gauge {
  /// Nothing unless both give code.
  std::optional<std::pair<std::string, std::string>>
  compileBoth(const FailingCase &Case, bool Assembly) const;
  /// These two fill in their part of \p Measured, and say whether they could.
  bool countInstructions(const FailingCase &Case, WorseCase &Measured) const;
  bool countBytes(const FailingCase &Case, WorseCase &Measured) const;
  /// Nothing unless \p Case has grown.
  std::optional<WorseCase> growthOf(const FailingCase &Case) const;
  bool isDefined(const FailingCase &Case) const;
  bool yardstickIsWrong(FailingCase Case) const;

  Yardstick Against;
  Judge &TheJudge;
  std::string Comment;
};
} // namespace

std::optional<std::pair<std::string, std::string>>
Gauge::compileBoth(const FailingCase &Case, bool Assembly) const {
  CompileOptions Options = Case.options();
  Options.Mode = CompileMode::Quick;
  Options.Assembly = Assembly;
  auto Tested = expectedToOptional(
      TheJudge.prepare(Case.Case, Case.Function, Case.Target, {.Count = 0}));
  if (!Tested)
    return std::nullopt;
  auto Own = compileOwn(**Tested, Options, TheJudge);
  if (!Own || Own->Failure)
    return std::nullopt;
  auto Other =
      compileYardstick(**Tested, Case.Function, Options, Against, TheJudge);
  if (!Other || Other->Failure)
    return std::nullopt;
  return std::pair(std::move(Other->Output), std::move(Own->Output));
}

bool Gauge::countInstructions(const FailingCase &Case,
                              WorseCase &Measured) const {
  auto Both = compileBoth(Case, /*Assembly=*/true);
  if (!Both)
    return false;
  AssemblyListing Old(printableText(Both->first), Comment),
      New(printableText(Both->second), Comment);
  Measured.Before = {Old.Mnemonics.size(), 0, std::move(Old.Lines)};
  Measured.After = {New.Mnemonics.size(), 0, std::move(New.Lines)};
  Measured.Added = surplus(New.Mnemonics, Old.Mnemonics);
  Measured.Removed = surplus(Old.Mnemonics, New.Mnemonics);
  return true;
}

bool Gauge::countBytes(const FailingCase &Case, WorseCase &Measured) const {
  auto Both = compileBoth(Case, /*Assembly=*/false);
  if (!Both)
    return false;
  Measured.Before.Bytes = codeBytes(Both->first);
  Measured.After.Bytes = codeBytes(Both->second);
  return true;
}

std::optional<WorseCase> Gauge::growthOf(const FailingCase &Case) const {
  // Nobody reads more side by side, and the record of a run holds it all.
  constexpr size_t MaxLines = 300;
  WorseCase Measured{.Target = Case.Target.Name,
                     .Which = nameOf(Case.Which).str(),
                     .Against = nameOf(Against).str(),
                     .Text = printableText(Case.fileText())};
  if (!countInstructions(Case, Measured) || !countBytes(Case, Measured) ||
      !(hasMoreInstructions(Measured) ||
        Measured.After.Bytes > Measured.Before.Bytes))
    return std::nullopt;
  for (Words *Lines : {&Measured.Before.Assembly, &Measured.After.Assembly})
    if (Lines->size() > MaxLines) {
      Lines->resize(MaxLines);
      Lines->emplace_back("...");
    }
  Measured.Id = formatv("{0}-{1:x-10}", Measured.Which,
                        xxh3_64bits(Measured.Text + Measured.Against) >> 24);
  Measured.File = (Measured.Id + Case.Case.extension()).str();
  Measured.Command = Case.llcCommand(Measured.File);
  return Measured;
}

bool Gauge::isDefined(const FailingCase &Case) const {
  auto Tested = expectedToOptional(
      TheJudge.prepare(Case.Case, Case.Function, Case.Target, {.Count = 0}));
  return Tested && (*Tested)->hasDefinedInput();
}

/// Wrong code is often shorter.
bool Gauge::yardstickIsWrong(FailingCase Case) const {
  constexpr unsigned Inputs = 64;
  if (Against == Yardstick::SelectionDAG)
    Case.Which = Selector::DAG;
  auto Seen = expectedToOptional(
      Case.retry(Against == Yardstick::Baseline ? *TheJudge.Baseline : TheJudge,
                 CompileMode::Quick, Inputs));
  return Seen && Seen->miscompile();
}

SmallVector<Yardstick, 2> WorseCode::yardsticksFor(const FailingCase &Judged,
                                                   CodeChange Change,
                                                   bool ComparesSelectors) {
  SmallVector<Yardstick, 2> All;
  // Nobody asks for short code at -O0.
  if (!Judged.Seen.hasCode() || Judged.OptLevel == 0)
    return All;
  if (Change.Differs && Change.HasCode)
    All.push_back(Yardstick::Baseline);
  // MIR starts later than its twin, and so misses what IR passes do for that.
  if (ComparesSelectors && Judged.Which == Selector::GlobalISel &&
      Judged.Case.Kind == CaseKind::IR)
    All.push_back(Yardstick::SelectionDAG);
  return All;
}

/// What is past the capacity is not reduced, and stands for itself.
std::optional<WorseCase> WorseCode::countIfKnown(const WorseCase &New) {
  std::lock_guard Guard(Lock);
  for (WorseCase &Old : Cases)
    if (Old.explains(New)) {
      ++Old.Count;
      return Old;
    }
  return Cases.size() < Capacity ? std::nullopt : std::optional(New);
}

std::optional<WorseCase> WorseCode::consider(const FailingCase &Case,
                                             Yardstick Against, Judge &TheJudge,
                                             Clock::time_point Deadline) {
  const Gauge Meter{Against, TheJudge, commentStringOf(Case.Target)};
  std::optional<WorseCase> Whole = Meter.growthOf(Case);
  if (!Whole)
    return std::nullopt;
  if (std::optional<WorseCase> Known = countIfKnown(*Whole))
    return Known;

  // Without some of the same instructions, it would drift to a commoner cause.
  auto StillGrows =
      [&, StaysDefined = Meter.isDefined(Case)](const FailingCase &Candidate) {
        WorseCase Now;
        if (StaysDefined && !Meter.isDefined(Candidate))
          return false;
        if (!hasMoreInstructions(*Whole))
          return Meter.countBytes(Candidate, Now) &&
                 Now.After.Bytes > Now.Before.Bytes;
        return Meter.countInstructions(Candidate, Now) &&
               hasMoreInstructions(Now) &&
               surplus(Now.Added, Whole->Added) != Now.Added;
      };
  constexpr double MaxSeconds = 10;
  Reduction Done = shrinkWhile(Case, StillGrows, TheJudge,
                               std::min(Deadline, secondsFromNow(MaxSeconds)));
  std::optional<WorseCase> Least = Meter.growthOf(Done.Best);
  if (!Least || Meter.yardstickIsWrong(Done.Best) || childrenAbandoned())
    return std::nullopt;
  if (std::optional<WorseCase> Known = countIfKnown(*Least))
    return Known;
  Least->IsReduced = Done.Complete;
  std::lock_guard Guard(Lock);
  erase_if(Cases, [&](const WorseCase &Old) {
    Least->Count += Least->explains(Old) ? Old.Count : 0;
    return Least->explains(Old);
  });
  return Cases.emplace_back(std::move(*Least));
}

std::vector<WorseCase> WorseCode::cases() const {
  std::lock_guard Guard(Lock);
  std::vector<WorseCase> Ranked = Cases;
  std::ranges::stable_sort(Ranked, std::greater(), &WorseCase::Count);
  return Ranked;
}

} // namespace iselfuzz
