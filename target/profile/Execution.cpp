#include "target/profile/Execution.h"

#include "support/compat/MC.h"
#include "target/arch/Architecture.h"
#include "target/profile/Convention.h"
#include "target/profile/Emulator.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

namespace iselfuzz {

bool hasFeature(const MCSubtargetInfo &Processor, StringRef Name) {
  return is_contained(enabledFeatures(Processor), Name);
}

static bool isHost(const Triple &Machine) {
  static const Triple Host(sys::getProcessTriple());
  return Host.getArch() == Machine.getArch();
}

/// The features of \p Processor that the host, which has its architecture,
/// lacks.
static SmallVector<StringRef> lackedByHost(const MCSubtargetInfo &Processor) {
  static const StringMap<bool> HostFeatures = sys::getHostCPUFeatures();
  SmallVector<StringRef> Lacked;
  // Only x86 names every feature that it lacks; AArch64 names a few it has.
  if (Processor.getTargetTriple().isAArch64())
    for (StringRef Extra : {"fullfp16", "dotprod", "bf16", "i8mm", "cssc"})
      if (hasFeature(Processor, Extra) && !HostFeatures.lookup(Extra))
        Lacked.push_back(Extra);
  for (StringRef On : enabledFeatures(Processor))
    if (auto Known = HostFeatures.find(On);
        Known != HostFeatures.end() && !Known->second)
      Lacked.push_back(On);
  return Lacked;
}

/// Refuses the options under which code needs what no runner gives it.
static Error checkOptionsAllowRunning(const TargetSpec &Spec) {
  const Architecture &Arch = architectureOf(Triple(Spec.TripleName));
  for (StringRef Option : Spec.LlcOptions) {
    StringRef Name = optionName(Option), Value = Option.split('=').second;
    StringRef Need = Name == "relocation-model" && Value.contains("rwpi")
                         ? "a static base register"
                         : Arch.NeedUnderOption(Name, Value);
    if (!Need.empty())
      return createStringError(Option + " needs " + Need +
                               "; the code would run without that option");
  }
  return Error::success();
}

/// The least and the most bits that the features and the options let a vector
/// register have. The second is 0 if there is no bound.
static std::pair<unsigned, unsigned>
promisedVectorBits(const TargetSpec &Spec, const MCSubtargetInfo &Processor) {
  const VectorLengths &Vectors =
      architectureOf(Processor.getTargetTriple()).Vectors;
  auto Bound = [&](const char *Which) {
    // A minimum of -1 stands for what the features promise.
    unsigned Bits = 0;
    to_integer(optionValue(Spec.LlcOptions, Vectors.OptionStem.str() + Which)
                   .value_or(""),
               Bits);
    return Bits;
  };
  constexpr unsigned LongestFeature = 65536;
  unsigned Least = Bound("min");
  for (unsigned Bits = 256; *Vectors.LengthFeature && Bits <= LongestFeature;
       Bits *= 2)
    if (hasFeature(Processor, formatv(Vectors.LengthFeature, Bits).str()))
      Least = std::max(Least, Bits);
  return {Least, Bound("max")};
}

static Error chooseVScales(TargetSpec &Spec, const MCSubtargetInfo &Processor) {
  const VectorLengths &Vectors =
      architectureOf(Processor.getTargetTriple()).Vectors;
  auto [Least, Most] = promisedVectorBits(Spec, Processor);
  for (unsigned Bits = 128; Bits <= Vectors.Longest; Bits *= 2)
    if (Bits >= Least && (!Most || Bits <= Most))
      Spec.Semantics.VScales.push_back(Bits / Vectors.BitsPerVScale);
  if (Spec.Semantics.VScales.empty())
    return createStringError("the options promise vectors of " +
                             Twine(Least ? Least : Most) +
                             " bits; QEMU has the powers of two from 128 to " +
                             Twine(Vectors.Longest));
  return Error::success();
}

/// Switches on those of \p Wanted that the emulator has, and returns the rest.
static SmallVector<StringRef> switchOn(std::vector<std::string> &Emulator,
                                       ArrayRef<StringRef> Wanted,
                                       StringRef Runner) {
  auto Try = [&](ArrayRef<StringRef> Features) {
    std::vector<std::string> Richer = Emulator;
    bool Starts = addCPUProperty(Richer, join(Features, "=true,") + "=true") &&
                  emulatorStarts(Richer, Runner);
    if (Starts)
      Emulator = std::move(Richer);
    return Starts;
  };
  SmallVector<StringRef> Lacked;
  // QEMU 7.2 has Zfh, where later ones have zfh.
  auto Lacks = [&](StringRef Name) {
    return !Try(Name) &&
           !Try(StringRef(Name.take_front().upper() + Name.drop_front().str()));
  };
  if (!Wanted.empty() && !Try(Wanted))
    copy_if(Wanted, std::back_inserter(Lacked), Lacks);
  return Lacked;
}

static std::string lackOf(StringRef Feature) {
  return ("this host cannot run it and the emulator lacks " + Feature +
          "; a host with the same features would")
      .str();
}

/// Leaves the emulator empty to run natively.
static Error chooseEmulator(TargetSpec &Spec, const Profile &Source,
                            const MCSubtargetInfo &Processor,
                            const Profile::Convention &Convention) {
  const Architecture &Arch = architectureOf(Processor.getTargetTriple());
  auto Enabled = [&](ArrayRef<std::string> Features) {
    SmallVector<StringRef> Names(Features.begin(), Features.end());
    erase_if(Names,
             [&](StringRef Name) { return !hasFeature(Processor, Name); });
    return Names;
  };
  // Only an emulator has more than one vector length.
  bool Scales = hasFeature(Processor, Arch.Vectors.Feature);
  bool MayBeNative = isHost(Processor.getTargetTriple()) && !Scales;
  if (MayBeNative && lackedByHost(Processor).empty())
    return Error::success();
  std::vector<std::string> Emulator =
      Convention.Emulator.empty() ? Source.Emulator : Convention.Emulator;
  if (Emulator.empty())
    return createStringError(
        "this host cannot run it, and the profile names no emulator");
  if (SmallVector<StringRef> Lacked = Enabled(Source.EmulatorLacks);
      !Lacked.empty()) {
    // Much code does without the instructions, and the rest traps.
    if (!MayBeNative || !Arch.SilentFeatures ||
        any_of(lackedByHost(Processor), [&](StringRef Name) {
          return is_contained(split(Arch.SilentFeatures, ','), Name);
        }))
      return createStringError(lackOf(Lacked[0]));
    Spec.WhyNotRun = lackOf(Lacked[0]);
    return Error::success();
  }
  SmallVector<StringRef> Lacked =
      switchOn(Emulator, Enabled(Source.EmulatorSwitches), Convention.Runner);
  append_range(Lacked, Enabled(Source.EmulatorMayLack));
  if (!Lacked.empty())
    Spec.WhyNotRun = lackOf(join(Lacked, " or "));
  if (Scales && is_contained(Emulator, "-cpu"))
    if (Error Failure = chooseVScales(Spec, Processor))
      return Failure;
  Spec.Emulator = std::move(Emulator);
  Spec.EmulatorDoubts = Source.EmulatorDoubts;
  return Error::success();
}

static Error chooseRunner(TargetSpec &Spec, const Profile &Source,
                          const MCSubtargetInfo &Processor) {
  if (Source.Simulator) {
    if (!Spec.ABI.empty() ||
        promisedVectorBits(Spec, Processor) != std::pair(0U, 0U))
      return createStringError("the simulator cannot be told the ABI or the "
                               "vector length that the options ask for");
    Spec.Runner = "simulator";
    Spec.Simulator = Source.Simulator;
    return Error::success();
  }
  auto Convention = chooseConvention(Spec, Source, Processor);
  if (!Convention)
    return Convention.takeError();
  if (Spec.ABI.empty())
    Spec.ABI = Convention->ABI;
  if (Error Obstacle = checkOptionsAllowRunning(Spec))
    return Obstacle;
  if (Error Obstacle = chooseEmulator(Spec, Source, Processor, *Convention))
    return Obstacle;
  adoptRunner(Spec, Source, *Convention);
  Spec.Semantics.HasExcessPrecision = Convention->HasExcessPrecision;
  Spec.Semantics.RoundsDynamically = Convention->RoundsDynamically;
  return Error::success();
}

void chooseExecution(TargetSpec &Spec, const Profile &Source,
                     const MCSubtargetInfo &Processor) {
  Spec.ABI = optionValue(Spec.LlcOptions, "target-abi").value_or("");
  Spec.Semantics.VScales.clear();
  if (Error Obstacle = chooseRunner(Spec, Source, Processor))
    Spec.WhyNotRun = toString(std::move(Obstacle));
}

} // namespace iselfuzz
