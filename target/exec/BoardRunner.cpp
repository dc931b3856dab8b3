#include "target/exec/BoardRunner.h"

#include "support/Files.h"
#include "target/exec/RunnerBuild.h"
#include "target/exec/Simulator.h"
#include "target/exec/Tools.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace iselfuzz {

/// As build_driver of platform.sh does, with Serve.cpp for the driver.
static Error buildBoard(const TargetSpec &Spec, StringRef Program) {
  Expected<SourceFiles> Sources = entrySources(Spec);
  if (!Sources)
    return Sources.takeError();
  Expected<SourceFiles> Helpers = helperSources();
  if (!Helpers)
    return Helpers.takeError();
  Sources->erase("Steps.cpp");
  Sources->insert(Helpers->extract("Transcendental.cpp"));
  std::vector<std::string> Command{
      Spec.Recipe.Linker[0], "-std=c++20",       "-O1", "-w",
      "-fno-builtin",        "-ffp-contract=off"};
  std::set<StringRef> Folders;
  for (const auto &[Name, Path] : *Sources) {
    if (StringRef Folder = sys::path::parent_path(Path);
        Folders.insert(Folder).second)
      Command.push_back("-I" + Folder.str());
    if (Name.ends_with(".cpp"))
      Command.push_back(Path);
  }
  append_range(Command, drop_begin(Spec.Recipe.Linker));
  Command.insert(Command.end(), {"-o", Program.str()});
  return runTool(std::move(Command), Spec);
}

Expected<std::unique_ptr<Runner>> startBoard(const TargetSpec &Spec) {
  Expected<std::string> Folder =
      buildOnce(Spec, {}, [&](StringRef Draft, ArrayRef<std::string>) {
        return buildBoard(Spec, joinPath(Draft, "board"));
      });
  if (!Folder)
    return Folder.takeError();
  SimulatorSpec Board{Spec.Emulator};
  Board.Command.insert(Board.Command.begin(), joinPath(*Folder, "board"));
  return startSimulator(Board);
}

} // namespace iselfuzz
