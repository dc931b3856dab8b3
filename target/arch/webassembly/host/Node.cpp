#include "target/arch/webassembly/host/Node.h"

#include "support/Files.h"
#include "target/arch/webassembly/host/ModuleLinker.h"
#include "target/exec/ProcessRunner.h"
#include "target/exec/RunnerBuild.h"
#include "target/exec/Tools.h"

namespace iselfuzz {

/// V8 reserves 10 GiB around a memory, and more for the code of each thread.
constexpr uint64_t AddressSpaceMiB = 16 << 10;

constexpr StringLiteral RuntimeFile = "runtime.wasm";

/// The path of the module that has the memory and the helpers.
static Expected<std::string> buildRuntime(const TargetSpec &Spec,
                                          const SourceFiles &Entry) {
  Expected<std::string> Folder =
      buildOnce(Spec, Entry.at("Portable.cpp"),
                [&](StringRef Folder, ArrayRef<std::string> Objects) {
                  std::vector<std::string> Command = Spec.Recipe.Linker;
                  append_range(Command, Objects);
                  Command.insert(Command.end(),
                                 {"@" + Entry.at("linker-flags"),
                                  "--export-dynamic", "--export=__data_end",
                                  "-o", joinPath(Folder, RuntimeFile)});
                  return runTool(std::move(Command), Spec);
                });
  if (!Folder)
    return Folder;
  return joinPath(*Folder, RuntimeFile);
}

Expected<std::unique_ptr<Runner>> startNode(const TargetSpec &Spec) {
  std::vector<std::string> Command = Spec.Emulator;
  if (Error Failure = findTool(Spec.Emulator[0], Spec).moveInto(Command[0]))
    return Failure;
  Expected<SourceFiles> Entry = entrySources(Spec);
  if (!Entry)
    return Entry.takeError();
  Expected<std::string> Path = buildRuntime(Spec, *Entry);
  if (!Path)
    return Path.takeError();
  Expected<std::string> Bytes = readFile(*Path);
  if (!Bytes)
    return Bytes.takeError();
  Expected<RuntimeExports> Runtime = readExports(*Bytes);
  if (!Runtime)
    return createFileError(*Path, Runtime.takeError());
  // Other threads' work would count as the time of a call.
  Command.insert(Command.end(), {"--single-threaded", "--v8-pool-size=1",
                                 Entry->at("serve.cjs"), *Path});
  return startVirtualMachine(
      Spec, {.Command = std::move(Command),
             .AddressSpaceMiB = AddressSpaceMiB,
             .Link = std::bind_front(linkModule, std::move(*Runtime))});
}

} // namespace iselfuzz
