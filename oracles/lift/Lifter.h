// Lifts one instruction at a time, and is what an opcode's row works with.

#pragma once

#include "oracles/lift/LiftFunction.h"
#include "oracles/lift/RegisterFile.h"

#include "llvm/CodeGen/MachineFunction.h"

#include <variant>

namespace iselfuzz {

class Lifter;

/// Lifts the current instruction. Returns the value of operand 0, or null if it
/// is no result or is set already. Any type of the right size will do.
using Meaning = Value *(*)(Lifter &);

/// The row of a target-independent opcode. That of a type rule is for each of
/// its opcodes that has a counterpart in IR, and no row of its own.
struct OpcodeMeaning {
  std::variant<unsigned, TypeRule> For;
  Meaning Lift;
};

/// The row of a target's own opcode or intrinsic. It goes by name, since LLVM
/// does not install the headers that number a target's opcodes.
struct TargetMeaning {
  StringRef Name;
  Meaning Lift;
};

ArrayRef<OpcodeMeaning> integerOpcodes();
ArrayRef<OpcodeMeaning> floatOpcodes();
ArrayRef<OpcodeMeaning> moveOpcodes();
ArrayRef<OpcodeMeaning> memoryOpcodes();
ArrayRef<TargetMeaning> aarch64Opcodes();
ArrayRef<TargetMeaning> riscvOpcodes();
ArrayRef<TargetMeaning> amdgpuOpcodes();

/// Lifts the current instruction, which calls a function or a runtime helper.
void liftCall(Lifter &L);

/// The opcode's name, or the intrinsic's.
StringRef operationName(const MachineInstr &MI);

/// Integers or pointers. A register that has only a class holds one integer.
Type *registerType(const MachineFunction &MF, Register Reg);

/// After a failure every member still returns something of the right type, so
/// that a row needs no checks.
class Lifter {
public:
  Lifter(const MachineFunction &MF, BitBuilder &B, const LiftOptions &Options);

  /// Appends what \p Next does. Phis, returns and the generic branches are the
  /// caller's.
  void lift(const MachineInstr &Next);

  /// Gives up because of \p What: an opcode, or a few words.
  Value *fail(const Twine &What);
  /// Gives up because of this \p Variant of the current opcode.
  Value *failOn(const Twine &Variant);
  /// Empty unless it gave up.
  const std::string &obstacle() const { return Obstacle; }

  Type *typeOf(Register Reg) const { return registerType(MF, Reg); }
  Value *valueOf(Register Reg);
  void define(Register Reg, Value *V);
  Value *readPhysical(MCRegister Reg, Type *Ty);

  /// What the catalogue says that the current opcode is in IR.
  IROpcode counterpart() const { return operationOf(MI->getOpcode()).IR; }

  /// Operands of the current instruction, by index.
  Type *type(unsigned Index) { return typeOf(reg(Index)); }
  Register reg(unsigned Index) const { return MI->getOperand(Index).getReg(); }
  int64_t immediate(unsigned Index) const {
    return MI->getOperand(Index).getImm();
  }
  /// In whichever type it was computed.
  Value *bits(unsigned Index) { return valueOf(reg(Index)); }
  /// As integers or pointers, as its register's type says.
  Value *typed(unsigned Index) {
    return B.reinterpret(bits(Index), type(Index));
  }
  Value *integer(unsigned Index) {
    return B.reinterpret(bits(Index), B.integerType(type(Index)));
  }
  Value *real(unsigned Index);
  Type *realType(unsigned Index);
  Type *realType(LLT Ty);
  /// All after the first, each as \p Get gives it.
  SmallVector<Value *> sources(Value *(Lifter::*Get)(unsigned));
  /// A row must read each register operand, or say that it does not matter.
  void ignore(unsigned Index) { Read.push_back(reg(Index)); }
  void set(unsigned Index, Value *V) { define(reg(Index), V); }

  /// Between i1 and the target's booleans of any width.
  Value *condition(Value *Boolean);
  Value *condition(unsigned Index) { return condition(integer(Index)); }
  Value *boolean(Value *Condition, unsigned Index, bool OfReals = false);

  /// Puts the instruction's nuw, exact and the like on \p V, if they count.
  Value *flagged(Value *V);
  /// \p V where \p Valid holds. Elsewhere the operation has no defined result.
  Value *onlyIf(Value *Valid, Value *V);
  /// The same where a pass may count on what its target does elsewhere.
  Value *unclearUnless(Value *Valid, Value *V);
  /// For a \p V that is poison where the operation has no defined result.
  Value *mayBePoison(Value *V) { return isSource() ? V : B.CreateFreeze(V); }
  bool isSource() const { return Options.Role == Side::Source; }

  /// The current instruction's access, which may extend or truncate.
  enum class Extension { Any, Zero, Sign };
  Value *load(Value *Address, Type *Ty, Extension Kind = Extension::Any);
  void store(Value *V, Value *Address);
  Value *frameObject(int Index);
  /// The address that a global or constant-pool operand names.
  Value *symbol(const MachineOperand &Operand);
  /// A new constant in memory.
  Value *constantObject(Constant *Contents, Align Alignment, unsigned Space);

  const MachineFunction &MF;
  const TargetRegisterInfo &TRI;
  BitBuilder &B;
  const LiftOptions &Options;
  const MachineInstr *MI = nullptr;
  RegisterFile Registers;
  /// The memory of the arguments that come on the stack, if any do.
  Value *StackArguments = nullptr;
  /// Set by a row that branches: to where, and if what holds.
  const MachineBasicBlock *BranchTarget = nullptr;
  Value *BranchCondition = nullptr;

private:
  void liftWith(Meaning Row);

  std::string Obstacle;
  DenseMap<Register, Value *> Values;
  DenseMap<int, Value *> FrameObjects;
  /// The current instruction's flags that the IR does not carry yet.
  uint32_t PendingFlags = 0;
  /// The registers that the current instruction's row has looked at.
  SmallVector<Register> Read;
};

/// For a \p Row that gives one of several allowed outcomes, or assumes operands
/// such as passes make. That will do for their output, but not for a case.
template <Meaning Row> Value *onlyAfterPasses(Lifter &L) {
  return L.isSource() ? L.failOn("in a case, as its result is not fixed")
                      : Row(L);
}

} // namespace iselfuzz
