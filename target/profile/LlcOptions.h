// What we must know of the options that users give for llc.

#pragma once

#include "target/profile/TargetSpec.h"

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

/// The name in "-name", "--name" or "-name=value".
StringRef optionName(StringRef Option);

/// Whether \p Value switches a boolean option on, as no value does.
bool isTrue(StringRef Value);

/// The value that \p Name gets last in \p Options; "" if it is given bare.
std::optional<StringRef> optionValue(ArrayRef<std::string> Options,
                                     StringRef Name);

/// Why we do not pass llc's option \p Name on, or "" if we do.
StringRef whyRefused(StringRef Name);

/// \p Option with one dash, or an error if it is none that we pass on.
Expected<std::string> normalizeLlcOption(StringRef Option);

/// All that llc must be told of \p Target.
std::vector<std::string> targetFlags(const TargetSpec &Target);

/// The option of \p Target that lets the floating-point operations of \p M give
/// results that the LangRef does not allow, or "".
StringRef looseFloatOption(const TargetSpec &Target, const Module &M);

} // namespace iselfuzz
