#include "target/profile/ProfileCheck.h"

#include "support/Files.h"
#include "target/profile/Backend.h"
#include "target/profile/LlcOptions.h"
#include "target/profile/ProgramFilter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"
#include "llvm/TargetParser/Triple.h"

#include <set>

namespace iselfuzz {

namespace {
/// Where each key and each item of a YAML file starts.
class Outline {
public:
  struct Entry {
    /// Such as "feature-sets[1].cpu".
    std::string Key;
    /// Both count from 1.
    std::pair<unsigned, unsigned> LineAndColumn;
  };

  explicit Outline(StringRef Text) {
    Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
    yaml::Stream File(Text, Sources);
    if (auto First = File.begin(); First != File.end())
      add(First->getRoot(), "");
  }

  /// The last that starts at or before \p Place.
  StringRef keyAt(std::pair<unsigned, unsigned> Place) const {
    for (const Entry &Each : reverse(Entries))
      if (Each.LineAndColumn <= Place)
        return Each.Key;
    return {};
  }

  unsigned lineOf(StringRef Key) const {
    for (const Entry &Each : Entries)
      if (Each.Key == Key)
        return Each.LineAndColumn.first;
    return 1;
  }

private:
  void note(const yaml::Node &Start, const std::string &Key) {
    if (SMLoc Place = Start.getSourceRange().Start; Place.isValid())
      Entries.push_back({Key, Sources.getLineAndColumn(Place)});
  }

  void add(yaml::Node *Value, const std::string &Key) {
    if (auto *List = dyn_cast_if_present<yaml::SequenceNode>(Value)) {
      unsigned Index = 0;
      for (yaml::Node &Item : *List) {
        std::string ItemKey = formatv("{0}[{1}]", Key, Index++);
        note(Item, ItemKey);
        add(&Item, ItemKey);
      }
    } else if (auto *Map = dyn_cast_if_present<yaml::MappingNode>(Value)) {
      for (yaml::KeyValueNode &Pair : *Map) {
        auto *Name = dyn_cast_if_present<yaml::ScalarNode>(Pair.getKey());
        if (!Name)
          continue;
        SmallString<32> Storage;
        std::string Inner =
            (Key + (Key.empty() ? "" : ".") + Name->getValue(Storage)).str();
        note(*Name, Inner);
        add(Pair.getValue(), Inner);
      }
    }
  }

  SourceMgr Sources;
  std::vector<Entry> Entries;
};
} // namespace

static Error mistakeAt(StringRef Path, unsigned Line, StringRef Key,
                       const Twine &Cause) {
  return createStringError(Path + ":" + Twine(Line) + ": " + Key +
                           (Key.empty() ? "" : ": ") + Cause);
}

/// The reader's own complaint of these names something else, often elsewhere.
static Error findInvisibleMistake(StringRef Path, StringRef Text) {
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line = Line.split('#').first.rtrim();
    if (Line.take_while(isSpace).contains('\t'))
      return mistakeAt(Path, Number, "", "indent with spaces, not with tabs");
    if (Line.contains("\u00A0"))
      return mistakeAt(
          Path, Number, "",
          "a no-break space (U+00A0) stands where a plain one should");
  }
  return Error::success();
}

Error explainMisreading(StringRef Path, StringRef Text,
                        const SMDiagnostic &Complaint) {
  static constexpr std::pair<StringLiteral, StringLiteral> Rewordings[] = {
      {"not a sequence", "expected a list, such as [a, b]"},
      {"not a mapping", "expected keys with values, such as {name: a}"},
      {"unexpected scalar", "expected a single value"},
      {"invalid boolean", "expected true or false"},
      {"invalid number", "expected a whole number"}};
  if (Error Invisible = findInvisibleMistake(Path, Text))
    return Invisible;
  StringRef Cause = Complaint.getMessage();
  for (auto [Theirs, Ours] : Rewordings)
    if (Cause == Theirs)
      Cause = Ours;
  Outline Places(Text);
  StringRef Key =
      Places.keyAt({Complaint.getLineNo(), Complaint.getColumnNo() + 1});
  // These name a key themselves, so what holds it is left to tell.
  if (Cause.contains(" key '") && !Key.ends_with("]"))
    Key = Key.contains('.') ? Key.rsplit('.').first : "";
  return mistakeAt(Path, Complaint.getLineNo(), Key, Cause);
}

namespace {
/// Keeps the first mistake that it is told of.
class Checker {
public:
  explicit Checker(const Profile &Read) : Read(Read) {}

  Error run();

private:
  void require(bool Holds, const Twine &Key, const Twine &Cause) {
    if (!Holds && !First)
      First = {Key.str(), Cause.str()};
  }
  void note(const Twine &Key, Error Failure) {
    std::string Cause = toString(std::move(Failure));
    require(Cause.empty(), Key, Cause);
  }
  static std::string item(const Twine &Key, size_t Index) {
    return (Key + "[" + Twine(Index) + "]").str();
  }

  void checkName(const Twine &Key, StringRef Name);
  void checkOptions(const Twine &Key, ArrayRef<std::string> Options);
  void checkProcessors();
  void checkConventions();
  void checkEmulator();
  void checkAddressSpaces();
  void checkLimits();

  const Profile &Read;
  /// Its key and its cause.
  std::optional<std::pair<std::string, std::string>> First;
};
} // namespace

/// Names go into command lines, signatures and file names.
void Checker::checkName(const Twine &Key, StringRef Name) {
  require(!Name.empty() && isAlnum(Name.front()) &&
              all_of(Name,
                     [](char C) {
                       return isAlnum(C) || StringRef("_.+-").contains(C);
                     }),
          Key, "a name is a letter or a digit, then any of those or of _.+-");
}

void Checker::checkOptions(const Twine &Key, ArrayRef<std::string> Options) {
  for (auto [Index, Option] : enumerate(Options))
    note(item(Key + ".llc-options", Index),
         normalizeLlcOption(Option).takeError());
}

void Checker::checkProcessors() {
  std::string TripleName = Triple::normalize(Read.TripleName);
  std::set<StringRef> Names;
  for (auto [Index, Set] : enumerate(Read.FeatureSets)) {
    std::string Key = item("feature-sets", Index);
    checkName(Key + ".name", Set.Name);
    require(Names.insert(Set.Name).second, Key + ".name",
            "'" + Set.Name + "' is there twice");
    if (!Set.CPU.empty() && Set.CPU != "native")
      note(Key + ".cpu", checkCPU(TripleName, Set.CPU));
    note(Key + ".features", checkFeatures(TripleName, Set.Features));
    checkOptions(Key, Set.LlcOptions);
  }
}

void Checker::checkConventions() {
  std::string TripleName = Triple::normalize(Read.TripleName);
  std::set<StringRef> SettledABIs;
  for (auto [Index, Convention] : enumerate(Read.Conventions)) {
    std::string Key = item("conventions", Index);
    for (StringRef Need : split(Convention.Needs, ','))
      require(Need.empty() || Need.starts_with("+") || Need.starts_with("-"),
              Key + ".needs", "'" + Need + "' must start with + or -");
    note(Key + ".needs", checkFeatures(TripleName, Convention.Needs));
    note(Key + ".features", checkFeatures(TripleName, Convention.Features));
    checkOptions(Key, Convention.LlcOptions);
    require(!SettledABIs.contains(Convention.ABI), Key,
            "it would have no effect, since one before it needs nothing");
    if (Convention.Needs.empty())
      SettledABIs.insert(Convention.ABI);

    bool IsBuilt = Convention.Runner.empty();
    constexpr StringLiteral Ready =
        "it would have no effect, since the runner that is named is not built";
    require(IsBuilt || Convention.ClangFlags.empty(), Key + ".clang-flags",
            Ready);
    require(IsBuilt || Convention.Linker.empty(), Key + ".linker", Ready);
    require(!IsBuilt || !Convention.RoundsDynamically,
            Key + ".rounds-dynamically",
            "only a runner that comes with iselfuzz resets the rounding mode");
  }
}

void Checker::checkEmulator() {
  auto HasOwn = [](const Profile::Convention &Each) {
    return !Each.Emulator.empty();
  };
  auto IsBuilt = [](const Profile::Convention &Each) {
    return Each.Runner.empty();
  };
  bool Emulates = !Read.Emulator.empty() || any_of(Read.Conventions, HasOwn);
  bool Builds =
      Read.Conventions.empty() ? Emulates : any_of(Read.Conventions, IsBuilt);
  constexpr StringLiteral Idle = "it would have no effect without an emulator";
  const std::pair<StringRef, ArrayRef<std::string>> Lists[] = {
      {"emulator-lacks", Read.EmulatorLacks},
      {"emulator-may-lack", Read.EmulatorMayLack},
      {"emulator-switches", Read.EmulatorSwitches}};
  for (auto [Key, Features] : Lists) {
    require(Emulates || Features.empty(), Key, Idle);
    for (auto [Index, Name] : enumerate(Features))
      note(item(Key, Index),
           checkFeatures(Triple::normalize(Read.TripleName), "+" + Name));
  }
  require(Emulates || Read.EmulatorDoubts.empty(), "emulator-doubts", Idle);
  require(Read.EmulatorSwitches.empty() ||
              (is_contained(Read.Emulator, "-cpu") && !Builds),
          "emulator-switches",
          "it would have no effect without -cpu in the emulator, and runners "
          "that come with iselfuzz");
  require(Read.Emulator.empty() || Read.Conventions.empty() ||
              !all_of(Read.Conventions, HasOwn),
          "emulator",
          "it would have no effect, since each convention has its own");
  if (!Read.KernelEntry)
    return;
  require(Builds, "system-call",
          "it would have no effect, since no runner is built");
  require(Read.KernelEntry->Arguments.size() == 6, "system-call.arguments",
          "expected the names of six registers");
}

void Checker::checkAddressSpaces() {
  constexpr unsigned Largest = (1U << 24) - 1;
  std::set<unsigned> Numbers;
  for (auto [Index, Space] : enumerate(Read.Semantics.AddressSpaces)) {
    std::string Key = item("address-spaces", Index);
    require(Space.Number <= Largest, Key + ".number",
            "the largest address space is " + Twine(Largest));
    require(Numbers.insert(Space.Number).second, Key + ".number",
            Twine(Space.Number) + " is there twice");
    require(Space.Number != 0 || !Space.ReadOnly, Key + ".read-only",
            "results are stored in address space 0");
    for (auto [Cast, To] : enumerate(Space.CastsTo))
      require(To != Space.Number && Read.Semantics.addressSpace(To),
              item(Key + ".casts-to", Cast),
              Twine(To) + " is none of the other address spaces");
  }
}

void Checker::checkLimits() {
  const ProgramLimits &Limits = Read.Limits;
  for (auto [Index, Word] : enumerate(Limits.LeaveOut))
    note(item("leave-out", Index), ProgramFilter::checkWord(Word, false));
  for (auto [Index, Word] : enumerate(Limits.Only)) {
    note(item("only", Index), ProgramFilter::checkWord(Word, true));
    require(!is_contained(Limits.LeaveOut, Word), item("only", Index),
            "'" + Word + "' is in leave-out too");
  }
  require(Limits.MaxIntegerWidth == 0 || Limits.MaxIntegerWidth >= 8,
          "max-integer-width", "it must be at least 8");
  require(Limits.MaxParameters != 1, "max-parameters", "it must be at least 2");
  for (auto [Index, Text] : enumerate(Read.Refusals))
    require(!StringRef(Text).trim().empty(), item("refusals", Index),
            "an empty text would match every error");
}

Error Checker::run() {
  checkName("name", Read.Name);
  require(!backendName(Read.TripleName).empty(), "triple",
          "the linked LLVM has no backend for '" + Read.TripleName + "'");
  if (!First) {
    checkProcessors();
    checkConventions();
    checkEmulator();
  }
  checkAddressSpaces();
  checkLimits();
  if (!First)
    return Error::success();
  const auto &[Key, Cause] = *First;
  std::string Text = expectedToOptional(readTextFile(Read.Path)).value_or("");
  return mistakeAt(Read.Path, Outline(Text).lineOf(Key), Key, Cause);
}

Error checkProfile(const Profile &Read) { return Checker(Read).run(); }

} // namespace iselfuzz
