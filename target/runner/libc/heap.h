// malloc and its kin. No block is ever used twice.

/// A block's size is in the word before it.
PRIMITIVE void *iselfuzz_allocate(size_t size, size_t alignment, int zeroed) {
  static uintptr_t used;
  uintptr_t start = (HEAP + used + HEAP_GAP + alignment - 1) & -alignment;
  used = start + size - HEAP;
  ((size_t *)start)[-1] = size;
  // A store that is lost must not find its value there from an earlier run.
  return memset((void *)start, zeroed ? 0 : 0xA5, size);
}

/// 0 for what is not on the heap.
PRIMITIVE size_t iselfuzz_size(void *block) {
  return (uintptr_t)block - HEAP < HEAP_SIZE ? ((size_t *)block)[-1] : 0;
}

PRIMITIVE void iselfuzz_release(void *block) {}

/// It fails only where any machine's would.
static void *allocate(size_t size, size_t alignment, int zeroed) {
  if (size > PTRDIFF_MAX || (uint64_t)size >> 44 || alignment & (alignment - 1))
    return NULL;
  return iselfuzz_allocate(size, alignment < 16 ? 16 : alignment, zeroed);
}

void *malloc(size_t size) { return allocate(size, 0, 0); }

void *calloc(size_t count, size_t each) {
  size_t size;
  return __builtin_mul_overflow(count, each, &size) ? NULL
                                                    : allocate(size, 0, 1);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return allocate(size, alignment, 0);
}
ALIAS(memalign, aligned_alloc);

int posix_memalign(void **block, size_t alignment, size_t size) {
  enum { no_memory = 12 };
  return (*block = allocate(size, alignment, 0)) ? 0 : no_memory;
}

void free(void *block) { iselfuzz_release(block); }

void *realloc(void *old, size_t size) {
  size_t had = iselfuzz_size(old);
  void *block = allocate(size, 0, /*zeroed=*/!had && old);
  if (!block)
    return NULL;
  if (had)
    memcpy(block, old, had < size ? had : size);
  free(old);
  return block;
}

static void *new_aligned(size_t size, size_t alignment) {
  void *block = allocate(size, alignment, 0);
  if (!block)
    abort();
  return block;
}
static void *new_plain(size_t size) { return new_aligned(size, 0); }
static void delete_sized(void *block, size_t size) { free(block); }
static void delete_aligned(void *block, size_t size, size_t alignment) {
  free(block);
}

// C++'s operators, where size_t is unsigned long (m) and unsigned (j).
#define OPERATORS(new, delete, size)                                           \
  ALIAS(new##size, new_plain);                                                 \
  ALIAS(new##size##St11align_val_t, new_aligned);                              \
  ALIAS(delete##size, delete_sized);                                           \
  ALIAS(delete##size##St11align_val_t, delete_aligned)
OPERATORS(_Znw, _ZdlPv, m);
OPERATORS(_Zna, _ZdaPv, m);
OPERATORS(_Znw, _ZdlPv, j);
OPERATORS(_Zna, _ZdaPv, j);
ALIAS(_ZdlPv, free);
ALIAS(_ZdaPv, free);
