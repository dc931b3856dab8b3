// How AFL++'s custom mutator, a small library inside afl-fuzz, asks a copy of
// the fuzz target to do its work.

#pragma once

#include <cstdint>

namespace iselfuzz::mutator_wire {

/// The fuzz target's only argument, when it is to serve.
inline constexpr const char *ServeFlag = "--serve-mutations";

enum class Operation : uint32_t { Mutate, Shrink };

/// The parent and the donor follow. The reply is a size, as a uint32_t, and
/// that many bytes.
struct Request {
  uint64_t Seed = 0;
  Operation What = Operation::Mutate;
  uint32_t MaxBytes = 0, ParentBytes = 0, DonorBytes = 0;
};

} // namespace iselfuzz::mutator_wire
