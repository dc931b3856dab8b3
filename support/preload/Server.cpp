// Preloaded into another program, this takes the place of its main(), and runs
// that in a fork for each request. It uses libc alone, since the program may
// need another C++ library than ours.

#include "support/preload/ForkServerWire.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace iselfuzz::forkwire;
using MainFunction = int (*)(int, char **, char **);

static MainFunction ProgramMain;

/// If the server ends, the client runs the program in the plain way.
static void require(bool Holds) {
  if (!Holds)
    _exit(1);
}

static void receiveAll(void *Bytes, size_t Size) {
  require(Size == 0 || recv(STDIN_FILENO, Bytes, Size, MSG_WAITALL) ==
                           static_cast<ssize_t>(Size));
}

static void writeAll(int File, const void *Bytes, size_t Size) {
  require(write(File, Bytes, Size) == static_cast<ssize_t>(Size));
}

static int receiveFile(size_t Size) {
  int File = memfd_create("stdin", 0);
  char Piece[4096];
  while (size_t Count = std::min(Size, sizeof(Piece))) {
    receiveAll(Piece, Count);
    writeAll(File, Piece, Count);
    Size -= Count;
  }
  lseek(File, 0, SEEK_SET);
  return File;
}

[[noreturn]] static void runMain(const Request &Next, char *Words, int Input,
                                 int Output) {
  static char *Arguments[MaxArguments + 1];
  int Count = 0;
  for (char *Word = Words; Word < Words + Next.ArgumentBytes;
       Word += strlen(Word) + 1)
    Arguments[Count++] = Word;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit Limit;
  getrlimit(RLIMIT_CPU, &Limit);
  Limit.rlim_cur = Next.CpuSeconds;
  setrlimit(RLIMIT_CPU, &Limit);
  dup2(Input, STDIN_FILENO);
  dup2(Output, STDOUT_FILENO);
  exit(ProgramMain(Count, Arguments, environ));
}

static int serve(int, char **, char **) {
  // What the program starts must run as usual.
  unsetenv("LD_PRELOAD");
  writeAll(STDOUT_FILENO, &Greeting, sizeof(Greeting));
  for (;;) {
    static char Words[MaxArgumentBytes];
    Request Next;
    receiveAll(&Next, sizeof(Next));
    receiveAll(Words, Next.ArgumentBytes);
    int Input = receiveFile(Next.InputBytes);
    int Output = memfd_create("stdout", 0);
    pid_t Child = fork();
    if (Child == 0)
      runMain(Next, Words, Input, Output);
    int Status = 0;
    require(Output >= 0 && Child > 0 && waitpid(Child, &Status, 0) == Child);

    off_t Size = lseek(Output, 0, SEEK_END);
    Reply Done{Status, static_cast<uint64_t>(Size)};
    writeAll(STDOUT_FILENO, &Done, sizeof(Done));
    for (off_t Sent = 0; Sent < Size;)
      require(sendfile(STDOUT_FILENO, Output, &Sent, Size - Sent) > 0);
    close(Input);
    close(Output);
  }
}

using StartFunction = int(MainFunction, int, char **, void *, void *, void *,
                          void *);
StartFunction startMain asm("__libc_start_main");

/// libc runs the program's static constructors, and then its first argument.
int startMain(MainFunction Main, int Count, char **Arguments, void *Init,
              void *Fini, void *LoaderFini, void *StackEnd) {
  ProgramMain = Main;
  auto *Real =
      reinterpret_cast<StartFunction *>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return Real(serve, Count, Arguments, Init, Fini, LoaderFini, StackEnd);
}
