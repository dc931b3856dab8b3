// The places at which basic blocks are probed, in memory that a process shares
// with its workers. So they are found once, and what is retired stays so
// however many workers die.

#pragma once

#include "support/LLVM.h"

#include <atomic>
#include <memory>

namespace iselfuzz {

struct BlockSite {
  enum class Probe : uint8_t {
    /// Detail holds the four bytes that a breakpoint may cover.
    Breakpoint,
    /// SanitizerCoverage's inline-8bit-counters. Detail is the counter's index.
    Counter,
    /// Its trace-pc-guard. Address is where the callback returns to.
    Guard,
  };
  /// As in the program's file. See loadBias.
  uint32_t Address = 0;
  uint32_t Detail = 0;
  Probe Kind = Probe::Breakpoint;
  bool Retired = false;

  bool isRetired() {
    return std::atomic_ref(Retired).load(std::memory_order_relaxed);
  }
  void retire() {
    std::atomic_ref(Retired).store(true, std::memory_order_relaxed);
  }
};

class BlockTable {
public:
  /// \p Sites are sorted by address.
  static Expected<std::unique_ptr<BlockTable>>
  create(ArrayRef<BlockSite> Sites);
  /// The table with that Path, in a worker.
  static Expected<std::unique_ptr<BlockTable>> attach(StringRef Path);
  BlockTable(const BlockTable &) = delete;
  BlockTable &operator=(const BlockTable &) = delete;
  ~BlockTable();

  /// Null if there is none. Safe in a signal handler.
  BlockSite *find(uint64_t Address) const;

  std::string Path;
  MutableArrayRef<BlockSite> Sites;

private:
  BlockTable(int File, std::string Path) : Path(std::move(Path)), File(File) {}
  Error map(size_t Bytes);

  const int File;
};

/// What to add to an address in the program's file to get the one in memory.
uintptr_t loadBias();

} // namespace iselfuzz
