#include "fuzzers/aim/Patch.h"

#include "fuzzers/aim/Outline.h"
#include "fuzzers/aim/SourceTree.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

using Names =
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

namespace {
/// All that a series of patches does to one file.
struct ChangedFile {
  std::string Path;
  std::vector<const FileDiff *> Diffs;
  bool IsDeleted = false;

  std::vector<const Hunk *> hunks() const {
    std::vector<const Hunk *> All;
    for (const FileDiff *Diff : Diffs)
      append_range(All, make_pointer_range(Diff->Hunks));
    return All;
  }
};
} // namespace

static std::vector<ChangedFile> groupByFile(ArrayRef<FileDiff> Diffs) {
  std::vector<ChangedFile> Files;
  std::map<std::string, size_t> Places;
  for (const FileDiff &Diff : Diffs) {
    size_t Place = Files.size();
    if (auto Known = Places.find(Diff.OldPath);
        Known != Places.end() && !Diff.IsCopy)
      Place = Places.extract(Known).mapped();
    else
      Files.emplace_back();
    ChangedFile &File = Files[Place];
    File.IsDeleted = Diff.NewPath.empty();
    File.Path = File.IsDeleted ? Diff.OldPath : Diff.NewPath;
    File.Diffs.push_back(&Diff);
    if (!File.IsDeleted)
      Places[File.Path] = Place;
  }
  return Files;
}

static std::string joinLines(const Lines &Text) {
  return normalizeText(join(Text, "\n") + "\n");
}

/// The text of a file that the patch creates.
static std::optional<std::string> textInDiff(const ChangedFile &File) {
  if (!File.Diffs.front()->OldPath.empty())
    return std::nullopt;
  std::optional<Lines> Text = Lines();
  for (const FileDiff *Diff : File.Diffs)
    if (Text = applyDiff(*Diff, *Text); !Text)
      return std::nullopt;
  return joinLines(*Text);
}

/// The error says why there is none.
static Expected<std::string> patchedText(const ChangedFile &File,
                                         const SourceTree &Tree) {
  if (std::optional<std::string> Text = textInDiff(File))
    return *Text;
  std::vector<std::string> Paths = Tree.find(File.Path);
  std::string Why =
      Paths.empty() ? "was not found" : "is not patched in " + Paths.front();
  for (const std::string &Path : Paths) {
    Expected<std::string> Text = readFile(Path);
    if (!Text) {
      Why = "cannot be read (" + toString(Text.takeError()) + ")";
      continue;
    }
    // Of a series, only the last change is sure to be left.
    const FileDiff &Last = **find_if(reverse(File.Diffs), [](const auto *Diff) {
      return !Diff->Hunks.empty();
    });
    Lines All = splitLines(*Text);
    if (all_of(Last.Hunks,
               [&](const Hunk &Part) { return locateHunk(Part, All); }))
      return joinLines(All);
  }
  return createStringError(Why);
}

/// Adds the functions that \p Part changes, if it starts at line \p At.
static void addChanged(const Hunk &Part, size_t At, const Outline &Functions,
                       Names &Changed) {
  for (StringRef Line : Part.Marked) {
    bool IsRemoved = Line[0] == '-';
    auto Span = partition_point(
        Functions, [&](const FunctionSpan &Each) { return Each.Last < At; });
    // A removed line lay between this one and the one before.
    if (Line[0] != ' ' && !Line.drop_front().trim().empty() &&
        Span != Functions.end() && Span->First + IsRemoved <= At)
      Changed.insert(Span->Name);
    At += !IsRemoved;
  }
}

static Names changedFunctions(const ChangedFile &File, const Lines &Text,
                              const Outline &Functions) {
  Names Changed;
  if (File.Diffs.front()->OldPath.empty())
    for (const FunctionSpan &Span : Functions)
      Changed.insert(Span.Name);
  for (const Hunk *Part : File.hunks())
    if (std::optional<size_t> Start = locateHunk(*Part, Text))
      addChanged(*Part, *Start, Functions, Changed);
  return Changed;
}

/// Follows one side of a hunk of C++. In LLVM's format, only what is outside
/// functions starts in the first column, and so does each definition.
static void followFunction(StringRef Line, std::string &Current) {
  if (Line.empty() || isSpace(Line[0]) || Line[0] == '#' || Line[0] == '{')
    return;
  bool IsLabel = Line.rtrim().ends_with(":") && !Line.contains(' ');
  if (!IsLabel)
    Current = functionStartedBy(Line);
}

/// As addChanged, for C++ of which there is only the hunk.
static void addChangedFromHunk(const Hunk &Part, Names &Changed) {
  // The heading is the function above, which may have ended before the change.
  std::string Old = functionStartedBy(Part.Heading), New = Old;
  for (StringRef Marked : Part.Marked) {
    StringRef Line = Marked.drop_front();
    if (Marked[0] != '+')
      followFunction(Line, Old);
    if (Marked[0] != '-')
      followFunction(Line, New);
    bool Changes = Marked[0] == '+' || (Marked[0] == '-' && Old == New);
    if (Changes && !New.empty() && !Line.trim().empty() && Line[0] != '#')
      Changed.insert(New);
  }
}

static CallerMap callersIn(const Outline &Functions) {
  std::multimap<StringRef, const std::string *> ByLastName;
  for (const FunctionSpan &Span : Functions)
    ByLastName.emplace(StringRef(Span.Name).substr(Span.Name.rfind(':') + 1),
                       &Span.Name);
  CallerMap Callers;
  for (const FunctionSpan &Span : Functions)
    for (const std::string &Called : Span.Calls)
      for (auto [Last, Callee] : make_range(ByLastName.equal_range(Called)))
        if (*Callee != Span.Name)
          Callers[*Callee].insert(Span.Name);
  return Callers;
}

/// Whether there was any.
static bool addFunctions(const ChangedFile &File, const SourceTree &Tree,
                         Patch &Result) {
  Names Changed;
  std::shared_ptr<const CallerMap> Callers;
  if (Expected<std::string> Text = patchedText(File, Tree)) {
    Lines All = splitLines(*Text);
    Outline Functions = outlineCpp(All);
    Changed = changedFunctions(File, All, Functions);
    Callers = std::make_shared<CallerMap>(callersIn(Functions));
  } else {
    Result.Warnings.push_back(File.Path + ": " + toString(Text.takeError()) +
                              ", so its functions are told from the hunks");
    for (const Hunk *Part : File.hunks())
      addChangedFromHunk(*Part, Changed);
  }
  for (const std::string &Name : Changed)
    Result.Functions.push_back({Name, File.Path, Callers});
  return !Changed.empty();
}

/// Whether \p Line is of use to a test's functions, and stands by itself.
static bool supportsFunctions(StringRef Line, CaseKind Kind) {
  if (Line.ltrim(" \t;#").starts_with("RUN:"))
    return true;
  return Kind == CaseKind::IR &&
         (Line.starts_with("@") || Line.contains(" = type ") ||
          is_contained<StringRef>({"declare", "attributes", "target"},
                                  Line.split(' ').first));
}

/// Makes \p Test of what the hunks hold.
static void salvageTest(const ChangedFile &File, PatchedTest &Test) {
  CaseKind Kind = Test.Case.Kind;
  Lines Support;
  std::set<StringRef> Declared;
  // A later patch of a series has the later text.
  std::map<std::string, std::string> Bodies;
  Names Changed;
  for (const Hunk *Part : File.hunks()) {
    Lines After = Part->after();
    Outline Whole = outlineTest(After, Kind);
    // The hunk's end is not the file's, and a MIR file's IR needs the rest.
    if (Kind == CaseKind::MIR)
      erase_if(Whole, [&](const FunctionSpan &Span) {
        return !is_contained(
            ArrayRef(After).take_front(Span.Last + 1).drop_front(Span.First),
            "...");
      });
    addChanged(*Part, 0, Whole, Changed);
    for (const FunctionSpan &Span : Whole)
      Bodies[Span.Name] = joinLines(
          {After.begin() + Span.First, After.begin() + Span.Last + 1});
    for (StringRef Line : After)
      if (supportsFunctions(Line, Kind) &&
          (Line.contains("RUN:") || Declared.insert(Line).second))
        Support.push_back(Line);
  }
  Test.IsWhole = false;
  Test.Case.Text = joinLines(Support);
  for (const auto &[Name, Body] : Bodies)
    Test.Case.Text += "\n" + Body;
  Test.Functions = Changed.takeVector();
}

/// Whether there was one.
static bool addTest(const ChangedFile &File, CaseKind Kind,
                    const SourceTree &Tree, Patch &Result) {
  PatchedTest Test{.Path = File.Path, .Case = {.Kind = Kind}};
  if (Error Missing = patchedText(File, Tree).moveInto(Test.Case.Text)) {
    salvageTest(File, Test);
    Result.Warnings.push_back(
        File.Path + ": " + toString(std::move(Missing)) +
        (Test.Functions.empty()
             ? ", and the diff has no whole function of it, so it is left out"
             : ", so only its whole functions in the diff are used"));
    if (Test.Functions.empty())
      return false;
  } else {
    Lines All = splitLines(Test.Case.Text);
    Test.Functions =
        changedFunctions(File, All, outlineTest(All, Kind)).takeVector();
  }
  Result.Tests.push_back(std::move(Test));
  return true;
}

static void addFile(const ChangedFile &File, const SourceTree &Tree,
                    Patch &Result) {
  auto IsIn = [&](StringRef Folder) {
    return is_contained(split(File.Path, '/'), Folder);
  };
  if (IsIn("unittests"))
    return;
  if (StringRef Backend = backendOfSource(File.Path); !Backend.empty())
    Result.Backends.push_back(Backend.str());
  StringRef Extension = sys::path::extension(File.Path);
  bool IsUsed = false;
  if (!File.IsDeleted && !File.hunks().empty()) {
    if (Extension == ".ll" || Extension == ".mir")
      IsUsed = addTest(File, Extension == ".ll" ? CaseKind::IR : CaseKind::MIR,
                       Tree, Result);
    else if ((Extension == ".cpp" || Extension == ".h") && !IsIn("test"))
      IsUsed = addFunctions(File, Tree, Result);
  }
  if (!IsUsed)
    Result.OtherFiles.push_back(File.Path);
}

Expected<Patch> readPatch(StringRef Path, StringRef WorkFolder) {
  bool IsPiped = Path == "-";
  Expected<std::string> Bytes =
      readFile(IsPiped ? "/dev/stdin" : Path, MaxPatchBytes);
  if (!Bytes)
    return Bytes.takeError();
  auto Diffs = parseUnifiedDiff(*Bytes);
  if (!Diffs)
    return createFileError(IsPiped ? "<stdin>" : Path, Diffs.takeError());
  SourceTree Tree(WorkFolder, sys::path::parent_path(Path));
  Patch Result;
  for (const ChangedFile &File : groupByFile(*Diffs))
    addFile(File, Tree, Result);
  sort(Result.Backends);
  Result.Backends.erase(unique(Result.Backends), Result.Backends.end());
  return Result;
}

} // namespace iselfuzz
