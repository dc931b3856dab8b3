// A hosted module is a C or C++ program, which has the C library around it.

#pragma once

#include "oracles/interp/Interpreter.h"
#include "target/exec/Arena.h"

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

/// The most instructions that one run of a hosted function may take.
inline constexpr uint64_t MaxProgramSteps = 50'000'000;

/// Marks \p M as hosted, in its own text. Its main may take \p Steps.
void markHosted(Module &M, uint64_t Steps = MaxProgramSteps);
bool isHosted(const Module &M);

/// Whether \p F is the main of a hosted module.
bool isProgramEntry(const Function &F);

/// How many instructions \p F may take on an input that is known to be of use.
uint64_t stepsForKnownInput(const Function &F);

/// What the reference and target/runner/libc/ agree on.
namespace libc {
inline constexpr uint64_t HeapSize = arena::BuffersSize / 2;
inline constexpr uint64_t Heap = arena::Buffers + HeapSize;
/// What is left free before each block.
inline constexpr uint64_t HeapGap = 256;

/// The start of what was printed, a hash of all of it, one of what the text
/// leaves out, and how it exited.
inline constexpr StringLiteral OutputName = "iselfuzz_output",
                               OutputHashName = "iselfuzz_output_hash",
                               PrintedBitsName = "iselfuzz_printed_bits",
                               StatusName = "iselfuzz_status";
inline constexpr StringLiteral ErrnoName = "iselfuzz_errno";
/// Takes the place of the caller for a run that ends in exit or abort.
inline constexpr StringLiteral ExitingCallerName = "iselfuzz_exiting_caller";
inline constexpr StringLiteral LeaveName = "iselfuzz_leave";
} // namespace libc

/// Whether the run ended in exit or abort.
bool hasExited(const RefOutcome &Outcome);

struct SourceRun {
  RefOutcome Outcome;
  /// The last instruction of the module that it ran.
  const Instruction *Last = nullptr;
};

/// Runs IR that clang has not optimised. There, arithmetic that makes poison is
/// undefined behaviour of the source. With \p ZeroesFreshMemory, nothing is
/// uninitialised.
SourceRun interpretSource(const Function &F, const CallInput &Input,
                          const TargetSemantics &Semantics,
                          const InterpreterOptions &Options,
                          bool ZeroesFreshMemory);

} // namespace iselfuzz
