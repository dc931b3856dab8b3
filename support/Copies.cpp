#include "support/Copies.h"

#include "support/Fork.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <unistd.h>

namespace iselfuzz {

/// The answers from \p First on, each after its size, until the copy dies.
static SmallString<0> askOneCopy(size_t First, size_t Count,
                                 function_ref<std::string(size_t)> Ask,
                                 double CpuSeconds) {
  SmallString<0> Written;
  int File = memfd_create("answers", MFD_CLOEXEC);
  if (File < 0)
    return Written;
  succeedsInCopy(
      [&] {
        // Exit handlers would only take time.
        remove_fatal_error_handler();
        install_fatal_error_handler(
            [](void *, const char *, bool) { _exit(1); });
        raw_fd_ostream Out(File, /*shouldClose=*/false, /*unbuffered=*/true);
        for (size_t Index = First; Index < Count; ++Index) {
          limitCopy(CpuSeconds);
          std::string Answer = Ask(Index);
          Out << toBytes(Answer.size()) + Answer;
        }
        return true;
      },
      CpuSeconds);
  lseek(File, 0, SEEK_SET);
  consumeError(sys::fs::readNativeFileToEOF(File, Written));
  close(File);
  return Written;
}

std::vector<std::optional<std::string>>
askCopiesForBytes(size_t Count, function_ref<std::string(size_t)> Ask,
                  double CpuSeconds) {
  std::vector<std::optional<std::string>> Answers;
  while (Answers.size() < Count) {
    SmallString<0> Written = askOneCopy(Answers.size(), Count, Ask, CpuSeconds);
    for (StringRef Rest = Written; Rest.size() >= sizeof(size_t);) {
      auto Size = fromBytes<size_t>(Rest.take_front(sizeof(size_t)));
      Rest = Rest.drop_front(sizeof(size_t));
      if (Size > Rest.size())
        break;
      Answers.emplace_back(Rest.take_front(Size).str());
      Rest = Rest.drop_front(Size);
    }
    if (Answers.size() < Count)
      Answers.emplace_back();
  }
  return Answers;
}

} // namespace iselfuzz
