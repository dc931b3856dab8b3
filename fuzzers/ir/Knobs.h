// Every knob of the IR generator. See docs/internals/generators.md.

#pragma once

#include "support/LLVM.h"

#include "llvm/Config/llvm-config.h"

#include <optional>
#include <utility>

namespace llvm {
class CallInst;
} // namespace llvm

namespace iselfuzz {

class ProgramFilter;
struct TargetSpec;

/// A double is a probability. Those marked "risk" can make a program undefined
/// or its result poison: they hold as given for a tiny program and shrink as it
/// grows.
struct IRKnobs {
  //===-- Size --------------------------------------------------------------//

  /// The number of operations, where an idiom counts as one. If unset, it is
  /// drawn as follows.
  std::optional<unsigned> Operations;
  /// 1 to 4 operations.
  double Tiny = 0.78;
  /// 13 to MaxOperations. What is neither tiny nor large has 5 to 12.
  double Large = 0.03;
  unsigned MaxOperations = 40;

  //===-- Types -------------------------------------------------------------//

  /// A program keeps to the types that machines have.
  double NativeProgram = 0.45;
  /// In any other program, a width or a lane count is odd.
  double OddType = 0.7;
  /// An odd scalar integer is wider than 64 bits. A lane is so less often.
  double WideInteger = 0.42;
  /// A floating-point type is half or bfloat, whatever else would be drawn.
  double SmallFloat = 0;
  double Vector = 0.42;
  /// If set, a native vector has any size from the first to the second, in
  /// bits. Otherwise most have 64 or 128.
  std::optional<std::pair<unsigned, unsigned>> VectorBits;
  /// Each vector has one lane.
  bool HasSingleLanes = false;
  /// A vector is scalable.
  double Scalable = 0;
  /// A type is kept though it makes its operation slow to compile.
  double CostlyType = 0.03;
  /// A pointer is in an address space other than 0, if the target has one.
  double OtherAddressSpace = 0.25;
  /// An access goes through a cast to another address space, if there is one.
  double AddressSpaceCast = 0.125;

  //===-- Operations --------------------------------------------------------//

  /// An operation is an idiom: something that combiners look for.
  double Idiom = 0.4;
  /// An idiom has one detail changed.
  double NearMiss = 0.35;
  /// An operation is drawn from those on floating-point numbers alone, or else
  /// on pointers alone.
  double FloatOperation = 0, PointerOperation = 0;
  /// Scales the weight of the operations that load and store.
  double MemoryWeight = 1;
  /// A vector result is merged with another under a mask, which many machines
  /// do in the same instruction.
  double Masked = 0.02;
  /// An operation on vectors is made of llvm.vp.* intrinsics.
  double Predicated = 0;
  /// A program's floating-point operations are constrained intrinsics.
  double Constrained = 0;
  /// An operation is a call like one of TargetCalls, whose constant operands it
  /// keeps. The other operations then favour their types.
  double TargetCall = 0;
  ArrayRef<const CallInst *> TargetCalls;
  /// An integer result is compared with zero, masked or shifted at once, which
  /// is how a combiner comes to ask what is known of it.
  double Probed = 0.04;
  /// An operation continues from the latest result.
  double Chain = 0.9;
  /// A program that is not tiny takes a branch, a loop or a call as its next
  /// step. A tiny one does so a quarter as often.
  double ControlFlow = 0.14;
  /// These scale the weights of calls and switches among those steps.
  double CallWeight = 1, SwitchWeight = 1;
  /// An intermediate result is observed too, which defeats one-use checks.
  double ExtraUse = 0.03;
  /// Risk: an instruction has flags such as nsw.
  double PoisonFlag = 0.15;
  /// Risk: a divisor, shift amount or index is left for the inputs to get
  /// right.
  double Unguarded = 0.6;

  //===-- Operands ----------------------------------------------------------//

  /// An operand other than the first is a constant.
  double ConstantOperand = 0.28;
  /// An operand is a value that already has a use.
  double Reuse = 0.1;
  /// A new operand is loaded, not passed.
  double LoadedOperand = 0.22;
  /// A new vector operand is a splat of a scalar one.
  double SplatOperand = 0.03;
  /// An operation's integer operands are made so that something is known of
  /// them, such as that each lane is 0 or -1.
  double KnownBitsOperands = 0.08;
  /// A value of an odd type is made from native ones, or taken apart into them,
  /// so that a selector that cannot pass or load it still meets the operation.
  double Piecewise = 0.3;
  /// The lanes of a vector constant differ.
  double NonSplat = 0.3;
  /// Risk: a vector constant or a shuffle mask has poison lanes.
  double PoisonLane = 0.1;

  //===-- Memory and signature ----------------------------------------------//

  /// Whether there are any loads and stores.
  bool UsesMemory = true;
  double Volatile = 0.06;
  /// An access is to a global variable, not through a parameter.
  double Global = 0.15;
  /// A result is stored, not returned.
  double StoredResult = 0.2;
  /// A narrow parameter or result is signext or zeroext.
  double Extension = 0.35;
  /// Risk: a parameter or a load makes a promise, such as noundef or range.
  double Promise = 0.08;
  /// Unused parameters push the others onto the stack.
  double StackParameters = 0.04;
  /// One of a callee's parameters is passed byval.
  double ByVal = 0.2;
  /// A callee is reached through another that ends in a tail call.
  double Forwarded = 0.35;
  /// With this many parameters, operands are found elsewhere if they can be.
  unsigned MaxParameters = 10;
  /// A function is optsize or minsize.
  double OptimizeForSize = 0.08;
  /// A program is tuned for the processor Tuning, if that is set.
  double Tuned = 0.2;
  StringRef Tuning;
  /// A program has a vscale_range, if the target has scalable vectors.
  double KnownLength = 0.25;

  //===-- Surroundings ------------------------------------------------------//

  /// Whether there is all that one of our runners brings: a C library,
  /// stand-ins for declarations, and thread-local storage.
  bool IsHosted = false;
  /// A callee is only declared.
  double Declared = 0.25;
  /// A callee has one of the target's own calling conventions.
  double OtherConvention = 0.25;
  /// A global variable is thread-local.
  double ThreadLocal = 0.04;

  /// If a word is set, one step of the function is that one. See Focusing.h.
  StringRef FocusedWord;
  unsigned FocusedStep = 0;

  /// What this version of LLVM lacks is left out.
  unsigned LLVMVersion = LLVM_VERSION_MAJOR;
  /// Operations keep to this, if it is set. What joins them up may not.
  const ProgramFilter *Limits = nullptr;

  /// Sets LLVMVersion and IsHosted.
  void aimAt(const TargetSpec &Target, unsigned OldestLLVM);
  /// Whether what changes from one LLVM to the next may be used.
  bool isForLinkedLLVM() const { return LLVMVersion == LLVM_VERSION_MAJOR; }
  /// Sets Limits, and turns off what would only be thrown away.
  void keepTo(const ProgramFilter &Allowed);
};

} // namespace iselfuzz
