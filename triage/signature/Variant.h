// Tells apart bugs that share a signature. See docs/reference/findings.md.

#pragma once

#include "triage/signature/Cause.h"

namespace iselfuzz {

/// An instruction that computes something, with one of the types it does so on.
struct TypedOperation {
  /// As operationName has it, such as "single-lane".
  std::string Name;
  /// The opcode or the intrinsic, such as "fshr".
  std::string Opcode;
  /// Such as "i32" or "bfloat", or a class of integers: "odd" or "huge".
  std::string Type;

  auto operator<=>(const TypedOperation &) const = default;
};

std::set<TypedOperation> typedOperationsOf(const Module &M);

/// What its shape leaves out of \p Failing: the types that it computes on, the
/// operations behind an oddity, and llc's options. Such as "fshr i8". Never
/// empty.
std::string variantOf(const FailingCase &Failing);

/// The signature, with a variant unless it names the cause. Two failures are
/// one bug if their names are equal.
Signature bugName(const FailingCase &Failing);

} // namespace iselfuzz
