#include "triage/reduce/mir/MIRJobs.h"

#include "oracles/judge/Shape.h"
#include "oracles/lift/LiftCase.h"
#include "oracles/lift/Lifter.h"
#include "triage/reduce/mir/MIRCase.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

static constexpr double JobSeconds = 5;

static MIRSource sourceOf(const FailingCase &Failing) {
  const Miscompile *Wrong = Failing.Seen.miscompile();
  return {Failing.Target, Failing.Case.Text,
          Wrong ? std::optional(Wrong->Input) : std::nullopt};
}

static std::optional<FailingCase> withEdits(FailingCase Failing,
                                            Expected<EditedMIR> Edited) {
  if (errorToBool(Edited.takeError()) || Edited->Text.empty())
    return std::nullopt;
  Failing.Case.Text = std::move(Edited->Text);
  if (Miscompile *Wrong = Failing.Seen.miscompile(); Wrong && Edited->Input)
    Wrong->Input = std::move(*Edited->Input);
  return Failing;
}

/// A worker knows a pass by its place here.
static constexpr auto Passes = [] {
  std::array<MIRPass *, std::size(MIRCuts) + std::size(MIRRewrites)> All{};
  auto Edit = &ReductionPass<MIRCase>::Edit;
  auto Next = std::ranges::transform(MIRCuts, All.begin(), Edit).out;
  std::ranges::transform(MIRRewrites, Next, Edit);
  return All;
}();

/// The reply has the number of edits that the pass offers.
static Expected<std::pair<EditedMIR, unsigned>>
editInWorker(const std::tuple<MIRSource, unsigned, Picker> &Request) {
  auto [Source, Index, Pick] = Request;
  auto Code = EditableMIR::parse(Source.Text, Source.Target);
  if (!Code)
    return Code.takeError();
  MIRCase Case(Source, std::move(*Code));
  MIRPass *Pass = Passes[Index];
  Pass(Case, Pick);
  EditedMIR Edited = Pick.End ? Case.finish() : EditedMIR();
  // Passing a new type may take more instructions than an edit has saved. The
  // two passes that only save instructions must save some, or they never end.
  bool MustGain =
      is_contained<MIRPass *>({returnEarly, replaceByParameters}, Pass);
  if (MustGain ? Case.NewWeight >= Case.OldWeight
               : Case.NewWeight > Case.OldWeight)
    Edited = {};
  return std::pair(Edited, Pick.Count);
}
static const Job EditJob("edit-mir", editInWorker);

std::optional<FailingCase> editMIR(MIRPass *Pass, const FailingCase &Failing,
                                   Picker &Pick, Worker &Host) {
  if (Failing.Case.Kind != CaseKind::MIR)
    return std::nullopt;
  auto Reply = expectedToOptional(Host.run(
      EditJob, {sourceOf(Failing), find(Passes, Pass) - Passes.begin(), Pick},
      JobSeconds));
  if (!Reply)
    return std::nullopt;
  Pick.Count = Reply->second;
  return withEdits(Failing, Reply->first);
}

static Expected<EditedMIR> cutInWorker(
    const std::tuple<MIRSource, std::vector<std::string>, bool> &Request) {
  const auto &[Source, Operations, ToParameters] = Request;
  auto Code = EditableMIR::parse(Source.Text, Source.Target);
  if (!Code)
    return Code.takeError();
  DenseSet<StringRef> Opcodes;
  SmallPtrSet<const Instruction *, 32> Seen;
  // What is new since the last result is this instruction's, but for the code
  // of stores, which have no result.
  auto Note = [&](BitBuilder &B, const MachineInstr &MI, Register, Value *) {
    for (const Instruction &I : *B.GetInsertBlock())
      if (Seen.insert(&I).second && !isa<StoreInst>(I) &&
          is_contained(Operations, operationName(I)))
        Opcodes.insert(operationName(MI));
  };
  liftInProcess(Code->MF, {.OnResult = Note});

  MIRCase Case(Source, std::move(*Code));
  std::vector<MachineInstr *> Doomed = instructionsOf(Case.MF);
  erase_if(Doomed, [&](const MachineInstr *MI) {
    return !MI->isPreISelOpcode() || !MI->getNumExplicitDefs() ||
           isConstant(*MI) || !Opcodes.contains(operationName(*MI));
  });
  for (MachineInstr *MI : Doomed)
    if (ToParameters && Case.isOpen())
      Case.cut(*MI);
    else
      Case.makeConstant(*MI);
  return Doomed.empty() ? EditedMIR() : Case.finish();
}
static const Job CutJob("cut-from-mir", cutInWorker);

std::optional<FailingCase> cutFromMIR(const FailingCase &Failing,
                                      ArrayRef<StringRef> Operations,
                                      bool ToParameters, Worker &Host) {
  std::vector<std::string> Names(Operations.begin(), Operations.end());
  return withEdits(
      Failing,
      Host.run(CutJob, {sourceOf(Failing), Names, ToParameters}, JobSeconds));
}

static Expected<EditedMIR>
reprintInWorker(const std::pair<MIRSource, std::string> &Request) {
  const auto &[Model, Text] = Request;
  auto Code = EditableMIR::parse(Text, Model.Target);
  if (!Code)
    return Code.takeError();
  Code->Form = MIRForm::of(Model.Text);
  return EditedMIR{.Text = Code->print()};
}
static const Job ReprintJob("reprint-mir", reprintInWorker);

std::optional<FailingCase> withMIR(const FailingCase &Failing, StringRef Text,
                                   Worker &Host) {
  std::string Readable;
  for (StringRef Line : split(Text, '\n'))
    Readable += withEveryResultTyped(Line) + '\n';
  return withEdits(
      Failing, Host.run(ReprintJob, {sourceOf(Failing), Readable}, JobSeconds));
}

} // namespace iselfuzz
