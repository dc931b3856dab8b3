// Passes that cut away whole parts of a MIR case.

#include "triage/reduce/Passes.h"
#include "triage/reduce/mir/MIRCase.h"

#include <functional>
#include <set>

namespace iselfuzz {

static bool isEffect(const MIRInstruction &MI, const MIRText &Body) {
  return MI.isGeneric() && !MI.isBranch() && MI.Opcode != MIRCase::Parameter &&
         none_of(MI.Results, [&](const MIRResult &Result) {
           return Body.isUsed(Result.Name);
         });
}

/// Drops the roots that keep all else alive: stores and results.
void dropEffects(MIRCase &Case, Picker &Pick) {
  for (MIRInstruction *MI : Case.Body.instructions()) {
    if (isEffect(*MI, Case.Body) && Pick())
      MI->Opcode.clear();
    if (MI->Opcode == MIRCase::Return)
      erase_if(MI->Operands, [&](const std::string &) { return Pick(); });
  }
  Case.Body.eraseIf([](const MIRInstruction &MI) { return MI.Opcode.empty(); });
}

/// No edit but those of MIRCase::finish, which drops what is unused.
void dropParameters(MIRCase &, Picker &Pick) { Pick(); }

/// Drops the blocks that cannot be reached, and what phis took from edges that
/// are gone.
static void dropUnreachable(MIRText &Body) {
  std::set<std::string> Reached{Body.Blocks.front().name()};
  std::set<std::pair<std::string, std::string>> Edges;
  for (bool Grown = true; std::exchange(Grown, false);)
    for (const MIRBlock &Block : Body.Blocks)
      if (Reached.contains(Block.name()))
        for (const std::string &Next : Body.successorsOf(Block)) {
          Edges.emplace(Block.name(), Next);
          Grown |= Reached.insert(Next).second;
        }
  erase_if(Body.Blocks,
           [&](MIRBlock &Block) { return !Reached.contains(Block.name()); });
  for (MIRBlock &Block : Body.Blocks)
    for (MIRInstruction &MI : Block.Instructions)
      for (size_t End = MI.isPhi() ? MI.Operands.size() : 0; End >= 2; End -= 2)
        if (auto From = MI.Operands.begin() + End - 1;
            !Edges.contains({MIRBlock::blockNamedBy(*From), Block.name()}))
          MI.Operands.erase(From - 1, From + 1);
}

void foldBranches(MIRCase &Case, Picker &Pick) {
  for (MIRBlock &Block : Case.Body.Blocks) {
    std::vector<std::string> Successors = Case.Body.successorsOf(Block);
    for (const std::string &Next : Successors)
      if (Successors.size() > 1 && Next != Block.name() && Pick()) {
        erase_if(Block.Instructions, std::mem_fn(&MIRInstruction::isBranch));
        Block.Instructions.push_back({.Opcode = "G_BR", .Operands = {Next}});
        Block.Successors.clear();
        return dropUnreachable(Case.Body);
      }
  }
}

/// Appends \p Next, which only \p Block leads to, to \p Block.
static void absorb(MIRText &Body, MIRBlock &Block, MIRBlock &Next) {
  std::vector<std::string> After = Body.successorsOf(Next);
  std::string Kept = Block.name(), Gone = Next.name();
  for (const MIRInstruction &MI : Next.Instructions)
    if (MI.isPhi())
      Body.replaceUses(MI.Results[0].Name, MI.Operands[0]);
  erase_if(Block.Instructions, std::mem_fn(&MIRInstruction::isBranch));
  erase_if(Next.Instructions, std::mem_fn(&MIRInstruction::isPhi));
  append_range(Block.Instructions, Next.Instructions);
  // It may have fallen through, which it cannot do from its new place.
  if (!After.empty() &&
      (Block.Instructions.empty() || !Block.Instructions.back().isBarrier()))
    Block.Instructions.push_back(
        {.Opcode = "G_BR", .Operands = {After.back()}});
  Block.Successors = Next.Successors;
  Body.Blocks.erase(Body.Blocks.begin() + (&Next - Body.Blocks.data()));
  for (MIRInstruction *MI : Body.instructions())
    for (std::string &Operand : MI->Operands)
      if (MIRBlock::blockNamedBy(Operand) == Gone)
        Operand = Kept;
}

void mergeBlocks(MIRCase &Case, Picker &Pick) {
  MIRText &Body = Case.Body;
  for (MIRBlock &Next : drop_begin(Body.Blocks)) {
    SmallVector<MIRBlock *> Before;
    for (MIRBlock &Block : Body.Blocks)
      if (is_contained(Body.successorsOf(Block), Next.name()))
        Before.push_back(&Block);
    if (Before.size() == 1 && Before[0] != &Next &&
        Body.successorsOf(*Before[0]).size() == 1 && Pick())
      return absorb(Body, *Before[0], Next);
  }
}

/// The first value that is wrong needs the fewest instructions.
void returnEarly(MIRCase &Case, Picker &Pick) {
  MIRBlock &Entry = Case.Body.Blocks.front();
  for (auto [Index, MI] : enumerate(Entry.Instructions))
    for (const MIRResult &Result : MI.Results)
      if (Case.canCut(MI) && !MI.isConstant() && Pick()) {
        MIRInstruction Return{.Opcode = MIRCase::Return.str(),
                              .Operands = {Result.Name}};
        Entry.Instructions.resize(Index + 1);
        Entry.Instructions.push_back(std::move(Return));
        Entry.Successors.clear();
        return Case.Body.Blocks.resize(1);
      }
}

/// Last to first: the later the value, the more goes with it.
void replaceByParameters(MIRCase &Case, Picker &Pick) {
  std::vector<MIRInstruction *> All = Case.Body.instructions();
  for (MIRInstruction *MI : reverse(All))
    if (Case.canCut(*MI) && Pick())
      return Case.cut(MI->Results[0].Name);
}

} // namespace iselfuzz
