#include "oracles/execution/EmulatorCheck.h"

#include "oracles/execution/Probe.h"
#include "support/Breakdown.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

static bool holdsInstruction(StringRef Assembly, StringRef Mnemonic) {
  return any_of(split(Assembly, '\n'), [&](StringRef Line) {
    return Line.starts_with("\t") && getToken(Line).first == Mnemonic;
  });
}

/// A probe that cannot be built or run clears nothing.
static bool passesProbe(const EmulatorDoubt &Doubt, const TargetSpec &Target,
                        Compiler &Tools, Runner &Machine) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "define void @probe() naked {\n  call void asm sideeffect \"";
  printEscapedString(join(split(Doubt.Probe, '$'), "$$"), OS);
  OS << "\", \"\"()\n  unreachable\n}\n";
  auto Ran = runProbe(Text, MachineCall(), Target, Tools, Machine);
  return Ran && Ran->End == MachineResult::Ending::Returned;
}

Expected<std::string> findMisemulated(const TestCase &Case,
                                      const CompileOptions &Options,
                                      Compiler &Tools, Runner &Machine) {
  if (Options.Target.EmulatorDoubts.empty())
    return "";
  CompileOptions AsText = Options;
  AsText.Assembly = true;
  AsText.Mode = CompileMode::Quick;
  Expected<CompileResult> Code = Tools.compile(Case, AsText);
  if (!Code)
    return Code.takeError();
  for (const EmulatorDoubt &Doubt : Options.Target.EmulatorDoubts)
    for (StringRef Mnemonic : split(Doubt.Instruction, ','))
      if (holdsInstruction(Code->Output, Mnemonic.trim()) &&
          !passesProbe(Doubt, Options.Target, Tools, Machine)) {
        if (Error Broken = checkForBreakdown())
          return Broken;
        return Mnemonic.trim().str();
      }
  return "";
}

} // namespace iselfuzz
