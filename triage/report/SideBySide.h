// Two listings in two columns, with the lines that differ marked.

#pragma once

#include "triage/store/Review.h"

namespace iselfuzz {

/// As `diff -y` has it: "|" marks a changed line, and "<" and ">" a line that
/// only one side has. Each line ends with a line feed.
std::string sideBySide(StringRef LeftTitle, ArrayRef<std::string> Left,
                       StringRef RightTitle, ArrayRef<std::string> Right);

/// The yardstick's code on the left, and the longer on the right.
std::string sideBySide(const WorseCase &Worse);

} // namespace iselfuzz
