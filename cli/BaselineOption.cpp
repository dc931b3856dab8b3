#include "cli/BaselineOption.h"

namespace iselfuzz {

BaselineFlag::BaselineFlag(Command &Owner)
    : Path(Owner, "baseline", cl::value_desc("llc"),
           cl::desc("The compiler before the patch, or 'linked' for the linked "
                    "LLVM: only what it does better fails")) {}

Expected<std::optional<Toolchain>>
BaselineFlag::toolchain(const Toolchain &Tested) const {
  if (!isGiven())
    return std::nullopt;
  if (Path.getNumOccurrences() > 1)
    return createStringError("--baseline can be given only once");
  if (Path.empty())
    return createStringError("--baseline has an empty path");
  Expected<Toolchain> Found =
      Path == "linked" ? Toolchain::linked() : Toolchain::find(Path);
  if (!Found)
    return createStringError("--baseline: " + toString(Found.takeError()));
  if (Tested.Build.Assertions && !Found->Build.Assertions)
    printWarning("the baseline has no assertions, so each one that fails will "
                 "count as a regression");
  return std::move(*Found);
}

} // namespace iselfuzz
