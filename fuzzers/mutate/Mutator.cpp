#include "fuzzers/mutate/Mutator.h"

#include "fuzzers/Batches.h"
#include "fuzzers/mutate/Task.h"
#include "fuzzers/registry/Generators.h"
#include "support/Worker.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

//===-- Programs in messages ------------------------------------------------//

static constexpr size_t FieldsPerMutant = 4, FieldsPerRecipe = 4;

/// The name of the generator that makes such cases.
static std::string nameOf(CaseKind Kind) {
  return Kind == CaseKind::IR ? "ir" : "mir";
}

static void append(Message &Reply, Mutant Made) {
  Reply.push_back(std::move(Made.Case.Text));
  Reply.push_back(join(Made.Traits, "\n"));
  Reply.emplace_back(Made.HasOddType ? "odd" : "");
  Reply.push_back(join(Made.Edits, "\n"));
}

static std::vector<std::string> linesOf(StringRef Text) {
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return {Lines.begin(), Lines.end()};
}

static Mutant decodeMutant(CaseKind Kind, ArrayRef<std::string> Fields) {
  return {{{Kind, Fields[0]}, linesOf(Fields[1]), !Fields[2].empty()},
          linesOf(Fields[3])};
}

//===-- Mutating ------------------------------------------------------------//

/// Request: the target, the size bound, the LLVM version and whether to shrink,
/// then each recipe's kind, parent, donor and seed. Reply: for each a mutant,
/// whose text is empty if there is none.
static Expected<Message> mutateInWorker(const Message &Request) {
  TargetSpec Target = decodeTarget(Request[0]);
  MutationTask Task{.Target = Target,
                    .MaxBytes = std::stoull(Request[1]),
                    .LLVMVersion = unsigned(std::stoul(Request[2])),
                    .Shrinks = !Request[3].empty()};
  Message Reply;
  for (auto Rest = ArrayRef(Request).drop_front(4); !Rest.empty();
       Rest = Rest.drop_front(FieldsPerRecipe)) {
    Task.Parent = Rest[1];
    Task.Donor = Rest[2];
    Task.Seed = std::stoull(Rest[3]);
    bool IsIR = Rest[0] == nameOf(CaseKind::IR);
    append(Reply, (IsIR ? mutateIR(Task) : mutateMIR(Task)).value_or(Mutant()));
  }
  return Reply;
}

static const Job MutateJob("mutate", mutateInWorker);

/// Adds a mutant for each of \p Recipes, with an empty text where there is
/// none.
static Error addMutants(ArrayRef<Mutation> Recipes,
                        const MutationRequest &Request, bool Shrinks,
                        Worker &Host, std::vector<Mutant> &Mutants) {
  Message Fields = {
      encodeTarget(Request.Target), std::to_string(Request.MaxBytes),
      std::to_string(Request.LLVMVersion), Shrinks ? "shrink" : ""};
  for (const auto &[Parent, Seed, Donor] : Recipes) {
    Fields.push_back(nameOf(Parent->Kind));
    Fields.push_back(Parent->Text);
    Fields.push_back(Donor && Donor->Kind == Parent->Kind ? Donor->Text : "");
    Fields.push_back(std::to_string(Seed));
  }
  Expected<Message> Reply = Host.run(MutateJob, Fields, /*CpuSeconds=*/5);
  if (!Reply)
    return Reply.takeError();
  for (auto [Index, Recipe] : enumerate(Recipes))
    Mutants.push_back(
        decodeMutant(Recipe.Parent->Kind,
                     ArrayRef(*Reply).drop_front(Index * FieldsPerMutant)));
  return Error::success();
}

/// The first generated program that fits, or else the shortest.
static Expected<Program> freshProgram(CaseKind Kind, uint64_t Seed,
                                      const MutationRequest &Request,
                                      Worker &Host) {
  constexpr unsigned Draws = 32;
  const Generator &Source = *cantFail(findGenerator(nameOf(Kind)));
  std::optional<Program> Shortest;
  for (unsigned Draw = 0; Draw != Draws; ++Draw) {
    auto Drawn = Source.Generate({.Target = Request.Target,
                                  .Seed = Random::deriveSeed(Seed, Draw),
                                  .LLVMVersion = Request.LLVMVersion},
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
    if (Made.Case.Text.empty())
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

/// From the target, the kind and the text to the program.
static Expected<Message> adoptInWorker(const Message &Request) {
  TargetSpec Target = decodeTarget(Request[0]);
  Expected<Program> Adopted = Request[1] == nameOf(CaseKind::IR)
                                  ? adoptIR(Request[2], Target)
                                  : adoptMIR(Request[2], Target);
  if (!Adopted)
    return Adopted.takeError();
  Message Reply;
  append(Reply, {std::move(*Adopted), {}});
  return Reply;
}

static const Job AdoptJob("adopt", adoptInWorker);

Expected<Program> adoptCase(const TestCase &Case, const TargetSpec &Target,
                            Worker &Host) {
  Expected<Message> Reply =
      Host.run(AdoptJob, {encodeTarget(Target), nameOf(Case.Kind), Case.Text},
               /*CpuSeconds=*/5);
  if (!Reply)
    return Reply.takeError();
  return Program(decodeMutant(Case.Kind, *Reply));
}

TestCase caseFromBytes(StringRef Bytes) {
  return {Bytes.contains("\nbody:") ? CaseKind::MIR : CaseKind::IR,
          Bytes.str()};
}

} // namespace iselfuzz
