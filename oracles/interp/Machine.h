// One run of the interpreter. Its parts are in the files that the comments
// name.

#pragma once

#include "oracles/interp/Exceptions.h"
#include "oracles/interp/Hosted.h"
#include "oracles/interp/Surroundings.h"
#include "oracles/interp/memory/Memory.h"
#include "oracles/interp/scalar/LinearForms.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace iselfuzz::interp {

using Operands = ArrayRef<RefValue>;

/// Once the run has stopped, a method may return a value without lanes.
class Machine {
public:
  Machine(const Module &M, const CallInput &Input,
          const TargetSemantics &Semantics, const InterpreterOptions &Options);

  RefOutcome run(const Function &F);
  SourceRun runSource(const Function &F, bool ZeroesFreshMemory);

private:
  /// What a function's attributes add to each floating-point operation in it.
  struct FloatMode {
    FastMathFlags Flags;
    bool MayFlushDenormals = false;
  };

  struct Frame {
    FloatMode Floats;
    uint32_t FirstObject = 0;
    /// What a variadic function is given beyond its parameters.
    Operands Extra;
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
  Type *typeOf(const Value &V) const { return atVScale(V.getType(), VScale); }
  uint64_t bytesIn(TypeSize Size) const {
    return Size.getKnownMinValue() * (Size.isScalable() ? VScale : 1);
  }

  // Constants.cpp: operands and globals.
  RefValue valueOf(const Value &Operand);
  RefValue evaluate(const Constant &C);
  RefValue filled(Type *Ty, Lane (*Make)(unsigned Width));
  Lane addressOf(const GlobalValue &Global);
  void initializeGlobals();
  void initialize(uint32_t Object, uint64_t Offset, const Constant &Initial);
  void collectGlobals(const Module &From, RefOutcome &Outcome);

  // Operators.cpp: operations on values.
  RefValue compute(const Operator &Op, Operands Args);
  ScalarOp describe(unsigned Code, const Operator &Op, Type *From, Type *To);
  RoundingMode roundingOf(const ScalarOp &Op, const Instruction &I);
  Lane apply(const ScalarOp &Op, ArrayRef<Lane> Args);
  RefValue applyToLanes(unsigned Code, const Operator &Op, Operands Args);
  RefValue pointerOperation(const Operator &Op, Operands Args);
  Lane elementPointer(const GEPOperator &GEP, ArrayRef<Lane> Args);
  RefValue select(const Operator &Op, Operands Args);
  RefValue freeze(const Instruction &I, RefValue Value);
  RefValue extractElement(Operands Args);
  RefValue insertElement(Operands Args);
  /// Applies the fast-math flags of \p Op, which only passes \p Value on.
  void applyFlags(const Operator &Op, RefValue &Value);

  // Calls.cpp: calls, and the attributes and metadata that constrain values.
  RefValue call(const CallBase &Site, Operands Args);
  const Function *findCallee(const CallBase &Site);
  RefValue callFunction(const CallBase &Site, const Function &Callee,
                        MutableArrayRef<RefValue> Args);
  RefValue invoke(const Function &Callee, const CallBase *Site,
                  MutableArrayRef<RefValue> Args);
  void passArgument(const Argument &Parameter, RefValue &Arg);
  void applyAttributes(AttributeSet Attributes, RefValue &Value);
  void applyMetadata(const Instruction &I, RefValue &Value);
  struct Constraints;
  void constrain(const Constraints &Rules, RefValue &Value);
  void constrainPointer(const Constraints &Rules, Lane &Pointer,
                        unsigned Space);

  // Intrinsics.cpp: the intrinsics that are more than a scalar operation.
  RefValue callIntrinsic(const CallBase &Site, Operands Args);
  RefValue callConstrained(const ConstrainedFPIntrinsic &Site, Operands Args);
  RefValue moveData(const CallBase &Site, Operands Args);
  RefValue reduce(const CallBase &Site, unsigned Code, Operands Args);
  RefValue reducePartly(Operands Args);
  RefValue divideMasked(const CallBase &Site, unsigned Code, Operands Args);
  RefValue compress(Operands Args);
  RefValue countTrailingZeroLanes(Type *Ty, Operands Args);
  std::optional<RefValue> permute(const CallBase &Site, Operands Args);
  void setRounding(const Lane &Mode);

  // Predicated.cpp: llvm.vp.*.
  RefValue callPredicated(const VPIntrinsic &Site, Operands Args);
  std::optional<unsigned> lengthAmong(const RefValue &Length, size_t Lanes);
  RefValue enabledLanes(const RefValue &Mask, unsigned Length);
  RefValue computeEnabled(const VPIntrinsic &Site, Operands Args,
                          const RefValue &Enabled);
  RefValue splicePredicated(Operands Args);

  // Library.cpp: variadic arguments and the C library.
  void handleVariadic(const CallBase &Site, Operands Args);
  RefValue nextVariadic(Type *Ty, const RefValue &List);
  RefValue callLibrary(const CallBase &Site, Operands Args);
  std::optional<uint8_t> byteAt(const RefValue &Pointer, uint64_t Offset);
  RefValue compareBytes(const CallBase &Site, Operands Args, bool EndsAtZero);
  uint64_t findByte(const RefValue &Pointer, uint8_t Wanted, uint64_t Most);

  // Hosted.cpp: what only C and C++ programs need.
  /// Nothing unless \p Callee is one of those that the C library builds on.
  std::optional<RefValue> callPrimitive(const Function &Callee, Operands Args);
  std::optional<RefValue> callHostedIntrinsic(const CallBase &Site,
                                              Operands Args);
  Lane allocateOnHeap(Operands Args, unsigned Width);
  uint32_t heapBlockAt(const Lane &Pointer);
  void restoreStack(const Lane &Saved);
  void refusePoison(const Instruction &I, const RefValue &Result);

  // VaList.cpp: va_start and va_copy. False if the list is to stay opaque.
  bool layOutVariadic(const CallBase &Site, Operands Args);

  // Assembly.cpp: inline assembly.
  RefValue runAssembly(const CallBase &Site, Operands Args);

  // LoneCalls.cpp: what only the machine knows.
  class LoneCall;
  RefValue askMachine(const CallBase &Site, Operands Args);

  // Accesses.cpp: the instructions and intrinsics that use memory.
  Lane allocateOnStack(uint64_t Size, Align Alignment, Type *PointerTy);
  RefValue allocate(const AllocaInst &Alloca, const Lane &Count);
  /// Lists \p I, if it is volatile or atomic. \p Pointer may be null.
  void noteAccess(const Instruction &I, const RefValue *Pointer,
                  bool MayBeIdle = false);
  RefValue readModifyWrite(const AtomicRMWInst &RMW, Operands Args);
  Lane modify(const AtomicRMWInst &RMW, const Lane &Old, const Lane &Operand);
  RefValue compareExchange(const AtomicCmpXchgInst &Exchange, Operands Args);
  void copyBytes(const CallBase &Site, Operands Args);
  void setBytes(const CallBase &Site, Operands Args);
  /// Whether it is known how a value of type \p Ty lies in memory.
  bool admitInMemory(Type *Ty);
  RefValue accessMasked(const CallBase &Site, Operands Args);
  /// Loads or stores the lanes of \p Data that \p Mask picks. They are at
  /// \p Pointers, or else \p Stride bytes apart from that one pointer on.
  RefValue accessLanes(const CallBase &Site, RefValue Data,
                       const RefValue &Pointers, const RefValue &Mask,
                       std::optional<Lane> Stride = {});
  void addToHistogram(const CallBase &Site, Operands Args);

  const Module &M;
  const DataLayout &Layout;
  const CallInput &Input;
  const TargetSemantics &Semantics;
  const bool MayInvertQuietBit;
  const InterpreterOptions &Options;
  /// 0 if the target does not tell.
  const unsigned VScale;
  const bool IsHosted;
  RunState Run;
  Memory Mem;
  LinearForms Forms{Run};
  RoundingMode Rounding = RoundingMode::NearestTiesToEven;
  /// Set if they are compared.
  std::optional<RaisedExceptions> Exceptions;

  Frame *Top = nullptr;
  unsigned CallDepth = 0, ConstantDepth = 0;
  uint64_t Steps = 0, StackBytes = 0, HeapBytes = 0;
  bool NeedsLargeStack = false;
  /// See interpretSource.
  bool IsSource = false;
  /// Whether the run has stopped only since the program has ended.
  bool HasExited = false;
  /// The latest instruction that is not a stand-in's.
  const Instruction *Current = nullptr;
  SmallPtrSet<const BasicBlock *, 4> Entered;
  std::vector<OrderedAccess> Accesses;
  /// The arguments that each va_list has yet to give, by its object and offset.
  std::map<std::pair<uint32_t, int64_t>, SmallVector<RefValue, 0>>
      VariadicLists;
  SmallDenseMap<const BasicBlock *, Lane, 2> BlockAddresses;
  SmallDenseMap<const GlobalValue *, Lane, 4> Addresses;
  /// The globals that have an address, and do not yet have their first value.
  SmallVector<const GlobalVariable *> Uninitialized;
};

/// A float or a double that the x87 loads is no signalling NaN any more.
void passThroughX87(RefValue &Value);

/// The scalar operation that the reduction \p ID repeats, or zero.
unsigned reductionStep(Intrinsic::ID ID);

/// The address space of \p Pointer, or of its lanes.
inline unsigned spaceOf(const RefValue &Pointer) {
  return Pointer.Ty->getPointerAddressSpace();
}

} // namespace iselfuzz::interp
