// Child processes that are bounded, and that never outlive their parent.

#pragma once

#include "support/LLVM.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace iselfuzz {

using Clock = std::chrono::steady_clock;

inline Clock::time_point secondsFromNow(double Seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                            std::chrono::duration<double>(Seconds));
}

inline double secondsSince(Clock::time_point Start) {
  return std::chrono::duration<double>(Clock::now() - Start).count();
}

/// What a child may use. Zero means no limit.
struct Budget {
  double CpuSeconds = 0;
  uint64_t MemoryMiB = 0;

  /// How long to wait for a child that uses no CPU, even on a busy machine.
  double wallSeconds() const { return CpuSeconds ? 30 + 20 * CpuSeconds : 1e7; }
};

/// How a child ended.
struct ProcessEnd {
  int ExitCode = 0;
  /// The signal that killed it, or 0. SIGXCPU if it spent its CPU time.
  int Signal = 0;
  /// The end of what it wrote to standard error.
  std::string Errors;

  /// \p Status is as waitpid gives it.
  static ProcessEnd ofStatus(int Status, std::string Errors);

  bool succeeded() const { return ExitCode == 0 && Signal == 0; }
  /// Such as "SIGSEGV" or "exit status 1".
  std::string describe() const;
};

/// Such as "SIGSEGV".
std::string signalName(int Signal);

/// A running child whose standard input and output lead to us. It has its own
/// process group, so that Ctrl-C reaches us alone. The kernel kills it when the
/// thread that started it ends, and so does the destructor.
class ChildProcess {
public:
  /// Starts Command[0], which is a path. \p Environment adds NAME=VALUE pairs.
  static Expected<std::unique_ptr<ChildProcess>>
  start(ArrayRef<std::string> Command, Budget Limits = {},
        ArrayRef<std::string> Environment = {});
  ~ChildProcess();
  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;

  /// These return false if the child is gone or \p Deadline passes.
  bool send(StringRef Bytes, Clock::time_point Deadline);
  bool receive(MutableArrayRef<char> Bytes, Clock::time_point Deadline);

  /// Sends \p Input, closes the child's input, and reads its output to the end.
  std::string exchange(StringRef Input, Clock::time_point Deadline);

  /// What the child wrote to standard error since the last call.
  std::string takeErrors();

  /// Waits for the child to end, and kills it at \p Deadline.
  ProcessEnd finish(Clock::time_point Deadline);

private:
  ChildProcess() = default;

  pid_t Id = -1;
  int Socket = -1;
  int ErrorFile = -1;
  /// Output that was read ahead, and how much of it is used.
  std::string Pending;
  size_t PendingUsed = 0;
};

struct ProgramResult {
  ProcessEnd End;
  std::string Output;
};

/// Runs \p Command to its end, with \p Input as its standard input.
Expected<ProgramResult> runProgram(ArrayRef<std::string> Command,
                                   StringRef Input, Budget Limits,
                                   ArrayRef<std::string> Environment = {});

/// From now on nobody waits for a child: each wait ends as if at its deadline.
/// What a child seems to do after this means nothing.
void abandonChildren();
bool childrenAbandoned();

/// The path of \p Name, which is either a path or a program on PATH.
Expected<std::string> findProgram(StringRef Name);

/// The CPU time of this process and of its children that have ended.
double cpuSecondsUsed();

} // namespace iselfuzz
