#include "oracles/execution/EmulatorCheck.h"

#include "oracles/execution/Probe.h"
#include "support/Breakdown.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

static bool holdsInstruction(StringRef Assembly, StringRef Mnemonic) {
  return any_of(split(Assembly, '\n'), [&](StringRef Line) {
    return Line.starts_with("\t") && getToken(Line).first == Mnemonic;
  });
}

/// A call may be a conversion too.
static bool mayConvertFrom(const Module &Program, unsigned Bits) {
  auto IsWide = [&](const Value *Operand) {
    return Operand->getType()->isIntOrIntVectorTy() &&
           Operand->getType()->getScalarSizeInBits() >= Bits;
  };
  return any_of(Program, [&](const Function &Each) {
    return any_of(instructions(Each), [&](const Instruction &Step) {
      return isa<SIToFPInst, UIToFPInst, CallBase>(Step) &&
             any_of(Step.operand_values(), IsWide);
    });
  });
}

static bool mayExplain(const EmulatorDoubt &Doubt, const Miscompile &Wrong,
                       const Module &Program) {
  return StringRef(Wrong.Actual).ends_with(Doubt.Raises) &&
         (!Doubt.ConvertsFrom || mayConvertFrom(Program, Doubt.ConvertsFrom));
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

Expected<std::string> findMisemulated(const Miscompile &Wrong,
                                      const CompiledCode &Code, Compiler &Tools,
                                      Runner &Machine) {
  const TargetSpec &Target = Code.Options.Target;
  auto Doubts =
      make_filter_range(Target.EmulatorDoubts, [&](const EmulatorDoubt &Doubt) {
        return mayExplain(Doubt, Wrong, *Code.Tested.Reference->getParent());
      });
  if (Doubts.empty())
    return "";
  CompileOptions AsText = Code.Options;
  AsText.Assembly = true;
  AsText.Mode = CompileMode::Quick;
  Expected<CompileResult> Assembly =
      Tools.compile(cantFail(Code.Tested.caseFor(AsText.Which)), AsText);
  if (!Assembly)
    return Assembly.takeError();
  for (const EmulatorDoubt &Doubt : Doubts)
    for (StringRef Mnemonic : split(Doubt.Instruction, ','))
      if (holdsInstruction(Assembly->Output, Mnemonic.trim()) &&
          !passesProbe(Doubt, Target, Tools, Machine)) {
        if (Error Broken = checkForBreakdown())
          return Broken;
        return Mnemonic.trim().str();
      }
  return "";
}

} // namespace iselfuzz
