// A breakdown is trouble with the machine or a tool, of which no case is the
// cause: a worker that somebody killed, an emulator that is gone, an llc that
// gives no code. Much of our code tries something and goes on if it fails, so
// a breakdown is remembered for the whole process, where none of it can drop
// it.

#pragma once

#include "support/Process.h"

namespace iselfuzz {

/// Remembers \p Cause, abandons all children and returns the error. What fails
/// once they are abandoned fails because they are, and is not remembered.
Error breakDown(const Twine &Cause);

/// The first breakdown, if there was any. Ask before a result is told or
/// stored.
Error checkForBreakdown();

/// Breaks down if the child \p Who was ended by a signal that neither its own
/// faults nor our limits raise.
Error checkNotKilled(const Twine &Who, const ProcessEnd &End);

} // namespace iselfuzz
