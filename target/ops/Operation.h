// The catalogue of operations: what each is called in IR, in generic MIR and in
// a SelectionDAG, which types it takes, and which families it belongs to.

#pragma once

#include "support/LLVM.h"
#include "support/compat/Opcodes.h"

#include <vector>

namespace iselfuzz {

/// The form of an operation's operands and results. Operations with one rule
/// take the same types. A rule speaks of lanes, and not of how many there are.
// clang-format off
enum class TypeRule : uint8_t {
  /// Built only around other operations, or by code of its own.
  None,
  Integer, ByteSwap, Divide, Shift, Rotate, Count, Overflow, FixedPoint,
  SignExtendInReg, BitField, Assert, Compare, ThreeWay, Select, Reduce,

  Constant, Undefined, Copy, Extend, Truncate, SaturatingTruncate, Bitcast,
  Merge, Unmerge, BuildVector, BuildVectorTrunc, Concat, Extract, Insert,
  ExtractSubvector, InsertSubvector, ExtractElement, InsertElement, Shuffle,
  Compress, Interleave, StepVector, LaneMask, CountLanes,
  MaskedDivide,
  /// Any vector, from which the intrinsic's signature derives the rest.
  Vector,

  Phi, JumpTable,

  Load, ExtendingLoad, Store, IndexedLoad, IndexedExtendingLoad, IndexedStore,
  AtomicInteger, CompareExchange, Fence, Prefetch, Transfer, Fill, PointerAdd,
  PointerMask, PointerToInteger, IntegerToPointer, SpaceCast, AssertAlign,
  ConstantPool, DynamicStack,

  // Those that read or make a float come last.
  FloatConstant, Float, FloatCompare, FloatClass, FloatExtend, FloatTruncate,
  FloatToInteger, FloatToLong, IntegerToFloat, CopySign, FloatScale, FloatSplit,
  FloatReduce, OrderedReduce, AtomicFloat,
};
// clang-format on

/// Operations that a profile, a signature or an edit treats alike. These are
/// bits, since an operation may be in several.
struct Family {
  enum Set : unsigned {
    /// The legalizer may combine it away without asking the target's rules.
    Artifact = 1 << 0,
    /// It only passes bits on.
    Move = 1 << 1,
    /// Nearly every function has it.
    Glue = 1 << 2,
    /// Only GlobalISel's combiners make it.
    CombinerOnly = 1 << 3,
    /// The LangRef does not fix its result, so it is a lone call.
    Inexact = 1 << 4,
    Atomic = 1 << 5,
    Branch = 1 << 6,
    Call = 1 << 7,
    Global = 1 << 8,
    DynamicAlloca = 1 << 9,
    Division = 1 << 10,
    Access = 1 << 11,
    IntegerCast = 1 << 12,
    CarryIn = 1 << 13,
    CarryOut = 1 << 14,
    AbsoluteDifference = 1 << 15,
    SaturatingConversion = 1 << 16,
    /// An intrinsic that few backends are ever given.
    Uncommon = 1 << 17,
    /// Only scalable vectors need it.
    Scalable = 1 << 18,
  };
};

/// An instruction's opcode or an intrinsic. At most one is not 0.
struct IROpcode {
  unsigned Opcode = 0;
  Intrinsic::ID IntrinsicID = Intrinsic::not_intrinsic;

  constexpr IROpcode() = default;
  constexpr IROpcode(Intrinsic::IndependentIntrinsics ID) : IntrinsicID(ID) {}
  constexpr IROpcode(Intrinsic::Lacking) {}
  /// From an enumerator such as Instruction::Add.
  template <typename Enum>
    requires std::is_enum_v<Enum>
  constexpr IROpcode(Enum Opcode) : Opcode(Opcode) {}
  explicit IROpcode(const Instruction &I);

  explicit operator bool() const { return Opcode || IntrinsicID; }
  bool operator==(const IROpcode &) const = default;
  /// Such as "add" or "llvm.ctlz". Empty if there is none.
  StringRef name() const;
};

/// One row. Each of its three opcodes is 0 where the linked LLVM has none.
struct Operation {
  /// A TargetOpcode.
  unsigned Generic = 0;
  /// What the IRTranslator makes Generic of. Rows may share it.
  IROpcode IR = {};
  /// An ISD::NodeType. Its operands may come in another order.
  unsigned Node = 0;
  TypeRule Rule = TypeRule::None;
  /// How often its rule is drawn: for MIR, or without a generic opcode for IR.
  double Weight = 0;
  unsigned Families = 0;
  /// A version of LLVM from which on there is what Weight is for, in this form.
  unsigned Since = 16;

  /// The generic opcode's name, or else the IR's.
  StringRef name() const;
  bool isIn(unsigned AnyFamily) const { return Families & AnyFamily; }
  /// Whether it means the same for any number of lanes, so that its vectors may
  /// be scalable.
  bool isLanewise() const;
  bool usesFloats() const { return Rule >= TypeRule::FloatConstant; }
};

/// Every operation that is generated.
ArrayRef<Operation> operations();
/// The generic opcodes that have a rule, which can be drawn and swept.
ArrayRef<Operation> genericOperations();

inline auto operationsWith(TypeRule Rule) {
  return make_filter_range(
      operations(), [=](const Operation &Op) { return Op.Rule == Rule; });
}
inline auto operationsIn(unsigned AnyFamily) {
  return make_filter_range(
      operations(), [=](const Operation &Op) { return Op.isIn(AnyFamily); });
}

/// Operations that are not generated, and why.
struct Exclusion {
  StringRef Reason;
  std::vector<Operation> Operations;
  /// More intrinsics, without "llvm.", as glob patterns between spaces.
  StringRef Intrinsics = "";
};
ArrayRef<Exclusion> exclusions();

/// The first row that has the opcode, be it generated or excluded. If there is
/// none, an empty row, which has no rule and is in no family.
const Operation &operationOf(unsigned GenericOpcode);
const Operation &operationOf(IROpcode Opcode);
/// An enumerator of IR would otherwise pass for a generic opcode's number.
template <typename Enum>
  requires(std::is_enum_v<Enum> &&
           !is_one_of<Enum, decltype(TargetOpcode::G_ADD),
                      TargetOpcode::Lacking>::value)
const Operation &operationOf(Enum Opcode) {
  return operationOf(IROpcode(Opcode));
}
/// The same for text from outside, such as "G_ADD", "add" or "llvm.ctlz",
/// as any version spells it.
const Operation &operationNamed(StringRef Name);

/// Whether \p GenericOpcode copies or fills memory, and never by a call.
inline bool isInlineBulk(unsigned GenericOpcode) {
  return GenericOpcode == TargetOpcode::G_MEMCPY_INLINE ||
         GenericOpcode == TargetOpcode::G_MEMSET_INLINE;
}

/// The name of each target-independent opcode, by its number.
ArrayRef<StringRef> opcodeNames();

} // namespace iselfuzz
