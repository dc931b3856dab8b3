// What x86's nodes for scalars and flags mean.

#include "oracles/lift/dag/Flags.h"
#include "oracles/lift/dag/Lanes.h"

namespace iselfuzz {

using BinaryOp = Instruction::BinaryOps;

/// Whether the condition code in operand \p Code holds of the next one's flags.
static Value *holds(NodeLifter &L, unsigned Code) {
  BitBuilder &B = L.B;
  Flags F = Flags::of(L, Code + 1);
  Value *Less = B.CreateXor(F.Sign, F.Overflow);
  uint64_t Number = L.immediate(Code);
  Value *Even = std::array{
      F.Overflow, F.Carry,  F.Zero, B.CreateOr(F.Carry, F.Zero),
      F.Sign,     F.Parity, Less,   B.CreateOr(Less, F.Zero)}[Number / 2 % 8];
  return Number % 2 ? B.CreateNot(Even) : Even;
}

template <BinaryOp Op> static Value *sum(NodeLifter &L) {
  Value *CarryIn = L.count() > 4 ? Flags::of(L, 4).Carry : nullptr;
  auto [Result, Set] =
      Flags::ofSum(L.B, Op, L.integer(2), L.integer(3), CarryIn);
  L.set(1, Set.packed(L.B));
  return Result;
}

static Value *compare(NodeLifter &L) {
  return Flags::ofSum(L.B, Instruction::Sub, L.integer(1), L.integer(2),
                      nullptr)
      .second.packed(L.B);
}

template <BinaryOp Op> static Value *logic(NodeLifter &L) {
  Value *Result = L.B.CreateBinOp(Op, L.integer(2), L.integer(3));
  L.set(1, Flags::ofResult(L.B, Result).packed(L.B));
  return Result;
}

template <Intrinsic::ID ID> static Value *multiply(NodeLifter &L) {
  BitBuilder &B = L.B;
  if (L.count() != 4)
    return L.fail(L.name());
  Value *Both =
      B.CreateIntrinsic(ID, {L.type(0)}, {L.integer(2), L.integer(3)});
  Flags Set = Flags::unknown(B);
  Set.Carry = Set.Overflow = B.CreateExtractValue(Both, 1);
  L.set(1, Set.packed(B));
  return B.CreateExtractValue(Both, 0);
}

static Value *testBit(NodeLifter &L) {
  BitBuilder &B = L.B;
  Flags Set = Flags::unknown(B);
  Value *Number =
      B.CreateAnd(B.zeroExtend(L.integer(2), L.type(1)), L.width(1) - 1);
  Set.Carry = B.CreateTrunc(B.CreateLShr(L.integer(1), Number), B.getInt1Ty());
  return Set.packed(B);
}

/// From LLVM 20 on, the first operand is the result for zero.
template <bool FromTop> static Value *scanBits(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *V = L.integer(L.count() - 1);
  Value *Count = B.intrinsic(FromTop ? Intrinsic::ctlz : Intrinsic::cttz,
                             {V, B.getFalse()});
  Flags Set = Flags::unknown(B);
  Set.Zero = B.CreateIsNull(V);
  L.set(1, Set.packed(B));
  return B.CreateSelect(Set.Zero,
                        L.count() == 4 ? L.integer(2) : B.filler(L.type(0)),
                        FromTop ? B.CreateXor(Count, L.width(0) - 1) : Count);
}

static Value *compareReals(NodeLifter &L) {
  BitBuilder &B = L.B;
  auto Lane = [&](unsigned Index) {
    return B.CreateExtractElement(B.asVector(L.real(Index)), uint64_t(0));
  };
  Value *Left = Lane(1), *Right = Lane(2);
  return Flags{B.getFalse(), B.CreateFCmpULT(Left, Right),
               B.CreateFCmpUEQ(Left, Right), B.getFalse(),
               B.CreateFCmpUNO(Left, Right)}
      .packed(B);
}

template <bool OfBits> static Value *testVectors(NodeLifter &L) {
  BitBuilder &B = L.B;
  Type *Whole = B.getIntNTy(B.sizeOf(L.type(1)));
  Value *Left = B.reinterpret(L.bits(1), Whole),
        *Right = B.reinterpret(L.bits(2), Whole);
  Flags Set = Flags::unknown(B);
  Set.Zero = B.CreateIsNull(OfBits ? B.CreateAnd(Left, Right)
                                   : B.CreateOr(Left, Right));
  Set.Carry = B.CreateIsNull(
      B.CreateAnd(B.CreateNot(Left), OfBits ? Right : B.CreateNot(Right)));
  return Set.packed(B);
}

static Value *branch(NodeLifter &L) {
  L.branchIf(holds(L, 1), 0);
  return nullptr;
}

/// The amount is taken modulo 32, and must then be less than the width.
template <unsigned Opcode> static Value *shiftDouble(NodeLifter &L) {
  return L.unclearUnless(L.B.CreateIsNull(L.B.CreateAnd(L.integer(3), 16)),
                         L.as(Opcode, {1, 2, 3}));
}

static Value *lowBits(BitBuilder &B, Value *V, Value *Count) {
  Value *Above =
      shiftFully(B, Instruction::Shl, Constant::getAllOnesValue(V->getType()),
                 B.CreateAnd(Count, 0xff));
  return B.CreateAnd(V, B.CreateNot(Above));
}

static Value *extractField(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Control = L.integer(2);
  return lowBits(B,
                 shiftFully(B, Instruction::LShr, L.integer(1),
                            B.CreateAnd(Control, 0xff)),
                 B.CreateLShr(Control, 8));
}

static Value *loadToX87(NodeLifter &L) {
  Value *Loaded = L.load(L.Node->Access->Ty, L.integer(1));
  return Loaded->getType()->isIntegerTy()
             ? L.B.CreateSIToFP(Loaded, L.realType(0))
             : L.B.CreateFPCast(Loaded, L.realType(0));
}

static Value *storeFromX87(NodeLifter &L) {
  Type *Ty = L.Node->Access->Ty;
  L.store(Ty->isIntegerTy() ? L.mayBePoison(L.B.CreateFPToSI(L.real(0), Ty))
                            : L.B.CreateFPCast(L.real(0), Ty),
          L.integer(1));
  return nullptr;
}

template <BinaryOp Op> static Value *updateLocked(NodeLifter &L) {
  Value *Address = L.integer(1);
  L.store(L.B.CreateBinOp(Op, L.load(L.type(2), Address), L.integer(2)),
          Address);
  return nullptr;
}

static Value *address(NodeLifter &L) { return L.symbol(1); }

/// With a base register, it is a distance from that.
static Value *absoluteAddress(NodeLifter &L) {
  bool IsRelative = any_of(L.DAG.Nodes, [](const DAGNode &Node) {
    return Node.Name == "X86ISD::GlobalBaseReg";
  });
  return IsRelative ? L.fail(L.name()) : address(L);
}

ArrayRef<TargetNode> x86Nodes() {
  using I = Instruction;
  static const TargetNode Rows[] = {
      {"Wrapper", absoluteAddress},
      {"WrapperRIP", address},
      {"ADD", sum<I::Add>},
      {"ADC", sum<I::Add>},
      {"SUB", sum<I::Sub>},
      {"SBB", sum<I::Sub>},
      {"CMP", compare},
      {"AND", logic<I::And>},
      {"OR", logic<I::Or>},
      {"XOR", logic<I::Xor>},
      {"SMUL", multiply<Intrinsic::smul_with_overflow>},
      {"UMUL", multiply<Intrinsic::umul_with_overflow>},
      {"MUL_IMM", like<ISD::MUL, 1, 2>},
      {"BT", testBit},
      {"BSF", scanBits<false>},
      {"BSR", scanBits<true>},
      {"FSHL", shiftDouble<ISD::FSHL>},
      {"FSHR", shiftDouble<ISD::FSHR>},
      {"BEXTR", extractField},
      {"BZHI",
       [](NodeLifter &L) { return lowBits(L.B, L.integer(1), L.integer(2)); }},
      {"FCMP", compareReals},
      {"FCMPS", compareReals},
      {"COMI", compareReals},
      {"UCOMI", compareReals},
      {"PTEST", testVectors<true>},
      {"KTEST", testVectors<true>},
      {"KORTEST", testVectors<false>},
      {"SETCC",
       [](NodeLifter &L) { return L.B.CreateZExt(holds(L, 1), L.type(0)); }},
      {"SETCC_CARRY",
       [](NodeLifter &L) { return L.B.CreateSExt(holds(L, 1), L.type(0)); }},
      {"CMOV",
       [](NodeLifter &L) {
         return L.B.CreateSelect(holds(L, 3), L.bits(2), L.bits(1));
       }},
      {"BRCOND", branch},
      {"FILD", loadToX87},
      {"FLD", loadToX87},
      {"FST", storeFromX87},
      {"FP_TO_INT_IN_MEM", storeFromX87},
      {"LADD", updateLocked<I::Add>},
      {"LSUB", updateLocked<I::Sub>},
      {"LAND", updateLocked<I::And>},
      {"LOR", updateLocked<I::Or>},
      {"LXOR", updateLocked<I::Xor>},
      {"MFENCE", doNothing},
  };
  return Rows;
}

} // namespace iselfuzz
