// qsort and bsearch.

typedef int Order(const void *, const void *);

static void exchange(char *a, char *b, size_t size) {
  char spare[64];
  for (size_t done = 0, part; done < size; done += part) {
    part = size - done < sizeof spare ? size - done : sizeof spare;
    memcpy(spare, a + done, part);
    memcpy(a + done, b + done, part);
    memcpy(b + done, spare, part);
  }
}

/// Shell's sort.
void qsort(void *items, size_t count, size_t size, Order *order) {
  for (size_t gap = count; gap > 1;) {
    gap = gap / 3 + 1;
    for (size_t next = gap; next < count; ++next)
      for (size_t at = next; at >= gap; at -= gap) {
        char *later = (char *)items + at * size, *earlier = later - gap * size;
        if (order(earlier, later) <= 0)
          break;
        exchange(earlier, later, size);
      }
  }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size,
              Order *order) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    char *item = (char *)items + middle * size;
    int side = order(key, item);
    if (side == 0)
      return item;
    if (side < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}
