// A body of random instructions that feed one another.

#pragma once

#include "fuzzers/mir/Chooser.h"

namespace iselfuzz {

class RandomBody final : public Body {
public:
  RandomBody(CaseFunction &Case, Chooser &Choose, uint64_t Seed,
             unsigned LLVMVersion);

  /// Adds \p Steps instructions that start from a value of type \p Theme, and
  /// observes every result. Gives the value to return, if its type is valid.
  /// One of the instructions is \p Required, if that is set.
  Register fill(unsigned Steps, LLT Theme, LLT ReturnType,
                std::optional<TypedOpcode> Required = std::nullopt);

  /// What steering should know of the body.
  std::vector<std::string> Traits;

private:
  struct Value {
    Register Reg;
    /// Whether it may have unspecified bits.
    bool IsVague = false;
    /// Whether it is a result that nothing has used or observed yet.
    bool IsPending = false;
  };

  Register operand(LLT Ty) override { return take(Ty, /*MayBeVague=*/false); }
  Register piece(LLT Ty) override;
  void result(Register Reg) override { Values.push_back({Reg, Tainted, true}); }
  void vagueResult(Register Reg) override {
    Values.push_back({Reg, true, true});
  }
  void withMemory(unsigned Bytes, Access Kind,
                  function_ref<void(Address)> Use) override;
  bool varies(double Chance) override { return Rng.chance(Chance); }
  Register conditionalValue(LLT Ty) override;
  Register nextInLoop(Register Carried) override;

  void step(LLT Preferred);
  void step(const TypedOpcode &Next);
  void emit(const TypedOpcode &Next);
  void accessIfPointerIsPassed(unsigned Opcode, LLT Ty);
  LLT nextMainType();
  Register take(LLT Ty, bool MayBeVague);
  Value *reuse(LLT Ty, bool MayBeVague);
  Register makeConstant(LLT Ty);
  Register makeFresh(LLT Ty);
  void observe(Register Reg);
  void observePendingFrom(size_t First);
  bool adopt(StringRef Name, LLT Main, LLT Other = LLT());
  bool adopt(unsigned Opcode, LLT Ty) {
    return Target.Allowed.has(Opcode, Ty, LLT()) &&
           adopt(opcodeNames()[Opcode], Ty);
  }

  // RandomMemory.cpp
  std::optional<Address> frameObject(unsigned Bytes);
  std::optional<Address> globalObject(unsigned Bytes, Access Kind);
  Address parameterMemory(unsigned Bytes, Access Kind);
  Address disguise(Address At, Access Kind);

  Chooser &Choose;
  /// The values that dominate the insertion point.
  SmallVector<Value, 32> Values;
  /// In the last block, the first value to be observed that has this type is
  /// returned.
  LLT AwaitedType;
  Register Returned;
  /// Whether the instruction in hand took an operand that is vague.
  bool Tainted = false;
  /// How many operands it has taken.
  unsigned OperandsTaken = 0;
  /// How deep in branches and loops, and how deep in routes, we are.
  unsigned Nesting = 0, RouteDepth = 0;
};

} // namespace iselfuzz
