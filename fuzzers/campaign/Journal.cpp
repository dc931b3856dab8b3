// The lines are "parent PATH" for each parent, then "lag N", then
// "ROUND FIGURE FIGURE .." for each round.

#include "fuzzers/campaign/Journal.h"

#include "fuzzers/campaign/Corpus.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

bool Journal::readLine(StringRef Line) {
  if (Line.consume_front("parent ")) {
    Parents.push_back(Line.str());
    return true;
  }
  if (Line.consume_front("lag "))
    return to_integer(Line, Lag, 10);
  uint64_t Round = 0;
  if (Line.consumeInteger(10, Round))
    return false;
  std::vector<unsigned> &Gains = Recorded[Round];
  while (Line.consume_front(" "))
    if (Line.consumeInteger(10, Gains.emplace_back()))
      return false;
  return Line.empty();
}

Expected<Journal> Journal::open(std::string Path) {
  Journal Opened;
  Opened.Path = Path;
  if (!sys::fs::exists(Path))
    return Opened;
  Expected<std::string> Text = readFile(Path, /*MaxBytes=*/1ULL << 32);
  if (!Text)
    return Text.takeError();
  StringRef Rest = *Text;
  for (unsigned Number = 1; Rest.contains('\n'); ++Number) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    if (!Opened.readLine(Line))
      return createStringError(
          formatv("{0}:{1}: not a line of a journal", Path, Number));
  }
  // A run that was killed may have left half a line, or half a beginning.
  if (Opened.isEmpty())
    Rest = *Text;
  if (!Rest.empty())
    if (Error Failure =
            writeFile(Path, StringRef(*Text).drop_back(Rest.size())))
      return Failure;
  Opened.WrittenBytes = Text->size() - Rest.size();
  return Opened;
}

void Journal::begin(unsigned NewLag, std::vector<std::string> NewParents) {
  Lag = NewLag;
  Parents = std::move(NewParents);
  for (const std::string &Parent : Parents)
    Unwritten += "parent " + Parent + '\n';
  Unwritten += formatv("lag {0}\n", Lag);
}

std::vector<unsigned> Journal::settle(uint64_t Round,
                                      std::vector<unsigned> Measured) {
  if (auto Earlier = Recorded.extract(Round)) {
    Earlier.mapped().resize(Measured.size());
    return std::move(Earlier.mapped());
  }
  if (WrittenBytes + Unwritten.size() >= MaxBytes)
    return Measured;
  Unwritten += utostr(Round);
  for (unsigned Gain : Measured)
    Unwritten += ' ' + utostr(Gain);
  Unwritten += '\n';
  return Measured;
}

Error Journal::flush() {
  if (Unwritten.empty())
    return Error::success();
  std::error_code Failure;
  raw_fd_ostream File(Path, Failure, sys::fs::OF_Append);
  if (!Failure) {
    WrittenBytes += Unwritten.size();
    File << std::exchange(Unwritten, {});
    File.close();
    Failure = File.error();
    File.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

static std::vector<std::string> listOrNothing(const Twine &Folder) {
  return expectedToOptional(listFolder(Folder))
      .value_or(std::vector<std::string>());
}

static std::vector<std::string> journalsOf(StringRef Campaign) {
  static const Regex Name("^[0-9]+-[0-9a-f]{16}\\.journal$");
  std::vector<std::string> Paths =
      listOrNothing(joinPath(Campaign, "guidance"));
  erase_if(Paths, [](StringRef Path) {
    return !Name.match(sys::path::filename(Path));
  });
  return Paths;
}

StringSet<> parentsOfJournals(StringRef Campaign) {
  StringSet<> Parents;
  for (const std::string &Path : journalsOf(Campaign)) {
    std::string Text = expectedToOptional(readFile(Path)).value_or("");
    for (StringRef Line : split(Text, '\n')) {
      if (!Line.consume_front("parent "))
        break;
      Parents.insert(Line);
    }
  }
  return Parents;
}

static std::string parentsFolder(StringRef Campaign) {
  return joinPath(Campaign, "guidance/parents");
}

std::string placeOfParent(StringRef Campaign, StringRef Parent) {
  return joinPath(parentsFolder(Campaign), Parent.split('/').second);
}

void dropOldJournals(StringRef Campaign, StringRef Current) {
  std::vector<std::pair<sys::TimePoint<>, std::string>> Others;
  for (std::string &Path : journalsOf(Campaign))
    if (sys::fs::file_status Status;
        !sys::fs::equivalent(Path, Current) && !sys::fs::status(Path, Status))
      Others.emplace_back(Status.getLastModificationTime(), std::move(Path));
  sort(Others, std::greater());
  for (; Others.size() >= MaxJournals; Others.pop_back())
    std::ignore = sys::fs::remove(Others.back().second);

  StringSet<> Needed;
  for (const auto &Parent : parentsOfJournals(Campaign))
    Needed.insert(placeOfParent(Campaign, Parent.getKey()));
  for (const std::string &Target : listOrNothing(parentsFolder(Campaign)))
    for (const std::string &Path : listOrNothing(Target))
      if (!Needed.contains(Path))
        if (auto Text = expectedToOptional(readFile(Path));
            Text && isCorpusFileName(sys::path::filename(Path), *Text))
          std::ignore = sys::fs::remove(Path);
}

} // namespace iselfuzz
