// What differs between versions in the list of runtime library calls.

#pragma once

#include "support/LLVM.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/RuntimeLibcalls.h"

namespace iselfuzz {

/// Whether a backend may call \p Name of its own accord.
inline bool isLibcallName(StringRef Name, [[maybe_unused]] const Triple &For) {
#if LLVM_VERSION_MAJOR >= 22
  return !RTLIB::RuntimeLibcallsInfo::lookupLibcallImplName(Name).empty();
#elif LLVM_VERSION_MAJOR == 21
  return any_of(
      RTLIB::RuntimeLibcallsInfo(For).getLibcallImpls(),
      [&](RTLIB::LibcallImpl Call) {
        return Name ==
               StringRef(RTLIB::RuntimeLibcallsInfo::getLibcallImplName(Call));
      });
#else
  return is_contained(RTLIB::RuntimeLibcallsInfo(For).getLibcallNames(), Name);
#endif
}

} // namespace iselfuzz
