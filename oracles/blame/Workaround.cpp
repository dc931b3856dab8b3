#include "oracles/blame/Inquiry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

namespace iselfuzz {

using Outcome = Laboratory::Outcome;

/// The least number up to \p Most of which \p Holds, if it holds of all above.
static std::optional<unsigned> findLeast(unsigned Most,
                                         function_ref<bool(unsigned)> Holds) {
  unsigned Low = 0, High = 15;
  while (!Holds(High)) {
    if (High >= Most)
      return std::nullopt;
    Low = High + 1;
    High = 4 * High + 3;
  }
  while (Low < High)
    if (unsigned Middle = (Low + High) / 2; Holds(Middle))
      High = Middle;
    else
      Low = Middle + 1;
  return Low;
}

static std::string upTo(unsigned Last) {
  return Last ? "0-" + utostr(Last) : "0";
}

/// Stops the combiner just before it would go wrong.
static std::string limitCombiner(const Laboratory::Specimen &Wrong,
                                 Laboratory &Lab) {
  constexpr unsigned MostVisits = 1 << 16;
  auto Option = [](unsigned Last) {
    return "-debug-counter=dagcombine=" + upTo(Last);
  };
  std::optional<unsigned> Guilty = findLeast(MostVisits, [&](unsigned Last) {
    return Lab.withOption(Wrong, Option(Last)) == Outcome::Wrong;
  });
  return Guilty.value_or(0) ? Option(*Guilty - 1) : "";
}

/// Without assertions, a combiner knows its rules by their numbers alone.
static std::string disableRule(const Laboratory::Specimen &Wrong,
                               Laboratory &Lab, const Blame &Blamed) {
  constexpr unsigned MostRules = 1023;
  std::string Name = StringRef(Blamed.Pass).lower();
  erase(Name, '-');
  Name += "-disable-rule";
  if (!cl::getRegisteredOptions().contains(Name))
    return "";
  std::optional<unsigned> Rule = findLeast(MostRules, [&](unsigned Last) {
    return Lab.withOption(Wrong, "-" + Name + "=" + upTo(Last)) !=
           Outcome::Wrong;
  });
  return Rule ? "-" + Name + "=" + utostr(*Rule) : "";
}

void findWorkaround(const Laboratory::Specimen &Wrong, Laboratory &Lab,
                    Blame &Blamed) {
  auto Try = [&](const std::string &Option) {
    if (!Option.empty() && Lab.withOption(Wrong, Option) == Outcome::Right)
      Blamed.Workaround = Option;
    return !Blamed.Workaround.empty();
  };
  Blame::Stage Where = Blamed.stage();
  if (Where == Blame::Stage::DAGCombiner) {
    Try(limitCombiner(Wrong, Lab));
  } else if (Try(disableRule(Wrong, Lab, Blamed))) {
    if (!Blamed.Steps.empty())
      Blamed.Steps[0].Action =
          "Rule" + StringRef(Blamed.Workaround).split('=').second.str();
  } else if (Where == Blame::Stage::IR || Where == Blame::Stage::Combiner ||
             Where == Blame::Stage::Other) {
    Try("-opt-disable=" + Blamed.Pass);
  }
}

} // namespace iselfuzz
