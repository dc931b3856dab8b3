#include "triage/reduce/mir/MIRProbe.h"

#include "triage/reduce/mir/MIRText.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// Makes \p Body store each register in a global. Returns them by the globals'
/// names.
static StringMap<MIRResult> addProbes(MIRText &Body, LLVMContext &Context) {
  StringMap<MIRResult> Probes;
  for (MIRBlock &Block : Body.Blocks) {
    std::vector<MIRInstruction> Stores;
    for (const MIRInstruction &MI : Block.Instructions)
      for (const MIRResult &Result : MI.Results) {
        Type *Ty = typeNamed(Result.TypeName, Context);
        if (!Ty)
          continue;
        std::string Global = formatv("probe{0}", Probes.size());
        Probes[Global] = Result;
        Body.IR += formatv("@{0} = global {1} zeroinitializer\n", Global, *Ty);
        Stores.push_back(MIRInstruction::parse(
            formatv("%{0}:_(p0) = G_GLOBAL_VALUE @{0}", Global).str()));
        Stores.push_back(MIRInstruction::parse(
            formatv("G_STORE {0}, %{1} :: (store ({2}), align 1)", Result.Name,
                    Global, Result.TypeName)
                .str()));
      }
    auto End = find_if(Block.Instructions, [](const MIRInstruction &MI) {
      return MI.isBranch() || MI.isReturn();
    });
    Block.Instructions.insert(End, Stores.begin(), Stores.end());
  }
  return Probes;
}

static MIRRun runWithProbes(const FailingCase &Source, Judge &Oracle) {
  std::optional<MIRText> Copy = MIRText::parse(Source.Case.Text);
  if (!Source.Seen.miscompile() || !Copy)
    return {};
  if (Copy->IR.empty())
    Copy->IR = "define void @\"" + Source.Function + "\"() { ret void }\n";
  LLVMContext Context;
  StringMap<MIRResult> Probes = addProbes(*Copy, Context);
  auto Tested = expectedToOptional(Oracle.prepare(
      {CaseKind::MIR, Copy->print()}, Source.Function, Source.Target,
      {.Count = 0, .Given = Source.Seen.miscompile()->Input}));
  if (!Tested || (*Tested)->trials().empty())
    return {};
  Trial Run = (*Tested)->trials().trial(0);
  const DataLayout &Layout = (*Tested)->Reference->getDataLayout();
  MIRRun Found{.Buffers = Run.Input.Buffers};
  for (const auto &[Global, Memory] : Run.Reference.Globals) {
    auto Probe = Probes.find(Global);
    if (Probe == Probes.end())
      continue;
    APInt Bits(8 * Memory.Bytes.size(), 0);
    for (auto [Index, Byte] : enumerate(Memory.Bytes))
      Bits.insertBits(Byte, 8 * Index, 8);
    Type *Ty = typeNamed(Probe->second.TypeName, Context);
    unsigned Width = Layout.getTypeSizeInBits(Ty->getScalarType());
    for (unsigned Lane : seq<unsigned>(laneTypes(Ty).size()))
      Found.Registers[Probe->second.Name].push_back(
          Bits.extractBits(Width, Lane * Width));
  }
  return Found;
}

const MIRRun &MIRProbe::run(const FailingCase &Failing, Judge &Oracle) {
  std::string Asked = Failing.Case.Text;
  if (Failing.Seen.miscompile())
    Asked += Failing.Seen.miscompile()->Input;
  if (std::exchange(Question, Asked) != Asked)
    Answer = runWithProbes(Failing, Oracle);
  return Answer;
}

} // namespace iselfuzz
