// The code that stands between the runner and the function under test.

#pragma once

#include "oracles/execution/Frame.h"
#include "target/exec/Arena.h"
#include "target/exec/Linker.h"
#include "target/profile/TargetSpec.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

inline constexpr StringLiteral EchoName = "iselfuzz_echo";

/// Where the echo finds what to return, and where it leaves what it was given.
inline uint64_t echoResult(const arena::Map &Arena) {
  return Arena.Arguments + Arena.FrameSize / 2;
}
inline uint64_t echoArguments(const arena::Map &Arena) {
  return Arena.Result + Arena.FrameSize / 2;
}

/// The frames of a call to one function. The arguments' starts with the address
/// to call, so that one caller serves every function of a signature.
struct CallFrames {
  /// Glue may be built for any \p VScale.
  CallFrames(const FunctionType &Signature, const DataLayout &Layout,
             unsigned VScale = 1);
  explicit CallFrames(const Function &Callee, unsigned VScale = 1)
      : CallFrames(*Callee.getFunctionType(), Callee.getDataLayout(), VScale) {}
  bool fitArena() const;

  Frame Arguments, Result;
  const arena::Map &Arena;
};

/// Defines `void CallerName(ptr arguments, ptr result)`. It narrows arguments
/// from wider loads, which leaves garbage wherever the ABI allows it, and it
/// trusts a result's signext or zeroext, which shows whether they were kept.
std::unique_ptr<Module> buildCaller(const Function &Callee,
                                    const TargetSpec &Target);

/// Defines EchoName with the signature of \p Callee. It moves values lane by
/// lane where the caller moves whole vectors, so that one bug is unlikely to
/// bend both alike.
std::unique_ptr<Module> buildEcho(const Function &Callee);

/// The values that \p Site takes and gives, without any metadata.
FunctionType *signatureOf(const CallBase &Site);

/// Defines `void Name(ptr arguments, ptr result)`, which makes the lone call
/// \p Site on operands that the compiler cannot see. The results of inline
/// assembly start as bytes of \p Garbage, which shows if it reads them.
std::unique_ptr<Module> buildLoneCall(const CallBase &Site, const Twine &Name,
                                      uint8_t Garbage);

/// Whether the platform's ABI says how all of \p Callee's values travel, so
/// that two selectors cannot both be right and yet disagree.
bool hasDocumentedConvention(const Function &Callee);

/// Whether it takes or returns an integer such as i127, which may travel in
/// memory and does not fill its last byte.
bool passesPadding(const Function &Callee);

} // namespace iselfuzz
