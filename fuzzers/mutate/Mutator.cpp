#include "fuzzers/mutate/Mutator.h"

#include "fuzzers/Batches.h"
#include "fuzzers/mutate/Task.h"
#include "fuzzers/registry/Generators.h"
#include "support/Worker.h"

namespace iselfuzz {

//===-- Mutating ------------------------------------------------------------//

static auto carriedFields(Mutant &Made) {
  return std::tie(static_cast<Program &>(Made), Made.Edits);
}

namespace {
/// The MutationTasks of one job.
struct TaskBatch {
  TargetSpec Target;
  size_t MaxBytes = 0;
  unsigned LLVMVersion = 0;
  bool Shrinks = false;
  Focus Holds;
  std::vector<int64_t> Constants;
  /// The parent, the donor, the seed and the theme of each.
  std::vector<std::tuple<TestCase, std::string, uint64_t, std::optional<Theme>>>
      Recipes;
};
} // namespace

static Expected<std::vector<Mutant>> mutateInWorker(const TaskBatch &Batch) {
  std::vector<Mutant> Mutants;
  for (const auto &[Parent, Donor, Seed, Keeps] : Batch.Recipes) {
    MutationTask Task{Batch.Target,   Parent.Text,       Donor,        Seed,
                      Batch.MaxBytes, Batch.LLVMVersion, Batch.Shrinks};
    Task.Holds = Batch.Holds;
    Task.Constants = Batch.Constants;
    if (Keeps) {
      constexpr size_t Slack = 256;
      Task.Keeps = &*Keeps;
      Task.MaxBytes = std::max(Task.MaxBytes, Parent.Text.size() + Slack);
    }
    auto Mutate = Parent.Kind == CaseKind::IR ? mutateIR : mutateMIR;
    Mutants.push_back(Mutate(Task).value_or(Mutant()));
  }
  return Mutants;
}
static const Job MutateJob("mutate", mutateInWorker);

/// Adds a mutant for each of \p Recipes, with an empty text where there is
/// none.
static Error addMutants(ArrayRef<Mutation> Recipes,
                        const MutationRequest &Request, bool Shrinks,
                        Worker &Host, std::vector<Mutant> &Mutants) {
  TaskBatch Batch{Request.Target,
                  Request.MaxBytes,
                  Request.LLVMVersion,
                  Shrinks,
                  Request.Holds,
                  Request.Constants,
                  {}};
  for (const auto &[Parent, Seed, Donor, Keeps] : Recipes)
    Batch.Recipes.emplace_back(
        *Parent, Donor && Donor->Kind == Parent->Kind ? Donor->Text : "", Seed,
        Keeps ? std::optional(*Keeps) : std::nullopt);
  auto Reply = Host.run(MutateJob, Batch, /*CpuSeconds=*/5);
  if (!Reply)
    return Reply.takeError();
  append_range(Mutants, *Reply);
  return Error::success();
}

/// The first generated program that fits, or else the shortest.
static Expected<Program> freshProgram(CaseKind Kind, uint64_t Seed,
                                      const MutationRequest &Request,
                                      Worker &Host) {
  constexpr unsigned Draws = 32;
  // With a focus, the next stands in for one that cannot make the word.
  SmallVector<StringRef, 3> Sources = {"ir", "mir"};
  if (Kind == CaseKind::MIR)
    std::swap(Sources[0], Sources[1]);
  Sources.push_back("intrinsics");
  std::optional<Program> Shortest;
  for (unsigned Draw = 0; Draw != Draws; ++Draw) {
    Focus Holds;
    if (!Request.Holds.empty())
      Holds = {
          Request.Holds[(Seed + Draw / Sources.size()) % Request.Holds.size()]};
    const Generator &Source = *cantFail(
        findGenerator(Sources[Holds.empty() ? 0 : Draw % Sources.size()]));
    if (!Holds.empty() &&
        Source.weightOn(Request.Target, Request.LLVMVersion) == 0)
      continue;
    auto Drawn = Source.Generate({.Target = Request.Target,
                                  .Seed = Random::deriveSeed(Seed, Draw),
                                  .LLVMVersion = Request.LLVMVersion,
                                  .Holds = Holds},
                                 Host);
    if (!Drawn)
      return Drawn.takeError();
    for (Program &Each : *Drawn)
      if (!Shortest || Each.Case.Text.size() < Shortest->Case.Text.size())
        Shortest = std::move(Each);
    if (Shortest && Shortest->Case.Text.size() <= Request.MaxBytes)
      break;
  }
  if (!Shortest)
    return createStringError("cannot generate a case for " +
                             Request.Target.label());
  return std::move(*Shortest);
}

Expected<std::vector<Mutant>> mutateCases(ArrayRef<Mutation> Recipes,
                                          const MutationRequest &Request,
                                          Worker &Host) {
  constexpr size_t RecipesPerJob = 64;
  std::vector<Mutant> Mutants;
  auto Mutate = [&](ArrayRef<Mutation> Batch) {
    return addMutants(Batch, Request, /*Shrinks=*/false, Host, Mutants);
  };
  auto Skip = [&](const Mutation &) { Mutants.emplace_back(); };
  if (Error Failure = runInBatches(Recipes, RecipesPerJob, Mutate, Skip))
    return Failure;
  for (auto [Recipe, Made] : zip_equal(Recipes, Mutants))
    if (Made.Case.Text.empty() && Recipe.Keeps)
      Made.Case = *Recipe.Parent;
    else if (Made.Case.Text.empty())
      if (Error Failure =
              freshProgram(Recipe.Parent->Kind, Recipe.Seed, Request, Host)
                  .moveInto<Program>(Made))
        return Failure;
  return Mutants;
}

Expected<Mutant> mutateCase(const Mutation &Recipe,
                            const MutationRequest &Request, Worker &Host) {
  Expected<std::vector<Mutant>> Mutants = mutateCases(Recipe, Request, Host);
  if (!Mutants)
    return Mutants.takeError();
  return std::move(Mutants->front());
}

std::optional<Program> shrinkCase(const TestCase &Parent, uint64_t Seed,
                                  const TargetSpec &Target, Worker &Host) {
  std::vector<Mutant> Mutants;
  if (Parent.Text.empty() ||
      errorToBool(addMutants(Mutation{&Parent, Seed},
                             {Target, Parent.Text.size() - 1},
                             /*Shrinks=*/true, Host, Mutants)) ||
      Mutants.front().Case.Text.empty())
    return std::nullopt;
  return std::move(Mutants.front());
}

//===-- Adopting ------------------------------------------------------------//

static Expected<Program>
adoptInWorker(const std::pair<TestCase, TargetSpec> &Request) {
  const auto &[Case, Target] = Request;
  return (Case.Kind == CaseKind::IR ? adoptIR : adoptMIR)(Case.Text, Target);
}
static const Job AdoptJob("adopt", adoptInWorker);

Expected<Program> adoptCase(const TestCase &Case, const TargetSpec &Target,
                            Worker &Host) {
  return Host.run(AdoptJob, {Case, Target}, /*CpuSeconds=*/5);
}

TestCase caseFromBytes(StringRef Bytes) {
  return {Bytes.contains("\nbody:") ? CaseKind::MIR : CaseKind::IR,
          Bytes.str()};
}

} // namespace iselfuzz
