#include "oracles/stages/MIRPatterns.h"

#include "support/compat/CodeGen.h"
#include "target/explain/ChangeWatch.h"
#include "target/ops/Operation.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace iselfuzz {

static unsigned weightOf(const ListedOperation &Generic) {
  using namespace TargetOpcode;
  enum { Glue, Move, Mask, Address, Computation, Carry };
  const Operation &Op = operationNamed(Generic.Step.Opcode);
  // Reduction would have made it a parameter, were it harmless.
  if (Op.Generic == G_GLOBAL_VALUE)
    return Address;
  if (Generic.IsGlue || Op.isIn(Family::Glue))
    return Glue;
  if (Op.isIn(Family::Move | Family::Artifact) ||
      is_contained({G_BR, G_BRCOND}, Op.Generic))
    return Move;
  // The legalizer puts these around most narrow values.
  if (is_contained({G_AND, G_OR, G_XOR, G_SEXT_INREG}, Op.Generic))
    return Mask;
  return Op.isIn(Family::CarryIn) ? Carry : Computation;
}

std::vector<SuspectStep> listMIRPatterns(const PassQuestion &Question,
                                         ObservedCompile Compile) {
  // Each listing takes time, and a large function has too many suspects anyway.
  constexpr size_t MaxInstructions = 300;
  std::vector<SuspectStep> Patterns;
  Listing Before;
  bool Selects = false;
  auto IsGeneric = [](const BlamedStep &Step) {
    return StringRef(Step.Opcode).starts_with("G_") ||
           StringRef(Step.Opcode).starts_with("llvm.");
  };
  auto Look = [&](const MachineFunction &MF) {
    Listing After = ChangeWatch::active()->list(MF);
    DenseSet<uint64_t> Kept;
    for (const ListedOperation &Each : After)
      Kept.insert(Each.Identity);
    const ListedOperation *Chief = nullptr;
    for (const ListedOperation &Each : Before)
      if (!Kept.contains(Each.Identity) && IsGeneric(Each.Step) &&
          (!Chief || weightOf(Each) >= weightOf(*Chief)))
        Chief = &Each;
    if (!Chief)
      return;
    SuspectStep Pattern{
        .Pass = SelectorPassName.str(),
        .Made = findChange(Before, After, ChangeWatch::active()->Taking),
        .Weight = weightOf(*Chief)};
    if (!Pattern.Made.Steps.empty())
      Pattern.Made.Steps[0] = Chief->Step;
    Patterns.push_back(std::move(Pattern));
    Before = std::move(After);
  };
  ChangeWatch Changes([&](const MachineFunction *MF) {
    if (MF)
      Look(*MF);
  });
  Changes.TakesStacks = true;
  auto Observe = [&](StringRef Pass, MachineFunction &MF) {
    if (MF.getName() != Question.Name)
      return false;
    Changes.IsOn = false;
    if (Pass == SelectorPassName) {
      if (Selects)
        Look(MF);
      return false;
    }
    Patterns.clear();
    Before = Changes.list(MF);
    Selects = Before.size() <= MaxInstructions;
    Changes.IsOn = Selects && hasProperty(MF, MachineProperty::RegBankSelected);
    return true;
  };
  consumeError(Compile(Question.Case, Observe, {}).takeError());
  return Patterns;
}

} // namespace iselfuzz
