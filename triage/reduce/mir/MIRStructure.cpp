// Passes that cut away whole parts of a MIR case.

#include "triage/reduce/mir/MIRCase.h"
#include "triage/reduce/passes/Passes.h"

#include "llvm/ADT/DepthFirstIterator.h"

namespace iselfuzz {

/// Drops the roots that keep all else alive: stores and results.
void dropEffects(MIRCase &Case, Picker &Pick) {
  auto IsUnused = [&](Register Result) { return Case.MRI.use_empty(Result); };
  for (MachineInstr *MI : instructionsOf(Case.MF)) {
    if (MI->getOpcode() == MIRCase::Return) {
      for (unsigned Index : reverse(seq(MI->getNumOperands())))
        if (Pick())
          MI->removeOperand(Index);
    } else if (MI->isPreISelOpcode() && !MI->isBranch() &&
               all_of(resultsOf(*MI), IsUnused) && Pick()) {
      MI->eraseFromParent();
    }
  }
}

/// No edit but those of MIRCase, which drops what is unused.
void dropParameters(MIRCase &, Picker &Pick) { Pick(); }

/// Takes away the branches of \p Block, and its edges but for that to \p Kept.
static void unlink(MachineBasicBlock &Block, MachineBasicBlock *Kept) {
  Block.erase(Block.getFirstTerminator(), Block.end());
  for (MachineBasicBlock *Next : to_vector(Block.successors())) {
    if (Next == Kept)
      continue;
    Block.removeSuccessor(Next, /*NormalizeSuccProbs=*/true);
    for (MachineInstr &Phi : Next->phis())
      for (unsigned From = Phi.getNumOperands() - 1; From != 0; From -= 2)
        if (Phi.getOperand(From).getMBB() == &Block) {
          Phi.removeOperand(From);
          Phi.removeOperand(From - 1);
        }
  }
}

static void dropUnreachable(MachineFunction &MF) {
  auto Reached = to_vector(depth_first(&MF));
  auto Doomed = to_vector(make_pointer_range(MF));
  erase_if(Doomed, [&](auto *Block) { return is_contained(Reached, Block); });
  for (MachineBasicBlock *Block : Doomed)
    unlink(*Block, nullptr);
  for (MachineBasicBlock *Block : Doomed) {
    Block->clear();
    Block->eraseFromParent();
  }
}

void foldBranches(MIRCase &Case, Picker &Pick) {
  for (MachineBasicBlock &Block : Case.MF)
    for (MachineBasicBlock *Next : Block.successors())
      if (Block.succ_size() > 1 && Next != &Block && Pick()) {
        unlink(Block, Next);
        Case.B.setMBB(Block);
        Case.B.buildBr(*Next);
        return dropUnreachable(Case.MF);
      }
}

/// Appends \p Next, which only \p Block leads to, to \p Block.
static void absorb(MIRCase &Case, MachineBasicBlock &Block,
                   MachineBasicBlock &Next) {
  for (MachineInstr &Phi : make_early_inc_range(Next.phis())) {
    replaceUses(Case.MRI, Phi.getOperand(0).getReg(),
                Phi.getOperand(1).getReg());
    Phi.eraseFromParent();
  }
  // It cannot fall through from its new place.
  if (!Next.succ_empty() && (Next.empty() || !Next.back().isBarrier())) {
    Case.B.setMBB(Next);
    Case.B.buildBr(*Next.getNextNode());
  }
  unlink(Block, nullptr);
  Block.splice(Block.end(), &Next, Next.begin(), Next.end());
  Block.transferSuccessorsAndUpdatePHIs(&Next);
  Next.eraseFromParent();
}

void mergeBlocks(MIRCase &Case, Picker &Pick) {
  for (MachineBasicBlock &Next : drop_begin(Case.MF))
    if (MachineBasicBlock *Block = Next.getSinglePredecessor();
        Block && Block != &Next && Block->succ_size() == 1 && Pick())
      return absorb(Case, *Block, Next);
}

/// The first value that is wrong needs the fewest instructions.
void returnEarly(MIRCase &Case, Picker &Pick) {
  MachineBasicBlock &Entry = Case.MF.front();
  for (MachineInstr &MI : Entry)
    for (Register Result : resultsOf(MI))
      if (Case.canCut(MI) && !isConstant(MI) && Pick()) {
        Entry.erase(std::next(MI.getIterator()), Entry.end());
        unlink(Entry, nullptr);
        Case.addReturn(Entry, Result);
        return dropUnreachable(Case.MF);
      }
}

/// Last to first: the later the value, the more goes with it.
void replaceByParameters(MIRCase &Case, Picker &Pick) {
  std::vector<MachineInstr *> All = instructionsOf(Case.MF);
  for (MachineInstr *MI : reverse(All))
    if (Case.canCut(*MI) && Pick())
      return Case.cut(*MI);
}

} // namespace iselfuzz
