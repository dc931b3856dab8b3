#include "fuzzers/aim/UnifiedDiff.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace iselfuzz {

Lines splitLines(StringRef Text) {
  Lines All;
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    All.push_back(Line.rtrim('\r'));
    Text = Rest;
  }
  return All;
}

static Lines linesWithout(char Mark, ArrayRef<std::string> Marked) {
  Lines Kept;
  for (StringRef Line : Marked)
    if (Line.front() != Mark)
      Kept.push_back(Line.drop_front());
  return Kept;
}

Lines Hunk::before() const { return linesWithout('+', Marked); }
Lines Hunk::after() const { return linesWithout('-', Marked); }

static std::string withoutColours(StringRef Text) {
  std::string Plain;
  while (!Text.empty()) {
    auto [Before, Code] = Text.split("\x1b[");
    Plain += Before;
    Text = Code.ltrim("0123456789;");
    if (!Text.consume_front("m"))
      Text.consume_front("K");
  }
  return Plain;
}

/// Takes a path that git has quoted as a C string off the front of \p Text.
static std::string consumeQuoted(StringRef &Text) {
  std::string Path;
  Text = Text.drop_front();
  while (!Text.empty() && !Text.consume_front("\"")) {
    bool IsEscaped = Text.size() > 1 && Text.consume_front("\\");
    unsigned Octal = 0;
    if (IsEscaped && !Text.take_front(3).getAsInteger(8, Octal)) {
      Path += static_cast<char>(Octal);
      Text = Text.substr(3);
      continue;
    }
    size_t Control = IsEscaped ? StringRef("abtnvfr").find(Text[0]) : -1;
    Path += Control == StringRef::npos ? Text[0] : "\a\b\t\n\v\f\r"[Control];
    Text = Text.drop_front();
  }
  return Path;
}

/// A tab and a date may follow the path.
static std::string readPath(StringRef Text) {
  if (Text.starts_with("\""))
    return consumeQuoted(Text);
  Text = Text.split('\t').first.rtrim();
  return Text == "/dev/null" ? "" : Text.str();
}

/// Drops "a/" and "b/", or whichever two folders were compared.
static void dropPrefixes(FileDiff &File) {
  auto [OldTop, OldRest] = StringRef(File.OldPath).split('/');
  auto [NewTop, NewRest] = StringRef(File.NewPath).split('/');
  bool AreFolders = OldTop != NewTop && OldRest == NewRest && !OldRest.empty();
  bool AreUsual = (OldTop == "a" || File.OldPath.empty()) &&
                  (NewTop == "b" || File.NewPath.empty());
  if (AreFolders || AreUsual) {
    File.OldPath = OldRest.str();
    File.NewPath = NewRest.str();
  }
}

/// \p Paths follows "diff --git". They may hold spaces, but differ only in
/// their prefixes, unless later lines give them anew.
static FileDiff readGitPaths(StringRef Paths) {
  FileDiff File;
  if (Paths.starts_with("\"")) {
    File.OldPath = consumeQuoted(Paths);
  } else {
    size_t End = Paths.count(' ') == 1 ? Paths.find(' ') : Paths.size() / 2;
    File.OldPath = Paths.take_front(End);
    Paths = Paths.drop_front(End);
  }
  File.NewPath = readPath(Paths.ltrim(' '));
  dropPrefixes(File);
  return File;
}

/// Reads "12,3" or "12".
static bool consumeRange(StringRef &Text, size_t &Start, uint32_t &Count) {
  uint32_t First = 0;
  Count = 1;
  if (Text.consumeInteger(10, First) ||
      (Text.consume_front(",") && Text.consumeInteger(10, Count)))
    return false;
  // An empty range names the line before it.
  Start = First - (Count && First);
  return true;
}

namespace {
class DiffParser {
public:
  explicit DiffParser(StringRef Text) : All(splitLines(Text)) {}
  Expected<std::vector<FileDiff>> parse();

private:
  StringRef peek(size_t Ahead = 0) const {
    return Next + Ahead < All.size() ? All[Next + Ahead] : "";
  }
  bool atPaths() const {
    return peek().starts_with("--- ") && peek(1).starts_with("+++ ") &&
           peek(2).starts_with("@@ ");
  }
  Error mistake(const Twine &What) const {
    return createStringError("line " + Twine(std::min(Next + 1, All.size())) +
                             ": " + What);
  }
  FileDiff readGitHeader();
  FileDiff readPlainHeader();
  Error readHunk(Hunk &Part);

  const Lines All;
  size_t Next = 0;
};
} // namespace

FileDiff DiffParser::readGitHeader() {
  FileDiff File = readGitPaths(All[Next++].substr(strlen("diff --git ")));
  for (;; ++Next) {
    StringRef Line = peek();
    File.IsCopy |= Line.starts_with("copy ");
    if (Line.consume_front("rename from ") || Line.consume_front("copy from "))
      File.OldPath = readPath(Line);
    else if (Line.consume_front("rename to ") || Line.consume_front("copy to "))
      File.NewPath = readPath(Line);
    else if (Line.starts_with("new file ") || Line == "--- /dev/null")
      File.OldPath.clear();
    else if (Line.starts_with("deleted file ") || Line == "+++ /dev/null")
      File.NewPath.clear();
    else if (!is_contained<StringRef>({"index", "old", "new", "similarity",
                                       "dissimilarity", "---", "+++", "Binary"},
                                      Line.split(' ').first))
      return File;
  }
}

FileDiff DiffParser::readPlainHeader() {
  FileDiff File{readPath(peek().drop_front(4)),
                readPath(peek(1).drop_front(4))};
  dropPrefixes(File);
  // "diff -N" gives a missing file a name, and the date at which time began.
  auto IsMissing = [](StringRef Line) {
    return Line.contains("\t1970-01-01 ") || Line.contains("\t1969-12-31 ");
  };
  if (IsMissing(peek()) && peek(2).starts_with("@@ -0,0 "))
    File.OldPath.clear();
  else if (IsMissing(peek(1)) && peek(2).contains(" +0,0 @@"))
    File.NewPath.clear();
  Next += 2;
  return File;
}

Error DiffParser::readHunk(Hunk &Part) {
  StringRef Header = peek();
  uint32_t Old = 0, New = 0;
  if (!Header.consume_front("@@ -") ||
      !consumeRange(Header, Part.OldStart, Old) ||
      !Header.consume_front(" +") ||
      !consumeRange(Header, Part.NewStart, New) || !Header.consume_front(" @@"))
    return mistake("expected a hunk's header, such as '@@ -1,2 +1,3 @@'");
  Part.Heading = Header.trim();
  for (++Next; Old || New || peek().starts_with("\\"); ++Next) {
    // Editors and mail drop the space of an empty line.
    StringRef Line = peek().empty() ? " " : peek();
    if (Line[0] == '\\') // "\ No newline at end of file"
      continue;
    bool InOld = Line[0] != '+', InNew = Line[0] != '-';
    if (Next >= All.size() || !StringRef(" +-").contains(Line[0]) ||
        (InOld && !Old) || (InNew && !New))
      return mistake("the hunk does not have the lines that its header counts; "
                     "was the diff cut short or edited?");
    Old -= InOld;
    New -= InNew;
    Part.Marked.push_back(Line.str());
  }
  return Error::success();
}

Expected<std::vector<FileDiff>> DiffParser::parse() {
  std::vector<FileDiff> Files;
  while (Next < All.size()) {
    StringRef Line = peek();
    if (Line.starts_with("diff --cc ") || Line.starts_with("diff --combined "))
      return mistake("the diff of a merge has several sides; use 'git diff' "
                     "against one parent");
    if (Line.starts_with("diff --git ")) {
      Files.push_back(readGitHeader());
    } else if (atPaths()) {
      Files.push_back(readPlainHeader());
    } else if (!Files.empty() && Line.starts_with("@@ -")) {
      return mistake("the hunk belongs to no file; was the diff edited?");
    } else {
      ++Next;
      if (Line.consume_front("Binary files ") && Line.consume_back(" differ")) {
        auto [Old, New] = Line.split(" and ");
        dropPrefixes(
            Files.emplace_back(FileDiff{readPath(Old), readPath(New)}));
      }
      continue;
    }
    while (peek().starts_with("@@ "))
      if (Error Failure = readHunk(Files.back().Hunks.emplace_back()))
        return Failure;
  }
  return Files;
}

Expected<std::vector<FileDiff>> parseUnifiedDiff(StringRef Bytes) {
  // Otherwise only a line feed ends a line, as it does for diff.
  bool IsForeign = hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}) ||
                   !Bytes.contains('\n');
  Bytes.consume_front("\xEF\xBB\xBF");
  std::string Text =
      IsForeign ? withoutColours(normalizeText(Bytes)) : withoutColours(Bytes);
  if (StringRef(Text).trim().empty())
    return createStringError("is empty, so there is no change to test");
  auto Files = DiffParser(Text).parse();
  if (Files && Files->empty())
    return createStringError(
        "is not a unified diff, such as 'git diff' or 'diff -u' writes");
  return Files;
}

static bool standsAt(const Lines &Part, const Lines &Text, size_t Start) {
  return Start <= Text.size() && Part.size() <= Text.size() - Start &&
         std::equal(
             Part.begin(), Part.end(), Text.begin() + Start,
             [](StringRef A, StringRef B) { return A.rtrim() == B.rtrim(); });
}

std::optional<Lines> applyDiff(const FileDiff &Diff, const Lines &Old) {
  Lines New;
  size_t Done = 0;
  for (const Hunk &Part : Diff.Hunks) {
    Lines Before = Part.before();
    if (Part.OldStart < Done || !standsAt(Before, Old, Part.OldStart))
      return std::nullopt;
    append_range(New, ArrayRef(Old).slice(Done, Part.OldStart - Done));
    append_range(New, Part.after());
    Done = Part.OldStart + Before.size();
  }
  append_range(New, ArrayRef(Old).drop_front(Done));
  return New;
}

std::optional<size_t> locateHunk(const Hunk &Part, const Lines &New) {
  Lines Before = Part.before(), After = Part.after();
  // What is left after a deletion may stand in the old text too.
  auto Fits = [&](size_t Start) {
    return standsAt(After, New, Start) &&
           (Before.size() <= After.size() || !standsAt(Before, New, Start));
  };
  if (Fits(Part.NewStart))
    return Part.NewStart;
  // A line or two might be found anywhere.
  constexpr size_t LeastLines = 3, FarthestMove = 2000;
  if (After.size() < LeastLines ||
      (!Before.empty() && standsAt(Before, New, Part.OldStart)))
    return std::nullopt;
  for (size_t Move = 1; Move <= FarthestMove; ++Move)
    for (size_t Start : {Part.NewStart + Move, Part.NewStart - Move})
      if (Fits(Start))
        return Start;
  return std::nullopt;
}

} // namespace iselfuzz
