#include "cli/NightlySteps.h"

#include "support/Files.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace iselfuzz {

static std::atomic<int> FirstSignal;
static std::atomic<pid_t> StoppableStep;

static void catchUnlessIgnored(int Signal, void (*Handler)(int)) {
  struct sigaction Action{};
  sigaction(Signal, nullptr, &Action);
  if (Action.sa_handler == SIG_IGN)
    return;
  Action.sa_handler = Handler;
  Action.sa_flags = SA_RESTART;
  sigaction(Signal, &Action, nullptr);
}

void passSignalsToSteps() {
  for (int Each : {SIGINT, SIGTERM, SIGHUP})
    catchUnlessIgnored(Each, [](int Signal) {
      int None = 0;
      FirstSignal.compare_exchange_strong(None, Signal);
      if (pid_t Step = StoppableStep)
        kill(Step, SIGTERM);
    });
  // The work outlasts the reader of its log.
  catchUnlessIgnored(SIGPIPE, [](int) {});
  // Were it ignored, no step would leave a status.
  signal(SIGCHLD, SIG_DFL);
}

int signalPassedToSteps() { return FirstSignal; }

[[noreturn]] static void becomeStep(ArrayRef<std::string> Arguments,
                                    StepOutput Output, int Log, pid_t Parent) {
  signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != Parent || (Output == StepOutput::Logged && FirstSignal))
    raise(SIGTERM);
  if (Output != StepOutput::Inherited) {
    dup2(Log, STDOUT_FILENO);
    dup2(Log, STDERR_FILENO);
  }
  std::vector<const char *> Words{executablePath().c_str()};
  for (const std::string &Word : Arguments)
    Words.push_back(Word.c_str());
  Words.push_back(nullptr);
  // The path may lead to another build by now, or to none.
  execv("/proc/self/exe", const_cast<char **>(Words.data()));
  errs() << Words[0] << ": " << sys::StrError() << '\n';
  _exit(127);
}

/// Reads \p Log to its end, and returns the last line.
static std::string follow(int Log, bool Show) {
  constexpr size_t MaxLineBytes = 2000;
  std::string Line;
  bool LineEnded = false;
  char Buffer[4096];
  for (ssize_t Count; (Count = read(Log, Buffer, sizeof(Buffer))) > 0;) {
    StringRef Piece(Buffer, Count);
    if (Show)
      (errs() << Piece).flush();
    errs().clear_error();
    for (char Byte : Piece) {
      if (std::exchange(LineEnded, Byte == '\n'))
        Line.clear();
      if (!LineEnded && Line.size() < MaxLineBytes)
        Line += Byte;
    }
  }
  return Line;
}

// ChildProcess will not do: it holds back what a child prints, and can only
// kill it outright.
Expected<ProcessEnd> runStep(ArrayRef<std::string> Arguments,
                             StepOutput Output) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return createFileError(executablePath(), errnoAsErrorCode());
  pid_t Parent = getpid(), Id = fork();
  if (Id == 0)
    becomeStep(Arguments, Output, Ends[1], Parent);
  std::error_code Failure = errnoAsErrorCode();
  close(Ends[1]);
  if (Id > 0 && Output == StepOutput::Logged) {
    StoppableStep = Id;
    if (FirstSignal)
      kill(Id, SIGTERM);
  }
  std::string LastLine = follow(Ends[0], Output == StepOutput::Logged);
  close(Ends[0]);
  StoppableStep = 0;
  if (Id < 0)
    return createFileError(executablePath(), Failure);
  int Status = 0;
  if (waitpid(Id, &Status, 0) < 0)
    return createFileError(executablePath(), errnoAsErrorCode());
  return ProcessEnd::ofStatus(Status, std::move(LastLine));
}

} // namespace iselfuzz
