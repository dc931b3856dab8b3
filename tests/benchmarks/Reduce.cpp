// Buries each known bug in generated instructions, and times its reduction:
// with our own passes, and with llvm-reduce alone.
//
// usage: reduce-benchmark INDEX.tsv [SEED]
//
// The index has a header line, and then the columns file, verdict, triple, cpu,
// attrs, opt, selector, fails (LLVM versions), fine and args; "-" is empty.

#include "triage/reduce/Reduce.h"
#include "fuzzers/ir/IRGenerator.h"
#include "support/Files.h"
#include "support/Random.h"
#include "target/ir/IRText.h"
#include "target/profile/TargetChoice.h"
#include "triage/reduce/Search.h"
#include "triage/signature/Cause.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace iselfuzz;

static constexpr unsigned Noise = 200, Slack = 2;
static constexpr double MaxMedianSeconds = 20;
static const ExitOnError Must("reduce-benchmark: ", 2);

namespace {
struct Row {
  StringRef File, TripleName, CPU, Features, Level, Which, Versions, Input;
};
} // namespace

static std::vector<Row> rowsOf(StringRef Index) {
  std::vector<Row> Rows;
  for (StringRef Line : split(Index.split('\n').second.rtrim(), '\n')) {
    SmallVector<StringRef> Cells(split(Line, '\t'));
    if (Cells.size() < 10 || Cells[5].size() != 2 ||
        !valueNamed<Selector>(Cells[6]))
      Must(createStringError("not a row of an index: " + Line));
    replace(Cells, StringRef("-"), StringRef());
    Rows.push_back({Cells[0], Cells[2], Cells[3], Cells[4], Cells[5], Cells[6],
                    Cells[7], Cells[9]});
  }
  return Rows;
}

static FailingCase load(const Row &Known, StringRef Folder, Judge &TheJudge) {
  FailingCase Failing{
      .Case = {.Text = Must(readTextFile(joinPath(Folder, Known.File)))},
      .Target = Must(chooseTarget("", {.TripleName = Known.TripleName.str(),
                                       .CPU = Known.CPU.str(),
                                       .Features = Known.Features.str()})),
      .Which = valueNamed<Selector>(Known.Which).value_or(Selector::DAG),
      .OptLevel = static_cast<unsigned>(Known.Level[1] - '0')};
  if (!Known.Input.empty())
    Failing.Seen.Outcome = Miscompile{.Input = Known.Input.str()};
  Failing.Seen = Must(Failing.retry(TheJudge, CompileMode::Thorough));
  return Failing;
}

/// Random code meets other failures first, above all under GlobalISel. So it is
/// added a little at a time, and kept only if the original failure still shows.
static std::optional<FailingCase> bury(const FailingCase &Original,
                                       uint64_t Seed, Judge &TheJudge) {
  constexpr unsigned Portion = 20, MaxTries = 2000, Inputs = 256;
  unsigned Goal = countInstructions(Original.Case) + Noise;
  FailingCase Buried = Original;
  for (unsigned Try = 0; Try < MaxTries; ++Try) {
    LLVMContext Context;
    auto M = Must(parseIR(Buried.Case.Text, "", Context, &Buried.Target));
    buryFunction(*M->getFunction("f"), Portion, Buried.Target.Semantics,
                 Random::deriveSeed(Seed, Try));
    FailingCase Next = Buried;
    Next.Case.Text = printIR(*M);
    Next.Seen = Must(Next.retry(TheJudge, CompileMode::Thorough,
                                Original.Seen.miscompile() ? Inputs : 0));
    // The new code only stores, so a wrong result is the original's doing.
    if (Next.Seen.verdict() != Original.Seen.verdict() ||
        (Next.Seen.miscompile()
             ? StringRef(Next.Seen.miscompile()->Expected).starts_with("at ")
             : !keepsCause(Original, Next.Seen)))
      continue;
    Buried = std::move(Next);
    if (countInstructions(Buried.Case) >= Goal)
      return Buried;
  }
  return std::nullopt;
}

static double median(std::vector<double> Times) {
  sort(Times);
  return Times[Times.size() / 2];
}

int main(int Argc, char **Argv) {
  serveJobsIfWorker(Argc, Argv);
  uint64_t Seed = 1;
  if (Argc < 2 || Argc > 3 || (Argc == 3 && !to_integer(Argv[2], Seed)))
    Must(createStringError("usage: reduce-benchmark INDEX.tsv [SEED]"));
  Must(findLlvmReduce());
  std::string Index = Must(readTextFile(Argv[1]));
  Judge TheJudge;
  std::vector<double> Times, AloneTimes;
  bool AllHold = true;
  for (const Row &Known : rowsOf(Index)) {
    if (!is_contained(split(Known.Versions, ','), utostr(LLVM_VERSION_MAJOR)))
      continue;
    FailingCase Original =
        load(Known, sys::path::parent_path(Argv[1]), TheJudge);
    std::optional<FailingCase> Buried;
    if (isFinding(Original.Seen.verdict()))
      Buried = bury(Original, Seed, TheJudge);
    if (!Buried) {
      outs() << Known.File << ": FAILED: does not fail, bare or buried\n";
      AllHold = false;
      continue;
    }
    Clock::time_point Start = Clock::now();
    FailingCase Best = Must(reduce(*Buried, TheJudge)).Best;
    Times.push_back(secondsSince(Start));
    Start = Clock::now();
    Reduction Alone = Must(reduce(*Buried, TheJudge, {.UseOwnPasses = false}));
    AloneTimes.push_back(secondsSince(Start));
    // The bare case may have needless operations too, which are no part of it.
    FailingCase Bare = Must(reduce(Original, TheJudge)).Best;
    bool Holds = countInstructions(Best.Case) <=
                     countInstructions(Original.Case) + Slack &&
                 keepsCause(Original, Best.Seen) &&
                 signatureOf(Best) == signatureOf(Bare);
    outs() << formatv("{0,-32} {1} -> {2} (bare: {3}) {4,5:f1} s  {5}\n",
                      Known.File, countInstructions(Buried->Case),
                      countInstructions(Best.Case),
                      countInstructions(Original.Case), Times.back(),
                      signatureOf(Best).str());
    outs() << formatv("{0,-32} {1} -> {2} {3,5:f1} s  {4}\n",
                      "  llvm-reduce alone", countInstructions(Buried->Case),
                      countInstructions(Alone.Best.Case), AloneTimes.back(),
                      Alone.Trouble);
    if (!Holds)
      outs() << "FAILED; wanted " << signatureOf(Bare).str() << '\n'
             << Best.Case.Text;
    outs().flush();
    AllHold &= Holds;
  }
  if (Times.empty())
    Must(createStringError("no case was reduced"));
  double Median = median(Times), AloneMedian = median(AloneTimes);
  outs() << formatv("median {0:f1} s, longest {1:f1} s\n", Median,
                    *max_element(Times));
  outs() << formatv("llvm-reduce alone: median {0:f1} s, longest {1:f1} s; "
                    "ratio of the medians {2:f1}\n",
                    AloneMedian, *max_element(AloneTimes),
                    AloneMedian / Median);
  return AllHold && Median < MaxMedianSeconds ? 0 : 1;
}
