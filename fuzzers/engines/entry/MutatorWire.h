// How AFL++'s custom mutator, a small library inside afl-fuzz, asks a copy of
// the fuzz target to do its work.

#pragma once

#include "support/Codec.h"

namespace iselfuzz::mutator_wire {

/// The fuzz target's only argument, when it is to serve.
inline constexpr const char *ServeFlag = "--serve-mutations";

enum class Operation { Mutate, Shrink };

/// It travels framed, and so does the reply, which is a string.
struct Request {
  uint64_t Seed = 0;
  Operation What = Operation::Mutate;
  size_t MaxBytes = 0;
  std::string Parent, Donor;
};

} // namespace iselfuzz::mutator_wire
