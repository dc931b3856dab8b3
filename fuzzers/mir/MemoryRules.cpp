// The rules of the opcodes that access memory or work on pointers.

#include "fuzzers/mir/Rules.h"

#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"

namespace iselfuzz::rules {

using namespace TargetOpcode;

static constexpr auto Loads = MachineMemOperand::MOLoad;
static constexpr auto Stores = MachineMemOperand::MOStore;

/// How a vector of sub-byte lanes lies in memory is not settled.
static bool hasMemoryLayout(LLT Ty) {
  return Ty.isScalar() || widthOf(Ty) % 8 == 0;
}

static bool isWholeBytes(LLT Ty) { return widthOf(Ty) % 8 == 0; }

static TypeList narrowerInMemory(const MIRTarget &, LLT Ty) {
  if (!Ty.isScalar())
    return {};
  return atWidths(Ty, {8, 32, 24, 16, 64, 48, 96}, 1, widthOf(Ty) - 1);
}

static TypeList typesInMemory(const MIRTarget &Target, LLT Ty) {
  TypeList Types = narrowerInMemory(Target, Ty);
  Types.insert(Types.begin(), Ty);
  return Types;
}

static MachineMemOperand::Flags drawVolatile(Body &Out) {
  return Out.varies(0.05) ? MachineMemOperand::MOVolatile
                          : MachineMemOperand::MONone;
}

static void emitLoad(Body &Out, const TypedOpcode &I) {
  // A type with padding may be loaded only from where it was stored.
  Register Stored = isWholeBytes(I.Other) ? Register() : Out.operand(I.Other);
  Out.withMemory(
      bytesOf(I.Other), Stored ? Access::Write : Access::Read, [&](Address At) {
        if (Stored)
          Out.store(Stored, At);
        auto &Memory = Out.describe(At, I.Other, Loads | drawVolatile(Out));
        Register Value =
            Out.B.buildLoadInstr(I.Opcode, I.Main, At.Pointer, Memory)
                .getReg(0);
        bool AnyExtends = I.Opcode == G_LOAD && I.Other != I.Main;
        AnyExtends ? Out.vagueResult(Value) : Out.result(Value);
      });
}

static void emitStore(Body &Out, const TypedOpcode &I) {
  Register Value = Out.operand(I.Main);
  Out.withMemory(bytesOf(I.Other), Access::Write, [&](Address At) {
    Out.B.buildStore(Value, At.Pointer,
                     Out.describe(At, I.Other, Stores | drawVolatile(Out)));
  });
}

/// Steps over one value, before the access or after it.
static void emitIndexed(Body &Out, const TypedOpcode &I) {
  bool IsStore = I.Opcode == G_INDEXED_STORE;
  LLT InMemory = I.Other.isValid() ? I.Other : I.Main;
  Register Stored = IsStore ? Out.operand(I.Main) : Register();
  int64_t Step = bytesOf(InMemory), Before = Out.Rng.below(2);
  Address Base = IsStore ? Out.freshOutput(2 * Step) : Out.freshInput(2 * Step);
  LLT Pointer = Out.typeOf(Base.Pointer);
  Register Offset = Out.constant(Out.Target.offsetType(Pointer), Step);
  auto Instr = IsStore ? emit(Out, I.Opcode, {Pointer},
                              {Stored, Base.Pointer, Offset, Before})
                       : emit(Out, I.Opcode, {I.Main, Pointer},
                              {Base.Pointer, Offset, Before});
  Base.Alignment = commonAlignment(Base.Alignment, Before * Step);
  Instr.addMemOperand(&Out.describe(Base, InMemory, IsStore ? Stores : Loads));
}

static bool isAtomicWidth(LLT Ty) {
  return Ty.isScalar() && is_contained({8U, 16U, 32U, 64U}, bitsOf(Ty));
}

static AtomicOrdering drawOrdering(Body &Out) {
  return Out.Rng.pick({AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
                       AtomicOrdering::SequentiallyConsistent});
}

static void emitAtomic(Body &Out, const TypedOpcode &I) {
  bool Compares = operationOf(I.Opcode).Rule == TypeRule::CompareExchange;
  SmallVector<DstOp, 2> Results = {I.Main};
  if (I.Opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
    Results.push_back(LLT::scalar(1));
  SmallVector<SrcOp, 3> Operands = {Out.operand(I.Main)};
  if (Compares)
    Operands.push_back(Out.operand(I.Main));
  Register Old = Out.operand(I.Main);
  // Not any memory: atomics on some address spaces have no meaning.
  Address At = Out.freshOutput(bytesOf(I.Main));
  Out.store(Old, At);
  Operands.insert(Operands.begin(), At.Pointer);
  auto Instr = emit(Out, I.Opcode, Results, Operands);
  Instr.addMemOperand(&Out.describe(
      At, I.Main, Loads | Stores, drawOrdering(Out),
      Compares ? AtomicOrdering::Monotonic : AtomicOrdering::NotAtomic));
}

static void emitConstantPool(Body &Out, const TypedOpcode &I) {
  auto *Contents =
      ConstantInt::get(Out.B.getContext(), Out.drawInteger(widthOf(I.Main)));
  Align Natural(bytesOf(I.Main));
  unsigned Entry =
      Out.B.getMF().getConstantPool()->getConstantPoolIndex(Contents, Natural);
  LLT Pointer =
      Out.Target.pointer(Out.Target.Layout.getDefaultGlobalsAddressSpace());
  Out.result(Out.load(
      I.Main, {Out.B.buildConstantPool(Pointer, Entry).getReg(0), Natural}));
}

/// Passes a value through the last bytes of an object whose size varies.
static void emitDynamicStack(Body &Out, const TypedOpcode &I) {
  MachineIRBuilder &B = Out.B;
  LLT Pointer = Out.Target.pointer(Out.Target.Layout.getAllocaAddrSpace());
  LLT Size = Out.Target.offsetType(Pointer);
  // As in the IRTranslator, a size is a multiple of the stack's alignment.
  Align Unit = B.getMF().getSubtarget().getFrameLowering()->getStackAlign();
  Register Units = Out.operandBelow(Size, 4);
  auto Last = B.buildShl(Size, Units, Out.constant(Size, Log2(Unit)));
  auto Bytes = B.buildAdd(Size, Last, Out.constant(Size, Unit.value()));
  Register Value = Out.operand(I.Main), Saved;
  if (I.Opcode != G_DYN_STACKALLOC)
    Saved = B.buildInstr(G_STACKSAVE, {Pointer}, {}).getReg(0);

  Align Extra = Out.varies(0.3) ? Align(4 * Unit.value()) : Align(1);
  B.getMF().getFrameInfo().CreateVariableSizedObject(Extra, nullptr);
  auto Object = B.buildDynStackAlloc(Pointer, Bytes, Extra);
  Address At = {B.buildPtrAdd(Pointer, Object, Last).getReg(0), Unit};
  Out.store(Value, At);
  Out.result(Out.load(I.Main, At));
  if (Saved)
    B.buildInstr(G_STACKRESTORE, {}, {Saved});
}

static void emitFence(Body &Out, const TypedOpcode &) {
  AtomicOrdering Order =
      Out.Rng.pick({AtomicOrdering::Acquire, AtomicOrdering::Release,
                    AtomicOrdering::SequentiallyConsistent});
  Out.B.buildFence(unsigned(Order), SyncScope::System);
}

static void emitPrefetch(Body &Out, const TypedOpcode &I) {
  Address At = Out.freshInput(bytesOf(I.Main));
  Out.B.buildPrefetch(At.Pointer, /*RW=*/0, Out.Rng.below(4),
                      /*CacheType=*/1, Out.describe(At, I.Main, Loads));
}

/// The main type only says how many bytes there are.
static bool isByteCount(LLT Ty) { return Ty.isScalar() && isWholeBytes(Ty); }

static MachineInstrBuilder buildBlockOperation(Body &Out, const TypedOpcode &I,
                                               Address To, Register Source) {
  LLT Size = Out.Target.offsetType(Out.typeOf(To.Pointer));
  SmallVector<SrcOp, 4> Operands = {To.Pointer};
  if (Source)
    Operands.push_back(Source);
  Operands.push_back(Out.constant(Size, bytesOf(I.Main)));
  if (!isInlineBulk(I.Opcode))
    Operands.push_back(/*IsTailCall=*/int64_t(0));
  return Out.B.buildInstr(I.Opcode, {}, Operands)
      .addMemOperand(&Out.describe(To, I.Main, Stores));
}

/// In the default address space, which is all that the C library can reach.
static void emitTransfer(Body &Out, const TypedOpcode &I) {
  unsigned Bytes = bytesOf(I.Main);
  bool Overlaps = I.Opcode == G_MEMMOVE && Out.varies(0.5);
  Address To = Out.freshOutput(Overlaps ? 2 * Bytes : Bytes);
  Address From =
      Overlaps ? Out.offsetBy(To, Out.Rng.below(Bytes)) : Out.freshInput(Bytes);
  if (Overlaps && Out.varies(0.5))
    std::swap(From, To);
  buildBlockOperation(Out, I, To, From.Pointer)
      .addMemOperand(&Out.describe(From, I.Main, Loads));
}

static void emitFill(Body &Out, const TypedOpcode &I) {
  Register Byte =
      I.Opcode != G_BZERO ? Out.operand(LLT::scalar(8)) : Register();
  buildBlockOperation(Out, I, Out.freshOutput(bytesOf(I.Main)), Byte);
}

// The pointers below are only data: nothing is accessed through them.

static TypeList offsetTypes(const MIRTarget &Target, LLT Ty) {
  return {Target.offsetType(Ty)};
}

static TypeList addressIntegers(const MIRTarget &Target, LLT Ty) {
  return Target.isIntegral(Ty)
             ? atWidths(Ty, {widthOf(Ty), 32, 24, 64, 8, 48, 96, 128, 1})
             : TypeList();
}

static TypeList integralPointers(const MIRTarget &Target, LLT Ty) {
  TypeList Types;
  for (LLT Pointer : Target.Pointers)
    if (Target.isIntegral(Pointer))
      Types.push_back(vectorOf(lanesOf(Ty), Pointer));
  return Types;
}

static TypeList castablePointers(const MIRTarget &Target, LLT Ty) {
  TypeList Types;
  if (const AddressSpace *From = Target.Spec.Semantics.addressSpace(
          Ty.getScalarType().getAddressSpace()))
    for (unsigned To : From->CastsTo)
      Types.push_back(vectorOf(lanesOf(Ty), Target.pointer(To)));
  return Types;
}

static void emitAssertAlign(Body &Out, const TypedOpcode &I) {
  Address At = Out.freshInput(Out.Rng.pick({2, 4, 8, 16}));
  Out.result(
      Out.B.buildAssertAlign(I.Main, At.Pointer, At.Alignment).getReg(0));
}

ArrayRef<Rule> memoryRules() {
  using enum TypeRule;
  using enum Role;
  static constexpr Rule Table[] = {
      {Load, hasMemoryLayout, typesInMemory, emitLoad},
      {ExtendingLoad, isScalar, narrowerInMemory, emitLoad},
      {Store, hasMemoryLayout, typesInMemory, emitStore},
      {IndexedLoad, isWholeBytes, nullptr, emitIndexed},
      {IndexedExtendingLoad, isScalar, narrowerInMemory, emitIndexed},
      {IndexedStore, isWholeBytes, nullptr, emitIndexed},
      {AtomicInteger, isAtomicWidth, nullptr, emitAtomic},
      {CompareExchange, isAtomicWidth, nullptr, emitAtomic},
      {AtomicFloat, [](LLT Ty) { return isAtomicWidth(Ty) && canBeFloat(Ty); },
       nullptr, emitAtomic},
      {ConstantPool, isS32, nullptr, emitConstantPool},
      {DynamicStack, isS32, nullptr, emitDynamicStack},
      {Fence, isS32, nullptr, emitFence},
      {Prefetch, isS32, nullptr, emitPrefetch},
      {Transfer, isByteCount, nullptr, emitTransfer},
      {Fill, isByteCount, nullptr, emitFill},
      {PointerAdd, isPointer, offsetTypes, plain<Main, Main, Other>},
      {PointerMask, isPointer, offsetTypes, plain<Main, Main, Other>},
      {PointerToInteger, isPointer, addressIntegers, plain<Other, Main>},
      {IntegerToPointer, isInteger, integralPointers, plain<Other, Main>},
      {SpaceCast, isPointer, castablePointers, plain<Other, Main>},
      {AssertAlign,
       [](LLT Ty) { return Ty.isPointer() && Ty.getAddressSpace() == 0; },
       nullptr, emitAssertAlign},
  };
  return Table;
}

} // namespace iselfuzz::rules
