// A backend from outside LLVM that add_iselfuzz() has linked into this program.

#pragma once

#include <string_view>

namespace iselfuzz {

/// cmake/OwnBackend.cpp.in defines one.
struct OwnBackend {
  /// Registers it with LLVM.
  void (*Initialize)();
  /// Such as "Toy".
  const char *Name;
  /// The path of its profile.
  const char *Profile;
  /// The folder that holds share/iselfuzz.
  const char *Prefix;
};

} // namespace iselfuzz

/// Its address is null in a program without such a backend.
extern "C" [[gnu::weak]] const iselfuzz::OwnBackend IselfuzzOwnBackend;

namespace iselfuzz {

inline const OwnBackend *ownBackend() { return &IselfuzzOwnBackend; }

inline bool isOwnBackend(std::string_view Name) {
  return ownBackend() && Name == ownBackend()->Name;
}

} // namespace iselfuzz
