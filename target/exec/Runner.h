// What runs machine code: one of our programs, or a user's simulator.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/ADT/StringMap.h"

#include <memory>

namespace iselfuzz {

struct MemoryRegion {
  uint64_t Address = 0;
  std::vector<uint8_t> Bytes;
};

struct MemoryRange {
  uint64_t Address = 0, Size = 0;
};

/// One run of the loaded code. Its globals start from their initial values.
struct MachineCall {
  std::vector<MemoryRegion> WriteBefore;
  std::vector<MemoryRange> ReadAfter;
  bool OnLargeStack = false;
};

struct MachineResult {
  enum class Ending {
    Returned,
    /// A bad access, a trap or a division fault.
    Faulted,
    /// It passed its CPU time.
    Looped,
    IllegalInstruction,
    /// The emulator itself gave up.
    Unsupported,
  };
  Ending End = Ending::Returned;
  /// Unless it returned: what happened, such as "SIGSEGV".
  std::string Reason;
  /// If it returned: the bytes of each range of ReadAfter.
  std::vector<std::vector<uint8_t>> Read;
};

/// One thread owns a runner. Its process starts again whenever it is lost.
/// If the runner itself proves broken, and not just a case, that is a
/// breakdown.
class Runner {
public:
  virtual ~Runner() = default;

  /// Links \p Objects in place of what was loaded before, and returns the
  /// address of each named symbol that they define, local ones included.
  /// Undefined symbols are looked up among the objects, in \p Externals and in
  /// the runtime helpers. An error, such as "missing runtime symbol powf", says
  /// why the code cannot be run.
  virtual Expected<StringMap<uint64_t>>
  load(ArrayRef<StringRef> Objects, const StringMap<uint64_t> &Externals) = 0;

  /// Calls `void Entry(ptr arena::Arguments, ptr arena::Result)` once for each
  /// of \p Calls, on the arena's stack, with garbage in the other registers and
  /// below the stack pointer. Stops after the first call that does not return.
  /// Each call may take \p CpuSeconds.
  virtual Expected<std::vector<MachineResult>>
  run(uint64_t Entry, ArrayRef<MachineCall> Calls, double CpuSeconds) = 0;
};

} // namespace iselfuzz
