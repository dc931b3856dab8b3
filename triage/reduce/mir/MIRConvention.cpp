// Takes the calling convention off a MIR case, and puts a new one on.

#include "oracles/inputs/InputText.h"
#include "oracles/lift/BitBuilder.h"
#include "support/compat/CodeGen.h"
#include "target/edit/IREdits.h"
#include "target/edit/Retyping.h"
#include "target/ops/Operation.h"
#include "triage/reduce/mir/MIRProbe.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <functional>

namespace iselfuzz {

/// Whether \p MI receives a parameter: from a register, from the stack, or as a
/// pointer in pieces, which would lead nowhere if they were passed as integers.
static bool receives(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (MI.getOpcode() == TargetOpcode::G_MERGE_VALUES &&
      MRI.getType(MI.getOperand(0).getReg()).isPointer())
    return all_of(sourcesOf(MI), [&](Register Piece) {
      return !MRI.def_empty(Piece) && receives(*MRI.getVRegDef(Piece));
    });
  return MI.getParent()->isEntryBlock() &&
         (copiesIn(MI) || (MI.mayLoad() && readsStackArgument(MI)));
}

/// Upstream's tests often have the copies of the results, but no return.
static bool returns(const MachineInstr &MI) {
  return MI.getParent()->succ_empty() &&
         (copiesOut(MI) || (MI.isReturn() && !MI.isCall()));
}

/// Whether \p MI would do under any convention. Other physical registers belong
/// to calls or to the hardware, and other stack slots to byval arguments.
static bool allowsNewConvention(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  auto IsPlain = [&](Register Reg) {
    return MRI.getType(Reg).isValid() && !MRI.getType(Reg).isScalableVector();
  };
  if (receives(MI))
    return all_of(resultsOf(MI), IsPlain);
  if (readsStackArgument(MI))
    return all_of(MRI.use_instructions(MI.getOperand(0).getReg()), receives);
  if (returns(MI))
    return MI.isReturn() || all_of(sourcesOf(MI), IsPlain);
  return all_of(resultsOf(MI), IsPlain) && all_of(sourcesOf(MI), IsPlain);
}

/// A target may pass each parameter and result through virtual copies. Left in,
/// they would pile up with each step, and make every candidate look new.
static void bypassPassingCopies(MachineFunction &MF, MachineInstr &Return) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  auto SourceOfCopy = [&](Register Reg) {
    const MachineInstr *MI = MRI.getVRegDef(Reg);
    Register From =
        MI && MI->isCopy() ? MI->getOperand(1).getReg() : Register();
    return MRI.getType(From) == MRI.getType(Reg) ? From : Register();
  };
  for (MachineOperand &Result : Return.operands())
    while (Register From = SourceOfCopy(Result.getReg()))
      Result.setReg(From);
  for (const MachineInstr *MI : instructionsOf(MF))
    for (Register Result : resultsOf(*MI))
      if (Register From = SourceOfCopy(Result);
          From && getOpcodeDef(MIRCase::Parameter, From, MRI))
        replaceUses(MRI, Result, From);
}

bool MIRCase::takeOffConvention() {
  eraseDeadCode(MF);
  auto Exits =
      make_filter_range(MF, std::mem_fn(&MachineBasicBlock::succ_empty));
  std::vector<MachineInstr *> All = instructionsOf(MF);
  if (hasProperty(MF, MachineProperty::Legalized) ||
      hasProperty(MF, MachineProperty::RegBankSelected) ||
      MF.getFunction().getCallingConv() != CallingConv::C ||
      !hasSingleElement(Exits) ||
      !all_of(make_pointee_range(All), allowsNewConvention))
    return false;

  SmallVector<Register> Results;
  SmallVector<MachineInstr *> Receivers;
  for (MachineInstr *MI : All) {
    if (copiesOut(*MI))
      Results.push_back(MI->getOperand(1).getReg());
    if (receives(*MI))
      Receivers.push_back(MI);
    else if (returns(*MI))
      MI->eraseFromParent();
  }
  for (MachineInstr *MI : Receivers)
    cut(*MI);
  addReturn(*Exits.begin(), Results);
  bypassPassingCopies(MF, Exits.begin()->back());
  eraseDeadCode(MF);
  return true;
}

namespace {
/// What stands for the convention of a function.
struct Ends {
  SmallVector<Register> Parameters, Results;
  MachineInstr *Return = nullptr;

  explicit Ends(MachineFunction &MF) {
    for (MachineInstr *MI : instructionsOf(MF))
      if (MI->getOpcode() == MIRCase::Parameter)
        Parameters.push_back(MI->getOperand(0).getReg());
      else if (MI->getOpcode() == MIRCase::Return)
        Results = sourcesOf(*(Return = MI));
  }
};
} // namespace

static FunctionType *signatureOf(MachineFunction &MF, const Ends &Passed) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  LLVMContext &Context = MF.getFunction().getContext();
  auto ReadsReals = [](const MachineInstr &User) {
    const Operation &Op = operationOf(User.getOpcode());
    return Op.usesFloats() && Op.Rule != TypeRule::IntegerToFloat;
  };
  SmallVector<Type *> Taken, Given;
  for (Register Parameter : Passed.Parameters) {
    Type *Ty = BitBuilder::typeOf(MRI.getType(Parameter), Context);
    // A real number where it is used as one, so that its inputs are too.
    bool IsReal = any_of(MRI.use_instructions(Parameter), ReadsReals);
    if (IsReal && Ty->isIntOrIntVectorTy(32))
      Ty = Ty->getWithNewType(Type::getFloatTy(Context));
    else if (IsReal && Ty->isIntOrIntVectorTy(64))
      Ty = Ty->getWithNewType(Type::getDoubleTy(Context));
    Taken.push_back(Ty);
  }
  for (Register Result : Passed.Results)
    Given.push_back(BitBuilder::typeOf(MRI.getType(Result), Context));
  return FunctionType::get(Given.empty() ? Type::getVoidTy(Context)
                           : Given.size() == 1
                               ? Given[0]
                               : StructType::get(Context, Given),
                           Taken, false);
}

/// Drops the stack objects that \p MF does not use, and the globals of \p M.
static void dropUnusedObjects(MachineFunction &MF, Module &M) {
  StringSet<> Globals{MF.getName()};
  SmallVector<int> Slots;
  for (const MachineInstr *MI : instructionsOf(MF))
    for (const MachineOperand &Operand : MI->operands())
      if (Operand.isGlobal())
        Globals.insert(Operand.getGlobal()->getName());
      else if (Operand.isFI())
        Slots.push_back(Operand.getIndex());
  eraseUnused(M, [&](Value &Unused) {
    return !Unused.hasName() || Globals.contains(Unused.getName());
  });
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Index : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!is_contained(Slots, Index))
      Frame.RemoveStackObject(Index);
}

/// An input for \p F that gives \p Parameters the values that they had.
static std::string inputFor(const Function &F, ArrayRef<Register> Parameters,
                            const MIRRun &Run) {
  CallInput Input{.Buffers = Run.Buffers};
  erase_if(Input.Buffers, [&](const Buffer &Memory) {
    return !Memory.Global.empty() &&
           !F.getParent()->getNamedGlobal(Memory.Global);
  });
  for (auto [Reg, Formal] : zip_equal(Parameters, F.args())) {
    RefValue &Given = Input.Arguments.emplace_back();
    Given.Ty = Formal.getType();
    SmallVector<APInt, 1> Had = Run.Registers.lookup(Reg);
    for (auto [Index, Scalar] : enumerate(laneTypes(Given.Ty))) {
      unsigned Width = F.getDataLayout().getTypeSizeInBits(Scalar);
      Given.Lanes.push_back(Lane::exactly(
          Had.empty() ? APInt::getZero(Width)
                      : analogousInteger(Had[Index % Had.size()], Width)));
    }
  }
  return formatInput(Input, F);
}

static bool putOnConvention(MachineFunction &MF) {
  Ends Passed(MF);
  for (Register Parameter : Passed.Parameters)
    MF.getRegInfo().getVRegDef(Parameter)->eraseFromParent();
  MachineBasicBlock &Entry = MF.front(), &Exit = *Passed.Return->getParent();
  Passed.Return->eraseFromParent();
  MachineIRBuilder B(Entry, Entry.begin());
  if (!lowerEntry(B, Passed.Parameters))
    return false;
  B.setMBB(Exit);
  if (!lowerExit(B, Passed.Results))
    return false;
  eraseDeadCode(MF);
  Entry.clearLiveIns();
  for (const MachineInstr &MI : make_filter_range(Entry, copiesIn))
    Entry.addLiveIn(MI.getOperand(1).getReg());
  // The lowering may have made the first of them.
  MF.getProperties().reset(MachineProperty::NoVRegs);
  return true;
}

std::optional<EditableMIR> MIRCase::withConvention(EditedMIR &Edited) {
  Ends Passed(MF);
  if (!Passed.Return)
    return std::nullopt;
  std::unique_ptr<Module> M = CloneModule(*MF.getFunction().getParent());
  Function &Stub = defineStub(*M, MF.getName(), signatureOf(MF, Passed));
  forgetIR(MF);
  dropUnusedObjects(MF, *M);
  if (Source.Input)
    Edited.Input = inputFor(Stub, Passed.Parameters, probe(Source));
  // A machine function is bound to its IR function, so a new one is parsed.
  Code.Form.IR = M.get();
  std::optional<EditableMIR> New =
      expectedToOptional(EditableMIR::parse(Code.print(), Source.Target));
  if (!New || !putOnConvention(New->MF))
    return std::nullopt;
  return New;
}

} // namespace iselfuzz
