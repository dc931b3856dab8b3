#include "target/coverage/BlockTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace iselfuzz {

Error BlockTable::map(size_t Bytes) {
  if (Bytes == 0)
    return Error::success();
  void *Start =
      mmap(nullptr, Bytes, PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
  if (Start == MAP_FAILED)
    return createFileError(Path, errnoAsErrorCode());
  Sites = {static_cast<BlockSite *>(Start), Bytes / sizeof(BlockSite)};
  return Error::success();
}

Expected<std::unique_ptr<BlockTable>>
BlockTable::create(ArrayRef<BlockSite> Sites) {
  int File = memfd_create("blocks", MFD_CLOEXEC);
  size_t Bytes = Sites.size() * sizeof(BlockSite);
  // A path, because a worker may be older than the table.
  std::unique_ptr<BlockTable> Table(
      new BlockTable(File, formatv("/proc/{0}/fd/{1}", getpid(), File)));
  if (File < 0 || ftruncate(File, static_cast<off_t>(Bytes)) != 0)
    return createFileError("the table of blocks", errnoAsErrorCode());
  if (Error Failure = Table->map(Bytes))
    return Failure;
  copy(Sites, Table->Sites.begin());
  return Table;
}

Expected<std::unique_ptr<BlockTable>> BlockTable::attach(StringRef Path) {
  int File = open(Path.str().c_str(), O_RDWR | O_CLOEXEC);
  if (File < 0)
    return createFileError(Path, errnoAsErrorCode());
  std::unique_ptr<BlockTable> Table(new BlockTable(File, Path.str()));
  if (Error Failure = Table->map(lseek(File, 0, SEEK_END)))
    return Failure;
  return Table;
}

BlockTable::~BlockTable() {
  if (!Sites.empty())
    munmap(Sites.data(), Sites.size() * sizeof(BlockSite));
  close(File);
}

BlockSite *BlockTable::find(uint64_t Address) const {
  BlockSite *Found = partition_point(
      Sites, [&](const BlockSite &Site) { return Site.Address < Address; });
  return Found != Sites.end() && Found->Address == Address ? Found : nullptr;
}

uintptr_t loadBias() {
  static const uintptr_t Bias = [] {
    uintptr_t OfProgram = 0;
    dl_iterate_phdr(
        [](dl_phdr_info *First, size_t, void *Result) {
          *static_cast<uintptr_t *>(Result) = First->dlpi_addr;
          return 1;
        },
        &OfProgram);
    return OfProgram;
  }();
  return Bias;
}

} // namespace iselfuzz
