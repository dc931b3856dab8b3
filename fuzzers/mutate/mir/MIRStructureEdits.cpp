// Edits that add and take away instructions.

#include "fuzzers/ir/Constants.h"
#include "fuzzers/mir/Chooser.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz::miredit {

/// Whether \p MI means the same in any function, given its operands.
static bool isPortable(const MIRSpecimen &Home, const MachineInstr &MI) {
  return ruleOf(MI) != TypeRule::None && isPure(MI) && !MI.mayLoad() &&
         !MI.isPHI() && Home.areNumbers(resultsOf(MI)) &&
         Home.areNumbers(sourcesOf(MI));
}

namespace {
/// Copies an expression from another function.
struct Graft {
  MIRSpecimen &S;
  const MIRSpecimen &From;
  /// The operand that it replaces, and that its first leaf is made from.
  MachineOperand &Stock;
  /// How many more operations to copy. The guards of each come free.
  int Budget;
  bool HasLeaf = false;
  DenseMap<Register, Register> Copies{0};

  Register leaf(LLT Ty) {
    if (!std::exchange(HasLeaf, true))
      return S.coerce(Stock.getReg(), Ty);
    SmallVector<Register> Any = S.knownNumbers(), Fitting = S.knownNumbers(Ty);
    if (Any.empty() || S.Rng.chance(0.25))
      return S.B.buildConstant(Ty, irgen::pickInteger(widthOf(Ty), S.Rng))
          .getReg(0);
    return S.coerce(S.Rng.pick(Fitting.empty() ? Any : Fitting), Ty);
  }

  Register copy(Register Reg) {
    if (Register Known = Copies.lookup(Reg))
      return Known;
    const MachineInstr &Original = *From.MRI.getVRegDef(Reg);
    if (!isPortable(From, Original) ||
        (From.mayChange(Original) && !isConstant(Original) && --Budget < 0))
      return Copies[Reg] = leaf(From.typeOf(Reg));
    copyInstruction(S.B, Original, [&](const MachineOperand &Operand) {
      Register Old = Operand.getReg();
      if (Operand.isUse())
        return copy(Old);
      return Copies[Old] = S.MRI.createGenericVirtualRegister(From.typeOf(Old));
    });
    return Copies[Reg];
  }

  bool apply(Register Root) {
    Stock.setReg(S.coerce(copy(Root), S.typeOf(Stock.getReg())));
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

static bool needsSurroundings(const MCInstrDesc &Form) {
  using enum TypeRule;
  return Form.getNumDefs() == 0 || Form.mayLoad() || Form.mayStore() ||
         is_contained({Phi, ConstantPool, DynamicStack, PointerToInteger,
                       IntegerToPointer, Undefined},
                      operationOf(Form.getOpcode()).Rule);
}

bool insert(MIRSpecimen &S) { return insertWord(S, ""); }

bool insertWord(MIRSpecimen &S, StringRef Word) {
  MachineOperand *Stock = S.pickFreeOperand();
  if (!Stock)
    return false;
  const Steering Blank;
  Chooser Choose(S.Target, Blank, S.LLVMVersion);
  LLT Ty = S.typeOf(Stock->getReg());
  auto Drawn = Word.empty() ? Choose.instruction(S.Rng, Ty)
                            : Choose.instructionFor(S.Rng, Word, Ty);
  if (!Drawn || needsSurroundings(S.B.getTII().get(Drawn->Opcode)))
    return false;
  CaseFunction Scratch(
      S.Target, FunctionType::get(Type::getVoidTy(S.B.getContext()), false));
  Sample Built(Scratch, S.Rng.next(), S.LLVMVersion);
  emitInstruction(Built, *Drawn);
  MIRSpecimen From(Scratch.Builder.getMF(), nullptr, S.Target, S.LLVMVersion,
                   S.Rng);
  return From.isNumber(Built.Result) &&
         isPortable(From, *From.MRI.getVRegDef(Built.Result)) &&
         Graft{S, From, *Stock, INT_MAX}.apply(Built.Result);
}

bool splice(MIRSpecimen &S) {
  if (!S.Donor)
    return false;
  SmallVector<Register> Roots;
  for (const MachineInstr *MI : instructionsOf(S.Donor->MF))
    if (isPortable(*S.Donor, *MI) && S.Donor->mayChange(*MI) &&
        !isConstant(*MI))
      Roots.append(isArtifact(*MI) ? 1 : 4, S.Rng.pick(resultsOf(*MI)));
  if (Roots.empty())
    return false;
  Register Root = S.Rng.pick(Roots);
  MachineOperand *Stock = S.pickFreeOperand(S.Donor->typeOf(Root));
  return Stock &&
         Graft{S, *S.Donor, *Stock, int(S.Rng.between(1, 5))}.apply(Root);
}

/// Lets an earlier number take the place of an instruction's result.
static bool bypass(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction([&](MachineInstr &MI) {
    return S.mayChange(MI) && isPure(MI) && !isConstant(MI) && !MI.isPHI();
  });
  if (!MI)
    return false;
  Register Old = S.Rng.pick(resultsOf(*MI));
  SmallVector<Register> Others = sourcesOf(*MI);
  erase_if(Others,
           [&](Register Other) { return S.typeOf(Other) != S.typeOf(Old); });
  if (Others.empty() || S.Rng.chance(0.4))
    Others = S.knownNumbers(S.typeOf(Old));
  if (Others.empty())
    return false;
  replaceUses(S.MRI, Old, S.Rng.pick(Others));
  return S.commit();
}

/// Never the last store, nor one to the stack, which a load may need.
static bool dropStore(MIRSpecimen &S) {
  unsigned Stores = 0;
  MachineInstr *Doomed = S.pickInstruction([&](MachineInstr &MI) {
    bool IsStore = MI.mayStore() && !MI.getNumExplicitDefs() &&
                   !MI.memoperands_empty() &&
                   !MI.memoperands()[0]->getPseudoValue();
    Stores += IsStore;
    return IsStore;
  });
  if (Stores < 2)
    return false;
  Doomed->eraseFromParent();
  return S.commit();
}

bool erase(MIRSpecimen &S) {
  return S.Rng.pick({bypass, bypass, dropStore})(S);
}

} // namespace iselfuzz::miredit
