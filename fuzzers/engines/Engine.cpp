#include "fuzzers/engines/Engine.h"

#include "support/Files.h"
#include "support/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace iselfuzz {

/// Far more than the judge lets a compile take, even on a busy machine.
static constexpr unsigned TimeoutSeconds = 300;

static Error requireBuilt(const std::string &Path, StringRef Package) {
  if (sys::fs::exists(Path))
    return Error::success();
  return createStringError(Path +
                           " is not built: it needs the Debian package " +
                           Package + "; run scripts/setup.sh --engines");
}

static Expected<EngineCommand> libFuzzerCommand(const EngineJob &Job) {
  std::string Target = resourcePath("bin/iselfuzz-libfuzzer");
  if (Error Failure = requireBuilt(
          Target, "libclang-rt-" + utostr(__clang_major__) + "-dev"))
    return Failure;
  return EngineCommand{
      .Arguments = {Target, "-seed=" + utostr(Job.Seed), "-verbosity=0",
                    "-timeout=" + utostr(TimeoutSeconds),
                    "-artifact_prefix=" + Job.Scratch + "/", Job.Corpus}};
}

static Expected<EngineCommand> aflCommand(const EngineJob &Job) {
  Expected<std::string> Fuzzer = findProgram("afl-fuzz");
  if (!Fuzzer)
    return createStringError(toString(Fuzzer.takeError()) +
                             ": install AFL++ (the Debian package afl++)");
  std::string Target = resourcePath("bin/iselfuzz-afl");
  std::string Mutator = resourcePath("lib/libiselfuzz-afl-mutator.so");
  for (const std::string &Path : {Target, Mutator})
    if (Error Failure = requireBuilt(Path, "afl++"))
      return Failure;
  std::string Milliseconds = utostr(1000 * TimeoutSeconds);
  return EngineCommand{
      {*Fuzzer, "-i", Job.Corpus, "-o", Job.Scratch, "-S",
       "job" + utostr(Job.Index), "-s", utostr(Job.Seed), "-t", Milliseconds,
       "--", Target},
      {"AFL_CUSTOM_MUTATOR_LIBRARY=" + Mutator, "AFL_CUSTOM_MUTATOR_ONLY=1",
       "AFL_FAST_CAL=1", "AFL_NO_UI=1",
       "AFL_FORKSRV_INIT_TMOUT=" + Milliseconds,
       // No finding comes as a crash, so the machine needs no tuning.
       "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_SKIP_CPUFREQ=1",
       "AFL_NO_AFFINITY=1"}};
}

static std::vector<std::string> aflQueues(StringRef Scratch) {
  std::vector<std::string> Queues;
  if (auto Jobs = expectedToOptional(listFolder(Scratch)))
    for (const std::string &Job : *Jobs)
      if (std::string Queue = joinPath(Job, "queue"); sys::fs::exists(Queue))
        Queues.push_back(std::move(Queue));
  return Queues;
}

static constexpr Engine Engines[] = {
    {"libfuzzer", libFuzzerCommand,
     [](StringRef) { return std::vector<std::string>(); }},
    {"afl", aflCommand, aflQueues},
};

Expected<const Engine *> findEngine(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const Engine &Known : Engines) {
    Names.push_back(Known.Name);
    if (Known.Name != Name)
      continue;
    if (Error Missing = Known.CommandFor({}).takeError())
      return Missing;
    return &Known;
  }
  return createStringError("unknown engine '" + Name + "'; the engines are " +
                           join(Names, ", "));
}

} // namespace iselfuzz
