// The steps of a reproducer, in a module that run.cjs runs.

#include "Steps.h"

namespace iselfuzz::steps {

[[clang::import_name("invoke")]] void hostInvoke(Caller *Function,
                                                 uintptr_t First,
                                                 uintptr_t Second,
                                                 uintptr_t Stack);
[[clang::import_name("show")]] void hostShow(uintptr_t Address, size_t Size);
[[clang::import_name("quit"), noreturn]] void hostQuit();

// The linker's flags make the memory large enough.
void map(uintptr_t, size_t) {}

void put(uintptr_t Address, const void *Bytes, size_t Size) {
  __builtin_memcpy(reinterpret_cast<void *>(Address), Bytes, Size);
}

void invoke(Caller *Function, uintptr_t First, uintptr_t Second,
            uintptr_t Stack) {
  hostInvoke(Function, First, Second, Stack);
}

void show(uintptr_t Address, size_t Size) { hostShow(Address, Size); }

void quit() { hostQuit(); }

} // namespace iselfuzz::steps
