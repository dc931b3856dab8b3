#include "support/Worker.h"

#include "support/Backtrace.h"
#include "support/Breakdown.h"
#include "support/LLVMBuild.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <cstring>
#include <unistd.h>

namespace iselfuzz {

static constexpr StringLiteral WorkerFlag = "--serve-jobs";

/// LLVM leaks a little on each compile, so a worker's life is bounded.
static constexpr unsigned JobsPerProcess = 20'000;

/// The exit status of a program whose shared libraries cannot be loaded.
static constexpr int LoaderFailed = 127;

static StringMap<Job::Handler> &jobTable() {
  static StringMap<Job::Handler> Table;
  return Table;
}

Job::Job(StringRef Name, Handler Run) : Name(Name), Run(Run) {
  jobTable()[Name] = Run;
}

char WorkerDeath::ID;

void WorkerDeath::log(raw_ostream &OS) const {
  OS << "LLVM died with " << End.describe();
  StringRef FirstLine = StringRef(End.Errors).trim().split('\n').first;
  if (FirstLine.starts_with("LLVM ERROR"))
    OS << ": " << FirstLine;
}

/// A count of fields, then each field's size and bytes. \p Trailer holds what
/// the worker itself needs, which is cheapest to take off at the end.
static std::string encode(const Message &Fields,
                          ArrayRef<std::string> Trailer) {
  std::string Bytes;
  auto AppendSize = [&](uint32_t Size) {
    Bytes.append(reinterpret_cast<const char *>(&Size), sizeof(Size));
  };
  AppendSize(Fields.size() + Trailer.size());
  for (ArrayRef<std::string> Part : {ArrayRef(Fields), Trailer})
    for (const std::string &Field : Part) {
      AppendSize(Field.size());
      Bytes += Field;
    }
  return Bytes;
}

static std::optional<Message>
decode(function_ref<bool(MutableArrayRef<char>)> Read) {
  uint32_t Size = 0;
  auto ReadSize = [&] {
    return Read({reinterpret_cast<char *>(&Size), sizeof(Size)});
  };
  if (!ReadSize())
    return std::nullopt;
  Message Fields(Size);
  for (std::string &Field : Fields) {
    if (!ReadSize())
      return std::nullopt;
    Field.resize(Size);
    if (!Read({Field.data(), Field.size()}))
      return std::nullopt;
  }
  return Fields;
}

static std::string takeLast(Message &Fields) {
  std::string Last = std::move(Fields.back());
  Fields.pop_back();
  return Last;
}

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
  return ChildProcess::start(Command, {.MemoryMiB = Scale * Worker::MemoryMiB});
#endif
}

/// Budgets are set for a release build, and must not make hangs in a slower.
static double scaled(double CpuSeconds) {
  return CpuSeconds * LLVMBuild::linked().slowdown();
}

Error Worker::send(const Job &Work, ArrayRef<Order> Batch) {
  if (Error Earlier = checkForBreakdown())
    return Earlier;
  if (!Process || JobsSent >= JobsPerProcess) {
    if (Error Failure = startWorker().moveInto(Process))
      return breakDown("cannot start a worker: " +
                       toString(std::move(Failure)));
    JobsSent = 0;
  }
  JobsSent += Batch.size();
  std::string Bytes;
  Budget Whole;
  for (const auto &[Request, CpuSeconds] : Batch) {
    double Allowed = scaled(CpuSeconds);
    Bytes += encode(Request, {Work.Name.str(), std::to_string(Allowed)});
    Whole.CpuSeconds += Allowed;
  }
  // If the worker dies meanwhile, receive() tells on which order.
  Process->send(Bytes, secondsFromNow(Whole.wallSeconds()));
  return Error::success();
}

Expected<Message> Worker::receive(double CpuSeconds) {
  Clock::time_point Deadline =
      secondsFromNow(Budget{scaled(CpuSeconds)}.wallSeconds());
  std::optional<Message> Reply = decode([&](MutableArrayRef<char> Bytes) {
    return Process->receive(Bytes, Deadline);
  });
  if (!Reply) {
    ProcessEnd End = Process->finish(Deadline);
    retire();
    if (Error Killed = checkNotKilled("a worker", End))
      return Killed;
    if (End.ExitCode == LoaderFailed)
      return breakDown("cannot start a worker: " +
                       StringRef(End.Errors).trim());
    if (Error Earlier = checkForBreakdown())
      return Earlier;
    return make_error<WorkerDeath>(std::move(End));
  }
  if (std::string Failure = takeLast(*Reply); !Failure.empty())
    return createStringError(Failure);
  return std::move(*Reply);
}

Expected<Message> Worker::run(const Job &Work, const Message &Request,
                              double CpuSeconds) {
  if (Error Failure = send(Work, Order{Request, CpuSeconds}))
    return Failure;
  return receive(CpuSeconds);
}

Error Worker::runEach(const Job &Work, ArrayRef<Order> Batch,
                      function_ref<Error(Expected<Message>)> Take) {
  for (auto [Index, Next] : enumerate(Batch)) {
    Error Failure = Index == 0 || !Process ? send(Work, Batch.drop_front(Index))
                                           : Error::success();
    if (!Failure)
      Failure = Take(receive(Next.CpuSeconds));
    if (Failure) {
      // Its replies to the rest must not pass for those to later requests.
      retire();
      return Failure;
    }
  }
  return Error::success();
}

static std::string answer(Message Request) {
  limitCpuTime(std::stod(takeLast(Request)));
  Job::Handler Run = jobTable().lookup(takeLast(Request));
  Expected<Message> Reply = Run(Request);
  if (!Reply)
    return encode({}, {toString(Reply.takeError())});
  return encode(*Reply, {""});
}

void serveJobsIfWorker(int Argc, char **Argv) {
  if (Argc != 2 || Argv[1] != WorkerFlag)
    return;
  reportDeaths();
  // Whatever LLVM prints to standard output must not land among the replies.
  FILE *Replies = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  auto ReadRequest = [](MutableArrayRef<char> Bytes) {
    return fread(Bytes.data(), 1, Bytes.size(), stdin) == Bytes.size();
  };
  while (std::optional<Message> Request = decode(ReadRequest)) {
    std::string Reply = answer(std::move(*Request));
    // Warnings from this job must not pass for the last words of a later one.
    std::ignore = ftruncate(STDERR_FILENO, 0);
    if (fwrite(Reply.data(), 1, Reply.size(), Replies) != Reply.size() ||
        fflush(Replies) != 0)
      break;
  }
  _exit(0);
}

} // namespace iselfuzz
