#include "support/FatalError.h"

#include "support/Backtrace.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"

#include <csetjmp>
#include <csignal>

namespace iselfuzz {

/// LLVM's CrashRecoveryContext jumps alike, but would catch signals too.
static std::jmp_buf WayOut;
static bool WouldAbort;

[[noreturn]] static void escapeFatalError(void *, const char *Message,
                                          bool Aborts) {
  errs() << "LLVM ERROR: " << Message << '\n';
  WouldAbort = Aborts;
  if (Aborts)
    printStackDump();
  std::longjmp(WayOut, 1);
}

std::optional<ProcessEnd> untilFatalError(function_ref<void()> Body) {
  static unsigned Lives = 64;
  if (Lives == 0) {
    Body();
    return std::nullopt;
  }
  ScopedFatalErrorHandler Escape(escapeFatalError);
  const void *Notes = SavePrettyStackState();
  if (setjmp(WayOut) == 0) {
    Body();
    return std::nullopt;
  }
  --Lives;
  RestorePrettyStackState(Notes);
  // A worker's standard error is a file that holds what this job has written.
  auto Written = MemoryBuffer::getFileAsStream("/proc/self/fd/2");
  return ProcessEnd{
      .ExitCode = WouldAbort ? 0 : 1,
      .Signal = WouldAbort ? SIGABRT : 0,
      .Errors =
          cantFail(errorOrToExpected(std::move(Written)))->getBuffer().str()};
}

} // namespace iselfuzz
