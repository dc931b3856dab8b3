// The steps that a reproducer's driver.cpp is written in. The driver runs on
// the host, and acts on the board.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace iselfuzz::steps {

/// A symbol of the simulated program.
struct Symbol {
  const char *Name;
};

void put(uint16_t Address, const uint8_t *Written, size_t Size);
/// Copies from a variable.
void put(uint16_t Address, Symbol From, size_t Size);
/// Calls Function(First, Second) on that stack, with garbage in the registers.
void invoke(Symbol Function, uint16_t First, uint16_t Second, uint16_t Stack);
/// Writes bytes to standard output.
void show(uint16_t Address, size_t Size);
/// Shows what a variable points to.
void show(Symbol Pointer, size_t Size);
inline void quit() {}

} // namespace iselfuzz::steps
