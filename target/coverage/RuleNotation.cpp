#include "target/coverage/RuleNotation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

#include <map>

namespace iselfuzz {

namespace {
/// What a rule has checked of one operand.
struct Operand {
  /// The instruction that defines it, by the rule's number for that.
  std::optional<uint64_t> Definition;
  std::string Value = "?", Type;
};

struct Matched {
  std::optional<unsigned> Opcode;
  std::string Intrinsic;
  std::vector<std::string> Notes;
  std::map<uint64_t, Operand> Operands;
};

struct RuleTree {
  void add(const RuleStep &Step);
  std::string print(uint64_t Number);

  const RuleTerms &Terms;
  const TargetInstrInfo &Opcodes;
  std::map<uint64_t, Matched> Instructions = {};
  std::vector<StringRef> Built = {};
};
} // namespace

void RuleTree::add(const RuleStep &Step) {
  const auto &Given = Step.Operands;
  auto Subject = [&]() -> Operand & {
    return Instructions[Given[0]].Operands[Given[1]];
  };
  auto Note = [&](std::string Text) {
    Instructions[Given[0]].Notes.push_back(std::move(Text));
  };
  auto TypeText = [&](uint64_t Number) {
    LLT Type = Terms.Types.lookup(Number);
    return Type.isValid() ? ":" + to_string(Type) : "";
  };
  switch (Step.Kind) {
  case GIM_CheckOpcode:
  case GIM_CheckOpcodeIsEither:
    Instructions[Given[0]].Opcode = Given[1];
    break;
  case GIM_RecordInsn:
  case GIM_RecordInsnIgnoreCopies:
    Instructions[Given[1]].Operands[Given[2]].Definition = Given[0];
    break;
  case GIM_CheckType:
    Subject().Type = TypeText(Given[2]);
    break;
  case GIM_RootCheckType:
    Instructions[0].Operands[Given[0]].Type = TypeText(Given[1]);
    break;
  case GIM_CheckPointerToAny:
    Subject().Type = ":ptr";
    break;
  case GIM_CheckConstantInt8:
    Subject().Value = itostr(static_cast<int8_t>(Given[2]));
    break;
  case GIM_CheckConstantInt:
  case GIM_CheckLiteralInt:
    Subject().Value = itostr(Given[2]);
    break;
  case GIM_CheckCmpPredicate:
    Subject().Value =
        CmpInst::getPredicateName(static_cast<CmpInst::Predicate>(Given[2]));
    break;
  case GIM_CheckIntrinsicID:
    Subject().Value = Instructions[Given[0]].Intrinsic =
        Intrinsic::getBaseName(Given[2]);
    break;
  case GIM_CheckComplexPattern:
    Subject().Value = formatv("?{{complex pattern {0}}", Given[3]);
    break;
  case GIM_CheckAPFloatImmPredicate:
  case GIM_CheckAPIntImmPredicate:
  case GIM_CheckCxxInsnPredicate:
  case GIM_CheckI64ImmPredicate:
    Note("predicate " + utostr(Given[1]));
    break;
  case GIM_CheckMemorySizeEqualTo:
    Note(utostr(Given[2]) + " bytes");
    break;
  case GIM_CheckHasOneUse:
    Note("one use");
    break;
  case GIR_BuildRootMI:
    Built.push_back(Opcodes.getName(Given[0]));
    break;
  case GIR_BuildMI:
    Built.push_back(Opcodes.getName(Given[1]));
    break;
  case GIR_MutateOpcode:
    Built.push_back(Opcodes.getName(Given[2]));
    break;
  default:
    break;
  }
}

std::string RuleTree::print(uint64_t Number) {
  Matched &Own = Instructions[Number];
  std::string Text =
      "(" + (Own.Opcode ? Opcodes.getName(*Own.Opcode).str() : "?");
  uint64_t Results = Own.Opcode ? Opcodes.get(*Own.Opcode).getNumDefs() : 0;
  for (uint64_t Index : seq(Results))
    Text += Own.Operands[Index].Type;
  if (!Own.Notes.empty())
    Text += "{" + join(Own.Notes, ", ") + "}";
  uint64_t End = Own.Operands.empty() ? 0 : Own.Operands.rbegin()->first + 1;
  for (uint64_t Index = Results; Index < End; ++Index) {
    const Operand &Each = Own.Operands[Index];
    Text += Index == Results ? " " : ", ";
    Text += Each.Definition ? print(*Each.Definition) : Each.Value + Each.Type;
  }
  return Text + ")";
}

RuleText describeRule(RuleSteps Rule, const RuleTerms &Terms,
                      const TargetInstrInfo &Opcodes) {
  RuleTree Tree{Terms, Opcodes};
  for (const RuleStep &Step : Rule)
    Tree.add(Step);
  RuleText Text{.Whole = Tree.print(0)};
  if (!Tree.Built.empty())
    Text.Whole += " -> " + join(Tree.Built, ", ");
  const Matched &Root = Tree.Instructions[0];
  Text.Root = Root.Intrinsic;
  if (Text.Root.empty() && Root.Opcode)
    Text.Root = Opcodes.getName(*Root.Opcode);
  return Text;
}

} // namespace iselfuzz
