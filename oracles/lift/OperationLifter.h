// What an opcode's row works with, be the operation a machine instruction, a
// DAG's node or a call of an intrinsic.

#pragma once

#include "oracles/lift/LiftFunction.h"

#include "llvm/CodeGen/TargetLowering.h"

#include <variant>

namespace iselfuzz {

class Lifter;
class OperationLifter;

/// Lifts the current operation. Returns the value of operand 0, or null if it
/// is no result or is set already. Any type of the right size will do.
using Meaning = Value *(*)(OperationLifter &);
/// The same for what only MIR has in that form.
using MachineMeaning = Value *(*)(Lifter &);

struct AnyMeaning {
  AnyMeaning() = default;
  AnyMeaning(std::convertible_to<Meaning> auto Row) : Shared(Row) {}
  AnyMeaning(std::convertible_to<MachineMeaning> auto Row) : OfMIR(Row) {}

  Meaning Shared = nullptr;
  MachineMeaning OfMIR = nullptr;
};

/// The row of a target-independent opcode. That of a type rule is for each of
/// its opcodes that has a counterpart in IR, and no row of its own.
struct OpcodeMeaning {
  std::variant<unsigned, TypeRule> For;
  AnyMeaning Lift;
};

/// The row of a target's own opcode or intrinsic. It goes by name, since LLVM
/// does not install the headers that number a target's opcodes.
struct TargetMeaning {
  StringRef Name;
  AnyMeaning Lift;
};

ArrayRef<OpcodeMeaning> integerOpcodes();
ArrayRef<OpcodeMeaning> floatOpcodes();
ArrayRef<OpcodeMeaning> moveOpcodes();
ArrayRef<OpcodeMeaning> memoryOpcodes();
ArrayRef<TargetMeaning> aarch64Opcodes();
ArrayRef<TargetMeaning> riscvOpcodes();
ArrayRef<TargetMeaning> amdgpuOpcodes();

/// These are empty if no row has one.
AnyMeaning meaningOf(unsigned GenericOpcode);
AnyMeaning meaningOf(TypeRule Rule);
AnyMeaning meaningOf(StringRef Name, const Triple &Machine);

/// Operands are numbered as in MIR: the results come first, and an intrinsic's
/// ID before its arguments. After a failure every member still returns
/// something of the right type, so that a row needs no checks.
class OperationLifter {
public:
  OperationLifter(BitBuilder &B, const LiftOptions &Options)
      : B(B), Options(Options) {}
  virtual ~OperationLifter() = default;

  /// Gives up because of \p What: an opcode, or a few words.
  Value *fail(const Twine &What);
  /// Gives up because of this \p Variant of the current opcode.
  Value *failOn(const Twine &Variant) { return fail(name() + " " + Variant); }
  /// Empty unless it gave up.
  const std::string &obstacle() const { return Obstacle; }

  /// The opcode's name, or the intrinsic's.
  virtual StringRef name() const = 0;
  /// What the catalogue says that the current opcode is in IR.
  virtual IROpcode counterpart() const { return {}; }
  /// How many operands there are, with the results.
  virtual unsigned count() const = 0;
  /// Integers or pointers.
  virtual Type *type(unsigned Index) = 0;
  virtual Type *realType(unsigned Index) = 0;
  /// In whichever type it was computed.
  virtual Value *bits(unsigned Index) = 0;
  virtual int64_t immediate(unsigned Index);
  virtual void set(unsigned Index, Value *V) = 0;
  /// A row must read each register operand, or say that it does not matter.
  virtual void ignore(unsigned) {}
  /// Goes to the block that operand \p Target names, if \p Condition holds.
  virtual void branchIf(Value * /*Condition*/, unsigned /*Target*/) {
    failOn("that branches");
  }

  /// If not, the target may count on what its own machine does where an
  /// operation has no defined result.
  virtual bool knowsMachine() const { return true; }

  /// As its type says.
  Value *typed(unsigned Index) {
    return B.reinterpret(bits(Index), type(Index));
  }
  Value *integer(unsigned Index) {
    return B.reinterpret(bits(Index), B.integerType(type(Index)));
  }
  Value *real(unsigned Index);
  /// All after the first, each as \p Get gives it.
  SmallVector<Value *> sources(Value *(OperationLifter::*Get)(unsigned));

  /// Between i1 and the target's booleans of any width.
  Value *condition(Value *Boolean);
  Value *condition(unsigned Index) { return condition(integer(Index)); }
  Value *boolean(Value *Condition, unsigned Index, bool OfReals = false);

  /// Puts the operation's nuw, exact and the like on \p V, if they count.
  Value *flagged(Value *V);
  bool hasFlags() const { return PendingFlags != 0; }
  /// \p V where \p Valid holds. Elsewhere the operation has no defined result.
  Value *onlyIf(Value *Valid, Value *V);
  /// The same where a pass may count on what its target does elsewhere.
  Value *unclearUnless(Value *Valid, Value *V);
  /// For a \p V that is poison where the operation has no defined result.
  Value *mayBePoison(Value *V) { return isSource() ? V : B.CreateFreeze(V); }
  bool isSource() const { return Options.Role == Side::Source; }

  BitBuilder &B;
  const LiftOptions &Options;

protected:
  virtual TargetLowering::BooleanContent booleansOf(Type *,
                                                    bool /*OfReals*/) const {
    return TargetLowering::ZeroOrOneBooleanContent;
  }

  std::string Obstacle;
  /// The flags that the IR does not carry yet, as a MachineInstr has them.
  uint32_t PendingFlags = 0;
};

/// For a \p Row that gives one of several allowed outcomes, or assumes operands
/// such as passes make. That will do for their output, but not for a case.
template <Meaning Row> Value *onlyAfterPasses(OperationLifter &L) {
  return L.isSource() ? L.failOn("in a case, as its result is not fixed")
                      : Row(L);
}

} // namespace iselfuzz
