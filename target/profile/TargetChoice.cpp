#include "target/profile/TargetChoice.h"

#include "support/OwnBackend.h"
#include "target/profile/Backend.h"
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
  if (Read)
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
static Expected<Profile> profileByTriple(StringRef TripleName) {
  Triple Wanted(Triple::normalize(TripleName));
  if (backendName(TripleName).empty())
    return lackOfBackend(Wanted);
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  for (Profile &Installed : *Profiles)
    if (Triple(Installed.TripleName).getArch() == Wanted.getArch()) {
      Installed.FeatureSets = {{}};
      return std::move(Installed);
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

static Expected<Profile> profileByName(StringRef Name) {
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
    return profileByTriple(Name);
  return createStringError("unknown target '" + Name + "': choose one of " +
                           listNames(*Profiles) +
                           ", or give a profile's path or a triple");
}

static bool hasFeature(const MCSubtargetInfo &Processor, StringRef Name) {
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

static void chooseExecution(TargetSpec &Spec, const Profile &Source,
                            const MCSubtargetInfo &Processor) {
  if (Source.Simulator) {
    Spec.Runner = "simulator";
    Spec.Simulator = Source.Simulator;
    return;
  }
  Triple Wanted(Spec.TripleName);
  if (Source.Conventions.empty()) {
    Spec.WhyNotRun = "there is no runner for " + Wanted.getArchName().str() +
                     "; a profile with a simulator would run it";
    return;
  }
  if (!sharesRuntime(Wanted, Triple(Source.TripleName))) {
    Spec.WhyNotRun = "there is no runner for " + Spec.TripleName +
                     "; -mtriple=" + Source.TripleName + " has one";
    return;
  }
  auto Convention = find_if(Source.Conventions, [&](const auto &Candidate) {
    return meetsNeeds(Processor, Candidate.Needs);
  });
  if (Convention == Source.Conventions.end()) {
    Spec.WhyNotRun =
        "the runner needs -mattr=" + Source.Conventions.back().Needs;
    return;
  }
  Spec.ABI = Convention->ABI;
  if (!hostCanRun(Processor)) {
    if (Source.Emulator.empty()) {
      Spec.WhyNotRun =
          "this host cannot run it, and the profile names no emulator";
      return;
    }
    for (const std::string &Lacked : Source.EmulatorLacks)
      if (hasFeature(Processor, Lacked)) {
        Spec.WhyNotRun = "this host cannot run it and the emulator lacks " +
                         Lacked + "; a host with the same features would";
        return;
      }
    Spec.Emulator = Source.Emulator;
    Spec.EmulatorDoubts = Source.EmulatorDoubts;
  }
  Spec.Runner = Convention->Runner;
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
    if (auto Real = Host.find(Feature.Key);
        Real != Host.end() && Real->second != hasFeature(**Named, Feature.Key))
      Differences.AddFeature(Feature.Key, Real->second);
  Spec.Features = Differences.getString() + "," + Spec.Features;
  return Error::success();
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
      .Refusals = Source.Refusals};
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
  Expected<Profile> Source = Name.empty() && Flags.TripleName
                                 ? profileByTriple(*Flags.TripleName)
                                 : profileByName(Name);
  if (!Source)
    return Source.takeError();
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

} // namespace iselfuzz
