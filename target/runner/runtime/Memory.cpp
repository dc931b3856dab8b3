// memcpy, strlen and their kin, the stack protector, and the unwinder.

#include "Helper.h"

namespace iselfuzz::runtime {

namespace {
/// Moving this much at a time keeps an emulator's loops short.
struct [[gnu::may_alias]] Chunk {
  uintptr_t Words[4];
};
} // namespace

static bool isAligned(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer) % alignof(Chunk) == 0;
}

HELPER void *memmove(void *To, const void *From, size_t Size) {
  auto *Out = static_cast<uint8_t *>(To);
  auto *In = static_cast<const uint8_t *>(From);
  if (reinterpret_cast<uintptr_t>(To) - reinterpret_cast<uintptr_t>(From) <
      Size) {
    while (Size--)
      Out[Size] = In[Size];
    return To;
  }
  size_t Done = 0;
  if (isAligned(To) && isAligned(From))
    for (; Size - Done >= sizeof(Chunk); Done += sizeof(Chunk)) {
      const uintptr_t *Source =
          reinterpret_cast<const Chunk *>(In + Done)->Words;
      for (uintptr_t &Word : reinterpret_cast<Chunk *>(Out + Done)->Words)
        Word = *Source++;
    }
  for (; Done < Size; ++Done)
    Out[Done] = In[Done];
  return To;
}

HELPER void *memcpy(void *To, const void *From, size_t Size) {
  return memmove(To, From, Size);
}

HELPER void *memset(void *To, int Value, size_t Size) {
  auto *Out = static_cast<uint8_t *>(To);
  uintptr_t Filled = static_cast<uint8_t>(Value) * (UINTPTR_MAX / 255);
  size_t Done = 0;
  if (isAligned(To))
    for (; Size - Done >= sizeof(Chunk); Done += sizeof(Chunk))
      for (uintptr_t &Word : reinterpret_cast<Chunk *>(Out + Done)->Words)
        Word = Filled;
  for (; Done < Size; ++Done)
    Out[Done] = Value;
  return To;
}

HELPER int memcmp(const void *Left, const void *Right, size_t Size) {
  auto *A = static_cast<const uint8_t *>(Left);
  auto *B = static_cast<const uint8_t *>(Right);
  for (size_t I = 0; I < Size; ++I)
    if (A[I] != B[I])
      return A[I] - B[I];
  return 0;
}

HELPER int bcmp(const void *Left, const void *Right, size_t Size) {
  return memcmp(Left, Right, Size);
}

HELPER void *mempcpy(void *To, const void *From, size_t Size) {
  return static_cast<uint8_t *>(memmove(To, From, Size)) + Size;
}

HELPER const void *memchr(const void *Start, int Wanted, size_t Size) {
  for (auto *At = static_cast<const uint8_t *>(Start); Size--; ++At)
    if (*At == static_cast<uint8_t>(Wanted))
      return At;
  return nullptr;
}

HELPER size_t strnlen(const char *Text, size_t Most) {
  size_t Length = 0;
  while (Length < Most && Text[Length])
    ++Length;
  return Length;
}

HELPER size_t strlen(const char *Text) { return strnlen(Text, SIZE_MAX); }

HELPER int strcmp(const char *Left, const char *Right) {
  while (*Left && *Left == *Right)
    ++Left, ++Right;
  return memcmp(Left, Right, 1);
}

HELPER char *stpcpy(char *To, const char *From) {
  return static_cast<char *>(mempcpy(To, From, strlen(From) + 1)) - 1;
}

HELPER char *strcpy(char *To, const char *From) {
  stpcpy(To, From);
  return To;
}

// Code with landing pads names these, but nothing throws.
HELPER void _Unwind_Resume() { __builtin_trap(); }
HELPER void __cxa_end_cleanup() { __builtin_trap(); }

HELPER const uintptr_t __stack_chk_guard = 0xC0DE'D100;
HELPER void __stack_chk_fail() { __builtin_trap(); }

} // namespace iselfuzz::runtime
