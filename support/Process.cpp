#include "support/Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <atomic>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace iselfuzz {

static std::atomic<bool> Abandoned;

void abandonChildren() { Abandoned = true; }
bool childrenAbandoned() { return Abandoned; }

std::string signalName(int Signal) {
  const char *Name = sigabbrev_np(Signal);
  return Name ? std::string("SIG") + Name : "signal " + std::to_string(Signal);
}

ProcessEnd ProcessEnd::ofStatus(int Status, std::string Errors) {
  if (WIFSIGNALED(Status))
    return {.Signal = WTERMSIG(Status), .Errors = std::move(Errors)};
  return {.ExitCode = WEXITSTATUS(Status), .Errors = std::move(Errors)};
}

std::string ProcessEnd::describe() const {
  return Signal ? signalName(Signal)
                : "exit status " + std::to_string(ExitCode);
}

namespace {
/// All that the child needs before exec, prepared by the parent.
struct Launch {
  std::vector<const char *> Arguments, Environment;
  Budget Limits;
  int Socket = -1, ErrorFile = -1;
  pid_t Parent = getpid();
  int ExecErrno = 0;
};
} // namespace

static void setLimit(int Resource, rlim_t Soft, rlim_t Hard) {
  rlimit Limit{Soft, Hard};
  // This fails only where the inherited limit is lower already.
  setrlimit(Resource, &Limit);
}

/// Runs in the child, in the parent's memory: system calls only. It never
/// returns, so a sanitizer's marks would stay on the parent's stack.
[[clang::no_sanitize("address")]] static int becomeProgram(void *Data) {
  auto &Plan = *static_cast<Launch *>(Data);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Plan.Parent)
    _exit(1);
  dup2(Plan.Socket, STDIN_FILENO);
  dup2(Plan.Socket, STDOUT_FILENO);
  dup2(Plan.ErrorFile, STDERR_FILENO);
  setLimit(RLIMIT_CORE, 0, 0);
  if (rlim_t Bytes = Plan.Limits.MemoryMiB << 20)
    setLimit(RLIMIT_AS, Bytes, Bytes);
  // A hard limit would raise SIGKILL, which must mean that others killed it.
  if (auto Seconds = static_cast<rlim_t>(std::ceil(Plan.Limits.CpuSeconds))) {
    rlimit Inherited;
    getrlimit(RLIMIT_CPU, &Inherited);
    setLimit(RLIMIT_CPU, Seconds, Inherited.rlim_max);
  }
  // Drops a Ctrl-C that came while we were still in the parent's group.
  signal(SIGINT, SIG_IGN);
  for (int Signal = 1; Signal < SIGRTMIN; ++Signal)
    signal(Signal, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  execve(Plan.Arguments[0], const_cast<char **>(Plan.Arguments.data()),
         const_cast<char **>(Plan.Environment.data()));
  Plan.ExecErrno = errno;
  _exit(127);
}

/// What posix_spawn does, which copies no threaded process either. We cannot
/// call it, because it sets neither limits nor the parent-death signal.
static pid_t spawn(Launch &Plan) {
  alignas(16) char Stack[1 << 16];
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  pid_t Id = clone(becomeProgram, Stack + sizeof(Stack),
                   CLONE_VM | CLONE_VFORK | SIGCHLD, &Plan);
  if (Id < 0)
    Plan.ExecErrno = errno;
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return Id;
}

Expected<std::unique_ptr<ChildProcess>>
ChildProcess::start(ArrayRef<std::string> Command, Budget Limits,
                    ArrayRef<std::string> Environment) {
  Launch Plan{.Limits = Limits};
  for (const std::string &Argument : Command)
    Plan.Arguments.push_back(Argument.c_str());
  Plan.Arguments.push_back(nullptr);
  for (const std::string &Setting : Environment)
    Plan.Environment.push_back(Setting.c_str());
  for (char **Setting = environ; *Setting; ++Setting)
    Plan.Environment.push_back(*Setting);
  Plan.Environment.push_back(nullptr);

  std::unique_ptr<ChildProcess> Child(new ChildProcess);
  // In memory, so that a full disk cannot swallow a compiler's last words.
  Child->ErrorFile = memfd_create("stderr", MFD_CLOEXEC);
  int Ends[2];
  if (Child->ErrorFile < 0 || fcntl(Child->ErrorFile, F_SETFL, O_APPEND) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return createFileError(Command[0], errnoAsErrorCode());
  Child->Socket = Ends[0];
  Plan.Socket = Ends[1];
  Plan.ErrorFile = Child->ErrorFile;
  Child->Id = spawn(Plan);
  close(Ends[1]);
  if (Plan.ExecErrno)
    return createFileError(
        Command[0], std::error_code(Plan.ExecErrno, std::generic_category()));
  return Child;
}

ChildProcess::~ChildProcess() {
  if (Id > 0)
    finish(Clock::now());
  close(Socket);
  close(ErrorFile);
}

/// The events that are ready on \p File, or 0 at \p Deadline.
static short waitFor(int File, short Events, Clock::time_point Deadline) {
  using namespace std::chrono;
  for (;;) {
    int64_t Left = ceil<milliseconds>(Deadline - Clock::now()).count();
    pollfd Watch{File, Events, 0};
    if (poll(&Watch, 1, std::clamp<int64_t>(Left, 0, 100)) > 0)
      return Watch.revents;
    if (Left <= 0 || Abandoned)
      return 0;
  }
}

/// Sends what fits and drops it from \p Bytes. False if the peer is gone.
static bool sendSome(int Socket, StringRef &Bytes) {
  ssize_t Sent =
      ::send(Socket, Bytes.data(), Bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (Sent < 0)
    return errno == EAGAIN || errno == EINTR;
  Bytes = Bytes.drop_front(Sent);
  return true;
}

/// Appends what is ready to \p Bytes. False if the peer is gone.
static bool receiveSome(int Socket, std::string &Bytes) {
  char Piece[1 << 16];
  ssize_t Count = recv(Socket, Piece, sizeof(Piece), MSG_DONTWAIT);
  if (Count < 0)
    return errno == EAGAIN || errno == EINTR;
  Bytes.append(Piece, Count);
  return Count > 0;
}

bool ChildProcess::send(StringRef Bytes, Clock::time_point Deadline) {
  while (sendSome(Socket, Bytes)) {
    if (Bytes.empty())
      return true;
    // Keep reading, lest both sides wait for each other's buffer to drain.
    short Ready = waitFor(Socket, POLLOUT | POLLIN, Deadline);
    if (!Ready || ((Ready & POLLIN) && !receiveSome(Socket, Pending)))
      return false;
  }
  return false;
}

bool ChildProcess::receive(MutableArrayRef<char> Bytes,
                           Clock::time_point Deadline) {
  while (Pending.size() - PendingUsed < Bytes.size())
    if (!waitFor(Socket, POLLIN, Deadline) || !receiveSome(Socket, Pending))
      return false;
  PendingUsed += Pending.copy(Bytes.data(), Bytes.size(), PendingUsed);
  if (PendingUsed == Pending.size()) {
    Pending.clear();
    PendingUsed = 0;
  }
  return true;
}

std::string ChildProcess::exchange(StringRef Input,
                                   Clock::time_point Deadline) {
  send(Input, Deadline);
  shutdown(Socket, SHUT_WR);
  // These empty the socket, but do not wait for a child that never stops
  // talking.
  unsigned LateReads = 16;
  while (LateReads && waitFor(Socket, POLLIN, Deadline) &&
         receiveSome(Socket, Pending))
    LateReads -= Abandoned || Clock::now() > Deadline;
  return std::exchange(Pending, {}).substr(std::exchange(PendingUsed, 0));
}

std::string ChildProcess::takeErrors() {
  constexpr off_t MaxBytes = 8 << 20;
  struct stat Status;
  if (fstat(ErrorFile, &Status) != 0 || Status.st_size == 0)
    return {};
  std::string Text(std::min(Status.st_size, MaxBytes), '\0');
  ssize_t Count = pread(ErrorFile, Text.data(), Text.size(),
                        Status.st_size - static_cast<off_t>(Text.size()));
  Text.resize(std::max<ssize_t>(Count, 0));
  std::ignore = ftruncate(ErrorFile, 0);
  return Text;
}

ProcessEnd ChildProcess::finish(Clock::time_point Deadline) {
  if (Id <= 0)
    return {};
  // Leave the child unreaped, so that its id cannot pass to another group
  // before we have killed what the child itself left running.
  siginfo_t Info{};
  while (waitid(P_PID, Id, &Info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         Info.si_pid == 0 && Clock::now() < Deadline && !Abandoned)
    usleep(200);
  kill(-Id, SIGKILL);
  int Status = 0;
  while (waitpid(Id, &Status, 0) < 0 && errno == EINTR) {
  }
  Id = -1;
  ProcessEnd End = ProcessEnd::ofStatus(Status, takeErrors());
  // Our own kill means that its time was up.
  if (Info.si_pid == 0 && End.Signal == SIGKILL)
    End.Signal = SIGXCPU;
  return End;
}

Expected<ProgramResult> runProgram(ArrayRef<std::string> Command,
                                   StringRef Input, Budget Limits,
                                   ArrayRef<std::string> Environment) {
  auto Child = ChildProcess::start(Command, Limits, Environment);
  if (!Child)
    return Child.takeError();
  Clock::time_point Deadline = secondsFromNow(Limits.wallSeconds());
  std::string Output = (*Child)->exchange(Input, Deadline);
  return ProgramResult{(*Child)->finish(Deadline), std::move(Output)};
}

Expected<std::string> findProgram(StringRef Name) {
  if (!Name.empty())
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      if (sys::fs::can_execute(*Path))
        return *Path;
  return createStringError("cannot find the program '" + Name + "'");
}

double cpuSecondsUsed() {
  double Seconds = 0;
  for (auto Whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage Usage;
    getrusage(Whose, &Usage);
    for (timeval Time : {Usage.ru_utime, Usage.ru_stime})
      Seconds += Time.tv_sec + Time.tv_usec * 1e-6;
  }
  return Seconds;
}

} // namespace iselfuzz
