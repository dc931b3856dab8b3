#include "fuzzers/aim/Outline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

static bool isComment(StringRef Line) {
  return Line.ltrim().starts_with(";") || Line.ltrim().starts_with("#");
}

/// Such as "; RV32-NEXT: ret", and not one of lit's own lines.
static bool isCheck(StringRef Line) {
  auto [Word, Rest] = Line.ltrim(" \t;#").split(':');
  return isComment(Line) && Line.contains(':') && !Word.empty() &&
         none_of(Word, [](char C) { return isLower(C) || isSpace(C); }) &&
         !is_contained<StringRef>({"RUN", "NOTE", "REQUIRES", "UNSUPPORTED",
                                   "XFAIL", "TODO", "FIXME"},
                                  Word);
}

static std::string definedName(StringRef Line) {
  StringRef Name = Line.split('@').second;
  return (Name.consume_front("\"") ? Name.split('"').first
                                   : Name.split('(').first.rtrim())
      .str();
}

/// A MIR file has these too, in its first document.
static void addIRFunctions(const Lines &Text, Outline &Functions) {
  std::optional<FunctionSpan> Open;
  for (auto [At, Line] : enumerate(Text)) {
    StringRef Code = Line.split(';').first.trim();
    bool Starts = Code.starts_with("define ") && Code.contains('@');
    if (Starts)
      Open = {definedName(Line), At};
    // A line of a function may also end with a structure's brace.
    if (Open && Code.ends_with("}") &&
        Code.count('}') + Starts > Code.count('{')) {
      Open->Last = At;
      Functions.push_back(*std::exchange(Open, std::nullopt));
    }
  }
}

static void addMachineFunctions(const Lines &Text, Outline &Functions) {
  std::optional<FunctionSpan> Open;
  auto Close = [&](size_t Last) {
    if (Open && !Open->Name.empty())
      Functions.push_back({Open->Name, Open->First, Last});
    Open.reset();
  };
  for (size_t At = 0; At < Text.size(); ++At) {
    StringRef Line = Text[At].rtrim();
    if (Line == "...") {
      Close(At);
    } else if (Line.starts_with("---")) {
      Close(At - 1);
      Open = {"", At};
    } else if (Open && Line.consume_front("name:")) {
      Open->Name = Line.split(" #").first.trim().trim("'\"");
    }
  }
  Close(Text.size() - 1);
}

/// Checks between two functions are about the second, unless they cling to the
/// first alone.
static void attachChecks(const Lines &Text, Outline &Functions) {
  size_t Free = 0;
  for (auto [Index, Span] : enumerate(Functions)) {
    for (size_t At = Span.First; At > Free; --At)
      if (isCheck(Text[At - 1]))
        Span.First = At - 1;
      else if (!isComment(Text[At - 1]) && !Text[At - 1].trim().empty())
        break;
    size_t Next =
        Index + 1 < Functions.size() ? Functions[Index + 1].First : SIZE_MAX;
    size_t End = Span.Last + 1;
    while (End < std::min(Next, Text.size()) && isCheck(Text[End]))
      ++End;
    if (End < Next)
      Span.Last = End - 1;
    Free = Span.Last + 1;
  }
}

Outline outlineTest(const Lines &Text, CaseKind Kind) {
  Outline Functions;
  addIRFunctions(Text, Functions);
  if (Kind == CaseKind::MIR)
    addMachineFunctions(Text, Functions);
  std::ranges::stable_sort(Functions, {}, &FunctionSpan::First);
  attachChecks(Text, Functions);
  return Functions;
}

} // namespace iselfuzz
