// One machine to compile for, and perhaps to run on.

#pragma once

#include "target/profile/Selector.h"

#include "llvm/Config/llvm-config.h"

namespace iselfuzz {

/// What a pointer's new high bits are when it is cast to a wider space. A cast
/// to a narrower space truncates.
enum class PointerWidening {
  Zero,
  Sign,
  /// The hardware picks them. The pointer still reaches the same object.
  Aperture,
};

inline ArrayRef<StringLiteral> namesOf(PointerWidening) {
  static constexpr StringLiteral Names[] = {"zero", "sign", "aperture"};
  return Names;
}

/// An address space. Its widths are in the data layout.
struct AddressSpace {
  unsigned Number = 0;
  /// The bits of the pointer to nothing, which casts map to one another. IR's
  /// `null` is all zeros whatever this is.
  int64_t Null = 0;
  PointerWidening Widening = PointerWidening::Zero;
  /// The spaces that a pointer may be cast to, and then reach the same memory.
  std::vector<unsigned> CastsTo;
  bool ReadOnly = false;
  /// Whether a global variable may live here.
  bool HoldsGlobals = false;
};

/// No runner has longer vectors.
inline constexpr unsigned MaxVScale = 16;

/// What IR means on a target, beyond its data layout.
struct TargetSemantics {
  /// Casts between spaces that are not listed have no known meaning.
  std::vector<AddressSpace> AddressSpaces;
  /// Whether arithmetic may take a denormal for zero.
  bool FlushesDenormals = false;
  /// Whether a float or a double may be held at a greater precision.
  bool HasExcessPrecision = false;
  /// Whether arithmetic on those two follows llvm.set.rounding.
  bool RoundsDynamically = false;
  /// The values of vscale that code can be run at, least first. Empty if no
  /// register's length is the processor's choice.
  std::vector<unsigned> VScales;
  /// The major version whose LangRef counts. It is not stored.
  unsigned LLVMVersion = LLVM_VERSION_MAJOR;

  const AddressSpace *addressSpace(unsigned Number) const;
};

/// What the programs that we make for a target may hold, in a profile's words.
/// ProgramFilter.h gives them their meaning.
struct ProgramLimits {
  /// Types, operations, generic opcodes and groups of them.
  std::vector<std::string> LeaveOut;
  /// If this names a type, all other types are left out. Likewise operations.
  std::vector<std::string> Only;
  /// 0 for no limit.
  unsigned MaxIntegerWidth = 0, MaxParameters = 0;

  bool operator==(const ProgramLimits &) const = default;
};

/// An instruction that some versions of an emulator get wrong.
struct EmulatorDoubt {
  std::string Instruction;
  /// The assembly of a function that returns only if it is got right.
  std::string Probe;
  /// If not 0, it is wrong only where it converts an integer at least so wide.
  unsigned ConvertsFrom = 0;
  /// If not empty, its only mistake is to raise this signal, such as SIGBUS.
  std::string Raises;
};

/// A user's own program that runs code. See docs/reference/runner-protocol.md.
struct SimulatorSpec {
  std::vector<std::string> Command;
  /// Whether it is given assembly text in place of object files.
  bool TakesAssembly = false;

  explicit operator bool() const { return !Command.empty(); }
  bool operator==(const SimulatorSpec &) const = default;
};

/// Starts the flag that tells a runner's entry code a profile's system-call.
inline constexpr StringLiteral SystemCallFlag = "-DPROFILE_SYSTEM_CALL=";

/// How to build a runner that does not come with iselfuzz.
struct RunnerRecipe {
  /// They start with --target.
  std::vector<std::string> ClangFlags;
  /// The command that links the runner, and each case.
  std::vector<std::string> Linker;

  explicit operator bool() const { return !ClangFlags.empty(); }
  bool operator==(const RunnerRecipe &) const = default;
};

/// A plain value: it travels to workers and is stored with findings.
struct TargetSpec {
  /// The profile's name, or the triple where no profile applies.
  std::string Name;
  /// Empty if -mcpu or -mattr took the place of the profile's feature sets.
  std::string FeatureSet;
  /// These four are llc's -mtriple, -mcpu, -mattr and -target-abi.
  std::string TripleName, CPU, Features, ABI;
  /// The user's other options for llc, each as "-name" or "-name=value".
  std::vector<std::string> LlcOptions;
  TargetSemantics Semantics;
  ProgramLimits Limits;
  /// The selectors that may be tested. Empty for all that the backend has.
  std::vector<Selector> Selectors;
  /// Parts of the fatal errors by which the backend declines a case on purpose.
  std::vector<std::string> Refusals;

  /// The runner that has this ABI's runtime helpers, such as "riscv64-lp64d".
  /// Empty if code is compiled only.
  std::string Runner;
  /// Set if that runner is built when it is first needed.
  RunnerRecipe Recipe;
  /// The command that the runner's path is appended to. Empty to run natively.
  std::vector<std::string> Emulator;
  std::vector<EmulatorDoubt> EmulatorDoubts;
  /// If set, it takes the place of our runner, and Runner is "simulator".
  SimulatorSpec Simulator;
  /// If Runner is empty: why, and what would let the code run, for users. If it
  /// is not, the same for code that turns out to hold an illegal instruction.
  std::string WhyNotRun;
  /// The file of a user's own profile. It is not stored.
  std::string ProfilePath;

  bool isExecuted() const { return !Runner.empty(); }
  /// Such as "x86_64:avx2".
  std::string label() const;
  /// Equal for the specs that LLVM compiles alike.
  std::string machineKey() const;
};

void mapFields(JSONFields &Fields, TargetSpec &Spec);

/// Gives the worker that \p Spec arrives in the spec's options for llc.
void onArrival(const TargetSpec &Spec);

} // namespace iselfuzz
