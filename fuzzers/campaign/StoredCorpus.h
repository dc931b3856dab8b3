// One folder of kept programs, which stays minimal and within a bound. See
// docs/reference/findings.md.

#pragma once

#include "fuzzers/campaign/Witnesses.h"

#include "llvm/ADT/StringSet.h"

#include <map>

namespace iselfuzz {

/// Its paths are relative to a campaign's folder.
struct CorpusLayout {
  std::string Folder;
  /// Empty if nothing is known of what the programs reach.
  std::string WitnessFile;
  /// The most that the programs may take, each counted in whole pages.
  uint64_t MaxBytes = 0;
  /// Any other file is a user's, and is neither counted nor removed.
  bool (*IsNamedAfterText)(StringRef Name, StringRef Text) = nullptr;

  /// What a small file takes on most disks.
  static constexpr uint64_t PageBytes = 4096;
};

/// That of corpus/NAME.
CorpusLayout corpusOfTarget(StringRef Name);

/// A program stays while it is a witness. One that this build has not measured
/// may be a witness, so it stays while there is room.
class StoredCorpus {
public:
  /// What is damaged goes to \p Warn.
  StoredCorpus(StringRef Campaign, CorpusLayout Layout,
               function_ref<void(Error)> Warn);

  void offer(StringRef Name, std::string Text, ArrayRef<Feature> Reached);
  /// Offers all that \p Other holds, and leaves that as it is.
  void add(const StoredCorpus &Other);

  /// Writes the programs that stay and removes the others. Those among \p
  /// JournalParents go to their placeOfParent.
  Error savePrograms(const StringSet<> &JournalParents);
  /// Call it after savePrograms: a displaced program that the file does not
  /// list would pass for one that was never measured.
  Error saveWitnesses();

  /// Those of its stored programs.
  std::vector<std::string> paths() const;

private:
  struct Entry {
    uint64_t Bytes = 0;
    bool IsStored = false, IsUnmeasured = false;
    /// Until it is stored: its text, or else the file that has it.
    std::string Text, Source;
  };

  std::string pathOf(StringRef Name) const;
  std::optional<std::string> readOwn(const std::string &Path) const;
  StringSet<> choose() const;
  Error store(StringRef Name, Entry &Program) const;
  Error remove(StringRef Name, const StringSet<> &JournalParents) const;

  std::string Campaign;
  CorpusLayout Layout;
  std::map<std::string, Entry, std::less<>> Programs;
  /// The names of the users' files.
  StringSet<> Taken;
  /// The second has those that add() brought.
  Witnesses Known, Added;
  bool HasNews = true;
};

} // namespace iselfuzz
