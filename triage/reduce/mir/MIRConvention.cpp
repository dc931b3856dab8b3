// Takes the calling convention off a MIR case, and puts a new one on.

#include "target/edit/IREdits.h"
#include "target/ir/IRText.h"
#include "triage/reduce/mir/MIRCase.h"
#include "triage/reduce/mir/MIRJobs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

static bool isPhysical(StringRef Operand) { return Operand.contains('$'); }

static bool copiesIn(const MIRInstruction &MI) {
  return MI.Opcode == "COPY" && MI.Results[0].isVirtual() &&
         isPhysical(MI.Operands[0]);
}

static bool copiesOut(const MIRInstruction &MI) {
  return MI.Opcode == "COPY" && !MI.Results[0].isVirtual() &&
         !isPhysical(MI.Operands[0]);
}

/// Whether \p MI receives a parameter: from a register, from the stack, or as a
/// pointer in pieces, which would lead nowhere if they were passed as integers.
static bool receives(const MIRInstruction &MI, MIRText &Body) {
  if (MI.Opcode == "G_MERGE_VALUES" && MI.Results[0].TypeName.starts_with("p"))
    return all_of(MI.Operands, [&](StringRef Piece) {
      const MIRInstruction *Source = Body.definitionOf(Piece);
      return Source && Source->Opcode == MIRCase::Parameter;
    });
  return copiesIn(MI) ||
         (MI.isPure() && StringRef(MI.Memory).contains("%fixed-stack"));
}

/// Replaces the return that ends \p Block, and the copies before it. Upstream's
/// tests often have only the copies.
static void takeOffReturn(MIRBlock &Block) {
  std::vector<MIRInstruction> &All = Block.Instructions;
  if (!All.empty() && All.back().isReturn())
    All.pop_back();
  MIRInstruction Return{.Opcode = MIRCase::Return.str()};
  for (const MIRInstruction &MI : make_filter_range(All, copiesOut))
    Return.Operands.push_back(MI.Operands[0]);
  erase_if(All, copiesOut);
  All.push_back(std::move(Return));
}

/// A target may pass each parameter and result through virtual copies. Left in,
/// they would pile up with each step, and make every candidate look new.
static void bypassPassingCopies(MIRText &Body) {
  auto IsPlainCopy = [&](const MIRInstruction *MI) {
    return MI && MI->Opcode == "COPY" &&
           Body.typeOf(MI->Operands[0]) == MI->Results[0].TypeName;
  };
  for (MIRInstruction *MI : Body.instructions()) {
    if (MI->Opcode == MIRCase::Return)
      for (std::string &Result : MI->Operands)
        while (IsPlainCopy(Body.definitionOf(Result)))
          Result = Body.definitionOf(Result)->Operands[0];
    if (IsPlainCopy(MI) &&
        Body.definitionOf(MI->Operands[0])->Opcode == MIRCase::Parameter)
      Body.replaceUses(MI->Results[0].Name, std::string(MI->Operands[0]));
  }
  Body.sweep();
}

void MIRCase::takeOffConvention() {
  static const Regex OtherConvention("^define.* ([a-z0-9_]+cc|cc ?[0-9]+|"
                                     "amdgpu_[a-z_]+) .*@",
                                     Regex::Newline);
  if (!StringRef(startFlag(Source.Case)).contains("before=legalizer") &&
      !StringRef(startFlag(Source.Case)).contains("irtranslator"))
    return;
  MIRText Bare = Body;
  for (MIRInstruction &MI : Bare.Blocks.front().Instructions)
    if (receives(MI, Bare))
      MI = parameterFor(MI.Results[0]);
  Bare.sweep();
  auto Exits = make_filter_range(Bare.Blocks, [&](const MIRBlock &Block) {
    return Bare.successorsOf(Block).empty();
  });
  if (!hasSingleElement(Exits) || OtherConvention.match(Body.IR))
    return;
  takeOffReturn(*Exits.begin());
  // What is left of physical registers belongs to calls, or to the hardware.
  for (const MIRInstruction *MI : Bare.instructions())
    if (any_of(MI->Operands, isPhysical) ||
        any_of(MI->Results, [&](const MIRResult &Result) {
          return !Result.isVirtual() || !typeNamed(Result.TypeName, Context);
        }))
      return;
  bypassPassingCopies(Bare);
  Body = std::move(Bare);
  Open = true;
}

/// A real number where \p Name is used as one, so that its inputs are too.
Type *MIRCase::passedType(StringRef Name) {
  static const Regex TakesReals("^G_F([A-QT-Z]|SUB|SQRT|SIN|REM$|RINT)");
  Type *Ty = typeNamed(Body.typeOf(Name), Context);
  if (!Ty || (!Ty->isIntOrIntVectorTy(32) && !Ty->isIntOrIntVectorTy(64)) ||
      none_of(Body.instructions(), [&](const MIRInstruction *MI) {
        return is_contained(MI->Operands, Name) && TakesReals.match(MI->Opcode);
      }))
    return Ty;
  return Ty->getWithNewType(Ty->isIntOrIntVectorTy(32)
                                ? Type::getFloatTy(Context)
                                : Type::getDoubleTy(Context));
}

/// The old IR function is gone, with its values, its blocks and its stack.
static void forgetOldFunction(MIRText &Body) {
  static const Regex Place(" (from|into|on) %ir\\.[^,)]*");
  for (MIRInstruction *MI : Body.instructions()) {
    while (Place.match(MI->Memory))
      MI->Memory = Place.sub("", MI->Memory);
    for (std::string &Operand : MI->Operands)
      if (std::string Block = MIRBlock::blockNamedBy(Operand); !Block.empty())
        Operand = std::move(Block);
  }
  for (MIRBlock &Block : Body.Blocks) {
    Block.Label = Block.name().substr(1) + ":";
    if (!Block.Successors.empty())
      Block.Successors = join(Body.successorsOf(Block), ", ");
  }
  Body.dropKey("fixedStack");
  if (none_of(Body.instructions(), [](const MIRInstruction *MI) {
        return MI->Opcode == "G_FRAME_INDEX";
      }))
    Body.dropKey("stack");
}

static void dropUnusedGlobals(Module &M, const MIRText &Body) {
  MIRText Code{.Blocks = Body.Blocks};
  std::string Text = Code.print();
  for (GlobalVariable &Global : make_early_inc_range(M.globals()))
    if (Global.use_empty() && !StringRef(Text).contains(Global.getName()))
      Global.eraseFromParent();
}

bool MIRCase::putOnConvention(FailingCase &Edited) {
  std::vector<std::string> Parameters, Results;
  for (const MIRInstruction *MI : Body.instructions()) {
    if (MI->Opcode == Parameter)
      Parameters.push_back(MI->Results[0].Name);
    if (MI->Opcode == Return)
      Results = MI->Operands;
  }
  SmallVector<Type *> Taken, Given;
  for (const std::string &Name : Parameters)
    Taken.push_back(passedType(Name));
  for (const std::string &Name : Results)
    Given.push_back(typeNamed(Body.typeOf(Name), Context));
  auto M = expectedToOptional(parseIR(Body.IR, "", Context, &Source.Target));
  if (!M || is_contained(Given, nullptr))
    return false;
  Type *Result = Given.empty()       ? Type::getVoidTy(Context)
                 : Given.size() == 1 ? Given[0]
                                     : StructType::get(Context, Given);
  Function &Stub =
      defineStub(**M, Source.Function, FunctionType::get(Result, Taken, false));
  dropUnusedGlobals(**M, Body);
  Body.IR = printIR(**M);
  std::optional<MIRFrame> Frame =
      lowerFrame(Body.IR, Source.Function, Parameters, Results, Source.Target,
                 Oracle.Host);
  if (!Frame)
    return false;
  if (Edited.Seen.miscompile())
    Edited.Seen.miscompile()->Input = inputFor(Stub, Parameters);

  forgetOldFunction(Body);
  Body.Keys += Frame->StackArguments;
  for (MIRBlock &Block : Body.Blocks)
    if (std::vector<MIRInstruction> &All = Block.Instructions;
        !All.empty() && All.back().Opcode == Return) {
      All.pop_back();
      append_range(All, Frame->Exit);
    }
  Body.eraseIf([](const MIRInstruction &MI) { return MI.Opcode == Parameter; });
  MIRBlock &Entry = Body.Blocks.front();
  Entry.Instructions.insert(Entry.Instructions.begin(), Frame->Entry.begin(),
                            Frame->Entry.end());
  Body.sweep();
  SmallVector<StringRef> LiveIns;
  for (const MIRInstruction &MI :
       make_filter_range(Entry.Instructions, copiesIn))
    LiveIns.push_back(MI.Operands[0]);
  Entry.LiveIns = join(LiveIns, ", ");
  return true;
}

} // namespace iselfuzz
