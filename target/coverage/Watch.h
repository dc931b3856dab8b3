// Watches named functions of the linked LLVM, such as those that a patch
// touches. Each compile with Probing::Blocks reports all of their blocks that
// it reaches, since retireBlocks leaves them alone.

#pragma once

#include "target/coverage/Coverage.h"

#include <map>
#include <memory>
#include <set>
#include <string>

namespace iselfuzz {

/// For each function of a source file, those of the file that call it.
using CallerMap = std::map<std::string, std::set<std::string>>;

struct SourceFunction {
  /// Such as "RISCVTargetLowering::lowerSELECT". It stands for all overloads.
  std::string Name;
  /// Such as "llvm/lib/Target/RISCV/RISCVISelLowering.cpp".
  std::string File;
  /// Null if the file's text is not known. Then Name may lack its class or
  /// namespace.
  std::shared_ptr<const CallerMap> Callers = nullptr;
};

struct WatchedFunction {
  std::string Name, File;
  /// With those of its lambdas. Empty if this program has no code for it: it is
  /// not linked, or was inlined into callers that are not known.
  Coverage Blocks;
  /// If it has no symbol, the callers whose blocks are watched in its place.
  std::vector<std::string> InlinedInto;

  /// How many of its blocks are among \p Reached.
  size_t countReached(const Coverage &Reached) const;
};

/// Watches \p Functions, and no others, in all later compiles of any thread.
/// The result is in the same order. Only one thread at a time may call this.
Expected<std::vector<WatchedFunction>>
watchFunctions(ArrayRef<SourceFunction> Functions);

/// Whether \p Reached is a block of a function that is being watched.
bool isWatched(Feature Reached);

/// The path of those blocks' table, for armBlockProbes, or "".
std::string watchedBlockTable();

/// The backend whose folder holds the source file \p Path, as backendName
/// spells it, or "".
StringRef backendOfSource(StringRef Path);

} // namespace iselfuzz
