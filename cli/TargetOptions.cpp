#include "cli/TargetOptions.h"

#include "cli/LlcArguments.h"
#include "support/OwnBackend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace iselfuzz {

TargetFlags::TargetFlags(Command &Owner)
    : Names(Owner, "target", cl::CommaSeparated,
            cl::value_desc("profile[:set],..."),
            cl::desc("Profiles by name or path; see 'iselfuzz targets'")),
      TripleName(Owner, "mtriple", cl::value_desc("triple"),
                 cl::desc("As for llc; overrides the profile")),
      Arch(Owner, "march", cl::value_desc("arch"),
           cl::desc("As for llc; overrides the triple's architecture")),
      CPU(Owner, "mcpu", cl::value_desc("cpu"),
          cl::desc("As for llc; overrides the profile")),
      Features(Owner, "mattr", cl::CommaSeparated, cl::value_desc("+a,-b,..."),
               cl::desc("As for llc; overrides the profile")),
      LlcOptions(Owner, StringRef(LlcOptionFlag),
                 cl::value_desc("-name[=value]"),
                 cl::desc("Any other of llc's options for code generation; "
                          "they may also be given as they are")) {}

bool TargetFlags::namesTarget() const {
  return !Names.empty() || TripleName.getNumOccurrences() || !Arch.empty();
}

bool TargetFlags::namesFeatureSet() const {
  return any_of(Names, [](StringRef Name) {
    return Name.contains(':') && !sys::fs::is_regular_file(Name);
  });
}

bool TargetFlags::anyGiven() const {
  return namesTarget() || CPU.getNumOccurrences() || !Features.empty();
}

TargetOverrides TargetFlags::overrides() const {
  TargetOverrides Flags{.Arch = Arch,
                        .LlcOptions = {LlcOptions.begin(), LlcOptions.end()}};
  if (TripleName.getNumOccurrences())
    Flags.TripleName = TripleName;
  if (CPU.getNumOccurrences())
    Flags.CPU = CPU;
  if (!Features.empty())
    Flags.Features = join(Features, ",");
  return Flags;
}

Expected<std::vector<std::vector<TargetSpec>>>
TargetFlags::choose(ArrayRef<std::string> Wanted,
                    const TargetOverrides &Flags) const {
  if (is_contained(Names, ""))
    return createStringError("--target has an empty name");
  std::vector<std::vector<TargetSpec>> Chosen;
  const std::string ByTriple;
  for (const std::string &Name : Wanted.empty() ? ArrayRef(ByTriple) : Wanted)
    if (Error Failure =
            chooseTargets(Name, Flags).moveInto(Chosen.emplace_back()))
      return Failure;
  return Chosen;
}

Expected<std::vector<TargetSpec>>
TargetFlags::targets(StringRef FileTriple) const {
  TargetOverrides Flags = overrides();
  if (Names.empty() && !Flags.TripleName && !FileTriple.empty())
    Flags.TripleName = FileTriple;
  auto Chosen = choose(Names, Flags);
  if (!Chosen)
    return Chosen.takeError();
  std::vector<TargetSpec> Defaults;
  for (std::vector<TargetSpec> &Sets : *Chosen)
    Defaults.push_back(std::move(Sets.front()));
  return Defaults;
}

Expected<std::vector<TargetSpec>>
TargetFlags::targets(StringRef FileTriple, const CaseNote &Note) const {
  if (!Note.Flags.TripleName || TripleName.getNumOccurrences() ||
      !Arch.empty() || Names.size() > 1 || namesFeatureSet())
    return targets(FileTriple);
  StringRef Profile;
  if (!Names.empty() || ownBackend()) {
    StringRef Named =
        Names.empty() ? ownBackend()->Profile : StringRef(Names[0]);
    auto Plain = expectedToOptional(chooseTarget(Named));
    if (Plain && Plain->Name == Note.Profile)
      Profile = Named;
    else if (!Names.empty())
      return targets(FileTriple);
  }

  TargetOverrides Flags = Note.Flags, Given = overrides();
  Flags.CPU = Given.CPU.value_or(Flags.CPU.value_or(""));
  Flags.Features = Given.Features.value_or(Flags.Features.value_or(""));
  append_range(Flags.LlcOptions, Given.LlcOptions);
  Expected<TargetSpec> Spec = chooseTarget(Profile, Flags);
  if (!Spec)
    return Spec.takeError();
  if (!Note.Profile.empty() && Spec->Name != Note.Profile)
    printWarning("the case was found with the profile '" + Note.Profile +
                 "', which it may need: give its file to --target");
  return std::vector{std::move(*Spec)};
}

Expected<TargetSpec> TargetFlags::target(StringRef FileTriple) const {
  if (Names.size() > 1)
    return createStringError("this subcommand takes one target");
  auto Chosen = targets(FileTriple);
  if (!Chosen)
    return Chosen.takeError();
  return std::move(Chosen->front());
}

Expected<std::vector<std::vector<TargetSpec>>>
TargetFlags::featureSets() const {
  if (anyGiven())
    return choose(Names, overrides());
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  std::vector<std::string> All;
  for (const Profile &Installed : *Profiles)
    if (!Installed.OnRequest)
      All.push_back(Installed.Name);
  return choose(All, overrides());
}

} // namespace iselfuzz
