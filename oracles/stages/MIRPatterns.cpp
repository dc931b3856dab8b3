#include "oracles/stages/MIRPatterns.h"

#include "support/compat/CodeGen.h"
#include "target/explain/ChangeWatch.h"
#include "target/ops/Operation.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace iselfuzz {

static unsigned weightOf(const ListedOperation &Generic) {
  const Operation &Op = operationNamed(Generic.Step.Opcode);
  if (Generic.IsGlue || Op.isIn(Family::Glue))
    return 0;
  return Op.isIn(Family::Move | Family::Artifact) ? 1 : 2;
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
      Kept.insert(Each.Identity >> 1);
    SuspectStep Pattern{SelectorPassName.str()};
    bool IsOver = false;
    for (const ListedOperation &Each : Before)
      if (!Kept.contains(Each.Identity >> 1) && IsGeneric(Each.Step)) {
        Pattern.Weight = std::max(Pattern.Weight, weightOf(Each));
        IsOver = true;
      }
    if (!IsOver)
      return;
    Pattern.Made = findChange(Before, After, ChangeWatch::active()->Taking);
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
