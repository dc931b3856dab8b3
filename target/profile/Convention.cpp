#include "target/profile/Convention.h"

#include "target/arch/Architecture.h"
#include "target/profile/Execution.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

static StringRef callingStandard(const Triple &Machine,
                                 ArrayRef<std::string> Options) {
  const Architecture &Arch = architectureOf(Machine);
  if (Arch.CallingStandard)
    return Arch.CallingStandard(Machine, Options);
  // No environment means GNU's conventions, which others may not share.
  Triple::EnvironmentType Environment = Machine.getEnvironment();
  if (Environment == Triple::UnknownEnvironment ||
      (Arch.IgnoresEABI &&
       is_contained({Triple::EABI, Triple::GNUEABI}, Environment)))
    Environment = Triple::GNU;
  return Triple::getEnvironmentTypeName(Environment);
}

bool sharesRuntime(StringRef TripleName, ArrayRef<std::string> Options,
                   const Profile &Source) {
  Triple Wanted(Triple::normalize(TripleName)),
      Built(Triple::normalize(Source.TripleName));
  return objectArchOf(Wanted) == objectArchOf(Built) &&
         Wanted.getObjectFormat() == Built.getObjectFormat() &&
         (Wanted.getOS() == Built.getOS() || Wanted.isOSUnknown() ||
          Wanted.isOSLinux()) &&
         callingStandard(Wanted, Options) == callingStandard(Built, {});
}

static std::string targetFlag(StringRef TripleName) {
  return "--target=" + Triple::normalize(TripleName);
}

Error inheritConventions(Profile &Own) {
  if (Own.Emulator.empty() || !Own.Conventions.empty())
    return Error::success();
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  auto Kin = find_if(*Profiles, [&](const Profile &Installed) {
    return !Installed.Conventions.empty() &&
           sharesRuntime(Own.TripleName, {}, Installed);
  });
  if (Kin == Profiles->end())
    return Error::success();
  Own.Conventions = Kin->Conventions;
  for (Profile::Convention &Each : Own.Conventions) {
    Each.Emulator.clear();
    if (Each.Runner.empty())
      Each.ClangFlags.insert(Each.ClangFlags.begin(),
                             targetFlag(Kin->TripleName));
  }
  append_range(Own.EmulatorDoubts, Kin->EmulatorDoubts);
  Own.Semantics.FlushesDenormals |= Kin->Semantics.FlushesDenormals;
  return Error::success();
}

static bool meetsNeeds(const MCSubtargetInfo &Processor, StringRef Needs) {
  return all_of(split(Needs, ','), [&](StringRef Need) {
    return Need.empty() ||
           hasFeature(Processor, Need.drop_front()) == Need.starts_with("+");
  });
}

/// That of a runner which is built for the very processor of \p Spec.
static Profile::Convention ownConvention(const TargetSpec &Spec) {
  Profile::Convention Own{.ABI = Spec.ABI};
  auto Tell = [&](const char *Option, StringRef Value) {
    if (!Value.empty())
      Own.ClangFlags.insert(Own.ClangFlags.end(),
                            {"-Xclang", Option, "-Xclang", Value.str()});
  };
  Tell("-target-cpu", Spec.CPU);
  Tell("-target-abi", Spec.ABI);
  for (StringRef Feature : split(Spec.Features, ','))
    Tell("-target-feature", Feature);
  return Own;
}

Expected<Profile::Convention>
chooseConvention(const TargetSpec &Spec, const Profile &Source,
                 const MCSubtargetInfo &Processor) {
  Triple Wanted(Spec.TripleName);
  if (Source.Conventions.empty() && Source.Emulator.empty())
    return createStringError(
        "there is no runner for " + Wanted.getArchName() +
        "; a profile with an emulator or a simulator would run it");
  if (!sharesRuntime(Spec.TripleName, Spec.LlcOptions, Source))
    return createStringError(
        sharesRuntime(Spec.TripleName, {}, Source)
            ? "the options change the ABI to one that " + Source.Name +
                  " has no runner for; the code would run without them"
            : "there is no runner for " + Spec.TripleName +
                  "; -mtriple=" + Source.TripleName + " has one");
  if (Source.Conventions.empty())
    return ownConvention(Spec);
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

/// What target/runner/entry/Kernel.h takes in place of a Machine.h.
static std::string systemCallFlag(const Profile::SystemCall &Call) {
  std::string Flag;
  raw_string_ostream OS(Flag);
  OS << SystemCallFlag;
  ListSeparator Comma(",");
  auto Quote = [&](StringRef Word) {
    (OS << Comma << '"').write_escaped(Word) << '"';
  };
  Quote(Call.Instruction);
  Quote(Call.Number);
  for_each(Call.Arguments, Quote);
  return Flag;
}

void adoptRunner(TargetSpec &Spec, const Profile &Source,
                 const Profile::Convention &Chosen) {
  for (const std::string &Option : Chosen.LlcOptions)
    if (!optionValue(Spec.LlcOptions, optionName(Option)))
      Spec.LlcOptions.push_back(Option);
  if (!StringRef(Spec.Features).contains(Chosen.Features))
    Spec.Features += (Spec.Features.empty() ? "" : ",") + Chosen.Features;
  Spec.Runner = Chosen.Runner;
  if (!Spec.Runner.empty())
    return;
  auto &[Flags, Linker] = Spec.Recipe;
  Flags = Chosen.ClangFlags;
  if (Flags.empty() || !Flags[0].starts_with("--target="))
    Flags.insert(Flags.begin(), targetFlag(Source.TripleName));
  if (Source.KernelEntry)
    Flags.push_back(systemCallFlag(*Source.KernelEntry));
  Linker = Chosen.Linker;
  if (Linker.empty())
    Linker = {"ld.lld"};
  Spec.Runner = formatv(
      "{0}-{1:x-8}",
      Triple::getArchTypeName(objectArchOf(Triple(Spec.TripleName))),
      static_cast<uint32_t>(xxh3_64bits(join(Flags, " ") + join(Linker, " "))));
}

} // namespace iselfuzz
