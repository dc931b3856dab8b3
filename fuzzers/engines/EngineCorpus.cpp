#include "fuzzers/engines/EngineCorpus.h"

#include "fuzzers/engines/EngineInput.h"
#include "fuzzers/mutate/Mutator.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA1.h"

namespace iselfuzz {

/// As libFuzzer names it, so that no input is there twice.
static std::string nameOfInput(StringRef Bytes) {
  return toHex(SHA1::hash(arrayRefFromStringRef(Bytes)), /*LowerCase=*/true);
}

CorpusLayout corpusOfEngines() {
  return {.Folder = "engines/corpus",
          .MaxBytes = 64 << 20,
          .IsNamedAfterText = [](StringRef Name, StringRef Text) {
            return Name == nameOfInput(Text);
          }};
}

static Error addInput(StringRef Corpus, StringRef Bytes) {
  std::string Path = joinPath(Corpus, nameOfInput(Bytes));
  return sys::fs::exists(Path) ? Error::success() : writeFile(Path, Bytes);
}

Error addSeeds(ArrayRef<std::string> Folders, const EnginePlan &Plan,
               StringRef Corpus, function_ref<void(Error)> Warn) {
  Worker Host;
  std::set<StringRef> Seeded;
  for (const TargetSpec &Target : Plan.Targets) {
    // The mutator takes a case on to the target's other feature sets.
    if (!Seeded.insert(Target.Name).second)
      continue;
    for (const std::string &Folder : Folders) {
      auto Cases = loadCases(Folder, Target, Host, Warn);
      if (!Cases)
        return Cases.takeError();
      for (Program &Seed : *Cases) {
        EngineInput Input = EngineInput::parse(Seed.Case.Text, Plan);
        Input.Target = &Target;
        if (is_contained(Plan.Kinds, Input.Case.Kind) &&
            Input.bytes().size() <= MaxInputBytes)
          if (Error Failure = addInput(Corpus, Input.bytes()))
            return Failure;
      }
    }
  }
  return addInput(Corpus, "define void @f() {\n  ret void\n}\n");
}

Error harvestQueues(const Engine &Used, StringRef Scratch, StringRef Corpus) {
  for (const std::string &Queue : Used.QueuesIn(Scratch)) {
    Expected<std::vector<std::string>> Paths = listFolder(Queue);
    if (!Paths)
      return Paths.takeError();
    for (const std::string &Path : *Paths) {
      if (!sys::fs::is_regular_file(Path))
        continue;
      Expected<std::string> Bytes = readFile(Path);
      if (Error Failure = Bytes ? addInput(Corpus, *Bytes) : Bytes.takeError())
        return Failure;
    }
  }
  return Error::success();
}

} // namespace iselfuzz
