#include "triage/reduce/mir/MIRCase.h"

#include "oracles/inputs/InputText.h"
#include "target/profile/Backend.h"
#include "triage/reduce/SimplerTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

std::unique_ptr<MIRCase> MIRCase::parse(const FailingCase &Failing,
                                        Judge &Oracle) {
  if (Failing.Case.Kind != CaseKind::MIR)
    return nullptr;
  std::optional<MIRText> Body = MIRText::parse(Failing.Case.Text);
  if (!Body)
    return nullptr;
  std::unique_ptr<MIRCase> Case(new MIRCase(Failing, Oracle, std::move(*Body)));
  Case->takeOffConvention();
  return Case;
}

Type *MIRCase::typeNamed(StringRef Name) {
  unsigned Lanes = 0, Number = 0;
  if (Name.consume_front("<") &&
      (Name.consumeInteger(10, Lanes) || !Name.consume_front(" x ")))
    return nullptr;
  if (!to_integer(Name.substr(1).rtrim('>'), Number, 10) ||
      (Name[0] == 's' && Number == 0))
    return nullptr;
  Type *Scalar = Name[0] == 'p' ? cast<Type>(PointerType::get(Context, Number))
                                : IntegerType::get(Context, Number);
  return Lanes ? FixedVectorType::get(Scalar, Lanes) : Scalar;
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
    Type *Ty = typeNamed(Result.TypeName);
    if (!Ty) {
      Spoiled = true;
      return;
    }
    ArrayRef<APInt> Had = lanesOf(Result.Name);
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

/// Runs the reference on a copy that stores each register in a global.
void MIRCase::probe() {
  std::optional<MIRText> Copy = MIRText::parse(Source.Case.Text);
  if (std::exchange(Probed, true) || !Source.Seen.Difference || !Copy)
    return;
  if (Copy->IR.empty())
    Copy->IR = "define void @\"" + Source.Function + "\"() { ret void }\n";
  StringMap<MIRResult> Probes;
  for (MIRBlock &Block : Copy->Blocks) {
    std::vector<MIRInstruction> Stores;
    for (const MIRInstruction &MI : Block.Instructions)
      for (const MIRResult &Result : MI.Results) {
        Type *Ty = typeNamed(Result.TypeName);
        if (!Ty)
          continue;
        std::string Global = formatv("probe{0}", Probes.size());
        Probes[Global] = Result;
        Copy->IR += formatv("@{0} = global {1} zeroinitializer\n", Global, *Ty);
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

  auto Tested = expectedToOptional(Oracle.prepare(
      {CaseKind::MIR, Copy->print()}, Source.Function, Source.Target,
      {.Count = 0, .Given = Source.Seen.Difference->Input}));
  if (!Tested || (*Tested)->trials().Trials.empty())
    return;
  const Trial &Run = (*Tested)->trials().Trials.front();
  const DataLayout &Layout = (*Tested)->Reference->getDataLayout();
  Buffers = Run.Input.Buffers;
  for (const auto &[Global, Memory] : Run.Reference.Globals) {
    auto Probe = Probes.find(Global);
    if (Probe == Probes.end())
      continue;
    APInt Bits(8 * Memory.Bytes.size(), 0);
    for (auto [Index, Byte] : enumerate(Memory.Bytes))
      Bits.insertBits(Byte, 8 * Index, 8);
    Type *Ty = typeNamed(Probe->second.TypeName);
    unsigned Width = Layout.getTypeSizeInBits(Ty->getScalarType());
    for (unsigned Lane : seq<unsigned>(laneTypes(Ty).size()))
      Values[Probe->second.Name].push_back(
          Bits.extractBits(Width, Lane * Width));
  }
}

ArrayRef<APInt> MIRCase::lanesOf(StringRef Name) {
  probe();
  return Values[Name];
}

std::string MIRCase::inputFor(const Function &F,
                              ArrayRef<std::string> Parameters) {
  probe();
  CallInput Input{.Buffers = Buffers};
  for (auto [Name, Formal] : zip(Parameters, F.args())) {
    RefValue &Given = Input.Arguments.emplace_back();
    Given.Ty = Formal.getType();
    ArrayRef<APInt> Had = lanesOf(Name);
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

std::pair<unsigned, unsigned> weightOf(const TestCase &Case) {
  std::pair<unsigned, unsigned> Weight;
  if (std::optional<MIRText> Body = MIRText::parse(Case.Text))
    for (const MIRInstruction *MI : Body->instructions()) {
      Weight.first += !MI->isArtifact();
      Weight.second += MI->Opcode != "COPY";
    }
  return Weight;
}

} // namespace iselfuzz
