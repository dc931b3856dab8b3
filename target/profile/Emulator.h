// The QEMU at hand, and what it can do.

#pragma once

#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// The path of the emulator \p Name. A newer QEMU that set-up has put beside
/// this program takes the place of the distribution's, but not of a user's own.
Expected<std::string> findEmulator(StringRef Name);

/// Adds \p Property, such as "zicond=true", to the -cpu of \p Emulator. False
/// if it has no such option.
bool addCPUProperty(std::vector<std::string> &Emulator, const Twine &Property);

/// Whether \p Emulator starts \p Runner. The answers are kept.
bool emulatorStarts(std::vector<std::string> Emulator, StringRef Runner);

/// The emulator of \p Spec, with vectors of \p VScale, or if that is 0 of the
/// least length.
std::vector<std::string> emulatorAt(const TargetSpec &Spec, unsigned VScale);

/// Makes QEMU translate each instruction by itself, which leaves its optimizer
/// little to get wrong.
inline constexpr StringLiteral SteppingOption = "-one-insn-per-tb";

/// Whether the emulator of \p Spec takes SteppingOption. The answers are kept.
bool canStep(const TargetSpec &Spec);

std::string runnerPath(StringRef Runner);

} // namespace iselfuzz
