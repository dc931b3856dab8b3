// What answers the calls that neither the module nor the LangRef defines.

#pragma once

#include "oracles/interp/RefValue.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Whether \p Site is known to depend on nothing but its operands and the bytes
/// that one of them points to, and the reference has no model of it. It can
/// then be compiled alone and run: that is a lone call.
bool isLoneCall(const CallBase &Site);

/// For a call of inline assembly: whether it is one instruction that can be a
/// lone call, and whether it is either that or empty.
bool isPureAssembly(const CallBase &Site);
bool isKnownAssembly(const CallBase &Site);

/// Whether the reference knows what the C library's \p Name does.
bool isKnownLibraryFunction(StringRef Name);
/// Those of them whose calls are lone calls, such as sinf.
bool isInexactLibraryFunction(StringRef Name);

/// Whether the backend lowers a va_arg of type \p Ty as C has it.
bool canTakeVariadic(const Module &M, Type *Ty);

class Surroundings {
public:
  struct Question {
    /// Each is exact. A pointer leads into arena::Island.
    SmallVector<RefValue, 4> Operands;
    /// All of that, or nothing if there is no pointer.
    std::vector<uint8_t> Island;
  };
  struct Answer {
    SmallVector<APInt> Lanes;
    std::vector<uint8_t> Island;
  };
  /// Which compile of a lone call is asked.
  enum class Voter { Unoptimized, Optimized, GlobalISel };

  virtual ~Surroundings() = default;

  /// Runs the lone call \p Site for each of \p Questions, and stops short at
  /// one that faults. The error says why it cannot be run at all.
  virtual Expected<std::vector<Answer>> ask(const CallBase &Site,
                                            unsigned VScale, Voter Asked,
                                            ArrayRef<Question> Questions) = 0;

  /// Defines functions that the module only declares, under their names. Null
  /// if there are none.
  std::unique_ptr<Module> StandIns;
  /// The only global of theirs that the module gets pointers into.
  static constexpr StringLiteral HeapName = "iselfuzz_heap";
};

} // namespace iselfuzz
