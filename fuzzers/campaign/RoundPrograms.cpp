#include "fuzzers/campaign/RoundPrograms.h"

#include "fuzzers/mutate/Mutator.h"
#include "support/Files.h"
#include "target/coverage/SelectorBlocks.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static std::vector<Program> newShapesOf(const Round &Next, Worker &Host) {
  std::vector<Program> All;
  // A source on which the worker dies just gives none.
  for (const ShapeSource &Source : Next.ShapeSources)
    if (auto Cut = expectedToOptional(cutShapes(Source, Next.Target, Host)))
      append_range(All, *Cut);
  return All;
}

static Expected<std::vector<Program>>
mutantsOf(const Round &Next, unsigned LLVMVersion, Worker &Host) {
  std::vector<Mutation> Recipes;
  Recipes.reserve(Next.Parents.size());
  for (auto [Index, Parent, Donor] : enumerate(Next.Parents, Next.Donors))
    Recipes.push_back({Parent.get(), Random::deriveSeed(Next.Seed, Index),
                       Donor.get(),
                       Next.Themes.empty() ? nullptr : Next.Themes[Index]});
  MutationRequest Request{Next.Target, Pool::MaxCaseBytes, LLVMVersion,
                          Next.Holds};
  if (Next.VariesShapes)
    Request.Constants = comparedConstants(Next.Target);
  auto Mutants = mutateCases(Recipes, Request, Host);
  if (!Mutants)
    return Mutants.takeError();
  std::vector<Program> Programs;
  std::ranges::move(*Mutants, std::back_inserter(Programs));
  if (!Next.Judged)
    return Programs;
  if (!Next.Themes.empty())
    return Novelty(*Next.Judged).chooseUnseen(Programs);
  return Novelty(*Next.Judged).choose(Programs, Next.Steer);
}

Expected<std::vector<Program>> programsOf(const Round &Next,
                                          unsigned LLVMVersion, Worker &Host) {
  if (Next.Source) {
    unsigned Count =
        Next.Count * (Next.Judged ? Novelty::CandidatesPerProgram : 1);
    auto Made = Next.Source->Generate({Next.Target, Next.Seed, Count,
                                       &Next.Steer, LLVMVersion, Next.Style,
                                       Next.Holds, Next.Aims.get(), Next.Along},
                                      Host);
    if (!Made || !Next.Judged)
      return Made;
    return Novelty(*Next.Judged).choose(*Made, Next.Steer);
  }
  if (Next.Parents.empty()) {
    std::vector<Program> Imports;
    Imports.reserve(Next.Imports.size());
    for (const SharedCase &Case : Next.Imports)
      Imports.push_back({.Case = *Case});
    return Imports;
  }
  Expected<std::vector<Program>> Programs = mutantsOf(Next, LLVMVersion, Host);
  if (Programs)
    for (auto [Place, Shape] : zip(*Programs, newShapesOf(Next, Host)))
      Place = std::move(Shape);
  return Programs;
}

Error savePrograms(ArrayRef<Program> Programs, const Round &Next,
                   StringRef Root) {
  std::string Folder = joinPath(Root, Next.Target.Name);
  if (Error Failure = createFolder(Folder))
    return Failure;
  for (auto [Index, Made] : enumerate(Programs)) {
    std::string Name =
        formatv("{0}-{1}.{2}.O{3}{4}", Next.Index, Index,
                Next.Target.FeatureSet, Next.OptLevel, Made.Case.extension());
    if (Error Failure = writeFile(joinPath(Folder, Name), Made.Case.Text))
      return Failure;
  }
  return Error::success();
}

} // namespace iselfuzz
