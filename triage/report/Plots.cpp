// The HTML report's plots over time.

#include "triage/report/Report.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace iselfuzz {

namespace {
/// The time during which some run was going on. The days between the nights are
/// left out, and shards that ran side by side share their stretch.
class FuzzingClock {
public:
  explicit FuzzingClock(ArrayRef<RunRecord> OldestFirst) {
    for (const RunRecord &Run : OldestFirst) {
      double Start = Run.StartTime, End = Start + std::max(Run.Seconds, 0.0);
      if (!Stretches.empty() && Start <= Stretches.back().second)
        Stretches.back().second = std::max(Stretches.back().second, End);
      else
        Stretches.emplace_back(Start, End);
    }
  }

  /// How much of it had passed by \p Time, in seconds since 1970.
  double at(double Time) const {
    double Passed = 0;
    for (auto [Start, End] : Stretches)
      Passed += std::clamp(Time, Start, End) - Start;
    return Passed;
  }
  double total() const { return at(HUGE_VAL); }

private:
  std::vector<std::pair<double, double>> Stretches;
};

/// Values for equal slices of the fuzzing time.
struct Series {
  /// For the style sheet, and for the legend.
  std::string Class, Label;
  std::vector<double> Values;
};
} // namespace

/// The least of 2, 4, 6, 8, 10, 20, 40.. that reaches \p Value. Each has a
/// whole half.
static double roundUp(double Value) {
  Value = std::max(std::ceil(Value - 1e-6), 2.0);
  double Step = 2 * std::pow(10, std::ceil(std::log10(Value)) - 1);
  return Step * std::ceil(Value / Step);
}

/// \p Mark is where the report's period starts, from 0 to 1.
static std::string renderPlot(StringRef Title, ArrayRef<Series> Lines,
                              double Seconds, double Mark) {
  constexpr double Left = 42, Right = 372, Top = 8, Bottom = 104;
  auto X = [&](double Share) { return Left + Share * (Right - Left); };
  auto Y = [&](double Share) { return Bottom - Share * (Bottom - Top); };
  double Highest = 0;
  for (const Series &Line : Lines)
    Highest = std::max(Highest, *max_element(Line.Values));
  Highest = roundUp(Highest);

  std::string Text = formatv("<figure><figcaption>{0}</figcaption><svg "
                             "viewBox='0 0 380 124' role=img aria-label='{0}'>",
                             Title);
  if (Mark > 0 && Mark < 1)
    Text += formatv("<path class=period d='M{0} {1}H{2}V{3}H{0}z'><title>This "
                    "report's period</title></path>",
                    X(Mark), Top, Right, Bottom);
  for (auto [Share, Anchor] : {std::pair(0.0, "start"),
                               std::pair(0.5, "middle"), std::pair(1.0, "end")})
    Text +=
        formatv("<path class=grid d='M{0} {1}H{2}'/>"
                "<text x={3} y={4} text-anchor=end>{5:f0}</text>"
                "<text x={6} y=119 text-anchor={7}>{8}</text>",
                Left, Y(Share), Right, Left - 6, Y(Share) + 4, Share * Highest,
                X(Share), Anchor, formatDuration(Share * Seconds));
  std::string Legend;
  for (const Series &Line : Lines) {
    Text += formatv("<path class='line {0}' d='", Line.Class);
    for (auto [Index, Value] : enumerate(Line.Values))
      Text += formatv(
          "{0}{1:f1}H{2:f1}", Index ? "V" : formatv("M{0} ", Left).str(),
          Y(Value / Highest), X((Index + 1.0) / Line.Values.size()));
    Text += "'/>";
    Legend +=
        formatv("<span class='key {0}'>{1}</span> ", Line.Class, Line.Label);
  }
  return Text + "</svg>" + Legend + "</figure>\n";
}

/// How many findings of the verdict \p Which had been seen.
static Series findingsSeries(const Report &Told, Verdict Which,
                             const FuzzingClock &Clock) {
  constexpr size_t Slices = 110;
  std::vector<double> Counts(Slices);
  size_t Total = 0;
  for (const ReportedFinding &Each : Told.Findings) {
    if (Each.Found.verdict() != Which)
      continue;
    ++Total;
    double Share = Clock.at(Each.Found.firstTime()) / Clock.total();
    for (double &Count :
         drop_begin(Counts, std::min<size_t>(Share * Slices, Slices - 1)))
      ++Count;
  }
  return {nameOf(Which).str(), countOf(Total, Which), std::move(Counts)};
}

/// Programs per second, summed over the runs of each moment.
static Series throughputSeries(const Report &Told, const FuzzingClock &Clock) {
  constexpr size_t Slices = 55;
  double Width = Clock.total() / Slices, Programs = 0;
  std::vector<double> Rates(Slices);
  for (const RunRecord &Run : Told.Runs) {
    Programs += Run.Programs;
    double Start = Clock.at(Run.StartTime);
    std::vector<ProgressSample> Samples = Run.Timeline;
    Samples.push_back({Run.Seconds, Run.Programs});
    ProgressSample From;
    for (const ProgressSample &To : Samples) {
      if (To.Seconds <= From.Seconds || To.Programs < From.Programs)
        continue;
      double Rate = (To.Programs - From.Programs) / (To.Seconds - From.Seconds);
      for (auto [Index, Sum] : enumerate(Rates)) {
        double Overlap = std::min(Start + To.Seconds, (Index + 1) * Width) -
                         std::max(Start + From.Seconds, Index * Width);
        Sum += Rate * std::max(Overlap, 0.0) / Width;
      }
      From = To;
    }
  }
  return {"throughput", formatv("{0:f0} on average", Programs / Clock.total()),
          std::move(Rates)};
}

std::string renderPlots(const Report &Told) {
  FuzzingClock Clock(Told.Runs);
  double Seconds = Clock.total();
  if (!std::isnormal(Seconds))
    return "";
  double Mark = Clock.at(Told.Since) / Seconds;
  std::vector<Series> Found;
  for (Verdict Which : FindingVerdicts)
    Found.push_back(findingsSeries(Told, Which, Clock));
  // On one scale, selection failures would flatten all the others.
  return renderPlot("Findings over fuzzing time", ArrayRef(Found).drop_back(),
                    Seconds, Mark) +
         renderPlot("Selection failures over fuzzing time", Found.back(),
                    Seconds, Mark) +
         renderPlot("Throughput, in programs per second",
                    throughputSeries(Told, Clock), Seconds, Mark) +
         "<small>The time between runs is left out. Any shading marks this "
         "report's period.</small>";
}

} // namespace iselfuzz
