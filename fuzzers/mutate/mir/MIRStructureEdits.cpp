// Edits that add and take away instructions.

#include "fuzzers/ir/Constants.h"
#include "fuzzers/mir/Chooser.h"
#include "fuzzers/mir/Rules.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include "llvm/MC/MCInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz::miredit {

using Site = MIRSpecimen::Site;

/// Whether \p MI means the same in any function, given its operands.
static bool isPortable(const MIRSpecimen &Home, const MIRInstruction &MI) {
  return ruleOf(MI) != TypeRule::None && MI.isPure() && MI.Memory.empty() &&
         !MI.isPhi() &&
         all_of(MI.Results,
                [&](const MIRResult &Result) {
                  return Home.numberType(Result.Name).isValid();
                }) &&
         all_of(MI.Operands, [&](StringRef Operand) {
           return Operand.find_first_of("%$@") == StringRef::npos ||
                  Home.numberType(Operand).isValid();
         });
}

namespace {
/// Copies an expression from another function.
struct Graft {
  MIRSpecimen &S;
  const MIRSpecimen &From;
  /// The operand that it replaces, and that its first leaf is made from.
  Site Where;
  /// How many more operations to copy. The guards of each come free.
  int Budget;
  bool HasLeaf = false;
  StringMap<std::string> Copies = {};

  std::string leaf(LLT Ty) {
    if (!std::exchange(HasLeaf, true))
      return S.coerce(Where, S.at(Where).Operands[Where.Operand], Ty);
    std::vector<std::string> Any = S.numbersBefore(Where), Fitting;
    copy_if(Any, std::back_inserter(Fitting),
            [&](StringRef Name) { return S.typeOf(Name) == Ty; });
    if (Any.empty() || S.Rng.chance(0.25))
      return S.constant(Where, Ty, irgen::pickInteger(widthOf(Ty), S.Rng));
    return S.coerce(Where, S.Rng.pick(Fitting.empty() ? Any : Fitting), Ty);
  }

  std::string copy(const std::string &Name) {
    if (!From.numberType(Name).isValid())
      return Name;
    if (auto Known = Copies.find(Name); Known != Copies.end())
      return Known->second;
    const MIRInstruction *Original = From.definitionOf(Name);
    if (!isPortable(From, *Original) ||
        (From.mayChange(*Original) && !Original->isConstant() && --Budget < 0))
      return Copies[Name] = leaf(From.typeOf(Name));
    MIRInstruction MI = *Original;
    // Before the operands, or a donor that goes in a circle would never end.
    for (MIRResult &Result : MI.Results) {
      std::string &Copy = Copies[Result.Name];
      Result = S.newRegister(From.typeOf(Result.Name));
      Copy = Result.Name;
    }
    for (std::string &Operand : MI.Operands)
      Operand = copy(Operand);
    S.add(Where, std::move(MI));
    return Copies[Name];
  }

  bool apply(const std::string &Root) {
    std::string Copy = copy(Root);
    Copy = S.coerce(Where, Copy, S.typeOf(S.at(Where).Operands[Where.Operand]));
    S.at(Where).Operands[Where.Operand] = Copy;
    return S.commit();
  }
};

/// What a rule of the generator builds for one instruction, with nothing
/// around it.
class Sample final : public Body {
public:
  using Body::Body;

  /// Null unless the rule made a result, and needed no memory.
  Register Result;

private:
  Register operand(LLT Ty) override {
    // It stands for any input, and is not portable.
    return B.buildInstr(TargetOpcode::G_READCYCLECOUNTER, {Ty}, {}).getReg(0);
  }
  void result(Register Value) override {
    if (!Result || Rng.chance(0.5))
      Result = Value;
  }
  void withMemory(unsigned, Access, function_ref<void(Address)>) override {}
  bool varies(double Chance) override { return Rng.chance(Chance); }
};
} // namespace

static bool needsSurroundings(const Operation &Row, const MIRTarget &Target) {
  using enum TypeRule;
  const MCInstrDesc &Form = Target.Machine->getMCInstrInfo()->get(Row.Generic);
  return Form.getNumDefs() == 0 || Form.mayLoad() || Form.mayStore() ||
         is_contained({Phi, ConstantPool, DynamicStack, PointerToInteger,
                       IntegerToPointer, Undefined},
                      Row.Rule);
}

static MIRText textOf(const MachineBasicBlock &Block) {
  const MachineRegisterInfo &Registers = Block.getParent()->getRegInfo();
  MIRText Text{.Blocks = {MIRBlock()}};
  for (const MachineInstr &MI : Block) {
    std::string Line;
    raw_string_ostream(Line) << MI;
    MIRInstruction Parsed = MIRInstruction::parse(Line);
    // LLVM prints a type only once for all the operands that must share it.
    for (auto [Result, Defined] : zip(Parsed.Results, MI.defs()))
      Result.TypeName = typeName(Registers.getType(Defined.getReg()));
    Text.Blocks[0].Instructions.push_back(std::move(Parsed));
  }
  return Text;
}

bool insert(MIRSpecimen &S) {
  auto Where = S.pickFreeOperand();
  if (!Where)
    return false;
  const Steering Blank;
  auto Drawn =
      Chooser(S.Target, Blank, S.LLVMVersion)
          .instruction(S.Rng, S.typeOf(S.at(*Where).Operands[Where->Operand]));
  if (!Drawn || needsSurroundings(operationOf(Drawn->Opcode), S.Target))
    return false;
  LLVMContext Context;
  CaseFunction Scratch(S.Target,
                       FunctionType::get(Type::getVoidTy(Context), false));
  Sample Built(Scratch, S.Rng.next(), S.LLVMVersion);
  emitInstruction(Built, *Drawn);
  if (!Built.Result)
    return false;

  MIRSpecimen From(textOf(Scratch.Builder.getMBB()), nullptr, S.Target,
                   S.LLVMVersion, S.Rng);
  std::string Root = "%" + std::to_string(Built.Result.virtRegIndex());
  return From.numberType(Root).isValid() &&
         isPortable(From, *From.definitionOf(Root)) &&
         Graft{S, From, *Where, INT_MAX}.apply(Root);
}

bool splice(MIRSpecimen &S) {
  if (!S.Donor)
    return false;
  std::vector<std::string> Roots;
  for (const MIRBlock &Block : S.Donor->Text.Blocks)
    for (const MIRInstruction &MI : Block.Instructions)
      if (isPortable(*S.Donor, MI) && S.Donor->mayChange(MI) &&
          !MI.isConstant())
        Roots.insert(Roots.end(), MI.isArtifact() ? 1 : 4,
                     S.Rng.pick(MI.Results).Name);
  if (Roots.empty())
    return false;
  const std::string &Root = S.Rng.pick(Roots);
  auto Where = S.pickFreeOperand(S.Donor->typeOf(Root));
  return Where &&
         Graft{S, *S.Donor, *Where, int(S.Rng.between(1, 5))}.apply(Root);
}

/// Lets an earlier number take the place of an instruction's result.
static bool bypass(MIRSpecimen &S) {
  auto Where = S.pickInstruction([&](const MIRInstruction &MI) {
    return S.mayChange(MI) && MI.isPure() && !MI.isConstant() && !MI.isPhi();
  });
  if (!Where)
    return false;
  MIRInstruction Old = S.at(*Where);
  std::string Name = S.Rng.pick(Old.Results).Name;
  auto Fitting = [&](std::vector<std::string> Names) {
    erase_if(Names, [&](StringRef Other) {
      return S.typeOf(Other) != S.typeOf(Name);
    });
    return Names;
  };
  std::vector<std::string> Others = Fitting(Old.Operands);
  if (Others.empty() || S.Rng.chance(0.4))
    Others = Fitting(S.numbersBefore(*Where));
  if (Others.empty())
    return false;
  S.Text.replaceUses(Name, S.Rng.pick(Others));
  return S.commit();
}

/// Never the last store, nor one to the stack, which a load may need.
static bool dropStore(MIRSpecimen &S) {
  unsigned Stores = 0;
  auto Where = S.pickInstruction([&](const MIRInstruction &MI) {
    bool IsStore = MI.Results.empty() &&
                   StringRef(MI.Memory).contains("store") &&
                   !StringRef(MI.Memory).contains("stack");
    Stores += IsStore;
    return IsStore;
  });
  if (Stores < 2)
    return false;
  const MIRInstruction *Doomed = &S.at(*Where);
  S.Text.eraseIf([&](const MIRInstruction &MI) { return &MI == Doomed; });
  return S.commit();
}

bool erase(MIRSpecimen &S) {
  return S.Rng.pick({bypass, bypass, dropStore})(S);
}

} // namespace iselfuzz::miredit
