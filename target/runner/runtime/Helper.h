// What the runtime helpers share. They stand in for libgcc, libatomic and the C
// library, and depend on nothing outside this folder.

#pragma once

#include <stddef.h>
#include <stdint.h>

/// A symbol that compiled code may refer to. It is weak so that a program which
/// is linked with the helpers may define one itself.
#define HELPER extern "C" [[gnu::visibility("default"), gnu::weak]]

namespace iselfuzz::runtime {

// Unlike _BitInt(128), __int128 is passed as LLVM passes i128 to a helper. A
// 32-bit target needs -fforce-enable-int128 for it.
using UInt128 = unsigned __int128;
using Int128 = __int128;

template <bool First, typename A, typename B> struct Choose {
  using Type = A;
};
template <typename A, typename B> struct Choose<false, A, B> {
  using Type = B;
};

/// A parameter of the integer type \p T, as the whole register that carries it.
/// A helper thus does not depend on how its caller extended the value.
template <typename T>
using Passed =
    typename Choose<sizeof(T) < sizeof(uintptr_t), uintptr_t, T>::Type;

} // namespace iselfuzz::runtime
