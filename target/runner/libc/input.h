// Every stream is empty, except that scanf finds some small numbers.

/// What follows this call depends on an input that was made up.
PRIMITIVE void iselfuzz_read(void) {}

int getchar(void) {
  iselfuzz_read();
  return -1;
}
int fgetc(void *stream) { return getchar(); }
ALIAS(getc, fgetc);

char *fgets(char *line, int size, void *stream) {
  iselfuzz_read();
  return NULL;
}

size_t fread(void *to, size_t size, size_t count, void *stream) {
  iselfuzz_read();
  return 0;
}

int feof(void *stream) { return 1; }
int ferror(void *stream) { return 0; }

static int scan(const char *format, va_list list) {
  enum { most_numbers = 1000 };
  static unsigned given;
  iselfuzz_read();
  if (given >= most_numbers)
    return -1;
  int stored = 0;
  while (*format) {
    if (*format++ != '%')
      continue;
    int longs = 0;
    for (; *format == 'l' || *format == 'z'; ++format)
      ++longs;
    int number = 1 + (8 + 5 * given++) % 9;
    char kind = *format;
    if (kind == 'f' || kind == 'g' || kind == 'e') {
      if (longs)
        *va_arg(list, double *) = number;
      else
        *va_arg(list, float *) = number;
    } else if (kind != 'd' && kind != 'i' && kind != 'u' && kind != 'x') {
      break;
    } else if (longs > 1) {
      *va_arg(list, long long *) = number;
    } else if (longs) {
      *va_arg(list, long *) = number;
    } else {
      *va_arg(list, int *) = number;
    }
    ++stored;
  }
  return stored ? stored : -1;
}

/// The body of a variadic function whose last parameter is `format`.
#define WITH_LIST(call)                                                        \
  va_list list;                                                                \
  va_start(list, format);                                                      \
  int result = call;                                                           \
  va_end(list);                                                                \
  return result

int scanf(const char *format, ...) { WITH_LIST(scan(format, list)); }
int fscanf(void *stream, const char *format, ...) {
  WITH_LIST(scan(format, list));
}
ALIAS(__isoc99_scanf, scanf);
ALIAS(__isoc23_scanf, scanf);
ALIAS(__isoc99_fscanf, fscanf);
ALIAS(__isoc23_fscanf, fscanf);
