#include "triage/reduce/mir/MIRProbe.h"

#include "oracles/inputs/InputText.h"
#include "oracles/lift/LiftCase.h"
#include "oracles/lift/LiftFunction.h"
#include "target/ir/IRText.h"

namespace iselfuzz {

/// Makes \p MF store each register in a global. Returns them by the globals'
/// names.
static StringMap<Register> addProbes(MachineFunction &MF) {
  Module &M = *MF.getFunction().getParent();
  LLT Pointer = LLT::pointer(0, M.getDataLayout().getPointerSizeInBits());
  StringMap<Register> Probes;
  for (MachineInstr *MI : instructionsOf(MF))
    for (Register Result : resultsOf(*MI)) {
      LLT Ty = MF.getRegInfo().getType(Result);
      if (!Ty.isValid() || Ty.isScalableVector())
        continue;
      Type *Stored = BitBuilder::typeOf(Ty, M.getContext());
      auto *Global =
          new GlobalVariable(M, Stored, false, GlobalValue::ExternalLinkage,
                             Constant::getNullValue(Stored), "probe");
      Probes[Global->getName()] = Result;
      MachineIRBuilder B(*MI->getParent(),
                         MI->getParent()->getFirstTerminator());
      B.buildStore(Result, B.buildGlobalValue(Pointer, Global),
                   MachinePointerInfo(), Align(1));
    }
  return Probes;
}

static MIRRun runWithProbes(const MIRSource &Source, StringRef InputText) {
  auto Copy =
      expectedToOptional(EditableMIR::parse(Source.Text, Source.Target));
  if (!Copy)
    return {};
  MachineFunction &MF = Copy->MF;
  StringMap<Register> Probes = addProbes(MF);
  LLVMContext Context;
  auto M = expectedToOptional(
      parseIR(liftInProcess(MF, {}).IR, "", Context, &Source.Target));
  const Function *F = M ? (*M)->getFunction(MF.getName()) : nullptr;
  auto Input = F ? expectedToOptional(parseInput(InputText, *F)) : std::nullopt;
  if (!Input)
    return {};
  MIRRun Found{.Buffers = Input->Buffers};
  for (const auto &[Global, Memory] :
       interpret(*F, *Input, Source.Target.Semantics).Globals) {
    Register Reg = Probes.lookup(Global);
    if (!Reg)
      continue;
    APInt Bits(8 * Memory.Bytes.size(), 0);
    for (auto [Index, Byte] : enumerate(Memory.Bytes))
      Bits.insertBits(Byte, 8 * Index, 8);
    LLT Ty = MF.getRegInfo().getType(Reg);
    for (unsigned Lane : seq(lanesOf(Ty)))
      Found.Registers[Reg].push_back(
          Bits.extractBits(widthOf(Ty), Lane * widthOf(Ty)));
  }
  return Found;
}

const MIRRun &probe(const MIRSource &Source) {
  static thread_local std::string Question;
  static thread_local MIRRun Answer;
  std::string Asked =
      Source.Target.machineKey() + Source.Text + Source.Input.value_or("none");
  if (std::exchange(Question, Asked) != Asked)
    Answer = Source.Input ? runWithProbes(Source, *Source.Input) : MIRRun();
  return Answer;
}

} // namespace iselfuzz
