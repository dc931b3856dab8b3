#include "oracles/execution/Missed.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

void noteWhatWasMissed(Judgement &Agreed, const Function &F,
                       const TrialSet &Inputs) {
  SmallPtrSet<const BasicBlock *, 16> Reached;
  for (const RefOutcome &Each : Inputs.Expected)
    Reached.insert(Each.Blocks.begin(), Each.Blocks.end());

  // An input that passes a limit is no loss if others go where it went.
  StringRef Gap = Inputs.Dropped.Unsupported;
  for (const Function &Defined : *F.getParent())
    for (const BasicBlock &Block : Defined) {
      ++Agreed.agreement()->Blocks;
      if (Reached.contains(&Block))
        continue;
      ++Agreed.agreement()->UnreachedBlocks;
      auto Entered = Inputs.Dropped.Blocks.find(&Block);
      if (Gap.empty() && Entered != Inputs.Dropped.Blocks.end())
        Gap = Entered->second;
    }

  Agreed.Dropped = Inputs.Dropped.Count;
  if (!Gap.empty())
    Agreed.Outcome = NotJudged{Obstacle::DroppedInputs,
                               formatv("{0} inputs agreed, but the reference "
                                       "could not follow {1} others: {2}",
                                       Agreed.Executed, Agreed.Dropped, Gap)};
}

} // namespace iselfuzz
