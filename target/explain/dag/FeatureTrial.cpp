// A pattern predicate is compiled code that reads the selector's subtarget. A
// backend sets that in its runOnMachineFunction, so the selector is begun on an
// empty function with other features, and stopped where LLVM's part starts.

#include "target/explain/dag/FeatureTrial.h"

#include "support/compat/CodeGen.h"
#include "support/compat/Hooks.h"
#include "support/compat/MC.h"
#include "support/compat/Triple.h"
#include "target/explain/Guard.h"
#include "target/explain/dag/DAGWatch.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

static thread_local bool InTrial = false;

namespace {
struct FeatureChange {
  std::string Flag;
  /// The features that it turns on or off, those that it implies included.
  FeatureBitset Effect;
};
} // namespace

/// Each change of one feature, those of the least effect first.
static std::vector<FeatureChange> changesOf(const MCSubtargetInfo &Subtarget) {
  std::vector<FeatureChange> Changes;
  for (const SubtargetFeatureKV &Feature :
       Subtarget.getAllProcessorFeatures()) {
    std::string Flag = Subtarget.hasFeature(Feature.Value) ? "-" : "+";
    Flag += keyOf(Feature);
    FeatureBitset After = MCSubtargetInfo(Subtarget).ApplyFeatureFlag(Flag);
    Changes.push_back({Flag, After ^ Subtarget.getFeatureBits()});
  }
  stable_sort(Changes, [](const FeatureChange &A, const FeatureChange &B) {
    return A.Effect.count() < B.Effect.count();
  });
  return Changes;
}

/// Those of the predicates \p Numbers that hold with \p Flag. It takes a new
/// target machine, since a simple backend has only one subtarget in each.
static SmallVector<unsigned> holdingWith(StringRef Flag,
                                         ArrayRef<unsigned> Numbers,
                                         SelectionDAGISel &Selector) {
  MachineFunction &Failed = *Selector.MF;
  const TargetMachine &Old = Failed.getTarget();
  std::string Features = Failed.getSubtarget().getFeatureString().str();
  Features += (Features.empty() ? "" : ",") + Flag.str();
  std::unique_ptr<TargetMachine> New(Old.getTarget().createTargetMachine(
      registryTriple(Old.getTargetTriple()), Old.getTargetCPU(), Features,
      Old.Options, Old.getRelocationModel(), Old.getCodeModel(),
      Old.getOptLevel()));

  Function &Model = Failed.getFunction();
  Function *Empty = Function::Create(Model.getFunctionType(),
                                     Model.getLinkage(), "", Model.getParent());
  Empty->copyAttributesFrom(&Model);
  Empty->addFnAttr("target-features", Features);
  MachineModuleInfo Functions(codeGenMachine(*New));
  Selector.runOnMachineFunction(Functions.getOrCreateMachineFunction(*Empty));
  return to_vector(make_filter_range(Numbers, [&](unsigned Number) {
    return Selector.CheckPatternPredicate(Number);
  }));
}

std::vector<std::vector<std::string>>
enablingFeatures(ArrayRef<unsigned> Numbers, SelectionDAGISel &Selector) {
  if (Numbers.empty())
    return {};
  SaveAndRestore Trial(InTrial, true);
  std::vector<std::vector<std::string>> Flags(Numbers.size());
  std::vector<std::vector<FeatureBitset>> Effects(Numbers.size());
  for (const FeatureChange &Tried : changesOf(Selector.MF->getSubtarget())) {
    // A backend may refuse a feature with a fatal error.
    auto Holding =
        guarded([&] { return holdingWith(Tried.Flag, Numbers, Selector); });
    auto IsImplied = [&](const FeatureBitset &Lesser) {
      return (Lesser & Tried.Effect) == Lesser;
    };
    for (auto [Number, Found, Known] : zip(Numbers, Flags, Effects))
      if (Holding && is_contained(*Holding, Number) &&
          none_of(Known, IsImplied)) {
        Found.push_back(Tried.Flag);
        Known.push_back(Tried.Effect);
      }
  }
  return Flags;
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using SelectHook = bool(SelectionDAGISel &, MachineFunction &);
SelectHook realSelectFunction asm("__real_" SELECT_FUNCTION);
SelectHook hookSelectFunction asm("__wrap_" SELECT_FUNCTION);

bool hookSelectFunction(SelectionDAGISel &Selector, MachineFunction &MF) {
  bool Changed = false;
  if (!InTrial)
    DAGWatch::followFunction(
        Selector, MF, [&] { Changed = realSelectFunction(Selector, MF); });
  return Changed;
}

} // namespace iselfuzz
