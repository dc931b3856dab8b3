// Takes the operations of a known bug out of a case, to see what else is wrong.

#include "oracles/judge/Shape.h"
#include "target/edit/IREdits.h"
#include "triage/reduce/Reduce.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/mir/MIRJobs.h"

namespace iselfuzz {

/// Nothing if there is no such operation.
static std::optional<FailingCase> cutFromIR(const FailingCase &Failing,
                                            ArrayRef<StringRef> Operations,
                                            InputRoute Way) {
  std::unique_ptr<IRCase> Case = IRCase::parse(Failing);
  if (!Case)
    return std::nullopt;
  std::vector<Instruction *> Doomed = Case->instructions();
  erase_if(Doomed, [&](const Instruction *I) {
    return I->isTerminator() || !is_contained(Operations, operationName(*I));
  });
  for (Instruction *I : reverse(Doomed)) {
    if (Case->canReplace(*I, Way))
      Case->replaceByInput(*I, Way);
    else if (I->use_empty())
      I->eraseFromParent();
    else
      replaceInstruction(*I, Constant::getNullValue(I->getType()));
  }
  return Doomed.empty() ? std::nullopt : Case->finish();
}

std::optional<FailingCase> withoutOperations(const FailingCase &Failing,
                                             ArrayRef<StringRef> Operations,
                                             Judge &TheJudge) {
  std::optional<FailingCase> Cut;
  // A selector may fail on the new inputs themselves, which tells nothing.
  for (InputRoute Way : {InputRoute::Parameter, InputRoute::Load}) {
    std::optional<FailingCase> Next =
        Failing.Case.Kind == CaseKind::IR
            ? cutFromIR(Failing, Operations, Way)
            : cutFromMIR(Failing, Operations, Way == InputRoute::Parameter,
                         TheJudge.Host);
    if (!Next)
      continue;
    Cut = std::move(Next);
    Expected<Judgement> Seen = Cut->retry(TheJudge, CompileMode::Quick);
    Cut->Seen = Seen ? std::move(*Seen)
                     : notJudged(Obstacle::NoCase, toString(Seen.takeError()));
    if (isClean(Cut->Seen.verdict()) ||
        Cut->Seen.verdict() == Failing.Seen.verdict())
      break;
  }
  return Cut;
}

} // namespace iselfuzz
