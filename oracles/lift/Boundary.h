// How an IR signature's values get into and out of a machine function.

#pragma once

#include "oracles/lift/Lifter.h"

#include <memory>

namespace iselfuzz {

class Boundary {
public:
  virtual ~Boundary() = default;

  virtual FunctionType *signature() const = 0;
  /// Puts the arguments of \p Lifted in their places. Returns the memory for a
  /// result that does not fit in registers, or null.
  virtual Value *enter(Lifter &L, Function &Lifted) const = 0;
  /// Collects the result, which is null for void.
  virtual Value *leave(Lifter &L, Value *ResultMemory) const = 0;
  /// Whether to run off a block without successors is to return.
  virtual bool returnsAtDeadEnds() const { return false; }
};

/// The target's calling convention for one signature. We have the target lower
/// an empty function, and read its code backwards to learn where values travel.
class Convention final : public Boundary {
public:
  /// For the signature and attributes of \p F, on the subtarget of \p Like.
  /// Null if GlobalISel cannot lower them. Both must outlive the result.
  static std::unique_ptr<Convention> of(const Function &F,
                                        const MachineFunction &Like);

  FunctionType *signature() const override;
  Value *enter(Lifter &L, Function &Lifted) const override;
  Value *leave(Lifter &L, Value *ResultMemory) const override;

  /// Plays the callee: takes the arguments from the registers of \p Caller, and
  /// leaves in them what \p Body returns.
  void call(Lifter &Caller,
            function_ref<Value *(ArrayRef<Value *>)> Body) const;

  /// The registers that carry arguments and results, in order.
  SmallVector<MCRegister> argumentRegisters() const;
  SmallVector<MCRegister> resultRegisters() const;
  /// Why \p MF does not keep to this when it returns, or "".
  std::string checkReturns(const MachineFunction &MF) const;

private:
  Convention() = default;
  bool lower(const Function &F);
  bool isProperReturn(const MachineInstr &Return) const;

  /// Its first block takes the arguments, and its last returns.
  std::unique_ptr<MachineFunction> Model;
  /// One register for each scalar or vector in the arguments and the result.
  SmallVector<Register> Arguments, Results;
  /// Points to the result, if that is returned in memory.
  Register ResultAddress;
};

/// The signature of a hand-written function: its arguments are the registers
/// that it reads first, and its results those that it leaves written.
class InferredBoundary final : public Boundary {
public:
  InferredBoundary(const MachineFunction &MF, Module &Scratch);

  FunctionType *signature() const override;
  Value *enter(Lifter &L, Function &Lifted) const override;
  Value *leave(Lifter &L, Value *ResultMemory) const override;
  bool returnsAtDeadEnds() const override { return true; }

  bool hasResults() const { return !Results.empty(); }
  /// Why a C caller cannot call the function with this signature, or "". Puts
  /// the arguments and results in the convention's order if that helps.
  std::string fitToConvention();

  struct Place {
    Register Reg;
    Type *Ty;
  };

private:
  Place placeOf(Register Reg, Register Copy) const;
  void findArguments();
  void findResults();

  const MachineFunction &MF;
  const TargetRegisterInfo &TRI;
  Module &Scratch;
  SmallVector<Place> Arguments, Results;
};

} // namespace iselfuzz
