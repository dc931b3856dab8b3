#include "target/profile/TargetChoice.h"

#include "support/OwnBackend.h"
#include "support/compat/MC.h"
#include "target/arch/Architecture.h"
#include "target/profile/Backend.h"
#include "target/profile/Convention.h"
#include "target/profile/Execution.h"
#include "target/profile/LlcOptions.h"
#include "target/profile/ProfileCheck.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"

#include <set>

namespace iselfuzz {

template <typename Range> static std::string listNames(const Range &Things) {
  return join(map_range(Things, [](const auto &Thing) { return Thing.Name; }),
              ", ");
}

static Error lackOfBackend(const Triple &Wanted) {
  if (Wanted.getArch() == Triple::UnknownArch)
    return createStringError("unknown target triple '" + Wanted.str() + "'");
  return createStringError("the linked LLVM has no backend for " +
                           Wanted.getArchName() +
                           ": name another target with --target");
}

/// The installed profiles are spared the check, which would slow every start.
static Expected<Profile> readUsersProfile(StringRef Path) {
  Expected<Profile> Read = readProfile(Path);
  if (!Read)
    return Read;
  if (Error Failure = inheritConventions(*Read))
    return Failure;
  if (Error Mistake = checkProfile(*Read))
    return Mistake;
  return Read;
}

/// What the data layout mentions. How casts between them work, it does not say.
static std::vector<AddressSpace> addressSpacesOf(const DataLayout &Layout) {
  std::set<unsigned> Numbers{0, Layout.getAllocaAddrSpace(),
                             Layout.getDefaultGlobalsAddressSpace()};
  for (StringRef Part : split(Layout.getStringRepresentation(), '-'))
    if (unsigned Number = 0; Part.consume_front("p") &&
                             !Part.consumeInteger(10, Number) &&
                             !Layout.isNonIntegralAddressSpace(Number))
      Numbers.insert(Number);
  std::vector<AddressSpace> Spaces;
  Spaces.reserve(Numbers.size());
  for (unsigned Number : Numbers)
    Spaces.push_back(
        {.Number = Number,
         .ReadOnly = Number != 0 && Number == Layout.getProgramAddressSpace(),
         .HoldsGlobals = Number == Layout.getDefaultGlobalsAddressSpace()});
  return Spaces;
}

/// The profile of the architecture, or else the notes on the backend, or else
/// what the data layout tells.
static Expected<Profile> profileByTriple(StringRef TripleName,
                                         ArrayRef<std::string> Options) {
  Triple Wanted(Triple::normalize(TripleName));
  if (backendName(TripleName).empty())
    return lackOfBackend(Wanted);
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  auto Fit = [&](const Profile &Installed) {
    if (objectArchOf(Triple(Installed.TripleName)) != objectArchOf(Wanted))
      return 0;
    // One that inherits its conventions has an emulator for only some of them.
    if (Installed.Conventions.empty() && !Installed.Emulator.empty())
      return 1;
    return sharesRuntime(TripleName, Options, Installed) ? 3 : 2;
  };
  if (auto Best = std::ranges::max_element(*Profiles, {}, Fit);
      Best != Profiles->end() && Fit(*Best)) {
    Best->FeatureSets = {{}};
    return std::move(*Best);
  }
  Expected<Profile> Found = backendNotes(backendName(TripleName));
  if (!Found)
    return Found;
  Found->Name = Found->TripleName = Wanted.str();
  Found->FeatureSets = {{}};
  Found->Path.clear();
  if (Found->Semantics.AddressSpaces.size() <= 1)
    Found->Semantics.AddressSpaces =
        addressSpacesOf(dataLayoutOf({.TripleName = Wanted.str()}));
  return Found;
}

static Expected<Profile> profileByName(StringRef Name,
                                       ArrayRef<std::string> Options) {
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  for (Profile &Installed : *Profiles)
    if (Installed.Name == Name)
      return std::move(Installed);
  if (Name.contains('/') || Name.ends_with(".yaml") ||
      sys::fs::is_regular_file(Name))
    return readUsersProfile(Name);
  if (!backendName(Name).empty() ||
      Triple(Name).getArch() != Triple::UnknownArch)
    return profileByTriple(Name, Options);
  return createStringError("unknown target '" + Name + "': choose one of " +
                           listNames(*Profiles) +
                           ", or give a profile's path or a triple");
}

/// As in llc, "native" is the host's CPU with the features that it really has:
/// a virtual machine hides some.
static Error useHostProcessor(TargetSpec &Spec) {
  Spec.CPU = sys::getHostCPUName();
  auto Named =
      createSubtargetInfo({.TripleName = Spec.TripleName, .CPU = Spec.CPU});
  if (!Named)
    return Named.takeError();
  const StringMap<bool> Host = sys::getHostCPUFeatures();
  SubtargetFeatures Differences;
  for (const SubtargetFeatureKV &Feature : (*Named)->getAllProcessorFeatures())
    if (auto Real = Host.find(keyOf(Feature));
        Real != Host.end() &&
        Real->second != hasFeature(**Named, keyOf(Feature)))
      Differences.AddFeature(keyOf(Feature), Real->second);
  Spec.Features = Differences.getString() + "," + Spec.Features;
  return Error::success();
}

static Error checkABIName(const TargetSpec &Spec) {
  Triple Machine(Spec.TripleName);
  StringRef ABI = optionValue(Spec.LlcOptions, "target-abi").value_or("");
  if (ABI.empty() || architectureOf(Machine).KnowsABI(ABI, Machine))
    return Error::success();
  return createStringError("unknown ABI '" + ABI + "' for " + Spec.TripleName);
}

static Expected<TargetSpec> makeSpec(const Profile &Source,
                                     const Profile::FeatureSet &Set,
                                     const TargetOverrides &Overrides) {
  TargetSpec Spec{
      .Name = Source.Name,
      .FeatureSet = Overrides.CPU || Overrides.Features ? "" : Set.Name,
      .TripleName =
          Triple::normalize(Overrides.TripleName.value_or(Source.TripleName)),
      .CPU = Overrides.CPU.value_or(Set.CPU),
      .Features = Overrides.Features.value_or(Set.Features),
      .Semantics = Source.Semantics,
      .Limits = Source.Limits,
      .Selectors = Source.Selectors,
      .Refusals = Source.Refusals,
      .ProfilePath = Source.Path};
  for (const std::string &Option : Overrides.LlcOptions)
    if (Error Failure =
            normalizeLlcOption(Option).moveInto(Spec.LlcOptions.emplace_back()))
      return Failure;
  for (const std::string &Option : Set.LlcOptions)
    if (!Spec.FeatureSet.empty() &&
        !optionValue(Spec.LlcOptions, optionName(Option)))
      Spec.LlcOptions.push_back(Option);
  if (Error Failure = checkABIName(Spec))
    return Failure;
  if (Spec.CPU == "native")
    if (Error Failure = useHostProcessor(Spec))
      return Failure;
  // As in llc, a feature without a sign is switched on.
  SubtargetFeatures Signed;
  for (StringRef Feature : split(Spec.Features, ','))
    Signed.AddFeature(Feature.trim());
  Spec.Features = Signed.getString();

  auto Processor = createSubtargetInfo(Spec);
  if (!Processor)
    return Processor.takeError();
  chooseExecution(Spec, Source, **Processor);
  return Spec;
}

Expected<std::vector<TargetSpec>>
chooseTargets(StringRef Name, const TargetOverrides &Overrides) {
  TargetOverrides Flags = Overrides;
  if (Name.empty() && !Flags.TripleName && ownBackend())
    Name = ownBackend()->Profile;
  if (Name.empty() && !Flags.TripleName)
    Flags.TripleName = sys::getDefaultTargetTriple();
  StringRef SetName;
  if (!sys::fs::is_regular_file(Name))
    std::tie(Name, SetName) = Name.rsplit(':');
  Expected<Profile> Source =
      Name.empty() && Flags.TripleName
          ? profileByTriple(*Flags.TripleName, Flags.LlcOptions)
          : profileByName(Name, Flags.LlcOptions);
  if (!Source)
    return Source.takeError();
  if (Error Failure = inheritConventions(*Source))
    return Failure;
  if (std::string Arch = std::exchange(Flags.Arch, ""); !Arch.empty()) {
    Expected<std::string> Changed =
        withArch(Flags.TripleName.value_or(Source->TripleName), Arch);
    if (!Changed)
      return Changed.takeError();
    Flags.TripleName = *Changed;
    if (Name.empty())
      return chooseTargets("", Flags);
  }
  // Nothing in a profile means anything to another backend.
  if (Flags.TripleName && !Name.empty() &&
      backendName(*Flags.TripleName) != backendName(Source->TripleName))
    return chooseTargets("", Flags);

  std::vector<TargetSpec> Specs;
  for (const Profile::FeatureSet &Set : Source->FeatureSets) {
    if (!SetName.empty() && Set.Name != SetName)
      continue;
    if (Error Failure =
            makeSpec(*Source, Set, Flags).moveInto(Specs.emplace_back()))
      return Failure;
    if (Flags.CPU || Flags.Features)
      break;
  }
  if (Specs.empty())
    return createStringError("unknown feature set '" + SetName + "': " + Name +
                             " has " + listNames(Source->FeatureSets));
  return Specs;
}

Expected<TargetSpec> chooseTarget(StringRef Name,
                                  const TargetOverrides &Overrides) {
  auto Specs = chooseTargets(Name, Overrides);
  if (!Specs)
    return Specs.takeError();
  return std::move(Specs->front());
}

Expected<TargetSpec> retarget(const TargetSpec &Old, StringRef CPU,
                              StringRef Features,
                              ArrayRef<std::string> LlcOptions) {
  Expected<Profile> Source = Old.ProfilePath.empty()
                                 ? profileByTriple(Old.TripleName, LlcOptions)
                                 : readProfile(Old.ProfilePath);
  if (!Source)
    return Source.takeError();
  if (Error Failure = inheritConventions(*Source))
    return Failure;
  // What a stored target keeps of its profile goes before the triple's.
  Source->Name = Old.Name;
  Source->Path = Old.ProfilePath;
  Source->Simulator = Old.Simulator ? Old.Simulator : Source->Simulator;
  Source->Semantics = Old.Semantics;
  Source->Limits = Old.Limits;
  Source->Selectors = Old.Selectors;
  Source->Refusals = Old.Refusals;
  return makeSpec(*Source, {},
                  {.TripleName = Old.TripleName,
                   .CPU = CPU.str(),
                   .Features = Features.str(),
                   .LlcOptions = LlcOptions.vec()});
}

} // namespace iselfuzz
