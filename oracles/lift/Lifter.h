// Lifts one machine instruction at a time.

#pragma once

#include "oracles/lift/OperationLifter.h"
#include "oracles/lift/RegisterFile.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace iselfuzz {

/// Lifts the current instruction, which calls a function or a runtime helper.
void liftCall(Lifter &L);

/// The opcode's name, or the intrinsic's.
StringRef operationName(const MachineInstr &MI);

/// Integers or pointers. A register that has only a class holds one integer.
Type *registerType(const MachineFunction &MF, Register Reg);

class Lifter final : public OperationLifter {
public:
  Lifter(const MachineFunction &MF, BitBuilder &B, const LiftOptions &Options);

  /// Appends what \p Next does. Phis, returns and the generic branches are the
  /// caller's.
  void lift(const MachineInstr &Next);

  Type *typeOf(Register Reg) const { return registerType(MF, Reg); }
  Value *valueOf(Register Reg);
  void define(Register Reg, Value *V);
  Value *readPhysical(MCRegister Reg, Type *Ty);

  Register reg(unsigned Index) const { return MI->getOperand(Index).getReg(); }
  Type *realType(LLT Ty);

  StringRef name() const override { return operationName(*MI); }
  IROpcode counterpart() const override {
    return operationOf(MI->getOpcode()).IR;
  }
  unsigned count() const override { return MI->getNumExplicitOperands(); }
  Type *type(unsigned Index) override { return typeOf(reg(Index)); }
  Type *realType(unsigned Index) override;
  Value *bits(unsigned Index) override { return valueOf(reg(Index)); }
  int64_t immediate(unsigned Index) override;
  void set(unsigned Index, Value *V) override { define(reg(Index), V); }
  void ignore(unsigned Index) override { Read.push_back(reg(Index)); }
  void branchIf(Value *Condition, unsigned Target) override;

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
  const MachineInstr *MI = nullptr;
  RegisterFile Registers;
  /// The memory of the arguments that come on the stack, if any do.
  Value *StackArguments = nullptr;
  /// Set by a row that branches: to where, and if what holds.
  const MachineBasicBlock *BranchTarget = nullptr;
  Value *BranchCondition = nullptr;

private:
  TargetLowering::BooleanContent booleansOf(Type *Ty,
                                            bool OfReals) const override;
  void liftWith(AnyMeaning Row);

  DenseMap<Register, Value *> Values;
  DenseMap<int, Value *> FrameObjects;
  /// The registers that the current instruction's row has looked at.
  SmallVector<Register> Read;
};

/// onlyAfterPasses, for a row that only MIR has.
template <MachineMeaning Row> Value *onlyInPassesMIR(Lifter &L) {
  return L.isSource() ? L.failOn("in a case, as its result is not fixed")
                      : Row(L);
}

} // namespace iselfuzz
