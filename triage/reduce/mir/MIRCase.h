// A MIR case while it is edited, with its failing input kept in step.
//
// Where it can be, the calling convention is taken off the function first. An
// edit is then free to change its parameters and results, and finish() has the
// target lower the new signature.

#pragma once

#include "triage/reduce/mir/MIRProbe.h"
#include "triage/reduce/mir/MIRText.h"

namespace iselfuzz {

class MIRCase {
public:
  /// Null if \p Failing is no MIR case. All must outlive the result.
  static std::unique_ptr<MIRCase> parse(const FailingCase &Failing,
                                        Judge &Oracle, MIRProbe &Probe);

  /// Sweeps away what the edits left unused, and puts the convention back.
  /// Nothing if that fails.
  std::optional<FailingCase> finish();

  /// The opcodes that stand for the convention while it is off: one instruction
  /// for each parameter, and one that uses all results.
  static constexpr StringLiteral Parameter = "G_PARAMETER", Return = "RETURN";

  /// Whether the convention is off.
  bool isOpen() const { return Open; }
  /// Whether \p MI computes registers that could be parameters instead.
  bool canCut(const MIRInstruction &MI) const;
  /// Replaces the instruction that defines \p Name by parameters, which have
  /// the values that it gave.
  void cut(StringRef Name);
  /// The same with constants, or with ones if there is no failing input.
  void makeConstant(StringRef Name);

  MIRText Body;
  const FailingCase &Source;
  /// Set by an edit that has made the function invalid.
  bool Spoiled = false;

private:
  MIRCase(const FailingCase &Source, Judge &Oracle, MIRProbe &Probe,
          MIRText Body)
      : Body(std::move(Body)), Source(Source), Oracle(Oracle), Probe(Probe) {}

  static MIRInstruction parameterFor(const MIRResult &Result);
  void takeOffConvention();
  bool putOnConvention(FailingCase &Edited);
  Type *passedType(StringRef Name);
  /// The lanes of \p Name on the failing input, before any edit. None if there
  /// is no such input.
  SmallVector<APInt, 1> lanesOf(StringRef Name);
  std::string inputFor(const Function &F, ArrayRef<std::string> Parameters);

  Judge &Oracle;
  MIRProbe &Probe;
  LLVMContext Context;
  bool Open = false;
};

/// The instructions that compute, and all of them, but for the convention's
/// copies and loads. An edit that makes this larger leads away from the end.
std::pair<unsigned, unsigned> weightOf(const TestCase &Case);

} // namespace iselfuzz
