#include "cli/CheckTally.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static std::string counted(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

void CheckTally::addFile(const FilePlan &Plan) {
  LinesPassedOver += Plan.PassedOver.size();
  FilesLeftOut += Plan.Targets.empty() && Plan.Errors.empty();
}

void CheckTally::addVerdict(const CheckedCase &Checked) {
  ++Verdicts[Checked.Seen.verdict()];
  Regressions += Checked.isRegression();
  if (Checked.Change)
    Changes = Changes.value_or(ChangeTally()) += tallyOf(*Checked.Change);
}

std::string CheckTally::describeVerdicts() const {
  SmallVector<std::string> Parts;
  for (auto [Which, Count] : Verdicts)
    Parts.push_back(formatv("{0} {1}", Count, nameOf(Which)));
  return Parts.empty() ? "no verdict" : join(Parts, ", ");
}

void CheckTally::showProgress(size_t FilesDone) {
  using namespace std::chrono;
  auto Spent = duration_cast<seconds>(steady_clock::now() - Start);
  if (!ShowsProgress || (!OnTerminal && Spent < NextLogLine))
    return;
  NextLogLine = Spent + std::min<seconds>(Spent, 5min);
  IsDrawn = OnTerminal;
  // A line that wrapped could not be redrawn, so wrapping is off meanwhile.
  errs() << formatv("{0}{1}s: {2} of {3}; {4}{5}",
                    OnTerminal ? "\r\033[K\033[?7l" : "", Spent.count(),
                    FilesDone, counted(Files, "file"), describeVerdicts(),
                    OnTerminal ? "\033[?7h" : "\n")
                .str();
}

void CheckTally::clearProgress() {
  if (std::exchange(IsDrawn, false))
    errs() << "\r\033[K";
}

void CheckTally::printSummary(raw_ostream &OS) const {
  OS << counted(Files, "file") << ": " << describeVerdicts();
  if (Errors)
    OS << "; " << counted(Errors, "error");
  if (LinesPassedOver)
    OS << "; " << counted(LinesPassedOver, "RUN line") << " passed over";
  if (FilesLeftOut)
    OS << ", which left " << counted(FilesLeftOut, "file") << " unchecked";
  OS << '\n';
}

void CheckTally::printChanges(raw_ostream &OS) const {
  if (Changes)
    OS << Changes->describe() << ". Regressions: " << Regressions << '\n';
}

ExitStatus CheckTally::status() const {
  if (Errors)
    return ExitStatus::BadInput;
  auto Seen = make_first_range(Verdicts);
  bool Fails = any_of(Seen, isFinding);
  return exitStatus(Changes ? Regressions > 0 : Fails,
                    Fails || any_of(Seen, isClean));
}

} // namespace iselfuzz
