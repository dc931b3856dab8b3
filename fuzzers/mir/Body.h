// A function body under construction, as the rule of an opcode sees it.

#pragma once

#include "fuzzers/mir/CaseFunction.h"
#include "support/Random.h"
#include "target/mir/LowLevelTypes.h"

namespace iselfuzz {

/// A pointer to memory that may be accessed, and its true alignment.
struct Address {
  Register Pointer;
  Align Alignment;
};

enum class Access { Read, Write };

/// Decides where an instruction's operands come from and where its results go.
/// The generator does so at random and the sweep in the plainest way, with the
/// same rules. The first two parameters of the function point to its input and
/// its output.
class Body {
public:
  Body(CaseFunction &Case, uint64_t Seed, unsigned LLVMVersion)
      : Case(Case), Target(Case.Target), B(Case.Builder), Rng(Seed),
        LLVMVersion(LLVMVersion) {}
  virtual ~Body() = default;

  /// A value of type \p Ty.
  virtual Register operand(LLT Ty) = 0;
  /// An operand whose bits are only moved, so that some may be unspecified.
  virtual Register piece(LLT Ty) { return operand(Ty); }
  /// Takes a result, and sees that it is used or observed.
  virtual void result(Register Value) = 0;
  /// The same for a result that has unspecified bits.
  virtual void vagueResult(Register Value) { result(Value); }
  /// Calls \p Use with \p Bytes of memory. What is
  /// read there is defined, and what is written is observed.
  virtual void withMemory(unsigned Bytes, Access Kind,
                          function_ref<void(Address)> Use) = 0;
  /// Whether to take an option that has this \p Chance in a random program.
  /// False stands for the plain form.
  virtual bool varies(double Chance) = 0;
  /// Fills a block that only some paths reach, and gives a value from it.
  virtual Register conditionalValue(LLT Ty) { return operand(Ty); }
  /// Fills a loop, and gives the value that follows \p Carried.
  virtual Register nextInLoop(Register Carried) { return Carried; }

  LLT typeOf(Register Value) const { return B.getMRI()->getType(Value); }

  /// The same integer in every lane, cut to the width of \p Ty.
  Register constant(LLT Ty, int64_t Value);
  /// A value in [0, Bound) in every lane.
  Register operandBelow(LLT Ty, uint64_t Bound);
  /// A boundary value, as a rule.
  APInt drawInteger(unsigned Width);
  APFloat drawFloat(unsigned Width);

  Address offsetBy(Address Base, int64_t Offset);
  /// Bytes that nothing else has been given yet.
  Address freshInput(unsigned Bytes) { return fresh(0, InputBytes, Bytes); }
  Address freshOutput(unsigned Bytes) { return fresh(1, OutputBytes, Bytes); }
  MachineMemOperand &
  describe(Address At, LLT InMemory, MachineMemOperand::Flags Flags,
           AtomicOrdering Order = AtomicOrdering::NotAtomic,
           AtomicOrdering OnFailure = AtomicOrdering::NotAtomic);
  Register load(LLT Ty, Address From);
  void store(Register Value, Address To);

  CaseFunction &Case;
  const MIRTarget &Target;
  MachineIRBuilder &B;
  Random Rng;
  const unsigned LLVMVersion;

  /// That of every pointer parameter and every object.
  static constexpr Align BaseAlignment = Align::Constant<16>();

protected:
  unsigned InputBytes = 0, OutputBytes = 0;

private:
  Address fresh(unsigned Parameter, unsigned &Used, unsigned Bytes);
};

} // namespace iselfuzz
