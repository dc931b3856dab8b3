// Runs jobs that may crash, hang or eat memory in a process of their own.

#pragma once

#include "support/Process.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace iselfuzz {

/// A job's request or reply: any number of byte strings.
using Message = std::vector<std::string>;

/// Work that a worker can do. Define each as a static object, beside the
/// function that asks for it.
class Job {
public:
  using Handler = Expected<Message> (*)(const Message &Request);
  Job(StringRef Name, Handler Run);

  const StringRef Name;
  const Handler Run;
};

/// The error for a job that took its worker down.
class WorkerDeath : public ErrorInfo<WorkerDeath> {
public:
  static char ID;
  explicit WorkerDeath(ProcessEnd End) : End(std::move(End)) {}
  void log(raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }

  ProcessEnd End;
};

/// A resident copy of this program. It starts on first use and again after
/// each death. One thread owns it.
class Worker {
public:
  /// A worker's address space. Its code takes about a tenth.
  static constexpr uint64_t MemoryMiB = 1024;

  /// The reply of \p Work to \p Request, the job's own error, or a WorkerDeath.
  /// A job that passes \p CpuSeconds dies of SIGXCPU.
  Expected<Message> run(const Job &Work, const Message &Request,
                        double CpuSeconds);

  struct Order {
    Message Request;
    double CpuSeconds = 0;
  };
  /// As run() for each of \p Batch, but the worker does not wait in between,
  /// which keeps its caches warm. A death costs only the order that caused it.
  /// Stops at the first error that \p Take returns.
  Error runEach(const Job &Work, ArrayRef<Order> Batch,
                function_ref<Error(Expected<Message>)> Take);

  /// Ends the process, so that the next job starts in a clean one.
  void retire() { Process.reset(); }

private:
  Error send(const Job &Work, ArrayRef<Order> Batch);
  Expected<Message> receive(double CpuSeconds);

  std::unique_ptr<ChildProcess> Process;
  size_t JobsSent = 0;
};

/// Call first in main(). In a worker it serves jobs and never returns.
void serveJobsIfWorker(int Argc, char **Argv);

} // namespace iselfuzz
