#include "cli/TargetOptions.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

TargetFlags::TargetFlags(Command &Owner)
    : Names("target", cl::CommaSeparated, cl::value_desc("profile[:set],..."),
            cl::desc("Profiles by name or path; see 'iselfuzz targets'"),
            cl::sub(Owner), cl::cat(optionCategory())),
      TripleName("mtriple", cl::value_desc("triple"),
                 cl::desc("As for llc; overrides the profile"), cl::sub(Owner),
                 cl::cat(optionCategory())),
      CPU("mcpu", cl::value_desc("cpu"),
          cl::desc("As for llc; overrides the profile"), cl::sub(Owner),
          cl::cat(optionCategory())),
      Features("mattr", cl::CommaSeparated, cl::value_desc("+a,-b,..."),
               cl::desc("As for llc; overrides the profile"), cl::sub(Owner),
               cl::cat(optionCategory())) {}

bool TargetFlags::namesTarget() const {
  return !Names.empty() || TripleName.getNumOccurrences();
}

bool TargetFlags::anyGiven() const {
  return namesTarget() || CPU.getNumOccurrences() || !Features.empty();
}

TargetOverrides TargetFlags::overrides() const {
  TargetOverrides Flags;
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
  if (!namesTarget() && !FileTriple.empty())
    Flags.TripleName = FileTriple;
  auto Chosen = choose(Names, Flags);
  if (!Chosen)
    return Chosen.takeError();
  std::vector<TargetSpec> Defaults;
  for (std::vector<TargetSpec> &Sets : *Chosen)
    Defaults.push_back(std::move(Sets.front()));
  return Defaults;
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
  return choose(All, {});
}

} // namespace iselfuzz
