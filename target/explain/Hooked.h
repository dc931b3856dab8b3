// LLVM calls a hook with nothing that could lead to whoever is watching. This
// is how the hook finds them.

#pragma once

namespace iselfuzz {

/// Makes a \p T, which derives from this, the active one of its thread for as
/// long as it lives.
template <typename T> class Hooked {
public:
  Hooked(const Hooked &) = delete;
  Hooked &operator=(const Hooked &) = delete;

  /// Null if there is none.
  static T *active() { return static_cast<T *>(Active); }

private:
  friend T;
  Hooked() { Active = this; }
  ~Hooked() { Active = nullptr; }

  static inline thread_local Hooked *Active = nullptr;
};

} // namespace iselfuzz
