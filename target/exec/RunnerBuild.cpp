#include "target/exec/RunnerBuild.h"

#include "support/Files.h"
#include "target/exec/Arena.h"
#include "target/exec/Tools.h"
#include "target/profile/Backend.h"
#include "target/profile/Emulator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"

#include <mutex>

namespace iselfuzz {

/// Below the arena, and within the reach of any direct call from its image.
constexpr uint64_t RunnerAddress = arena::Image - (4 << 20);

static std::string sourcePath(const Twine &Name) {
  return resourcePath("share/iselfuzz/runner/" + Name);
}

static Error addFolder(SourceFiles &Files, const Twine &Name) {
  auto Paths = listFolder(sourcePath(Name));
  if (!Paths)
    return Paths.takeError();
  for (const std::string &Path : *Paths)
    if (sys::fs::is_regular_file(Path))
      Files[sys::path::filename(Path).str()] = Path;
  return Error::success();
}

Expected<SourceFiles> helperSources() {
  SourceFiles Files;
  if (Error Failure = addFolder(Files, "runtime"))
    return Failure;
  return Files;
}

/// Whether code runs on a simulated board, whose host computes the helpers.
static bool hasBoard(const TargetSpec &Spec) {
  return Triple(Spec.TripleName).isArch16Bit();
}

Expected<SourceFiles> entrySources(const TargetSpec &Spec) {
  SourceFiles Files;
  if (Error Failure = addFolder(Files, hasBoard(Spec) ? "target/runner/board"
                                                      : "target/runner/entry"))
    return Failure;
  if (hasBoard(Spec))
    Files["Arena.h"] = sourcePath("target/exec/Arena.h");
  if (std::string Own = "arch/" + backendName(Spec.TripleName).lower();
      sys::fs::is_directory(sourcePath(Own)))
    if (Error Failure = addFolder(Files, Own))
      return Failure;
  return Files;
}

std::vector<std::string> runnerFlags(const RunnerRecipe &Recipe) {
  // Vector instructions are slow under an emulator.
  std::vector<std::string> Flags{"-std=c++20",
                                 "-O2",
                                 "-w",
                                 "-ffreestanding",
                                 "-nostdlibinc",
                                 "-fno-exceptions",
                                 "-fno-rtti",
                                 "-fno-pic",
                                 "-fno-vectorize",
                                 "-fno-slp-vectorize",
                                 "-fvisibility=hidden",
                                 "-fno-stack-protector",
                                 "-fforce-enable-int128",
                                 "-fintegrated-as"};
  append_range(Flags, Recipe.ClangFlags);
  return Flags;
}

std::string baseAddressFlag(const RunnerRecipe &Recipe, uint64_t Address) {
  bool IsLld = sys::path::filename(Recipe.Linker[0]).contains("lld");
  return formatv("{0}={1:x}", IsLld ? "--image-base" : "-Ttext-segment",
                 Address);
}

/// Changes with any installed source, and with the clang that would be used.
static Expected<uint64_t> hashOfInputs(const TargetSpec &Spec) {
  std::string All;
  if (Error Failure = findTool("clang++", Spec).moveInto(All))
    return Failure;
  sys::fs::file_status Clang;
  if (!sys::fs::status(All, Clang))
    All += std::to_string(sys::toTimeT(Clang.getLastModificationTime()));
  All += join(runnerFlags(Spec.Recipe), " ");
  SourceFiles Files;
  for (const char *Folder : {"runtime", "target/exec", "target/runner"})
    if (Error Failure = addFolder(Files, Folder))
      return Failure;
  Expected<SourceFiles> Entry = entrySources(Spec);
  if (!Entry)
    return Entry.takeError();
  for (const auto &[Name, Path] :
       concat<SourceFiles::value_type>(Files, *Entry)) {
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    All += *Text;
  }
  return xxh3_64bits(All);
}

static Error build(const TargetSpec &Spec, std::vector<std::string> Sources,
                   StringRef Folder, BuildStep Finish) {
  Expected<SourceFiles> Helpers = helperSources();
  if (!Helpers)
    return Helpers.takeError();
  for (const auto &[Name, Path] : *Helpers)
    if (Name.ends_with(".cpp") && !hasBoard(Spec))
      Sources.push_back(Path);
  Expected<TemporaryFolder> Scratch = TemporaryFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::vector<std::string> Objects;
  for (const std::string &Source : Sources) {
    Objects.push_back(joinPath(Scratch->path(), Twine(Objects.size()) + ".o"));
    std::vector<std::string> Command = runnerFlags(Spec.Recipe);
    Command.insert(Command.begin(), "clang++");
    for (const std::string &Headers :
         {"arch/" + backendName(Spec.TripleName).lower(),
          std::string("target/runner/entry"), std::string("runtime"),
          std::string()})
      Command.push_back("-I" + sourcePath(Headers));
    Command.insert(Command.end(), {"-c", Source, "-o", Objects.back()});
    if (Error Failure = runTool(std::move(Command), Spec))
      return Failure;
  }
  return Finish(Folder, Objects);
}

Expected<std::string> buildOnce(const TargetSpec &Spec,
                                ArrayRef<std::string> Sources,
                                BuildStep Finish) {
  static std::mutex Lock;
  std::lock_guard Guard(Lock);
  // A missing linker is told before seconds are spent on compiling.
  if (Error Missing = findTool(Spec.Recipe.Linker[0], Spec).takeError())
    return Missing;
  Expected<uint64_t> Hash = hashOfInputs(Spec);
  if (!Hash)
    return Hash.takeError();
  SmallString<128> Cache;
  if (!sys::path::cache_directory(Cache))
    return createStringError("there is no folder for the runner of " +
                             Spec.label() + ": set XDG_CACHE_HOME");
  sys::path::append(Cache, "iselfuzz");
  std::string Folder =
      joinPath(Cache, formatv("{0}-{1:x-16}", Spec.Runner, *Hash));
  if (sys::fs::exists(Folder))
    return Folder;

  // Another process may be building the same, so a folder appears only whole.
  SmallString<128> Draft;
  if (Error Failure = createFolder(Cache))
    return createStringError(toString(std::move(Failure)) +
                             "; set XDG_CACHE_HOME to a folder for runners");
  if (std::error_code Failure = sys::fs::createUniqueDirectory(Folder, Draft))
    return createFileError(Cache, Failure);
  Error Failure = build(Spec, Sources, Draft, Finish);
  if (Failure || sys::fs::rename(Draft, Folder))
    std::ignore = sys::fs::remove_directories(Draft);
  if (Failure)
    return createStringError("cannot build the runner for " + Spec.label() +
                             ": " + toString(std::move(Failure)));
  return Folder;
}

static bool hasSystemCallFlag(const RunnerRecipe &Recipe) {
  return any_of(Recipe.ClangFlags, [](StringRef Flag) {
    return Flag.starts_with(SystemCallFlag);
  });
}

Expected<std::string> runnerProgram(const TargetSpec &Spec) {
  if (!Spec.Recipe)
    return runnerPath(Spec.Runner);
  Expected<SourceFiles> Entry = entrySources(Spec);
  if (!Entry)
    return Entry.takeError();
  if (!Entry->contains("Machine.h") && !hasSystemCallFlag(Spec.Recipe))
    return createStringError("the runner for " + Spec.label() +
                             " must know how to call Linux: add the key "
                             "system-call to the profile");
  Expected<std::string> Folder = buildOnce(
      Spec, {sourcePath("target/runner/Main.cpp"), Entry->at("Portable.cpp")},
      [&](StringRef Folder, ArrayRef<std::string> Objects) {
        std::vector<std::string> Command = Spec.Recipe.Linker;
        append_range(Command, Objects);
        Command.insert(Command.end(),
                       {"-static", "-e", "runnerMain", "-zmax-page-size=65536",
                        baseAddressFlag(Spec.Recipe, RunnerAddress), "-o",
                        joinPath(Folder, "runner")});
        return runTool(std::move(Command), Spec);
      });
  if (!Folder)
    return Folder;
  return joinPath(*Folder, "runner");
}

} // namespace iselfuzz
