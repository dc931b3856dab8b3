#include "fuzzers/campaign/MergeGuidance.h"

#include "fuzzers/campaign/Journal.h"
#include "fuzzers/campaign/Reached.h"
#include "support/Files.h"
#include "triage/store/Generated.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace iselfuzz {

/// \p Own has the paths of the files that are no user's.
static Error carryOthers(StringRef Root, ArrayRef<std::string> Inputs,
                         StringRef Out, const StringSet<> &Own) {
  // By name and digest: which of two namesakes gets a number must not depend on
  // the order of the inputs.
  std::map<std::pair<std::string, std::string>, std::string> Homes;
  for (const std::string &Input : Inputs) {
    std::string Folder = joinPath(Input, Root);
    if (!sys::fs::is_directory(Folder))
      continue;
    Expected<Inventory> Held = Inventory::take(Folder);
    if (!Held)
      return Held.takeError();
    for (const auto &[Name, Digest] : Held->Users)
      if (!Own.contains(joinPath(Folder, Name)))
        Homes.try_emplace({Name, Digest}, Folder);
  }
  for (const auto &[File, Folder] : Homes)
    if (Error Failure = carryUsersFiles({.Folder = Folder, .Users = {File}},
                                        joinPath(Out, Root)))
      return Failure;
  return Error::success();
}

Error mergeCorpora(StringRef Root, ArrayRef<CorpusLayout> Layouts,
                   ArrayRef<std::string> Inputs, StringRef Out,
                   function_ref<void(Error)> Warn) {
  StringSet<> Parents = parentsOfJournals(Out), Own;
  for (const CorpusLayout &Layout : Layouts) {
    StoredCorpus Joined(Out, Layout, Warn);
    for (const std::string &Input : Inputs) {
      StoredCorpus Theirs(Input, Layout, Warn);
      Joined.add(Theirs);
      for (const std::string &Path : Theirs.paths())
        Own.insert(Path);
    }
    if (Error Failure = Joined.savePrograms(Parents))
      return Failure;
    if (Error Failure = Joined.saveWitnesses())
      return Failure;
  }
  return carryOthers(Root, Inputs, Out, Own);
}

static Error mergeReached(ArrayRef<std::string> Folders, StringRef Out,
                          function_ref<void(Error)> Warn) {
  ReachedSet Joined;
  for (const std::string &Folder : Folders) {
    if (!sys::fs::exists(joinPath(Folder, ReachedFile)))
      continue;
    if (Expected<ReachedSet> Theirs = ReachedSet::load(Folder))
      Joined.add(*Theirs);
    else
      Warn(Theirs.takeError());
  }
  // What another build has stored is of use to that one.
  if (Joined.targets().empty())
    return Error::success();
  std::string Path = joinPath(Out, ReachedFile);
  if (Error Failure = createFolder(sys::path::parent_path(Path)))
    return Failure;
  return writeFile(Path, Joined.encode());
}

Error mergeGuidance(ArrayRef<std::string> Inputs, StringRef Out,
                    function_ref<void(Error)> Warn) {
  std::vector<std::string> Folders = Inputs;
  Folders.push_back(Out.str());
  std::set<std::string> Targets;
  for (const std::string &Folder : Folders)
    if (auto Paths = expectedToOptional(listFolder(joinPath(Folder, "corpus"))))
      for (const std::string &Path : *Paths)
        if (sys::fs::is_directory(Path))
          Targets.insert(sys::path::filename(Path).str());
  if (Error Failure = mergeCorpora(
          "corpus",
          to_vector_of<CorpusLayout, 4>(map_range(Targets, corpusOfTarget)),
          Inputs, Out, Warn))
    return Failure;
  // Last, since no run keeps a program for what counts as reached.
  return mergeReached(Folders, Out, Warn);
}

} // namespace iselfuzz
