// Breeds mutants from a folder of cases, and says how fast that is and what
// they are like.
//
// usage: mutate-benchmark TARGET FOLDER GENERATIONS [OUT]
//
// Each generation has one mutant of each case of the one before, a quarter of
// them with a donor. OUT gets them all as files, for `iselfuzz check`.

#include "fuzzers/mutate/Mutator.h"
#include "oracles/core/Subject.h"
#include "support/Files.h"
#include "support/Random.h"
#include "target/profile/TargetChoice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>
#include <map>

using namespace iselfuzz;

static const ExitOnError Must("mutate-benchmark: ", 2);

/// The CPU time of the workers that have ended.
static double childSeconds() {
  return cpuSecondsUsed() - double(std::clock()) / CLOCKS_PER_SEC;
}

static void describe(unsigned Generation, ArrayRef<Program> Cases,
                     const TargetSpec &Target, Worker &Host) {
  size_t Bytes = 0, Longest = 0, Defined = 0;
  for (const Program &Each : Cases) {
    Bytes += Each.Case.Text.size();
    Longest = std::max(Longest, Each.Case.Text.size());
    Defined += Must(Subject::create(Each.Case, "f", Target, {},
                                    Toolchain::linked(), Host))
                   ->hasDefinedInput();
  }
  outs() << formatv("generation {0,3}: {1} cases, {2} bytes on average, {3} at "
                    "most, {4:P0} defined\n",
                    Generation, Cases.size(), Bytes / Cases.size(), Longest,
                    double(Defined) / Cases.size());
}

int main(int Argc, char **Argv) {
  serveJobsIfWorker(Argc, Argv);
  unsigned Generations = 0;
  if (Argc < 4 || Argc > 5 || !to_integer(Argv[3], Generations) || !Generations)
    Must(createStringError("usage: TARGET FOLDER GENERATIONS [OUT]"));
  TargetSpec Target = Must(chooseTarget(Argv[1]));
  Worker Host, Breeder;
  std::vector<Program> Cases =
      Must(loadCases(Argv[2], Target, Host, [](Error Cause) {
        errs() << toString(std::move(Cause)) << '\n';
      }));
  if (Cases.empty())
    Must(createStringError("the folder holds no case"));
  if (Argc == 5)
    Must(createFolder(Argv[4]));
  describe(0, Cases, Target, Host);

  double Before = childSeconds();
  Random Rng(1);
  std::map<std::string, unsigned> Edits;
  for (unsigned Generation = 1; Generation <= Generations; ++Generation) {
    std::vector<Mutation> Recipes;
    Recipes.reserve(Cases.size());
    for (const Program &Parent : Cases)
      Recipes.push_back({&Parent.Case, Rng.next(),
                         Rng.chance(0.25) ? &Rng.pick(Cases).Case : nullptr});
    std::vector<Mutant> Mutants = Must(mutateCases(Recipes, {Target}, Breeder));
    for (auto [Index, Made] : enumerate(Mutants)) {
      Edits["(fresh)"] += Made.Edits.empty();
      for (const std::string &Name : Made.Edits)
        ++Edits[Name];
      if (Argc == 5)
        Must(writeFile(formatv("{0}/{1}-{2}{3}", Argv[4], Index, Generation,
                               Made.Case.extension()),
                       Made.Case.Text));
    }
    Cases.assign(Mutants.begin(), Mutants.end());
    if (is_contained({1U, 10U, Generations}, Generation))
      describe(Generation, Cases, Target, Host);
  }

  Breeder.retire();
  outs() << formatv("{0:f2} ms of the worker's CPU time for each mutant\n",
                    1000 * (childSeconds() - Before) /
                        (Generations * Cases.size()));
  for (const auto &[Name, Count] : Edits)
    outs() << formatv("{0,8} {1}\n", Count, Name);
  return 0;
}
