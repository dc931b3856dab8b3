// One run of the interpreter. Its parts are in the files that the comments
// name.

#pragma once

#include "oracles/interp/memory/Memory.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace iselfuzz::interp {

using Operands = ArrayRef<RefValue>;

/// Once the run has stopped, a method may return a value without lanes.
class Machine {
public:
  Machine(const Module &M, const CallInput &Input,
          const TargetSemantics &Semantics, const InterpreterOptions &Options);

  RefOutcome run(const Function &F);

private:
  /// What a function's attributes add to each floating-point operation in it.
  struct FloatMode {
    FastMathFlags Flags;
    bool MayFlushDenormals = false;
  };

  struct Frame {
    FloatMode Floats;
    uint32_t FirstObject = 0;
    SmallDenseMap<const Value *, RefValue, 16> Values;
    SmallVector<uint32_t> StackObjects;
    /// What to give back on return: the program's stack, and our own memory.
    uint64_t StackBytes = 0, HeldBytes = 0;
  };

  // Interpreter.cpp: control flow.
  RefValue runBody(const Function &F);
  RefValue execute(const Instruction &I, Operands Args);
  const BasicBlock *successor(const Instruction &Terminator);
  void enterBlock(const BasicBlock &To, const BasicBlock &From);
  void define(const Value &Name, RefValue Defined);
  void obeyFloatMode(RefValue &Value);
  /// Whether values of type \p Ty can be held. Charges for one of them.
  bool admitType(Type *Ty);

  // Constants.cpp: operands and globals.
  RefValue valueOf(const Value &Operand);
  RefValue evaluate(const Constant &C);
  RefValue filled(Type *Ty, Lane (*Make)(unsigned Width));
  Lane addressOf(const GlobalValue &Global);
  void initializeGlobals();
  void initialize(uint32_t Object, uint64_t Offset, const Constant &Initial);
  void collectGlobals(RefOutcome &Outcome);

  // Operators.cpp: operations on values.
  RefValue compute(const Operator &Op, Operands Args);
  ScalarOp describe(unsigned Code, const Operator &Op, Type *From, Type *To);
  Lane apply(const ScalarOp &Op, ArrayRef<Lane> Args);
  RefValue applyToLanes(unsigned Code, const Operator &Op, Operands Args);
  RefValue pointerOperation(const Operator &Op, Operands Args);
  Lane elementPointer(const GEPOperator &GEP, ArrayRef<Lane> Args);
  RefValue select(const Operator &Op, Operands Args);
  RefValue freeze(RefValue Value);
  RefValue extractElement(Operands Args);
  RefValue insertElement(Operands Args);
  /// Applies the fast-math flags of \p Op, which only passes \p Value on.
  void applyFlags(const Operator &Op, RefValue &Value);

  // Calls.cpp: calls, and the attributes and metadata that constrain values.
  RefValue call(const CallInst &Site, Operands Args);
  const Function *findCallee(const CallInst &Site);
  RefValue callFunction(const CallInst &Site, const Function &Callee,
                        MutableArrayRef<RefValue> Args);
  RefValue invoke(const Function &Callee, const CallInst *Site,
                  MutableArrayRef<RefValue> Args);
  void passArgument(const Argument &Parameter, RefValue &Arg);
  void applyAttributes(AttributeSet Attributes, RefValue &Value);
  void applyMetadata(const Instruction &I, RefValue &Value);
  struct Constraints;
  void constrain(const Constraints &Rules, RefValue &Value);
  void constrainPointer(const Constraints &Rules, Lane &Pointer,
                        unsigned Space);

  // Intrinsics.cpp: the intrinsics that are more than a scalar operation.
  RefValue callIntrinsic(const CallInst &Site, Operands Args);
  RefValue moveData(const CallInst &Site, Operands Args);
  RefValue reduce(const CallInst &Site, unsigned Code, Operands Args);
  RefValue compress(Operands Args);
  RefValue countTrailingZeroLanes(Type *Ty, Operands Args);

  // Accesses.cpp: the instructions and intrinsics that use memory.
  Lane allocateOnStack(uint64_t Size, Align Alignment, Type *PointerTy);
  RefValue allocate(const AllocaInst &Alloca, const Lane &Count);
  RefValue readModifyWrite(const AtomicRMWInst &RMW, Operands Args);
  Lane modify(const AtomicRMWInst &RMW, const Lane &Old, const Lane &Operand);
  RefValue compareExchange(const AtomicCmpXchgInst &Exchange, Operands Args);
  void copyBytes(const CallInst &Site, Operands Args);
  void setBytes(const CallInst &Site, Operands Args);
  RefValue accessMasked(const CallInst &Site, Operands Args);

  const Module &M;
  const DataLayout &Layout;
  const CallInput &Input;
  const TargetSemantics &Semantics;
  const InterpreterOptions &Options;
  RunState Run;
  Memory Mem;

  Frame *Top = nullptr;
  unsigned CallDepth = 0, ConstantDepth = 0;
  uint64_t Steps = 0, StackBytes = 0;
  SmallPtrSet<const BasicBlock *, 4> Entered;
  SmallDenseMap<const GlobalValue *, Lane, 4> Addresses;
  /// The globals that have an address, and do not yet have their first value.
  SmallVector<const GlobalVariable *> Uninitialized;
};

/// The address space of \p Pointer, or of its lanes.
inline unsigned spaceOf(const RefValue &Pointer) {
  return Pointer.Ty->getPointerAddressSpace();
}

} // namespace iselfuzz::interp
