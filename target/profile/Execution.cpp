#include "target/profile/Execution.h"

#include "target/arch/Architecture.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/TargetParser/Host.h"

namespace iselfuzz {

bool hasFeature(const MCSubtargetInfo &Processor, StringRef Name) {
  return any_of(Processor.getEnabledProcessorFeatures(),
                [&](const SubtargetFeatureKV &On) { return Name == On.Key; });
}

static bool meetsNeeds(const MCSubtargetInfo &Processor, StringRef Needs) {
  return all_of(split(Needs, ','), [&](StringRef Need) {
    return Need.empty() ||
           hasFeature(Processor, Need.drop_front()) == Need.starts_with("+");
  });
}

static bool hostCanRun(const MCSubtargetInfo &Processor) {
  static const Triple Host(sys::getProcessTriple());
  static const StringMap<bool> HostFeatures = sys::getHostCPUFeatures();
  if (Host.getArch() != Processor.getTargetTriple().getArch())
    return false;
  // Only x86 names every feature that it lacks; AArch64 names a few it has.
  if (Host.isAArch64())
    for (StringRef Extra : {"fullfp16", "dotprod", "bf16", "i8mm", "cssc"})
      if (hasFeature(Processor, Extra) && !HostFeatures.lookup(Extra))
        return false;
  return none_of(Processor.getEnabledProcessorFeatures(),
                 [](const SubtargetFeatureKV &On) {
                   auto Known = HostFeatures.find(On.Key);
                   return Known != HostFeatures.end() && !Known->second;
                 });
}

/// Whether code for \p Wanted can be linked with a runner built for \p Built.
static bool sharesRuntime(const Triple &Wanted, const Triple &Built) {
  return Wanted.getArch() == Built.getArch() &&
         Wanted.getObjectFormat() == Built.getObjectFormat() &&
         (Wanted.getOS() == Built.getOS() || Wanted.isOSUnknown()) &&
         (Wanted.getEnvironment() == Built.getEnvironment() ||
          // No environment means GNU's conventions, which others may not share.
          (Wanted.getEnvironment() == Triple::UnknownEnvironment &&
           Built.getEnvironment() == Triple::GNU));
}

static Expected<const Profile::Convention &>
chooseConvention(const TargetSpec &Spec, const Profile &Source,
                 const MCSubtargetInfo &Processor) {
  Triple Wanted(Spec.TripleName);
  if (Source.Conventions.empty())
    return createStringError("there is no runner for " + Wanted.getArchName() +
                             "; a profile with a simulator would run it");
  if (!sharesRuntime(Wanted, Triple(Source.TripleName)))
    return createStringError("there is no runner for " + Spec.TripleName +
                             "; -mtriple=" + Source.TripleName + " has one");
  const Profile::Convention *Unmet = nullptr;
  for (const Profile::Convention &Each : Source.Conventions) {
    if (!Spec.ABI.empty() && Spec.ABI != Each.ABI &&
        !(Each.ABI.empty() &&
          is_contained(architectureOf(Wanted).UsualABIs, Spec.ABI)))
      continue;
    if (meetsNeeds(Processor, Each.Needs))
      return Each;
    Unmet = &Each;
  }
  if (Unmet)
    return createStringError("the runner needs -mattr=" + Unmet->Needs);
  return createStringError("there is no runner for the ABI " + Spec.ABI +
                           "; the default ABI has one");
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

/// The length of a vector register, in bits, that the options make the code
/// rely on. 0 if any will do.
static unsigned promisedVectorBits(const TargetSpec &Spec,
                                   const MCSubtargetInfo &Processor) {
  const VectorLengths &Vectors =
      architectureOf(Processor.getTargetTriple()).Vectors;
  if (!hasFeature(Processor, Vectors.Feature))
    return 0;
  std::string Stem = Vectors.OptionStem.str();
  auto Bound = [&](const char *Which) {
    // A minimum of -1 stands for what the features promise.
    unsigned Bits = 0;
    to_integer(optionValue(Spec.LlcOptions, Stem + Which).value_or(""), Bits);
    return Bits;
  };
  unsigned Least = Bound("min"), Most = Bound("max");
  if (!Least && !Most)
    return 0;
  constexpr unsigned Shortest = 128;
  return std::max(Least, Most ? std::min(Most, Shortest) : Shortest);
}

/// Tells QEMU, by the argument of its -cpu, to have vectors of \p Bits.
static Error setVectorBits(std::vector<std::string> &Emulator, unsigned Bits,
                           const Triple &Machine) {
  auto Flag = find(Emulator, "-cpu");
  const VectorLengths &Vectors = architectureOf(Machine).Vectors;
  if (Flag == Emulator.end() || ++Flag == Emulator.end() || Bits < 128 ||
      Bits > Vectors.Longest || !isPowerOf2_32(Bits))
    return createStringError("the options promise vectors of " + Twine(Bits) +
                             " bits; QEMU has the powers of two from 128 to " +
                             Twine(Vectors.Longest));
  // Of two values for one property, the last counts.
  *Flag +=
      ("," + Vectors.QemuProperty + "=" + Twine(Bits / Vectors.BitsPerQemuUnit))
          .str();
  return Error::success();
}

/// Empty to run natively.
static Expected<std::vector<std::string>>
chooseEmulator(const TargetSpec &Spec, const Profile &Source,
               const MCSubtargetInfo &Processor) {
  unsigned VectorBits = promisedVectorBits(Spec, Processor);
  if (!VectorBits && hostCanRun(Processor))
    return std::vector<std::string>();
  if (Source.Emulator.empty())
    return createStringError(
        "this host cannot run it, and the profile names no emulator");
  for (const std::string &Lacked : Source.EmulatorLacks)
    if (hasFeature(Processor, Lacked))
      return createStringError(
          "this host cannot run it and the emulator lacks " + Lacked +
          "; a host with the same features would");
  std::vector<std::string> Emulator = Source.Emulator;
  if (VectorBits)
    if (Error Failure =
            setVectorBits(Emulator, VectorBits, Processor.getTargetTriple()))
      return Failure;
  return Emulator;
}

static Error chooseRunner(TargetSpec &Spec, const Profile &Source,
                          const MCSubtargetInfo &Processor) {
  if (Source.Simulator) {
    if (!Spec.ABI.empty() || promisedVectorBits(Spec, Processor))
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
  if (Error Obstacle =
          chooseEmulator(Spec, Source, Processor).moveInto(Spec.Emulator))
    return Obstacle;
  if (!Spec.Emulator.empty())
    Spec.EmulatorDoubts = Source.EmulatorDoubts;
  Spec.Runner = Convention->Runner;
  return Error::success();
}

void chooseExecution(TargetSpec &Spec, const Profile &Source,
                     const MCSubtargetInfo &Processor) {
  Spec.ABI = optionValue(Spec.LlcOptions, "target-abi").value_or("");
  Spec.WhyNotRun = toString(chooseRunner(Spec, Source, Processor));
}

} // namespace iselfuzz
