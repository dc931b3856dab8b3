#include "oracles/judge/OwnProcessor.h"

#include "target/ir/IRText.h"
#include "target/profile/Backend.h"
#include "target/profile/LlcOptions.h"
#include "target/profile/TargetChoice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

static constexpr StringLiteral CPUKey = "target-cpu",
                               FeaturesKey = "target-features",
                               ABIKey = "target-abi";

bool sharesProcessors(StringRef FileTriple, const TargetSpec &Target) {
  if (FileTriple.empty())
    return true;
  // RISC-V's CPUs, features and ABIs each hold the width.
  Triple Own(FileTriple), Wanted(Target.TripleName);
  return Own.isRISCV()
             ? Own.getArch() == Wanted.getArch()
             : backendName(FileTriple) == backendName(Target.TripleName);
}

/// The backends that read the module's flag take it for -target-abi.
static std::vector<std::string> optionsFor(const Module &M,
                                           const TargetSpec &Base) {
  std::vector<std::string> Options = Base.LlcOptions;
  Triple Machine(Base.TripleName);
  const auto *ABI = dyn_cast_or_null<MDString>(M.getModuleFlag(ABIKey));
  if (ABI && (Machine.isRISCV() || Machine.isLoongArch()) &&
      !optionValue(Options, ABIKey))
    Options.push_back("-target-abi=" + ABI->getString().str());
  return Options;
}

/// As in llc, the CPU of \p F takes the place of -mcpu, its features go before
/// those of -mattr, and what LLVM does not know is ignored.
static TargetSpec ownTarget(const Function &F, const TargetSpec &Base) {
  std::vector<StringRef> Features;
  for (StringRef Feature :
       split(F.getFnAttribute(FeaturesKey).getValueAsString(), ','))
    if (!Feature.empty() &&
        !errorToBool(checkFeatures(Base.TripleName, Feature)))
      Features.push_back(Feature);
  if (!Base.Features.empty())
    Features.emplace_back(Base.Features);
  StringRef OwnCPU = F.hasFnAttribute(CPUKey)
                         ? F.getFnAttribute(CPUKey).getValueAsString()
                         : StringRef(Base.CPU);
  std::string AllFeatures = join(Features, ",");
  for (const auto &Options :
       {optionsFor(*F.getParent(), Base), Base.LlcOptions})
    for (StringRef CPU : {OwnCPU, StringRef(Base.CPU)}) {
      if (CPU == Base.CPU && AllFeatures == Base.Features &&
          Options == Base.LlcOptions)
        return Base;
      if (auto Own =
              expectedToOptional(retarget(Base, CPU, AllFeatures, Options)))
        return std::move(*Own);
    }
  return Base;
}

static void stopRunning(TargetSpec &Target, std::string Why) {
  if (!Target.isExecuted())
    return;
  Target.Runner.clear();
  Target.WhyNotRun = std::move(Why);
}

static bool passesOnlyScalars(const Function &F) {
  return all_of(F.getFunctionType()->subtypes(), [](const Type *Ty) {
    return Ty->isVoidTy() || Ty->isIntOrPtrTy() || Ty->isFloatTy() ||
           Ty->isDoubleTy();
  });
}

/// The target for functions that keep their several processors. \p Own has
/// theirs, and the caller of \p Root will have that of \p Base.
static TargetSpec mixedTarget(const Function &Root, ArrayRef<TargetSpec> Own,
                              TargetSpec Base) {
  if (auto WithABI = expectedToOptional(retarget(
          Base, Base.CPU, Base.Features, optionsFor(*Root.getParent(), Base))))
    Base = std::move(*WithABI);
  auto RunsAlike = [&](const TargetSpec &Each) {
    return Each.Runner == Base.Runner && Each.Emulator == Base.Emulator;
  };
  if (all_of(Own, RunsAlike) && passesOnlyScalars(Root))
    return Base;
  stopRunning(Base, "it calls functions with other target-cpu or "
                    "target-features than its own; give them all the same");
  // llc would choose an ABI for each function.
  Base.ABI = optionValue(Base.LlcOptions, ABIKey).value_or("");
  return Base;
}

static void dropABIFlag(Module &M) {
  NamedMDNode *Flags = M.getModuleFlagsMetadata();
  if (!M.getModuleFlag(ABIKey))
    return;
  SmallVector<MDNode *> All(Flags->operands());
  Flags->clearOperands();
  for (MDNode *Flag : All)
    if (!Flag->getOperand(1).equalsStr(ABIKey))
      Flags->addOperand(Flag);
}

/// The target for \p Root, and whether it stands for all functions' attributes.
static std::pair<TargetSpec, bool> targetFor(const Function &Root,
                                             const TargetSpec &Base) {
  const Module &M = *Root.getParent();
  std::vector<TargetSpec> Own{ownTarget(Root, Base)};
  for (const Function &F : M)
    if (!F.isDeclaration() &&
        (F.getFnAttribute(CPUKey) != Root.getFnAttribute(CPUKey) ||
         F.getFnAttribute(FeaturesKey) != Root.getFnAttribute(FeaturesKey)))
      Own.push_back(ownTarget(F, Base));
  bool Agree = all_equal(map_range(Own, std::mem_fn(&TargetSpec::machineKey)));
  TargetSpec Target = Agree ? Own.front() : mixedTarget(Root, Own, Base);
  if (unsigned Bytes = M.getOverrideStackAlignment(); Bytes && Bytes != 16)
    stopRunning(Target, "the module's override-stack-alignment is not the "
                        "runner's 16 bytes");
  return {std::move(Target), Agree};
}

TargetSpec adoptOwnProcessor(Module &M, StringRef Name,
                             const TargetSpec &Base) {
  auto [Target, StandsForAll] = targetFor(*M.getFunction(Name), Base);
  dropABIFlag(M);
  if (StandsForAll)
    for (Function &F : M) {
      F.removeFnAttr(CPUKey);
      F.removeFnAttr(FeaturesKey);
    }
  return Target;
}

void adoptOwnProcessor(FunctionCase &MIR) {
  std::string &Text = MIR.Case.Text;
  StringRef Embedded = StringRef(Text).split("--- |").second.split('\n').second;
  if (!Embedded.contains("\"target-"))
    return;
  LLVMContext Context;
  auto M = expectedToOptional(
      parseIR(Embedded.split("\n...").first.split("\n---").first, "", Context,
              &MIR.Target));
  if (!M || !(*M)->getFunction(MIR.Name))
    return;
  auto [Target, StandsForAll] =
      targetFor(*(*M)->getFunction(MIR.Name), MIR.Target);
  MIR.Target = std::move(Target);
  // Printing the module again would renumber what the MIR refers to, so the
  // attributes are only renamed.
  const Regex Key("\"(target-(cpu|features))\"");
  while (StandsForAll && Key.match(Text))
    Text = Key.sub("\"original-\\1\"", Text);
}

} // namespace iselfuzz
