#include "target/explain/Origins.h"

#include "target/explain/Wording.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace iselfuzz {

static std::string irText(const Instruction &I, ModuleSlotTracker &Slots) {
  std::string Text;
  raw_string_ostream OS(Text);
  I.print(OS, Slots);
  return oneLine(Text);
}

Origins::Origins(Module &M, MachineModuleInfo &MMI) {
  // MIR may refer to the metadata that it came with.
  if (none_of(M, [&](Function &F) { return MMI.getMachineFunction(F); }))
    StripDebugInfo(M);
  DIBuilder Builder(M);
  DIFile *File = Builder.createFile("case", "");
  Builder.createCompileUnit(dwarf::DW_LANG_C, File, "",
                            /*isOptimized=*/true, "", 0, "",
                            DICompileUnit::NoDebug);
  ModuleSlotTracker Slots(&M);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    DISubprogram *Scope = F.getSubprogram();
    if (!Scope)
      Scope = Builder.createFunction(
          File, F.getName(), "", File, 0,
          Builder.createSubroutineType(Builder.getOrCreateTypeArray({})), 0,
          DINode::FlagZero, DISubprogram::SPFlagDefinition);
    auto NextLine = [&](std::string Text) {
      Lines.push_back(std::move(Text));
      return DILocation::get(M.getContext(), Lines.size() - 1, 0, Scope);
    };
    Slots.incorporateFunction(F);
    if (MachineFunction *MF = MMI.getMachineFunction(F)) {
      for (MachineBasicBlock &Block : *MF)
        for (MachineInstr &MI : Block)
          if (!MI.isDebugInstr())
            MI.setDebugLoc(NextLine(instructionText(MI, Slots)));
      continue;
    }
    for (Instruction &I : instructions(F))
      I.setDebugLoc(NextLine(irText(I, Slots)));
    F.setSubprogram(Scope);
  }
  Builder.finalize();
}

StringRef Origins::at(const DebugLoc &Loc) const {
  return atLine(Loc ? Loc.getLine() : 0);
}

StringRef Origins::atLine(unsigned Line) const {
  return Lines[Line < Lines.size() ? Line : 0];
}

StringRef Origins::containing(StringRef Part) const {
  auto Found =
      find_if(Lines, [&](StringRef Line) { return Line.contains(Part); });
  return Found == Lines.end() ? StringRef() : *Found;
}

} // namespace iselfuzz
