// Takes from anybody's IR what an edit could turn into a lie.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Renames \p Entry to "f", and leaves its module only those attributes,
/// metadata and calling conventions that the judge understands on every target.
/// What is of another target, such as its intrinsics, is an error.
Error sanitize(Function &Entry, const TargetSpec &Target);

/// Parses, verifies and sanitizes \p Text, which may be anything, for
/// \p Target. Nothing calls its function "f". Call it in a worker.
Expected<std::unique_ptr<Module>>
parseSanitized(StringRef Text, LLVMContext &Context, const TargetSpec &Target);

} // namespace iselfuzz
