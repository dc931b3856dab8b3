// A function that returns takes at least one instruction. A backend that
// wrongly finds a body unreachable shows so without its code being run.

#include "oracles/core/Oracle.h"
#include "oracles/inputs/InputText.h"

#include "llvm/Object/ObjectFile.h"

namespace iselfuzz {

/// Whether \p Object defines \p Name at the very end of a section of code.
static bool hasNoInstructions(StringRef Object, StringRef Name) {
  auto File = expectedToOptional(
      object::ObjectFile::createELFObjectFile(MemoryBufferRef(Object, "")));
  if (!File)
    return false;
  return any_of((*File)->symbols(), [&](const object::SymbolRef &Symbol) {
    if (expectedToOptional(Symbol.getName()) != Name)
      return false;
    auto Section = expectedToOptional(Symbol.getSection());
    return Section && *Section != (*File)->section_end() &&
           (*Section)->isText() &&
           expectedToOptional(Symbol.getValue()) == (*Section)->getSize();
  });
}

namespace {
class EmptyCodeOracle : public Oracle {
public:
  using Oracle::Oracle;

  Expected<Judgement> judge(const CompiledCode &Code,
                            Judgement SoFar) override {
    const Function *Reference = Code.Tested.Reference;
    // MIR need not end in a return, and a shader may fall into its epilogue.
    if (!SoFar.stoppedBy(Obstacle::NotRun) ||
        Code.Tested.Case.Kind != CaseKind::IR ||
        Reference->getCallingConv() != CallingConv::C ||
        !hasNoInstructions(Code.Object, Reference->getName()) ||
        Code.Tested.trials().empty())
      return SoFar;
    auto [Input, Outcome] = Code.Tested.trials().trial(0);
    return Judgement{
        .Outcome = Miscompile{formatInput(Input, *Reference),
                              formatValue(Outcome.Result),
                              "no return: the function has no instructions",
                              Symptom::NoReturn,
                              {}}};
  }
};
} // namespace

std::unique_ptr<Oracle> makeEmptyCodeOracle(Compiler &Tools) {
  return std::make_unique<EmptyCodeOracle>(Tools);
}

} // namespace iselfuzz
