#include "fuzzers/engines/EngineInput.h"

#include "fuzzers/mutate/Mutator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static constexpr StringLiteral HeaderLead = " iselfuzz: --target=";

EngineInput EngineInput::parse(StringRef Bytes, const EnginePlan &Plan) {
  EngineInput Input{.Target = &Plan.Targets.front()};
  if (StringRef Rest = Bytes.substr(1); Rest.consume_front(HeaderLead)) {
    auto [Flags, Body] = Rest.split('\n');
    auto [Label, Level] = Flags.rsplit(" -O");
    for (const TargetSpec &Spec : Plan.Targets)
      if (Spec.label() == Label)
        Input.Target = &Spec;
    to_integer(Level.trim(), Input.OptLevel, 10);
    Bytes = Body;
  }
  if (!is_contained(Plan.Levels, Input.OptLevel))
    Input.OptLevel = Plan.Levels.front();
  Input.Case = caseFromBytes(Bytes);
  return Input;
}

std::string EngineInput::header() const {
  return formatv("{0}{1}{2} -O{3}\n", Case.Kind == CaseKind::IR ? ";" : "#",
                 HeaderLead, Target->label(), OptLevel);
}

} // namespace iselfuzz
