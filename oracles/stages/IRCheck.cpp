#include "oracles/stages/IRCheck.h"

#include "oracles/stages/Turn.h"
#include "target/explain/ChangeWatch.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

static void watchIR(const PassQuestion &Question, ObservedCompile Compile,
                    IRObserver View) {
  consumeError(Compile(
                   Question.Case,
                   [](StringRef, MachineFunction &) { return false; }, View)
                   .takeError());
}

/// The step of the pass that ends at checkpoint \p Position.
static Change findStep(StageJudge &Judge, ObservedCompile Compile,
                       unsigned Position, StringRef Name) {
  auto Replay = [&](bool Explains, function_ref<void(const Moment &)> View) {
    const Module *M = nullptr;
    ChangeWatch Watch([&](const MachineFunction *) {
      Function *F = M->getFunction(Name);
      View({[&] {
              return !F || verifyFunction(*F) ? StageState::Unclear
                                              : Judge.judge(*M).State;
            },
            [&] { return F ? ChangeWatch::active()->list(*F) : Listing(); },
            ChangeWatch::active()->Taking});
    });
    Watch.TakesStacks = Explains;
    unsigned Next = 0;
    watchIR(Judge.Question, Compile, [&](StringRef, Function &F) {
      M = F.getParent();
      Watch.IsOn = ++Next == Position;
      if (Next == Position || Next == Position + 1)
        Watch.afterChange();
    });
  };
  Turn Found = findTurnInPass(Replay);
  return changeBetween(Found.LastRight, Found.FirstWrong, Replay);
}

std::optional<PassFault> findIRFault(StageJudge &Judge,
                                     ObservedCompile Compile) {
  std::optional<PassFault> Fault;
  std::string Name, Judged, Last;
  unsigned Next = 0, Position = 0;
  bool WasRight = false;
  watchIR(Judge.Question, Compile, [&](StringRef Pass, Function &F) {
    std::string Text = llvm::to_string(F);
    if (F.getName() == Judge.Question.Name)
      Last = Text;
    ++Next;
    if (std::exchange(Judged, Text) == Text)
      return;
    StageVerdict Verdict = Judge.judge(*F.getParent());
    if (Verdict.State == StageState::Right) {
      Fault.reset();
      WasRight = true;
    } else if (Verdict.State == StageState::Wrong && WasRight && !Fault) {
      Fault = Verdict.Fault;
      Fault->Blamed.Pass = Pass;
      Name = F.getName();
      Position = Next - 1;
    }
  });
  if (!Fault)
    return std::nullopt;
  Fault->Blamed.OnAnySelector = true;
  Fault->Before = Judge.Question.Case.Text;
  Fault->After = Last;
  Fault->Made = findStep(Judge, Compile, Position, Name);
  return Fault;
}

} // namespace iselfuzz
