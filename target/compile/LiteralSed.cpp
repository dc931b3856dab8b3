#include "target/compile/LiteralSed.h"

#include "llvm/ADT/StringExtras.h"

#include <optional>

namespace iselfuzz {

namespace {
struct Replacement {
  std::string Old, New;
  /// Whether it goes on after the first in a line.
  bool IsGlobal;
};
} // namespace

/// Takes a string and the \p Delimiter after it off \p Script. It fails on any
/// of \p Special, and on a backslash before other than \p Escapable.
static std::optional<std::string> takeLiteral(StringRef &Script, char Delimiter,
                                              StringRef Special,
                                              StringRef Escapable) {
  std::string Literal;
  for (size_t At = 0; At < Script.size(); ++At) {
    if (Script[At] == Delimiter) {
      Script = Script.drop_front(At + 1);
      return Literal;
    }
    if (Special.contains(Script[At]))
      break;
    bool IsEscaped = Script[At] == '\\';
    At += IsEscaped;
    if (IsEscaped && (At == Script.size() || !Escapable.contains(Script[At])))
      break;
    Literal += Script[At];
  }
  return std::nullopt;
}

static std::optional<Replacement> takeReplacement(StringRef &Script) {
  if (!Script.consume_front("s") || Script.empty())
    return std::nullopt;
  char Delimiter = Script.front();
  Script = Script.drop_front();
  auto Old = takeLiteral(Script, Delimiter, ".*[^$", ".*[]^$/\\");
  if (!Old || Old->empty())
    return std::nullopt;
  auto New = takeLiteral(Script, Delimiter, "&", "&.,*[]{}()^$/\\");
  bool IsGlobal = Script.consume_front("g");
  Script = Script.ltrim();
  if (!New || !(Script.empty() || Script.consume_front(";")))
    return std::nullopt;
  return Replacement{std::move(*Old), std::move(*New), IsGlobal};
}

/// Stops early once the result is over \p MaxBytes.
static std::string replaceIn(StringRef Text, const Replacement &Edit,
                             size_t MaxBytes) {
  std::string Result;
  for (size_t At = Text.find(Edit.Old);
       At != StringRef::npos && Result.size() <= MaxBytes;
       At = Text.find(Edit.Old, Edit.IsGlobal ? 0 : Text.find('\n'))) {
    Result += Text.take_front(At);
    Result += Edit.New;
    Text = Text.drop_front(At + Edit.Old.size());
  }
  return Result += Text;
}

Expected<std::string> applyLiteralSed(StringRef Script, std::string Text,
                                      size_t MaxBytes) {
  for (StringRef Rest = Script.ltrim(); !Rest.empty(); Rest = Rest.ltrim()) {
    std::optional<Replacement> Edit = takeReplacement(Rest);
    if (!Edit)
      return createStringError("sed's '" + Script +
                               "' does more than replace literal text");
    Text = replaceIn(Text, *Edit, MaxBytes);
    if (Text.size() > MaxBytes)
      return createStringError("sed makes the text too long");
  }
  return Text;
}

} // namespace iselfuzz
