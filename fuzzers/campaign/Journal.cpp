// The lines are "parent PATH" for each parent, then "lag N", then
// "ROUND FIGURE FIGURE .." for each round.

#include "fuzzers/campaign/Journal.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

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
    File << std::exchange(Unwritten, {});
    File.close();
    Failure = File.error();
    File.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

} // namespace iselfuzz
