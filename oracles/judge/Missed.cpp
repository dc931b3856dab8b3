#include "oracles/judge/Missed.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

void noteWhatWasMissed(Judgement &Agreed, const Function &F,
                       const TrialSet &Inputs) {
  SmallPtrSet<const BasicBlock *, 16> Reached;
  for (const Trial &Each : Inputs.Trials)
    Reached.insert(Each.Reference.Blocks.begin(), Each.Reference.Blocks.end());

  // An input that passes a limit is no loss if others go where it went.
  StringRef Obstacle = Inputs.Dropped.Unsupported;
  for (const Function &Defined : *F.getParent())
    for (const BasicBlock &Block : Defined) {
      ++Agreed.Blocks;
      if (Reached.contains(&Block))
        continue;
      ++Agreed.UnreachedBlocks;
      auto Entered = Inputs.Dropped.Blocks.find(&Block);
      if (Obstacle.empty() && Entered != Inputs.Dropped.Blocks.end())
        Obstacle = Entered->second;
    }

  Agreed.Dropped = Inputs.Dropped.Count;
  if (Obstacle.empty())
    return;
  Agreed.Result = Verdict::Inconclusive;
  Agreed.Reason =
      formatv("{0} inputs agreed, but the reference could not follow {1} "
              "others: {2}",
              Agreed.Executed, Agreed.Dropped, Obstacle);
}

} // namespace iselfuzz
