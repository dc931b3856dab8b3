#include "fuzzers/aim/Outline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

namespace {
struct Token {
  StringRef Text;
  size_t Line = 0;

  bool operator==(StringRef Other) const { return Text == Other; }
  bool isWord() const { return isAlpha(Text[0]) || Text[0] == '_'; }
  bool isMacro() const {
    return isWord() && Text.size() > 2 && none_of(Text, isLower);
  }
};
using Tokens = ArrayRef<Token>;
} // namespace

static bool isWordPart(char C) { return isAlnum(C) || C == '_'; }

static size_t lengthThrough(StringRef Text, StringRef End, size_t From) {
  size_t At = Text.find(End, From);
  return At == StringRef::npos ? Text.size() : At + End.size();
}

/// Up to the first \p End or line feed that no backslash escapes.
static size_t escapedLength(StringRef Text, char End) {
  size_t At = 1;
  while (At < Text.size() && Text[At] != End && Text[At] != '\n')
    At += Text[At] == '\\' ? 2 : 1;
  return At + 1;
}

/// That of the token, comment or directive with which \p Text starts.
static size_t tokenLength(StringRef Text) {
  if (Text.starts_with("//") || Text[0] == '#')
    return escapedLength(Text, '\n');
  if (Text.starts_with("/*"))
    return lengthThrough(Text, "*/", 2);
  if (Text.starts_with("R\""))
    return lengthThrough(
        Text, (")" + Text.substr(2, 17).split('(').first + "\"").str(), 2);
  if (Text[0] == '"' || Text[0] == '\'')
    return escapedLength(Text, Text[0]);
  if (isWordPart(Text[0]))
    return Text.find_if_not([&](char C) {
      return isWordPart(C) || (C == '\'' && isDigit(Text[0]));
    });
  return Text.starts_with("::") || Text.starts_with("->") ? 2 : 1;
}

static std::vector<Token> tokenize(StringRef Text) {
  std::vector<Token> All;
  for (size_t Line = 0; !Text.empty();) {
    StringRef Next = Text.take_front(tokenLength(Text));
    if (!isSpace(Next[0]) && Next[0] != '#' && !Next.starts_with("//") &&
        !Next.starts_with("/*"))
      All.push_back({Next, Line});
    Line += Next.count('\n');
    Text = Text.drop_front(Next.size());
  }
  return All;
}

/// The index of the bracket that closes the one at \p Open, or the last index.
static size_t closing(Tokens All, size_t Open) {
  StringRef Opener = All[Open].Text;
  StringRef Closer = Opener == "(" ? ")" : Opener == "<" ? ">" : "}";
  size_t Depth = 0;
  for (size_t At = Open; At < All.size(); ++At)
    if (All[At] == Opener)
      ++Depth;
    else if (All[At] == Closer && --Depth == 0)
      return At;
  return All.size() - 1;
}

/// Extends \p Name, which starts with \p Head[At], by its qualifiers.
static std::string qualify(Tokens Head, size_t At, std::string Name) {
  if (At && Head[At - 1] == "~") {
    Name.insert(0, "~");
    --At;
  }
  while (At >= 2 && Head[At - 1] == "::") {
    At -= 2;
    for (int Depth = 0; At && (Depth || Head[At] == ">"); --At)
      Depth += (Head[At] == ">") - (Head[At] == "<");
    Name.insert(0, (Head[At].Text + "::").str());
  }
  return Name;
}

/// The function that \p Head declares, or "".
static std::string functionName(Tokens Head) {
  for (size_t At = 0; At + 1 < Head.size() && Head[At] != "="; ++At) {
    const Token &Here = Head[At];
    if (Here == "operator") {
      std::string Name = Head[At + 1].isWord() ? "operator " : "operator";
      Name += Head[At + 1].Text;
      for (size_t Part = At + 2; Part < Head.size() && Head[Part] != "(";)
        Name += Head[Part++].Text;
      return qualify(Head, At, Name);
    }
    size_t After = At + 1;
    if (Head[After] == "<")
      After = closing(Head, After) + 1;
    bool HasParameters = After < Head.size() && Head[After] == "(";
    if (HasParameters && Here.isWord() && !Here.isMacro() &&
        !is_contained<StringRef>(
            {"decltype", "alignas", "__attribute__", "template"}, Here.Text)) {
      // As in cl::opt<bool> Flag("flag", ...).
      bool IsVariable =
          After + 1 < Head.size() && Head[After + 1].Text.starts_with("\"");
      return IsVariable ? "" : qualify(Head, At, Here.Text.str());
    }
    At = HasParameters ? closing(Head, After) : After - 1;
  }
  return "";
}

std::string functionStartedBy(StringRef Line) {
  std::vector<Token> Head = tokenize(Line);
  if (Head.empty() || Head.back() == ";" || Line.contains("cl::opt<"))
    return "";
  return functionName(Head);
}

/// What a namespace or class with this \p Head puts before its members' names.
static std::optional<std::string> scopePrefix(Tokens Head) {
  if (Head.size() == 2 && Head[0] == "extern")
    return "";
  std::optional<std::string> Prefix;
  for (size_t At = 0; At < Head.size() && Head[At] != ":"; ++At) {
    const Token &Here = Head[At];
    if (Here == "enum" || Here == "=")
      return std::nullopt;
    if (Here == "<" || Here == "(")
      At = closing(Head, At);
    else if (is_contained<StringRef>({"namespace", "class", "struct", "union"},
                                     Here.Text))
      Prefix = "";
    else if (Prefix && Here.isWord() && Here != "final")
      Prefix = qualify(Head, At, Here.Text.str()) + "::";
  }
  return Prefix;
}

/// Whether the brace after \p Head gives a constructor's member its value.
static bool endsInMemberName(Tokens Head) {
  return (Head.back().isWord() || Head.back() == ">") &&
         std::ranges::adjacent_find(Head, [](const Token &A, const Token &B) {
           return A == ")" && B == ":";
         }) != Head.end();
}

static std::set<std::string> callsIn(Tokens Body) {
  std::set<std::string> Calls;
  for (auto [Here, Next] : zip(Body, Body.drop_front()))
    if (Here.isWord() && (Next == "(" || Next == "<"))
      Calls.insert(Here.Text.str());
  return Calls;
}

Outline outlineCpp(const Lines &Text) {
  std::string Joined = join(Text, "\n");
  std::vector<Token> All = tokenize(Joined);
  Outline Functions;
  std::vector<std::string> Scopes;
  // The head is the declaration so far, from Start to At.
  for (size_t Start = 0, At = 0; At < All.size(); ++At) {
    Tokens Head = Tokens(All).slice(Start, At - Start);
    if (All[At] == "(") {
      At = closing(All, At);
      // A macro such as INITIALIZE_PASS needs no semicolon.
      if (Head.size() != 1 || !Head[0].isMacro())
        continue;
    } else if (All[At] == "{") {
      if (std::string Name = functionName(Head); !Name.empty()) {
        At = closing(All, At);
        if (endsInMemberName(Head))
          continue;
        Functions.push_back({join(Scopes, "") + Name, Head[0].Line,
                             All[At].Line,
                             callsIn(Tokens(All)
                                         .slice(Start, At + 1 - Start)
                                         .drop_front(Head.size()))});
      } else if (std::optional<std::string> Prefix = scopePrefix(Head)) {
        Scopes.push_back(*Prefix);
      } else {
        At = closing(All, At);
      }
    } else if (All[At] == "}") {
      if (!Scopes.empty())
        Scopes.pop_back();
    } else if (All[At] != ";" && (All[At] != ":" || Head.size() != 1)) {
      continue;
    }
    Start = At + 1;
  }
  return Functions;
}

} // namespace iselfuzz
