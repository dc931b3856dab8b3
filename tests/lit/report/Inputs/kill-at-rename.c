// Preloaded, it kills the process just before its rename number $KILL_AT.

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int rename(const char *From, const char *To) {
  static int Count;
  if (++Count == atoi(getenv("KILL_AT")))
    raise(SIGKILL);
  return renameat(AT_FDCWD, From, AT_FDCWD, To);
}
