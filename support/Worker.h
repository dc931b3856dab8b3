// Runs jobs that may crash, hang or eat memory in a process of their own.

#pragma once

#include "support/Codec.h"
#include "support/Process.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>

namespace iselfuzz {

/// The reply of a job that has nothing to say but that it succeeded.
struct Done {};

/// Lets workers answer the job called \p Name, from bytes to bytes.
void registerJob(StringRef Name,
                 std::function<Expected<std::string>(StringRef)> Answer);

/// Work that a worker can do. Define each as a static object, beside the
/// function that asks for it. Codec.h says what the two types may hold.
template <typename Request, typename Reply> struct Job {
  Job(StringRef Name, Expected<Reply> (*Run)(const Request &)) : Name(Name) {
    registerJob(Name, [Run](StringRef Bytes) -> Expected<std::string> {
      Expected<Reply> Result = Run(fromBytes<Request>(Bytes));
      if (!Result)
        return Result.takeError();
      return toBytes(*Result);
    });
  }

  const StringRef Name;
};

/// A request, and the CPU time after which its worker dies of SIGXCPU.
template <typename Request> struct Order {
  Request Asked;
  double CpuSeconds = 0;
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

  /// The reply of \p Work to \p Asked, the job's own error, or a WorkerDeath.
  /// A job that passes \p CpuSeconds dies of SIGXCPU.
  template <typename Request, typename Reply>
  Expected<Reply> run(const Job<Request, Reply> &Work,
                      const std::type_identity_t<Request> &Asked,
                      double CpuSeconds) {
    RawOrder Only{toBytes(Asked), CpuSeconds};
    if (Error Failure = send(Work.Name, Only))
      return Failure;
    return decoded<Reply>(receive(Work.Name, Only));
  }

  /// As run() for each Order of \p Batch, but the worker does not wait in
  /// between, which keeps its caches warm. A death costs only the order that
  /// caused it. Stops at the first error that \p Take returns for a reply.
  template <typename Request, typename Reply>
  Error runEach(const Job<Request, Reply> &Work, const auto &Batch, auto Take) {
    std::vector<RawOrder> Encoded;
    for (const Order<Request> &Next : Batch)
      Encoded.push_back({toBytes(Next.Asked), Next.CpuSeconds});
    return runEachRaw(Work.Name, Encoded, [&](Expected<std::string> Bytes) {
      return Take(decoded<Reply>(std::move(Bytes)));
    });
  }

  /// Ends the process, so that the next job starts in a clean one.
  void retire() { Process.reset(); }

private:
  using RawOrder = Order<std::string>;

  template <typename Reply>
  static Expected<Reply> decoded(Expected<std::string> Bytes) {
    if (!Bytes)
      return Bytes.takeError();
    return fromBytes<Reply>(*Bytes);
  }
  Error runEachRaw(StringRef JobName, ArrayRef<RawOrder> Batch,
                   function_ref<Error(Expected<std::string>)> Take);
  Error send(StringRef JobName, ArrayRef<RawOrder> Batch);
  /// The reply to the first of \p Sent, which are the orders still unanswered.
  Expected<std::string> receive(StringRef JobName, ArrayRef<RawOrder> Sent);

  std::unique_ptr<ChildProcess> Process;
  size_t JobsSent = 0;
  /// Whether the process has yet to answer.
  bool IsFresh = true;
};

/// Call first in main(). In a worker it serves jobs and never returns.
void serveJobsIfWorker(int Argc, char **Argv);

} // namespace iselfuzz
