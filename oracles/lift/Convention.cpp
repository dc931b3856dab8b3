#include "oracles/lift/Boundary.h"
#include "oracles/lift/Parts.h"
#include "support/compat/CodeGen.h"

#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

static Register takeFirst(ArrayRef<Register> &Registers) {
  return std::exchange(Registers, Registers.drop_front()).front();
}

/// Enough for whatever a convention claims of the memory that it passes.
static constexpr Align PassedAlignment = Align::Constant<256>();

/// Hands each part of \p Whole to \p Take, with the next of \p Registers.
static void takeApart(BitBuilder &B, Value *Whole,
                      ArrayRef<Register> &Registers,
                      function_ref<void(Register, Value *)> Take) {
  forEachPart(Whole->getType(), [&](Type *, ArrayRef<unsigned> Path) {
    Take(takeFirst(Registers),
         Path.empty() ? Whole : B.CreateExtractValue(Whole, Path));
  });
}

/// The reverse of takeApart. Null for void.
static Value *putTogether(BitBuilder &B, Type *Ty,
                          ArrayRef<Register> &Registers,
                          function_ref<Value *(Register)> Get) {
  Value *Whole = Ty->isVoidTy() ? nullptr : PoisonValue::get(Ty);
  forEachPart(Ty, [&](Type *PartTy, ArrayRef<unsigned> Path) {
    Value *Part = B.reinterpret(Get(takeFirst(Registers)), PartTy);
    Whole = Path.empty() ? Part : B.CreateInsertValue(Whole, Part, Path);
  });
  return Whole;
}

namespace {

/// Runs the model's code backwards: from the values that it must come to, to
/// those that it must start from. Bits that it drops are open.
class Rewinder {
public:
  Rewinder(const MachineFunction &Model, Lifter &Real)
      : Real(Real), B(Real.B), L(Model, Real.B, Real.Options) {}

  void know(Register Reg, Value *V) { Known[Reg] = V; }
  Value *valueOf(Register Reg);
  void rewind(const MachineBasicBlock &Block);
  /// Makes \p Pointer point to new memory, unless it points somewhere.
  Value *memoryAt(Register Pointer, uint64_t Bytes);

private:
  Value *address(Register Pointer, uint64_t Bytes);
  void undo(const MachineInstr &MI);
  Value *operandFor(Value *Result);

  Lifter &Real;
  BitBuilder &B;
  Lifter L;
  DenseMap<Register, Value *> Known;
};

} // namespace

Value *Rewinder::valueOf(Register Reg) {
  Value *V = Known.lookup(Reg);
  return V ? V : B.filler(L.typeOf(Reg));
}

Value *Rewinder::memoryAt(Register Pointer, uint64_t Bytes) {
  Value *&Memory = Known[Pointer];
  Type *Ty = L.typeOf(Pointer);
  if (!Memory)
    Memory = B.CreateAddrSpaceCast(B.allocate(Bytes, PassedAlignment),
                                   Ty->isPointerTy() ? Ty : B.getPtrTy());
  // Each access may show that the memory is larger than we knew.
  if (auto *Object = dyn_cast<AllocaInst>(Memory->stripPointerCasts()))
    if (Object->getAllocatedType()->getArrayNumElements() < Bytes)
      Object->setAllocatedType(ArrayType::get(B.getInt8Ty(), Bytes));
  return Memory;
}

/// The address in \p Pointer, at which \p Bytes are accessed.
Value *Rewinder::address(Register Pointer, uint64_t Bytes) {
  const MachineRegisterInfo &MRI = L.MF.getRegInfo();
  const MachineInstr *Source = MRI.getVRegDef(Pointer);
  if (Known.contains(Pointer) || !Source)
    return memoryAt(Pointer, Bytes);
  if (Source->getOpcode() == TargetOpcode::G_FRAME_INDEX) {
    L.StackArguments = Real.StackArguments;
    if (Value *Slot = L.frameObject(Source->getOperand(1).getIndex()))
      return Slot;
  }
  if (const auto *Add = dyn_cast<GPtrAdd>(Source))
    if (auto Offset = getIConstantVRegSExtVal(Add->getOffsetReg(), MRI))
      return B.offsetPointer(address(Add->getBaseReg(), *Offset + Bytes),
                             *Offset);
  return memoryAt(Pointer, Bytes);
}

/// The only operand of the current instruction, if it gave \p Result.
Value *Rewinder::operandFor(Value *Result) {
  auto Lanes = [&] { return B.reinterpret(Result, B.integerType(L.type(0))); };
  switch (L.MI->getOpcode()) {
  case TargetOpcode::COPY:
  case TargetOpcode::G_BITCAST:
  case TargetOpcode::G_ASSERT_ALIGN:
    return Result;
  case TargetOpcode::G_SEXT:
  case TargetOpcode::G_ZEXT:
    // The signature promises an extension, which a case's body may not make.
    if (L.isSource())
      return B.truncateExactly(Lanes(), L.type(1),
                               L.MI->getOpcode() == TargetOpcode::G_SEXT);
    [[fallthrough]];
  case TargetOpcode::G_PTRTOINT:
  case TargetOpcode::G_INTTOPTR:
  case TargetOpcode::G_TRUNC:
  case TargetOpcode::G_ANYEXT:
    return B.anyExtend(Lanes(), B.integerType(L.type(1)));
  case TargetOpcode::G_ASSERT_SEXT:
    return B.extendInPlace(Lanes(), L.immediate(2), true);
  case TargetOpcode::G_ASSERT_ZEXT:
    return B.extendInPlace(Lanes(), L.immediate(2), false);
  case TargetOpcode::G_FPEXT:
  case TargetOpcode::G_FPTRUNC:
    return B.CreateFPCast(B.reinterpret(Result, L.realType(0)), L.realType(1));
  default:
    return L.failOn("in the calling convention");
  }
}

void Rewinder::undo(const MachineInstr &MI) {
  L.MI = &MI;
  auto Accessed = [&] {
    return address(L.reg(1), MI.memoperands()[0]->getSize().getValue());
  };
  if (isa<GStore>(MI)) {
    if (Value *Stored = L.load(Accessed(), L.type(0)))
      know(L.reg(0), Stored);
    return;
  }
  if (MI.isCopy() && L.reg(0).isPhysical()) {
    // Nobody needs the address that some targets hand back with a result.
    if (!Known.contains(L.reg(1)))
      know(L.reg(1), Real.readPhysical(L.reg(0), L.type(1)));
    return;
  }
  if (none_of(MI.defs(), [&](const MachineOperand &Result) {
        return Known.contains(Result.getReg());
      }))
    return;

  if (const auto *Unmerge = dyn_cast<GUnmerge>(&MI)) {
    SmallVector<Value *> Parts;
    for (const MachineOperand &Part : MI.defs())
      Parts.push_back(valueOf(Part.getReg()));
    Register Whole = Unmerge->getSourceReg();
    return know(Whole, B.concatenate(Parts, L.typeOf(Whole)));
  }
  Value *Result = valueOf(L.reg(0));
  if (isa<GAnyLoad>(MI)) {
    L.store(B.reinterpret(Result, L.type(0)), Accessed());
    // This is the caller's store, and the model may name the place otherwise.
    if (L.obstacle().empty())
      B.GetInsertBlock()->back().setMetadata(LLVMContext::MD_tbaa, nullptr);
  } else if (isa<GMergeLikeInstr>(MI) ||
             MI.getOpcode() == TargetOpcode::G_BUILD_VECTOR_TRUNC) {
    unsigned Count = MI.getNumOperands() - 1, Size = B.sizeOf(Result) / Count;
    Type *PartTy = B.sizeOf(L.type(1)) == Size ? L.type(1) : B.getIntNTy(Size);
    for (unsigned I = 0; I != Count; ++I)
      know(L.reg(I + 1),
           B.resize(B.extractBits(Result, I * Size, PartTy), L.type(1)));
  } else if (MI.isCopy() && L.reg(1).isPhysical()) {
    Real.Registers.write(L.reg(1), Result);
  } else if (MI.getOpcode() != TargetOpcode::G_IMPLICIT_DEF) {
    if (Value *Operand = operandFor(Result))
      know(L.reg(1), B.sizeOf(Operand) == B.sizeOf(L.type(1))
                         ? Operand
                         : B.resize(Operand, L.type(1)));
  }
}

void Rewinder::rewind(const MachineBasicBlock &Block) {
  for (const MachineInstr &MI : reverse(Block))
    undo(MI);
  if (!L.obstacle().empty())
    Real.fail(L.obstacle());
}

std::unique_ptr<Convention> Convention::of(const Function &F,
                                           const MachineFunction &Like) {
  std::unique_ptr<Convention> Result(new Convention);
  const TargetSubtargetInfo &Subtarget = Like.getSubtarget();
  Result->Model = createSibling(const_cast<Function &>(F), Like);
  Result->Model->initTargetMachineFunctionInfo(Subtarget);
  Like.getTarget().registerMachineRegisterInfoCallback(*Result->Model);
  return Result->lower(F) ? std::move(Result) : nullptr;
}

bool Convention::lower(const Function &F) {
  const CallLowering *Lowering = Model->getSubtarget().getCallLowering();
  if (!Lowering || F.isVarArg() ||
      any_of(F.getFunctionType()->subtypes(), [&](Type *Ty) {
        return Ty->isScalableTy() &&
               (!Ty->isVectorTy() || Lowering->fallBackToDAGISel(*Model));
      }))
    return false;
  auto AddRegisters = [&](Type *Ty, SmallVectorImpl<Register> &To) {
    size_t Before = To.size();
    forEachPart(Ty, [&](Type *Part, ArrayRef<unsigned>) {
      To.push_back(Model->getRegInfo().createGenericVirtualRegister(
          getLLTForType(*Part, F.getDataLayout())));
    });
    return To.size() - Before;
  };
  SmallVector<size_t> Counts;
  for (const Argument &Parameter : F.args())
    Counts.push_back(AddRegisters(Parameter.getType(), Arguments));
  AddRegisters(F.getReturnType(), Results);
  SmallVector<ArrayRef<Register>> Grouped;
  ArrayRef<Register> Rest = Arguments;
  for (size_t Count : Counts) {
    if (Count)
      Grouped.push_back(Rest.take_front(Count));
    Rest = Rest.drop_front(Count);
  }

  Model->push_back(Model->CreateMachineBasicBlock());
  Model->push_back(Model->CreateMachineBasicBlock());
  FunctionLoweringInfo Info;
  Info.Fn = &F;
  Info.MF = Model.get();
  Info.CanLowerReturn = Lowering->checkReturnTypeForCallConv(*Model);
  MachineIRBuilder Builder(Model->front(), Model->front().end());
  if (!Lowering->lowerFormalArguments(Builder, F, Grouped, Info))
    return false;
  if (!Info.CanLowerReturn)
    ResultAddress = Info.DemoteRegister;
  Builder.setMBB(Model->back());
  // Some targets look at the definition of what they return.
  for (Register Part : Results)
    Builder.buildUndef(Part);
  Value *Returned =
      Results.empty() ? nullptr : PoisonValue::get(F.getReturnType());
  return Lowering->lowerReturn(Builder, Returned, Results, Info, Register());
}

FunctionType *Convention::signature() const {
  return Model->getFunction().getFunctionType();
}

Value *Convention::enter(Lifter &L, Function &Lifted) const {
  const MachineFrameInfo &Frame = Model->getFrameInfo();
  int64_t StackSize = 0;
  for (int Index = Frame.getObjectIndexBegin(); Index < 0; ++Index)
    StackSize = std::max(StackSize, Frame.getObjectOffset(Index) +
                                        Frame.getObjectSize(Index));
  if (StackSize)
    L.StackArguments = L.B.allocate(alignTo(StackSize, 16), PassedAlignment);

  Rewinder Backwards(*Model, L);
  ArrayRef<Register> Rest = Arguments;
  for (Argument &Parameter : Lifted.args())
    takeApart(L.B, &Parameter, Rest,
              [&](Register Reg, Value *V) { Backwards.know(Reg, V); });
  Value *ResultMemory = nullptr;
  if (ResultAddress)
    ResultMemory = Backwards.memoryAt(
        ResultAddress,
        Lifted.getDataLayout().getTypeAllocSize(Lifted.getReturnType()));
  Backwards.rewind(Model->front());
  return ResultMemory;
}

Value *Convention::leave(Lifter &L, Value *ResultMemory) const {
  if (Results.empty() && signature()->getReturnType()->isVoidTy())
    return nullptr;
  Rewinder Backwards(*Model, L);
  if (ResultAddress)
    Backwards.know(ResultAddress, ResultMemory);
  Backwards.rewind(Model->back());
  ArrayRef<Register> Rest = Results;
  return putTogether(L.B, signature()->getReturnType(), Rest,
                     [&](Register Reg) { return Backwards.valueOf(Reg); });
}

void Convention::call(Lifter &Caller,
                      function_ref<Value *(ArrayRef<Value *>)> Body) const {
  if (Model->getFrameInfo().getNumFixedObjects()) {
    Caller.fail("a call with arguments on the stack");
    return;
  }
  Lifter Callee(*Model, Caller.B, Caller.Options);
  Callee.Registers = Caller.Registers;
  for (const MachineInstr &MI : Model->front())
    Callee.lift(MI);
  SmallVector<Value *> Passed;
  ArrayRef<Register> Rest = Arguments;
  for (Type *Ty : signature()->params())
    Passed.push_back(putTogether(
        Caller.B, Ty, Rest, [&](Register Reg) { return Callee.valueOf(Reg); }));

  Rest = Results;
  takeApart(Caller.B, Body(Passed), Rest,
            [&](Register Reg, Value *V) { Callee.define(Reg, V); });
  Callee.Registers.clear();
  for (const MachineInstr &MI : drop_begin(Model->back(), Results.size()))
    if (!MI.isReturn())
      Callee.lift(MI);
  Caller.Registers = Callee.Registers;
  if (!Callee.obstacle().empty())
    Caller.fail(Callee.obstacle());
}

SmallVector<MCRegister> Convention::argumentRegisters() const {
  SmallVector<MCRegister> Found;
  for (const MachineInstr &MI : Model->front())
    if (MI.isCopy() && MI.getOperand(1).getReg().isPhysical())
      Found.push_back(MI.getOperand(1).getReg());
  return Found;
}

SmallVector<MCRegister> Convention::resultRegisters() const {
  SmallVector<MCRegister> Found;
  for (const MachineInstr &MI : Model->back())
    if (MI.isCopy() && MI.getOperand(0).getReg().isPhysical())
      Found.push_back(MI.getOperand(0).getReg());
  return Found;
}

/// Whether \p Return is the target's return, and keeps the results alive.
bool Convention::isProperReturn(const MachineInstr &Return) const {
  const MachineInstr &Proper = Model->back().back();
  const TargetRegisterInfo *TRI = Model->getSubtarget().getRegisterInfo();
  if (Return.getOpcode() != Proper.getOpcode())
    return false;
  // Such as how many bytes an x86 return pops.
  if (Proper.getNumOperands() && Proper.getOperand(0).isImm() &&
      !Proper.getOperand(0).isIdenticalTo(Return.getOperand(0)))
    return false;
  return all_of(resultRegisters(),
                [&](MCRegister Reg) { return Return.readsRegister(Reg, TRI); });
}

std::string Convention::checkReturns(const MachineFunction &MF) const {
  bool Returns = false;
  for (const MachineBasicBlock &Block : MF) {
    if (!Block.isReturnBlock())
      continue;
    Returns = true;
    if (!Block.back().isCall() && !isProperReturn(Block.back()))
      return "its return does not keep to the calling convention";
  }
  return Returns ? "" : "it has no return instruction";
}

} // namespace iselfuzz
