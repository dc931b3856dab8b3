#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

namespace iselfuzz {

static const Target *findBackend(const Triple &TheTriple) {
  static std::once_flag Once;
  std::call_once(Once, [] {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
  });
  std::string Ignored;
  return TargetRegistry::lookupTarget(TheTriple, Ignored);
}

static Error checkFeature(StringRef Feature, const MCSubtargetInfo &Info) {
  if (!Feature.starts_with("+") && !Feature.starts_with("-"))
    return createStringError("feature '" + Feature +
                             "' must start with + or -");
  for (const SubtargetFeatureKV &Known : Info.getAllProcessorFeatures())
    if (Feature.drop_front() == Known.Key)
      return Error::success();
  return createStringError("unknown feature '" + Feature + "' for " +
                           Info.getTargetTriple().str());
}

/// These backends die on any function if the processor lacks the triple's
/// width, which would pass for a crash.
static Error checkWidth(const MCSubtargetInfo &Info) {
  const Triple &TheTriple = Info.getTargetTriple();
  if (TheTriple.getArch() != Triple::x86_64 && !TheTriple.isRISCV())
    return Error::success();
  std::string Width = TheTriple.isArch64Bit() ? "64" : "32";
  if (Info.checkFeatures("+" + Width + "bit"))
    return Error::success();
  return createStringError("CPU '" + Info.getCPU() + "' cannot run the " +
                           Width + "-bit code of " + TheTriple.str());
}

Expected<std::unique_ptr<MCSubtargetInfo>>
createSubtargetInfo(const TargetSpec &Spec) {
  Triple TheTriple(Spec.TripleName);
  const Target *Backend = findBackend(TheTriple);
  if (!Backend)
    return createStringError("unknown target triple '" + Spec.TripleName + "'");
  // LLVM only warns of what it does not know, so ask a plain processor first.
  std::unique_ptr<MCSubtargetInfo> Plain(
      Backend->createMCSubtargetInfo(TheTriple, "", ""));
  if (!Spec.CPU.empty() && !Plain->isCPUStringValid(Spec.CPU))
    return createStringError("unknown CPU '" + Spec.CPU + "' for " +
                             Spec.TripleName);
  for (StringRef Feature : split(Spec.Features, ','))
    if (!Feature.empty())
      if (Error Failure = checkFeature(Feature, *Plain))
        return Failure;
  std::unique_ptr<MCSubtargetInfo> Info(
      Backend->createMCSubtargetInfo(TheTriple, Spec.CPU, Spec.Features));
  if (Error Failure = checkWidth(*Info))
    return Failure;
  return Info;
}

std::unique_ptr<TargetMachine> createTargetMachine(const TargetSpec &Spec,
                                                   CodeGenOptLevel Level) {
  Triple TheTriple(Spec.TripleName);
  TargetOptions Options;
  Options.MCOptions.ABIName = Spec.ABI;
  Options.MCOptions.AsmVerbose = true;
  Options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      findBackend(TheTriple)->createTargetMachine(
          TheTriple, Spec.CPU, Spec.Features, Options, std::nullopt,
          std::nullopt, Level));
}

DataLayout dataLayoutOf(const TargetSpec &Spec) {
  return DataLayout(Triple(Spec.TripleName).computeDataLayout(Spec.ABI));
}

void setTarget(Module &M, const TargetSpec &Spec) {
  M.setTargetTriple(Triple(Spec.TripleName));
  M.setDataLayout(dataLayoutOf(Spec));
}

} // namespace iselfuzz
