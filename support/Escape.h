// Keeps a case's or a compiler's words as text, whatever bytes they hold.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace iselfuzz {

/// Valid UTF-8 in which "\n" and "\t" are the only control characters. The
/// others, invalid bytes and the marks that reorder text are spelled as in IR,
/// such as "\1B". Each function below starts with this.
std::string printableText(StringRef Bytes);

/// printableText with a space for each line feed and tab.
std::string printableLine(StringRef Bytes);

/// For an element's content or a quoted attribute, but not for a script.
std::string escapeHTML(StringRef Bytes);
/// For an element's content or a quoted attribute, but not for CDATA.
inline std::string escapeXML(StringRef Bytes) { return escapeHTML(Bytes); }

/// One line of GitHub's Markdown, for a paragraph, a heading or a table cell.
std::string markdownText(StringRef Bytes);
/// A code span, with its backticks. Empty if \p Bytes is.
std::string markdownCode(StringRef Bytes);
/// The same inside a table cell.
std::string markdownCodeCell(StringRef Bytes);
/// A fenced block that ends with a line feed. It must start a line.
std::string markdownBlock(StringRef Bytes, StringRef Language = "");

/// A relative path as a link's address: all but "/" and what is always safe is
/// percent-encoded.
std::string escapeLinkPath(StringRef Path);

/// \p Words as one line for people to paste into a POSIX shell.
std::string shellCommand(ArrayRef<std::string> Words);

} // namespace iselfuzz
