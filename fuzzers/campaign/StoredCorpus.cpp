#include "fuzzers/campaign/StoredCorpus.h"

#include "fuzzers/campaign/Corpus.h"
#include "fuzzers/campaign/Journal.h"
#include "support/Files.h"
#include "triage/store/Generated.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

CorpusLayout corpusOfTarget(StringRef Name) {
  return {.Folder = joinPath("corpus", Name),
          .WitnessFile = joinPath("guidance", Name + ".witnesses"),
          .MaxBytes = 16 << 20,
          .IsNamedAfterText = isCorpusFileName};
}

std::string StoredCorpus::pathOf(StringRef Name) const {
  return joinPath(joinPath(Campaign, Layout.Folder), Name);
}

/// Nothing if the file is a user's.
std::optional<std::string>
StoredCorpus::readOwn(const std::string &Path) const {
  if (sys::fs::get_file_type(Path, /*Follow=*/false) !=
      sys::fs::file_type::regular_file)
    return std::nullopt;
  std::optional<std::string> Text = expectedToOptional(readFile(Path));
  if (Text && Layout.IsNamedAfterText(sys::path::filename(Path), *Text))
    return Text;
  return std::nullopt;
}

static Expected<Witnesses> readWitnesses(const std::string &Path) {
  if (!sys::fs::exists(Path))
    return Witnesses();
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  if (std::optional<Witnesses> Read = Witnesses::decode(*Text))
    return std::move(*Read);
  return createStringError(Path + ": is damaged");
}

StoredCorpus::StoredCorpus(StringRef Campaign, CorpusLayout Where,
                           function_ref<void(Error)> Warn)
    : Campaign(Campaign), Layout(std::move(Where)) {
  if (!Layout.WitnessFile.empty())
    if (Error Damage = readWitnesses(joinPath(Campaign, Layout.WitnessFile))
                           .moveInto(Known))
      Warn(std::move(Damage));
  std::vector<std::string> Paths;
  if (std::string Folder = joinPath(Campaign, Layout.Folder);
      sys::fs::is_directory(Folder))
    if (Error Damage = listFolder(Folder).moveInto(Paths))
      Warn(std::move(Damage));
  StringMap<uint64_t> Worths = Known.worths();
  for (const std::string &Path : Paths) {
    StringRef Name = sys::path::filename(Path);
    if (std::optional<std::string> Text = readOwn(Path))
      Programs[Name.str()] = {.Bytes = Text->size(),
                              .IsStored = true,
                              .IsUnmeasured = !Worths.contains(Name)};
    else
      Taken.insert(Name);
  }
}

std::vector<std::string> StoredCorpus::paths() const {
  std::vector<std::string> Paths;
  for (const auto &[Name, Program] : Programs)
    if (Program.IsStored)
      Paths.push_back(pathOf(Name));
  return Paths;
}

void StoredCorpus::offer(StringRef Name, std::string Text,
                         ArrayRef<Feature> Reached) {
  Known.offer(Name, Text.size(), Reached);
  Entry &Program = Programs[Name.str()];
  Program.Bytes = Text.size();
  Program.IsUnmeasured = false;
  if (!Program.IsStored)
    Program.Text = std::move(Text);
  HasNews = true;
}

void StoredCorpus::add(const StoredCorpus &Other) {
  Known.add(Other.Known);
  Added.add(Other.Known);
  for (const auto &[Name, Theirs] : Other.Programs) {
    Entry &Program = Programs[Name];
    Program.Bytes = Theirs.Bytes;
    Program.IsUnmeasured |= Theirs.IsUnmeasured;
    Program.Source = Other.pathOf(Name);
  }
  HasNews = true;
}

/// Takes each program that still fits, the most worth for its room first. So
/// the choice is the same without those that were left out.
StringSet<> StoredCorpus::choose() const {
  struct Candidate {
    StringRef Name;
    uint64_t Worth, Room;
  };
  StringMap<uint64_t> Worths = Known.worths();
  std::vector<Candidate> Ranked;
  for (const auto &[Name, Program] : Programs)
    if ((Program.IsUnmeasured || Worths.contains(Name)) &&
        !Taken.contains(Name))
      Ranked.push_back({Name, Worths.lookup(Name),
                        alignTo(std::max<uint64_t>(Program.Bytes, 1),
                                CorpusLayout::PageBytes)});
  // Names are hashes, so their order gives a fair sample of equals.
  stable_sort(Ranked, [](const Candidate &A, const Candidate &B) {
    return A.Worth * B.Room > B.Worth * A.Room;
  });
  StringSet<> Chosen;
  uint64_t Left = Layout.MaxBytes;
  for (const Candidate &Each : Ranked)
    if (Each.Room <= Left) {
      Left -= Each.Room;
      Chosen.insert(Each.Name);
    }
  return Chosen;
}

Error StoredCorpus::store(StringRef Name, Entry &Program) const {
  std::string Path = pathOf(Name);
  if (Error Failure = createFolder(sys::path::parent_path(Path)))
    return Failure;
  // A run in the other folder may have displaced it meanwhile.
  if (!Program.Source.empty())
    Program.Text = readOwn(Program.Source).value_or("");
  if (!Program.Text.empty() && !sys::fs::exists(Path))
    if (Error Failure = writeFile(Path, Program.Text))
      return Failure;
  Program = {.Bytes = Program.Bytes,
             .IsStored = true,
             .IsUnmeasured = Program.IsUnmeasured};
  return Error::success();
}

Error StoredCorpus::remove(StringRef Name,
                           const StringSet<> &JournalParents) const {
  std::string Path = pathOf(Name), InCampaign = joinPath(Layout.Folder, Name);
  // It may have been edited since it was listed.
  if (!readOwn(Path))
    return Error::success();
  if (JournalParents.contains(InCampaign))
    if (Error Failure = copyFile(Path, placeOfParent(Campaign, InCampaign)))
      return Failure;
  std::error_code Problem = sys::fs::remove(Path);
  return Problem ? createFileError(Path, Problem) : Error::success();
}

Error StoredCorpus::savePrograms(const StringSet<> &JournalParents) {
  if (!HasNews)
    return Error::success();
  StringSet<> Chosen = choose();
  // None goes before those that have displaced it are there.
  for (auto &[Name, Program] : Programs)
    if (Chosen.contains(Name) && !Program.IsStored)
      if (Error Failure = store(Name, Program))
        return Failure;
  for (const auto &[Name, Program] : Programs)
    if (!Chosen.contains(Name) && Program.IsStored)
      if (Error Failure = remove(Name, JournalParents))
        return Failure;
  std::erase_if(Programs,
                [&](const auto &Each) { return !Chosen.contains(Each.first); });
  HasNews = false;
  return Error::success();
}

Error StoredCorpus::saveWitnesses() {
  Known.forget([&](StringRef Name) { return !Programs.contains(Name); }, Added);
  if (Known.empty())
    return Error::success();
  std::string Path = joinPath(Campaign, Layout.WitnessFile);
  if (Error Failure = createFolder(sys::path::parent_path(Path)))
    return Failure;
  return writeFile(Path, Known.encode());
}

} // namespace iselfuzz
