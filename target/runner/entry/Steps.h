// The steps that a reproducer's driver.cpp is written in.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace iselfuzz::steps {

using Caller = void(uintptr_t, uintptr_t);

/// Maps zeros at a fixed address.
void map(uintptr_t Address, size_t Size);
void put(uintptr_t Address, const void *Bytes, size_t Size);
/// Calls Function(First, Second) on that stack, with garbage in the registers.
void invoke(Caller *Function, uintptr_t First, uintptr_t Second,
            uintptr_t Stack);
/// Writes bytes to standard output.
void show(uintptr_t Address, size_t Size);
[[noreturn]] void quit();

extern "C" const uint8_t Garbage[];

} // namespace iselfuzz::steps
