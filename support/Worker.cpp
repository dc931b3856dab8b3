#include "support/Worker.h"

#include "support/Backtrace.h"
#include "support/Breakdown.h"
#include "support/LLVMBuild.h"
#include "support/LLVMOptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <unistd.h>

namespace iselfuzz {

static constexpr StringLiteral WorkerFlag = "--serve-jobs";

/// LLVM leaks a little on each compile, so a worker's life is bounded.
static constexpr unsigned JobsPerProcess = 20'000;

/// The exit status of a program whose shared libraries cannot be loaded.
static constexpr int LoaderFailed = 127;

using Handler = std::function<Expected<std::string>(StringRef)>;

static StringMap<Handler> &jobTable() {
  static StringMap<Handler> Table;
  return Table;
}

void registerJob(StringRef Name, Handler Answer) {
  jobTable()[Name] = std::move(Answer);
}

char WorkerDeath::ID;

void WorkerDeath::log(raw_ostream &OS) const {
  OS << "LLVM died with " << End.describe();
  StringRef FirstLine = StringRef(End.Errors).trim().split('\n').first;
  if (FirstLine.starts_with("LLVM ERROR"))
    OS << ": " << FirstLine;
}

namespace {
struct Question {
  std::string JobName, Request;
  double CpuSeconds;
};
struct Answer {
  std::string Reply;
  std::optional<std::string> Failure;
};
} // namespace

static Expected<std::unique_ptr<ChildProcess>> startWorker() {
  // Not the path: the file may have been rebuilt since we started.
  std::vector<std::string> Command{"/proc/self/exe", WorkerFlag.str()};
#if LLVM_ADDRESS_SANITIZER_BUILD
  // The sanitizer reserves terabytes of address space, so it must bound the
  // memory itself. Its reports end in abort(), whose stack reportDeaths prints.
  std::string Options =
      ("ASAN_OPTIONS=" + StringRef(std::getenv("ASAN_OPTIONS")) +
       ":hard_rss_limit_mb=" + Twine(2 * Worker::MemoryMiB) +
       ":abort_on_error=1:handle_abort=0:handle_sigtrap=0:symbolize=0"
       ":allow_user_segv_handler=1:detect_leaks=0:log_path=stderr")
          .str();
  return ChildProcess::start(Command, {}, Options);
#else
  // Unoptimized code takes up several times the address space.
  unsigned Scale = LLVMBuild::linked().Optimized ? 1 : 2;
  // Each compile frees what the next one needs, so malloc had best keep it.
  std::string Tunables =
      "GLIBC_TUNABLES=glibc.malloc.tcache_count=500:"
      "glibc.malloc.top_pad=4194304:glibc.malloc.trim_threshold=67108864";
  return ChildProcess::start(Command, {.MemoryMiB = Scale * Worker::MemoryMiB},
                             Tunables);
#endif
}

/// Budgets are set for a release build, and must not make hangs in a slower.
static double scaled(double CpuSeconds) {
  return CpuSeconds * LLVMBuild::linked().slowdown();
}

Error Worker::send(StringRef JobName, ArrayRef<RawOrder> Batch) {
  if (Error Earlier = checkForBreakdown())
    return Earlier;
  if (!Process || JobsSent >= JobsPerProcess) {
    if (Error Failure = startWorker().moveInto(Process))
      return breakDown("cannot start a worker: " +
                       toString(std::move(Failure)));
    JobsSent = 0;
    IsFresh = true;
  }
  JobsSent += Batch.size();
  std::string Bytes;
  Budget Whole;
  for (const auto &[Request, CpuSeconds] : Batch) {
    double Allowed = scaled(CpuSeconds);
    Bytes += framed(Question{JobName.str(), Request, Allowed});
    Whole.CpuSeconds += Allowed;
  }
  // If the worker dies meanwhile, receive() tells on which order.
  Process->send(Bytes, secondsFromNow(Whole.wallSeconds()));
  return Error::success();
}

Expected<std::string> Worker::receive(StringRef JobName,
                                      ArrayRef<RawOrder> Sent) {
  Clock::time_point Deadline =
      secondsFromNow(Budget{scaled(Sent[0].CpuSeconds)}.wallSeconds());
  auto Got = readFramed<Answer>([&](MutableArrayRef<char> Bytes) {
    return Process->receive(Bytes, Deadline);
  });
  if (!Got) {
    ProcessEnd End = Process->finish(Deadline);
    retire();
    if (Error Killed = checkNotKilled("a worker", End))
      return Killed;
    if (End.ExitCode == NeedsNewWorker && !IsFresh) {
      if (Error Failure = send(JobName, Sent))
        return Failure;
      return receive(JobName, Sent);
    }
    if (End.ExitCode == LoaderFailed)
      return breakDown("cannot start a worker: " +
                       StringRef(End.Errors).trim());
    if (Error Earlier = checkForBreakdown())
      return Earlier;
    return make_error<WorkerDeath>(std::move(End));
  }
  IsFresh = false;
  if (Got->Failure)
    return createStringError(*Got->Failure);
  return std::move(Got->Reply);
}

Error Worker::runEachRaw(StringRef JobName, ArrayRef<RawOrder> Batch,
                         function_ref<Error(Expected<std::string>)> Take) {
  for (ArrayRef<RawOrder> Rest = Batch; !Rest.empty();
       Rest = Rest.drop_front()) {
    bool IsSent = Process && Rest.size() < Batch.size();
    Error Failure = IsSent ? Error::success() : send(JobName, Rest);
    if (!Failure)
      Failure = Take(receive(JobName, Rest));
    if (Failure) {
      // Its replies to the rest must not pass for those to later requests.
      retire();
      return Failure;
    }
  }
  return Error::success();
}

static Answer answer(const Question &Asked) {
  limitCpuTime(Asked.CpuSeconds);
  Expected<std::string> Reply = jobTable().at(Asked.JobName)(Asked.Request);
  if (!Reply)
    return {.Failure = toString(Reply.takeError())};
  return {.Reply = std::move(*Reply)};
}

void serveJobsIfWorker(int Argc, char **Argv) {
  if (Argc != 2 || Argv[1] != WorkerFlag)
    return;
  reportDeaths();
  // Whatever LLVM prints to standard output must not land among the replies.
  FILE *Replies = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  while (auto Asked = readFramed<Question>()) {
    std::string Reply = framed(answer(*Asked));
    // Warnings from this job must not pass for the last words of a later one.
    std::ignore = ftruncate(STDERR_FILENO, 0);
    if (fwrite(Reply.data(), 1, Reply.size(), Replies) != Reply.size() ||
        fflush(Replies) != 0)
      break;
  }
  _exit(0);
}

} // namespace iselfuzz
