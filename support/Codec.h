// Turns plain values into bytes and back. Both ends must be the same build of
// this program, so nothing that is stored may use it.
//
// It carries numbers, enumerations, APInts, strings, vectors, optionals, pairs,
// tuples, and aggregates of those, whose fields it finds by itself. Two
// functions that argument-dependent lookup finds can adjust that for a type T:
//
//   auto carriedFields(T &)    A std::tie of the only fields that travel.
//   void onArrival(const T &)  Called on each T that is decoded.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APInt.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <tuple>

namespace iselfuzz {
namespace codec {

/// Stands for any initializer. It is never evaluated.
struct AnyField {
  template <typename T> operator T() const && { std::abort(); }
};

/// The most initializers that the aggregate \p T takes.
template <typename T, typename... Fields> constexpr size_t countFields() {
  if constexpr (requires { T{Fields()..., AnyField()}; })
    return countFields<T, Fields..., AnyField>();
  else
    return sizeof...(Fields);
}

/// A tuple of references to the fields of \p Item.
template <typename Type> auto fieldsOf(Type &Item) {
  if constexpr (requires { carriedFields(Item); }) {
    return carriedFields(Item);
  } else if constexpr (requires { std::tuple_size<Type>::value; }) {
    return std::apply([](auto &...Parts) { return std::tie(Parts...); }, Item);
  } else if constexpr (std::is_empty_v<Type>) {
    return std::tuple();
  } else {
    static_assert(std::is_aggregate_v<Type>, "this type needs carriedFields");
#define IF_IT_HAS(Count, ...)                                                  \
  if constexpr (countFields<Type>() == (Count)) {                              \
    auto &[__VA_ARGS__] = Item;                                                \
    return std::tie(__VA_ARGS__);                                              \
  }
    IF_IT_HAS(1, A)
    IF_IT_HAS(2, A, B)
    IF_IT_HAS(3, A, B, C)
    IF_IT_HAS(4, A, B, C, D)
    IF_IT_HAS(5, A, B, C, D, E)
    IF_IT_HAS(6, A, B, C, D, E, F)
    IF_IT_HAS(7, A, B, C, D, E, F, G)
    IF_IT_HAS(8, A, B, C, D, E, F, G, H)
    IF_IT_HAS(9, A, B, C, D, E, F, G, H, I)
    IF_IT_HAS(10, A, B, C, D, E, F, G, H, I, J)
    IF_IT_HAS(11, A, B, C, D, E, F, G, H, I, J, K)
    IF_IT_HAS(12, A, B, C, D, E, F, G, H, I, J, K, L)
    IF_IT_HAS(13, A, B, C, D, E, F, G, H, I, J, K, L, M)
    IF_IT_HAS(14, A, B, C, D, E, F, G, H, I, J, K, L, M, N)
    IF_IT_HAS(15, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O)
    IF_IT_HAS(16, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P)
    IF_IT_HAS(17, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q)
    IF_IT_HAS(18, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R)
#undef IF_IT_HAS
    static_assert(countFields<Type>() <= 18, "add a line above");
  }
}

/// A value that is nothing but its bytes.
template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                std::is_same_v<T, std::chrono::nanoseconds>;
template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <typename T>
concept Sequence = requires(T Items) { Items.resize(0), Items.data(); };

struct Writer {
  template <Plain T> void carryAll(const T *Items, size_t Count) {
    Bytes.append(reinterpret_cast<const char *>(Items), Count * sizeof(T));
  }
  template <typename T> void carryAll(const T *Items, size_t Count) {
    for (const T &Item : ArrayRef(Items, Count))
      carry(Item);
  }
  template <typename T> void carry(const T &Item) {
    if constexpr (Plain<T>) {
      carryAll(&Item, 1);
    } else if constexpr (std::is_same_v<T, APInt>) {
      carry(Item.getBitWidth());
      carryAll(Item.getRawData(), Item.getNumWords());
    } else if constexpr (Optional<T>) {
      carry(Item.has_value());
      if (Item)
        carry(*Item);
    } else if constexpr (Sequence<T>) {
      carry(Item.size());
      carryAll(Item.data(), Item.size());
    } else {
      std::apply([&](const auto &...Fields) { (carry(Fields), ...); },
                 fieldsOf(const_cast<T &>(Item)));
    }
  }

  std::string Bytes;
};

struct Reader {
  template <Plain T> void carryAll(T *Items, size_t Count) {
    if (Count > Bytes.size() / sizeof(T))
      report_fatal_error("a worker's message is cut short");
    std::copy_n(Bytes.begin(), Count * sizeof(T),
                reinterpret_cast<char *>(Items));
    Bytes = Bytes.drop_front(Count * sizeof(T));
  }
  template <typename T> void carryAll(T *Items, size_t Count) {
    for (T &Item : MutableArrayRef(Items, Count))
      carry(Item);
  }
  template <typename T> void carry(T &Item) {
    if constexpr (Plain<T>) {
      carryAll(&Item, 1);
    } else if constexpr (std::is_same_v<T, APInt>) {
      auto Width = take<unsigned>();
      SmallVector<uint64_t, 2> Words(APInt::getNumWords(Width));
      carryAll(Words.data(), Words.size());
      Item = Width ? APInt(Width, Words) : APInt::getZeroWidth();
    } else if constexpr (Optional<T>) {
      Item = take<bool>() ? T(take<typename T::value_type>()) : T();
    } else if constexpr (Sequence<T>) {
      Item.resize(take<size_t>());
      carryAll(Item.data(), Item.size());
    } else {
      std::apply([&](auto &...Fields) { (carry(Fields), ...); },
                 fieldsOf(Item));
    }
    if constexpr (requires { onArrival(Item); })
      onArrival(Item);
  }
  template <typename T> T take() {
    T Item{};
    carry(Item);
    return Item;
  }

  StringRef Bytes;
};

} // namespace codec

template <typename T> std::string toBytes(const T &Item) {
  codec::Writer Out;
  Out.carry(Item);
  return std::move(Out.Bytes);
}

template <typename T> T fromBytes(StringRef Bytes) {
  return codec::Reader{Bytes}.take<T>();
}

/// The bytes of \p Item after their count, for a stream of messages.
std::string framed(const auto &Item) { return toBytes(toBytes(Item)); }

inline bool readStandardInput(MutableArrayRef<char> Bytes) {
  return fread(Bytes.data(), 1, Bytes.size(), stdin) == Bytes.size();
}

/// The next such message. Nothing if \p Read cannot fill a buffer.
template <typename T>
std::optional<T>
readFramed(function_ref<bool(MutableArrayRef<char>)> Read = readStandardInput) {
  size_t Size = 0;
  if (!Read({reinterpret_cast<char *>(&Size), sizeof(Size)}))
    return std::nullopt;
  std::string Bytes(Size, 0);
  if (!Read({Bytes.data(), Size}))
    return std::nullopt;
  return fromBytes<T>(Bytes);
}

} // namespace iselfuzz
