#include "support/Escape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace iselfuzz {

static bool isShown(UTF32 Code) {
  auto In = [&](UTF32 First, UTF32 Last) {
    return First <= Code && Code <= Last;
  };
  bool IsControl = Code < ' ' || In(0x7F, 0x9F);
  bool MovesText = In(0x2028, 0x202E) || In(0x2066, 0x2069);
  return Code == '\n' || Code == '\t' ||
         !(IsControl || MovesText || In(0xFFFE, 0xFFFF));
}

std::string printableText(StringRef Bytes) {
  std::string Text;
  for (const UTF8 *At = Bytes.bytes_begin(); At != Bytes.bytes_end();) {
    const UTF8 *Next = At;
    UTF32 Code = 0;
    if (convertUTF8Sequence(&Next, Bytes.bytes_end(), &Code,
                            strictConversion) == conversionOK &&
        isShown(Code)) {
      Text.append(At, Next);
      At = Next;
    } else {
      Text += "\\" + toHex(*At++);
    }
  }
  return Text;
}

std::string printableLine(StringRef Bytes) {
  std::string Line = printableText(Bytes);
  std::ranges::replace_if(Line, isSpace, ' ');
  return Line;
}

std::string escapeHTML(StringRef Bytes) {
  std::string Text;
  for (char C : printableText(Bytes))
    if (StringRef("<>&\"'").contains(C))
      Text += "&#" + utostr(C) + ";";
    else
      Text += C;
  return Text;
}

std::string markdownText(StringRef Bytes) {
  std::string Line = printableLine(Bytes), Text;
  StringRef Trimmed = StringRef(Line).trim();
  // These start a list or a heading, but only at the start of a line.
  size_t Marker = Trimmed.find_if_not(isDigit);
  for (auto [Index, C] : enumerate(Trimmed)) {
    if (StringRef("\\`*_[]<>&|~#$@").contains(C) ||
        (Index == Marker && StringRef("-+=.)").contains(C)))
      Text += '\\';
    Text += C;
  }
  return Text;
}

/// More backticks than any run of them in \p Text.
static std::string fenceFor(StringRef Text, size_t Shortest) {
  size_t Run = 0;
  for (char C : Text) {
    Run = C == '`' ? Run + 1 : 0;
    Shortest = std::max(Shortest, Run + 1);
  }
  return std::string(Shortest, '`');
}

std::string markdownCode(StringRef Bytes) {
  std::string Line = printableLine(Bytes);
  if (Line.empty())
    return Line;
  std::string Fence = fenceFor(Line, 1), Gap = Fence.size() > 1 ? " " : "";
  return Fence + Gap + Line + Gap + Fence;
}

std::string markdownCodeCell(StringRef Bytes) {
  std::string Cell;
  for (char C : markdownCode(Bytes)) {
    // Renderers disagree on whether "\\|" ends the cell.
    if (C == '|')
      Cell += Cell.back() == '\\' ? "5C\\" : "\\";
    Cell += C;
  }
  return Cell;
}

std::string markdownBlock(StringRef Bytes, StringRef Language) {
  std::string Text = printableText(Bytes), Fence = fenceFor(Text, 3);
  return (Fence + Language + "\n" + StringRef(Text).rtrim('\n') + "\n" + Fence +
          "\n")
      .str();
}

std::string escapeLinkPath(StringRef Path) {
  std::string Address;
  for (char C : Path)
    if (isAlnum(C) || StringRef("/-_.").contains(C))
      Address += C;
    else
      Address += "%" + toHex(static_cast<uint8_t>(C));
  return Address;
}

static std::string shellWord(StringRef Word) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("-_=+,./:@%").contains(C);
  };
  if (!Word.empty() && all_of(Word, IsPlain))
    return Word.str();
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' ? "'\\''" : std::string(1, C);
  return Quoted + "'";
}

std::string shellCommand(ArrayRef<std::string> Words) {
  return join(map_range(Words, shellWord), " ");
}

} // namespace iselfuzz
