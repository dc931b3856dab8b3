// Builds a runner from its sources when it is first needed, and keeps it in the
// user's cache folder.

#pragma once

#include "target/profile/TargetSpec.h"

#include <map>

namespace iselfuzz {

/// The installed path of each file, by its name.
using SourceFiles = std::map<std::string, std::string>;

/// The runtime helpers.
Expected<SourceFiles> helperSources();

/// The entry code of a built runner: target/runner/entry/, and over it the
/// folder entry/ of the architecture of \p Spec.
Expected<SourceFiles> entrySources(const TargetSpec &Spec);

/// All of clang's flags for those sources.
std::vector<std::string> runnerFlags(const RunnerRecipe &Recipe);

/// The linker's flag that puts a program at \p Address.
std::string baseAddressFlag(const RunnerRecipe &Recipe, uint64_t Address);

/// Makes the files of \p Folder. The objects are those of the helpers, and of
/// the other sources that were asked for.
using BuildStep =
    function_ref<Error(StringRef Folder, ArrayRef<std::string> Objects)>;

/// The folder that \p Finish has filled for the recipe of \p Spec, now or in an
/// earlier run. \p Sources are paths, and may include the entry code's headers.
Expected<std::string> buildOnce(const TargetSpec &Spec,
                                ArrayRef<std::string> Sources,
                                BuildStep Finish);

/// The path of the Linux program that runs the code of \p Spec.
Expected<std::string> runnerProgram(const TargetSpec &Spec);

} // namespace iselfuzz
