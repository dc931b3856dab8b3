// Mutates IR.

#include "fuzzers/ir/Constraining.h"
#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/mutate/ThemeKeeper.h"
#include "fuzzers/mutate/ir/IRSpecimen.h"
#include "fuzzers/mutate/ir/Sanitize.h"
#include "fuzzers/steering/Traits.h"
#include "target/ir/IRText.h"
#include "target/profile/ProgramFilter.h"

#include "llvm/IR/Verifier.h"

namespace iselfuzz {

static constexpr Edit<IRSpecimen> Edits[] = {
    {"delete", 14, Growth::Shrinks, iredit::erase},
    {"constant", 16, Growth::Keeps, iredit::constant},
    {"opcode", 14, Growth::Keeps, iredit::opcode},
    {"operand", 7, Growth::Keeps, iredit::operand},
    {"flag", 6, Growth::Keeps, iredit::flag},
    {"type", 20, Growth::Keeps, iredit::type},
    {"address-space", 2, Growth::Keeps, iredit::addressSpace},
    {"replace", 8, Growth::Grows, iredit::replace},
    {"insert", 14, Growth::Grows, iredit::insert},
    {"split-block", 1, Growth::Grows, iredit::splitBlock}};

/// For a mutant that keeps a theme.
static constexpr Edit<IRSpecimen> NearEdits[] = {
    {"sibling", 12, Growth::Keeps, iredit::sibling},
    {"neighbour", 26, Growth::Keeps, iredit::neighbour},
    {"lane", 24, Growth::Keeps, iredit::lane},
    {"predicate", 14, Growth::Keeps, iredit::predicate},
    {"flag", 8, Growth::Keeps, iredit::oneFlag},
    {"swap", 7, Growth::Keeps, iredit::swap},
    {"second-use", 6, Growth::Grows, iredit::secondUse},
    {"user", 10, Growth::Grows, iredit::user},
    {"slot", 20, Growth::Keeps, iredit::slot},
    {"access", 9, Growth::Keeps, iredit::access},
    {"type", 9, Growth::Keeps, iredit::nextType},
    {"type", 3, Growth::Keeps, iredit::type},
    {"constant", 4, Growth::Keeps, iredit::constant},
    {"opcode", 2, Growth::Keeps, iredit::opcode},
    {"operand", 3, Growth::Keeps, iredit::operand},
    {"flag", 2, Growth::Keeps, iredit::flag},
    {"insert", 3, Growth::Grows, iredit::insert},
    {"split-block", 0.3, Growth::Grows, iredit::splitBlock},
    {"delete", 3, Growth::Shrinks, iredit::erase}};

static Program programOf(Module &M, const TargetSpec &Target) {
  return {{CaseKind::IR, printCompactly(M)}, traitsOf(M, Target.FeatureSet)};
}

static bool canBeParsed(StringRef Text, const TargetSpec &Target) {
  LLVMContext Context;
  return expectedToOptional(parseIR(Text, "", Context, &Target)).has_value();
}

std::optional<Mutant> mutateIR(const MutationTask &Task) {
  LLVMContext Context;
  auto Parse = [&](StringRef Text) {
    return expectedToOptional(parseSanitized(Text, Context, Task.Target))
        .value_or(nullptr);
  };
  std::unique_ptr<Module> Donor =
      Task.Donor.empty() ? nullptr : Parse(Task.Donor);
  Random Rng(Task.Seed);
  ProgramFilter Allowed(Task.Target.Limits);
  std::vector<std::string> Words = wordsOf(Task.Holds);
  Focus Insertable = irgen::forOneBlock(Task.Holds);
  std::optional<ThemeKeeper> Keeper;
  unsigned Attempts = Task.Keeps ? ThemeKeeper::Attempts : MutationAttempts;
  for (unsigned Attempt = 0; Attempt != Attempts; ++Attempt) {
    std::unique_ptr<Module> M = Parse(Task.Parent);
    if (!M)
      return std::nullopt;
    if (Task.Keeps && !Keeper)
      Keeper.emplace(*Task.Keeps, computationsOf(*M), Rng);
    IRSpecimen Subject(*M, Donor ? Donor->getFunction("f") : nullptr, Task,
                       Rng);
    Subject.Knobs.keepTo(Allowed);
    std::vector<std::string> Applied =
        Keeper ? Keeper->applyEdits<IRSpecimen>(Subject, NearEdits,
                                                iredit::splice, Attempt)
               : applyEdits<IRSpecimen>(Subject, Edits, iredit::splice, Task,
                                        Attempt);
    if (!Insertable.empty() && !verifyModule(*M) && !holdsAny(*M, Words) &&
        iredit::insertWord(Subject, Rng.pick(Insertable)))
      Applied.emplace_back("focus");
    if (Subject.F->hasFnAttribute(Attribute::StrictFP))
      irgen::constrainFloats(*M, Rng);
    // A function that only returns leaves nothing to mutate.
    if (Applied.empty() || (Subject.size() < 2 && !Task.Shrinks) ||
        verifyModule(*M) || !Allowed.excess(*M).empty())
      continue;
    // Printing drops the attributes that tell which calls have effects.
    if ((!Words.empty() && !holdsAny(*M, Words)) ||
        (Keeper && !Keeper->accepts(computationsOf(*M), Attempt)))
      continue;
    Mutant Made{programOf(*M, Task.Target), std::move(Applied)};
    StringRef Text = Made.Case.Text;
    if (Text.size() <= Task.MaxBytes && Text != Task.Parent &&
        (!Subject.NeedsReparsing || canBeParsed(Text, Task.Target)))
      return Made;
  }
  return std::nullopt;
}

Expected<Program> adoptIR(StringRef Text, const TargetSpec &Target) {
  LLVMContext Context;
  auto M = parseSanitized(Text, Context, Target);
  if (!M)
    return M.takeError();
  if (verifyModule(**M))
    return createStringError("it needs an attribute or a calling convention "
                             "that the judge does not know");
  if (std::string What = ProgramFilter(Target.Limits).excess(**M);
      !What.empty())
    return createStringError("the profile leaves out " + What);
  return programOf(**M, Target);
}

Expected<std::vector<Computation>> surveyIR(StringRef Text,
                                            const TargetSpec &Target) {
  LLVMContext Context;
  auto M = parseSanitized(Text, Context, Target);
  if (!M)
    return M.takeError();
  return computationsOf(**M);
}

} // namespace iselfuzz
