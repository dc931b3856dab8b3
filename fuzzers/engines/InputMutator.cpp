#include "fuzzers/engines/InputMutator.h"

#include "fuzzers/mutate/Mutator.h"
#include "target/compile/SelectorSupport.h"

namespace iselfuzz {

static constexpr double FreshShare = 0.2, NewFlagsShare = 0.1;

/// Without a text, the mutators make a fresh program.
EngineInput InputMutator::blankInput(Random &Dice) const {
  EngineInput Blank{{.Kind = Dice.pick(Plan.Kinds)},
                    &Dice.pick(Plan.Targets),
                    Dice.pick(Plan.Levels)};
  if (!takesMIR(*Blank.Target))
    Blank.Case.Kind = CaseKind::IR;
  return Blank;
}

std::string InputMutator::makeFresh(uint64_t Seed) {
  Random Dice(Seed);
  return edit(blankInput(Dice), nullptr, Dice, MaxInputBytes);
}

std::string InputMutator::mutate(StringRef Parent, StringRef Donor,
                                 uint64_t Seed, size_t MaxBytes) {
  Random Dice(Seed);
  EngineInput Blank = blankInput(Dice);
  EngineInput Input =
      Dice.chance(FreshShare) ? Blank : EngineInput::parse(Parent, Plan);
  if (Dice.chance(NewFlagsShare)) {
    Input.OptLevel = Blank.OptLevel;
    // MIR names the registers of its feature set.
    if (Input.Case.Kind == CaseKind::IR)
      Input.Target = Blank.Target;
  }
  TestCase Other = EngineInput::parse(Donor, Plan).Case;
  return edit(std::move(Input), Donor.empty() ? nullptr : &Other, Dice,
              MaxBytes);
}

std::string InputMutator::edit(EngineInput Input, const TestCase *Donor,
                               Random &Dice, size_t MaxBytes) {
  size_t HeaderBytes = Input.header().size();
  if (MaxBytes <= HeaderBytes)
    return {};
  MutationRequest Request{*Input.Target};
  if (!Plan.Holds.empty())
    Request.Holds = Plan.Holds[Input.Target - Plan.Targets.data()];
  Request.MaxBytes = std::min(Request.MaxBytes, MaxBytes - HeaderBytes);
  std::optional<Mutant> Made = expectedToOptional(
      mutateCase({&Input.Case, Dice.next(), Donor}, Request, Host));
  if (!Made || Made->Case.Text.size() > Request.MaxBytes)
    return {};
  Input.Case = std::move(Made->Case);
  return Input.bytes();
}

std::string InputMutator::shrink(StringRef Parent, uint64_t Seed) {
  EngineInput Input = EngineInput::parse(Parent, Plan);
  StringRef Header = Parent.drop_back(Input.Case.Text.size());
  // What the judge never sees, such as comments, is the first to go.
  std::optional<Program> Smaller =
      expectedToOptional(adoptCase(Input.Case, *Input.Target, Host));
  if (Smaller && Smaller->Case.Text.size() >= Input.Case.Text.size())
    Smaller = shrinkCase(Input.Case, Seed, *Input.Target, Host);
  return Smaller ? (Header + Smaller->Case.Text).str() : "";
}

} // namespace iselfuzz
