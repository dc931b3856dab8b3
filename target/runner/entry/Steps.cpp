// The steps of a reproducer, in a program for Linux.

#include "Steps.h"

#include "Entry.h"

namespace iselfuzz::steps {

using namespace runner;

static void callKernel(long Number, long A, long B = 0, long C = 0, long D = 0,
                       long E = 0) {
  long Words[] = {Number, A, B, C, D, E, 0};
  enter(systemCall, Words);
}

void map(uintptr_t Address, size_t Size) {
  constexpr long ReadWrite = 3, FixedPrivateZeros = 0x4032;
  callKernel(SystemCalls.Map, Address, Size, ReadWrite, FixedPrivateZeros, -1);
}

void put(uintptr_t Address, const void *Bytes, size_t Size) {
  __builtin_memcpy(reinterpret_cast<void *>(Address), Bytes, Size);
}

void invoke(Caller *Function, uintptr_t First, uintptr_t Second,
            uintptr_t Stack) {
  Invocation Call{First, Second, reinterpret_cast<uintptr_t>(Function), Stack,
                  0};
  enter(prepareMachine, &Call);
  enter(callWithGarbage, &Call);
}

void show(uintptr_t Address, size_t Size) {
  callKernel(SystemCalls.Write, 1, Address, Size);
}

void quit() {
  callKernel(SystemCalls.Exit, 0);
  __builtin_trap();
}

} // namespace iselfuzz::steps
