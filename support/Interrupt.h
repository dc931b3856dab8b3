// Lets long work stop in good order on Ctrl-C.

#pragma once

namespace iselfuzz {

/// From now on the first SIGINT, SIGTERM or SIGHUP only sets interrupted(). A
/// second one ends the program. A SIGHUP that is ignored stays so.
void catchInterrupts();

bool interrupted();
/// The signal that interrupted, or 0.
int interruptingSignal();

} // namespace iselfuzz
