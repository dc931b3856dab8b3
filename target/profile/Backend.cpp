#include "target/profile/Backend.h"

#include "support/OwnBackend.h"
#include "support/compat/MC.h"
#include "support/compat/Passes.h"
#include "support/compat/Triple.h"
#include "support/compat/TypeKinds.h"
#include "target/arch/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

namespace iselfuzz {

static const codegen::RegisterCodeGenFlags CodeGenFlags;
// llc defines this one itself.
static cl::opt<std::string> BinutilsVersion("binutils-version", cl::Hidden);

static const Target *findBackend(const Triple &TheTriple) {
  static std::once_flag Once;
  std::call_once(Once, [] {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    if (const OwnBackend *Own = ownBackend())
      Own->Initialize();
  });
  // Triple knows no architecture from outside LLVM, so that goes by its name.
  if (TheTriple.getArch() == Triple::UnknownArch) {
    for (const Target &Candidate : TargetRegistry::targets())
      if (ownBackend() && TheTriple.getArchName() == Candidate.getName())
        return &Candidate;
    return nullptr;
  }
  std::string Ignored;
  return TargetRegistry::lookupTarget(registryTriple(TheTriple), Ignored);
}

/// LLVM only warns of what it does not know, so a plain processor is asked.
static std::unique_ptr<MCSubtargetInfo> plainProcessor(StringRef TripleName) {
  Triple TheTriple(TripleName);
  return std::unique_ptr<MCSubtargetInfo>(
      findBackend(TheTriple)->createMCSubtargetInfo(registryTriple(TheTriple),
                                                    "", ""));
}

Error checkCPU(StringRef TripleName, StringRef CPU) {
  if (CPU.empty() || plainProcessor(TripleName)->isCPUStringValid(CPU))
    return Error::success();
  return createStringError("unknown CPU '" + CPU + "' for " + TripleName);
}

Error checkFeatures(StringRef TripleName, StringRef Features) {
  std::unique_ptr<MCSubtargetInfo> Plain = plainProcessor(TripleName);
  for (StringRef Feature : split(Features, ',')) {
    Feature = Feature.trim();
    if (Feature.empty())
      continue;
    StringRef Name = SubtargetFeatures::StripFlag(Feature);
    if (none_of(Plain->getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &Known) {
                  return Name == keyOf(Known);
                }))
      return createStringError("unknown feature '" + Feature + "' for " +
                               TripleName);
  }
  return Error::success();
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
  if (Error Failure = checkCPU(Spec.TripleName, Spec.CPU))
    return Failure;
  if (Error Failure = checkFeatures(Spec.TripleName, Spec.Features))
    return Failure;
  std::unique_ptr<MCSubtargetInfo> Info(Backend->createMCSubtargetInfo(
      registryTriple(TheTriple),
      Spec.CPU.empty() ? architectureOf(TheTriple).DefaultCPU(TheTriple)
                       : Spec.CPU,
      Spec.Features));
  if (Error Failure = checkWidth(*Info))
    return Failure;
  return Info;
}

static thread_local DenseMap<const Target *, bool> UsesTypeKinds;

void useTypesOf(const TargetMachine &Machine) {
  setTypesHaveKinds(UsesTypeKinds.lookup(&Machine.getTarget()));
}

std::unique_ptr<TargetMachine> createTargetMachine(const TargetSpec &Spec,
                                                   CodeGenOptLevel Level) {
  Triple TheTriple(Spec.TripleName);
  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TheTriple);
  Options.BinutilsVersion =
      TargetMachine::parseBinutilsVersion(BinutilsVersion);
  Options.MCOptions.ABIName = Spec.ABI;
  Options.MCOptions.AsmVerbose = true;
  setTypesHaveKinds(false);
  std::unique_ptr<TargetMachine> Machine(
      findBackend(TheTriple)->createTargetMachine(
          registryTriple(TheTriple), Spec.CPU, Spec.Features, Options,
          codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
          Level));
  if (std::optional<uint64_t> Bytes = codegen::getExplicitLargeDataThreshold())
    Machine->setLargeDataThreshold(*Bytes);
  allowUnextendedArguments(*Machine);
  UsesTypeKinds[&Machine->getTarget()] = typesHaveKinds();
  return Machine;
}

Expected<std::string> withArch(StringRef TripleName, StringRef Arch) {
  Triple Changed(Triple::normalize(TripleName));
  findBackend(Changed); // Registers the backends.
  std::string Ignored;
  if (!TargetRegistry::lookupTarget(Arch, Changed, Ignored))
    return createStringError("unknown architecture '" + Arch + "' for -march");
  return Changed.str();
}

StringRef backendName(StringRef TripleName) {
  const Target *Backend = findBackend(Triple(Triple::normalize(TripleName)));
  return Backend ? Backend->getBackendName() : "";
}

bool canEmitObjects(const TargetSpec &Spec) {
  return !Spec.Simulator.TakesAssembly &&
         findBackend(Triple(Spec.TripleName))->hasMCAsmBackend();
}

/// Slower than asking the triple, so the answers are kept.
static DataLayout askBackendForLayout(const TargetSpec &Spec) {
  thread_local StringMap<std::string> Known;
  auto [Entry, IsNew] = Known.try_emplace(Spec.machineKey());
  if (IsNew)
    Entry->second =
        createTargetMachine(Spec)->createDataLayout().getStringRepresentation();
  return DataLayout(Entry->second);
}

DataLayout dataLayoutOf(const TargetSpec &Spec) {
  if (auto Layout = ownBackend()
                        ? std::nullopt
                        : layoutOfTriple(Triple(Spec.TripleName), Spec.ABI))
    return DataLayout(*Layout);
  return askBackendForLayout(Spec);
}

void setTarget(Module &M, const TargetSpec &Spec) {
  M.setTargetTriple(moduleTriple(Triple(Spec.TripleName)));
  M.setDataLayout(dataLayoutOf(Spec));
}

} // namespace iselfuzz
