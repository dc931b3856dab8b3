#include "target/compile/LitScript.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

namespace iselfuzz {

/// Substitutions that name one another could fill the memory.
static constexpr size_t MaxLineBytes = 64 << 10, MaxDefinitions = 256;

namespace {
/// A line such as "; RUN: llc", with those that continue it.
struct Directive {
  unsigned Line;
  StringRef Keyword;
  std::string Text;
};

struct Definition {
  std::string Name, Value;
};
} // namespace

static std::vector<Directive> readDirectives(StringRef Text) {
  std::vector<Directive> All;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    auto [Keyword, Rest] = Line.ltrim(" \t;#/").rtrim().split(':');
    if (Keyword == "END.")
      break;
    if (!is_contained<StringRef>({"RUN", "DEFINE", "REDEFINE", "XFAIL"},
                                 Keyword) ||
        Rest.empty())
      continue;
    if (!All.empty() && All.back().Keyword == Keyword &&
        All.back().Text.ends_with('\\')) {
      All.back().Text.back() = ' ';
      All.back().Text += Rest.ltrim();
    } else {
      All.push_back({Number, Keyword, Rest.ltrim().str()});
    }
  }
  return All;
}

/// Of the \p Conditions of an XFAIL, only those on the triple can be decided.
static bool mayHoldHere(StringRef Conditions) {
  return any_of(split(Conditions, ','), [](StringRef Condition) {
    Condition = Condition.trim();
    if (!Condition.consume_front("target=") || Condition.contains(' '))
      return true;
    StringRef Start = Condition.split("{{").first;
    return StringRef(sys::getDefaultTargetTriple()).starts_with(Start);
  });
}

static void define(StringRef Text, std::vector<Definition> &Known) {
  auto [Left, Value] = Text.split('=');
  StringRef Name = Left.trim();
  auto Old = std::ranges::find(Known, Name, &Definition::Name);
  if (Old != Known.end())
    Old->Value = Value.trim();
  else if (Name.starts_with("%{") && Known.size() <= MaxDefinitions)
    Known.push_back({Name.str(), Value.trim().str()});
}

/// As in lit, the newest goes first, so that it may use the older ones.
static Expected<std::string> substitute(std::string Line,
                                        ArrayRef<Definition> Known) {
  if (Known.size() > MaxDefinitions)
    return createStringError("the file has over " + Twine(MaxDefinitions) +
                             " DEFINE lines");
  for (const auto &[Name, Value] : reverse(Known))
    for (size_t At = Line.find(Name);
         At != std::string::npos && Line.size() <= MaxLineBytes;
         At = Line.find(Name, At + Value.size()))
      Line.replace(At, Name.size(), Value);
  if (Line.size() > MaxLineBytes)
    return createStringError("it is longer than 64 KiB");
  return Line;
}

/// \p Line with the first arm of each "%if c %{ a %} %else %{ b %}", or with
/// the second.
static std::string takeArms(StringRef Line, bool First) {
  std::string Taken;
  // For each arm that is open, whether its text is wanted.
  SmallVector<bool> Open;
  while (!Line.empty()) {
    bool IsFirst = Line.starts_with("%if ");
    if (IsFirst || Line.starts_with("%else")) {
      Line = Line.split("%{").second;
      Open.push_back(IsFirst == First && (Open.empty() || Open.back()));
    } else if (!Open.empty() && Line.consume_front("%}")) {
      Open.pop_back();
    } else {
      if (Open.empty() || Open.back())
        Taken += Line.front();
      Line = Line.drop_front();
    }
  }
  return Taken;
}

static constexpr StringLiteral Operators = "|&;<>()";

/// Takes a word off \p Line, and the quotes off the word.
static Expected<std::string> takeWord(StringRef &Line) {
  std::string Word;
  char Quote = 0;
  for (Line = Line.ltrim(); !Line.empty(); Line = Line.drop_front()) {
    char C = Line.front();
    if (!Quote && (isSpace(C) || Operators.contains(C)))
      break;
    if (C == '\\' && Line.size() > 1 &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Line[1])))) {
      Line = Line.drop_front();
      Word += Line.front();
    } else if (Quote ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote ? 0 : C;
    } else {
      Word += C;
    }
  }
  if (Quote)
    return createStringError("a quote is not closed");
  return Word;
}

static Error addPipelines(StringRef Line, std::vector<ShellPipeline> &All) {
  All.emplace_back(1);
  for (Line = Line.ltrim(); !Line.empty(); Line = Line.ltrim()) {
    ShellCommand &Current = All.back().back();
    StringRef Redirection = Line.ltrim("012&");
    std::string Output, *Place = nullptr;
    if (Line.consume_front("<")) {
      Place = &Current.Input;
    } else if (Redirection.starts_with(">")) {
      Line = Redirection.ltrim(">&");
      Place = &Output;
    } else if (!Line.starts_with("||") && Line.consume_front("|")) {
      Line.consume_front("&");
      All.back().emplace_back();
    } else if (Operators.contains(Line.front())) {
      Line = Line.drop_front(Line.starts_with("||") ? 2 : 1);
      All.emplace_back(1);
    } else {
      Place = &Current.Words.emplace_back();
    }
    if (Place)
      if (Error Failure = takeWord(Line).moveInto(*Place))
        return Failure;
  }
  return Error::success();
}

static Expected<std::vector<ShellPipeline>>
readPipelines(StringRef Text, ArrayRef<Definition> Known) {
  Expected<std::string> Line = substitute(Text.str(), Known);
  if (!Line)
    return Line.takeError();
  if (Line->ends_with('\\'))
    return createStringError("it ends with '\\', and no RUN line follows");
  std::vector<ShellPipeline> All;
  std::string First = takeArms(*Line, true), Second = takeArms(*Line, false);
  if (Error Failure = addPipelines(First, All))
    return Failure;
  if (Second != First)
    if (Error Failure = addPipelines(Second, All))
      return Failure;
  return All;
}

LitScript LitScript::read(StringRef Text) {
  LitScript Script;
  std::vector<Definition> Known;
  std::string Plain = normalizeText(Text);
  for (const Directive &Each : readDirectives(Plain)) {
    if (Each.Keyword == "XFAIL") {
      Script.ExpectsFailure |= mayHoldHere(Each.Text);
    } else if (Each.Keyword == "RUN") {
      RunLine &Line = Script.Lines.emplace_back(RunLine{.Number = Each.Line});
      Line.Mistake =
          toString(readPipelines(Each.Text, Known).moveInto(Line.Pipelines));
    } else {
      define(Each.Text, Known);
    }
  }
  return Script;
}

} // namespace iselfuzz
