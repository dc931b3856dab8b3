#include "triage/reduce/mir/MIRCase.h"

#include "oracles/inputs/InputText.h"
#include "target/edit/Retyping.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

std::unique_ptr<MIRCase> MIRCase::parse(const FailingCase &Failing,
                                        Judge &Oracle, MIRProbe &Probe) {
  if (Failing.Case.Kind != CaseKind::MIR)
    return nullptr;
  std::optional<MIRText> Body = MIRText::parse(Failing.Case.Text);
  if (!Body)
    return nullptr;
  std::unique_ptr<MIRCase> Case(
      new MIRCase(Failing, Oracle, Probe, std::move(*Body)));
  Case->takeOffConvention();
  return Case;
}

MIRInstruction MIRCase::parameterFor(const MIRResult &Result) {
  return {.Results = {Result}, .Opcode = Parameter.str()};
}

bool MIRCase::canCut(const MIRInstruction &MI) const {
  return Open && !MI.Results.empty() && MI.Opcode != Parameter;
}

void MIRCase::cut(StringRef Name) {
  SmallVector<MIRResult, 1> Results = Body.definitionOf(Name)->Results;
  Body.eraseIf([&](const MIRInstruction &MI) {
    return !MI.Results.empty() && MI.Results[0].Name == Results[0].Name;
  });
  std::vector<MIRInstruction> &Entry = Body.Blocks.front().Instructions;
  for (const MIRResult &Result : Results)
    Entry.insert(find_if(Entry,
                         [](const MIRInstruction &MI) {
                           return MI.Opcode != Parameter;
                         }),
                 parameterFor(Result));
}

void MIRCase::makeConstant(StringRef Name) {
  const MIRInstruction *Old = Body.definitionOf(Name);
  DataLayout Layout = dataLayoutOf(Source.Target);
  std::vector<MIRInstruction> New;
  for (const MIRResult &Result : Old->Results) {
    Type *Ty = typeNamed(Result.TypeName, Context);
    if (!Ty) {
      Spoiled = true;
      return;
    }
    SmallVector<APInt, 1> Had = lanesOf(Result.Name);
    APInt One(Layout.getTypeSizeInBits(Ty->getScalarType()), 1);
    MIRInstruction Vector{.Results = {Result}, .Opcode = "G_BUILD_VECTOR"};
    for (size_t Index : seq(laneTypes(Ty).size())) {
      MIRResult Lane = Result;
      if (Ty->isVectorTy()) {
        Lane.Name = formatv("{0}{1}-{2}", TemporaryPrefix,
                            Result.Name.substr(1), Index);
        Lane.TypeName =
            StringRef(Result.TypeName).split("x ").second.drop_back();
      }
      Vector.Operands.push_back(Lane.Name);
      New.push_back(
          {.Results = {Lane},
           .Opcode = "G_CONSTANT",
           .Operands = {constantText(Had.empty() ? One : Had[Index])}});
    }
    if (Ty->isVectorTy())
      New.push_back(std::move(Vector));
  }
  for (MIRBlock &Block : Body.Blocks) {
    std::vector<MIRInstruction> &All = Block.Instructions;
    auto Place = find_if(All, [&](MIRInstruction &MI) { return &MI == Old; });
    if (Place == All.end())
      continue;
    Place = All.erase(Place);
    while (Place != All.end() && Place->isPhi())
      ++Place;
    All.insert(Place, New.begin(), New.end());
    return;
  }
}

SmallVector<APInt, 1> MIRCase::lanesOf(StringRef Name) {
  return Probe.run(Source, Oracle).Registers.lookup(Name);
}

std::string MIRCase::inputFor(const Function &F,
                              ArrayRef<std::string> Parameters) {
  CallInput Input{.Buffers = Probe.run(Source, Oracle).Buffers};
  erase_if(Input.Buffers, [&](const Buffer &Memory) {
    return !Memory.Global.empty() &&
           !F.getParent()->getNamedGlobal(Memory.Global);
  });
  for (auto [Name, Formal] : zip(Parameters, F.args())) {
    RefValue &Given = Input.Arguments.emplace_back();
    Given.Ty = Formal.getType();
    SmallVector<APInt, 1> Had = lanesOf(Name);
    for (auto [Index, Scalar] : enumerate(laneTypes(Given.Ty))) {
      unsigned Width = F.getDataLayout().getTypeSizeInBits(Scalar);
      Given.Lanes.push_back(Lane::exactly(
          Had.empty() ? APInt::getZero(Width)
                      : analogousInteger(Had[Index % Had.size()], Width)));
    }
  }
  return formatInput(Input, F);
}

std::optional<FailingCase> MIRCase::finish() {
  FailingCase Edited = Source;
  Body.sweep();
  if (Spoiled || (Open && !putOnConvention(Edited)))
    return std::nullopt;
  Edited.Case.Text = Body.print();
  return Edited;
}

/// Such a load and its address do what a copy does for a register argument.
static bool readsStackArgument(const MIRInstruction &MI) {
  StringRef Place = MI.Opcode == "G_FRAME_INDEX" ? MI.Operands[0] : MI.Memory;
  return MI.isPure() && Place.contains("%fixed-stack");
}

std::pair<unsigned, unsigned> weightOf(const TestCase &Case) {
  std::pair<unsigned, unsigned> Weight;
  if (std::optional<MIRText> Body = MIRText::parse(Case.Text))
    for (const MIRInstruction *MI : Body->instructions()) {
      if (readsStackArgument(*MI))
        continue;
      Weight.first += !MI->isArtifact();
      Weight.second += MI->Opcode != "COPY";
    }
  return Weight;
}

} // namespace iselfuzz
