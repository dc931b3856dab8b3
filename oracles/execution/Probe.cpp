#include "oracles/execution/Probe.h"

#include "oracles/execution/GlueCompiler.h"

namespace iselfuzz {

std::optional<MachineResult> runProbe(std::string Text, const MachineCall &Call,
                                      const TargetSpec &Target, Compiler &Tools,
                                      Runner &Machine) {
  auto Built = expectedToOptional(
      Tools.compile({CaseKind::IR, std::move(Text)}, glueOptions(Target)));
  if (!Built || Built->Failure)
    return std::nullopt;
  auto Symbols = expectedToOptional(Machine.load(StringRef(Built->Output), {}));
  if (!Symbols)
    return std::nullopt;
  auto Ran = expectedToOptional(Machine.run(Symbols->lookup("probe"), Call, 1));
  if (!Ran)
    return std::nullopt;
  return std::move(Ran->front());
}

} // namespace iselfuzz
