#include "fuzzers/focus/FocusPlan.h"

#include "fuzzers/ir/Focusing.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace iselfuzz {

static Error cannotMake(StringRef Word,
                        ArrayRef<std::vector<TargetSpec>> Targets,
                        ArrayRef<const Generator *> Generators) {
  ListSeparator Comma, NextComma;
  std::string Who, Where;
  for (const Generator *Source : Generators)
    Who += (Twine(Comma) + Source->Name).str();
  for (const std::vector<TargetSpec> &Sets : Targets)
    Where += StringRef(NextComma).str() +
             (Sets.size() == 1 ? Sets.front().label() : Sets.front().Name);
  return createStringError("--focus: no generator in use (" + Who +
                           ") can make '" + Word + "' for " + Where);
}

Expected<FocusPlan>
FocusPlan::create(ArrayRef<std::string> Words,
                  std::vector<std::vector<TargetSpec>> &Targets,
                  ArrayRef<const Generator *> Generators, unsigned LLVMVersion,
                  Worker &Host) {
  FocusPlan Plan;
  append_range(Plan.Words, std::set(Words.begin(), Words.end()));
  for (const std::string &Word : Plan.Words) {
    bool IsMade = false;
    for (const std::vector<TargetSpec> &Sets : Targets)
      for (const TargetSpec &Spec : Sets) {
        Entry Next{irgen::findSteps(Word, Spec, LLVMVersion), {}};
        for (const Generator *Source : Generators) {
          if (!Source->Makes || Source->weightOn(Spec, LLVMVersion) == 0)
            continue;
          Expected<bool> Makes = Source->Makes({.Target = Spec,
                                                .LLVMVersion = LLVMVersion,
                                                .Holds = {Next.Word}},
                                               Host);
          if (!Makes)
            return Makes.takeError();
          if (*Makes)
            Next.Makers.push_back(Source);
        }
        if (Next.Makers.empty())
          continue;
        IsMade = true;
        Plan.Entries[Spec.label()].push_back(std::move(Next));
      }
    if (!IsMade)
      return cannotMake(Word, Targets, Generators);
  }
  for (std::vector<TargetSpec> &Sets : Targets)
    erase_if(Sets, [&](const TargetSpec &Spec) {
      return !Plan.suits(Spec, nullptr);
    });
  erase_if(Targets, [](const auto &Sets) { return Sets.empty(); });
  return Plan;
}

Focus FocusPlan::on(const TargetSpec &Target, const Generator *Source) const {
  Focus Made;
  if (auto Known = Entries.find(Target.label()); Known != Entries.end())
    for (const Entry &Each : Known->second)
      if (!Source || is_contained(Each.Makers, Source))
        Made.push_back(Each.Word);
  return Made;
}

} // namespace iselfuzz
