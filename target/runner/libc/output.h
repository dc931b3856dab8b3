// printf and its kin. What goes to any stream is kept in globals, which are
// compared like other memory.

char iselfuzz_output[1024];
uint32_t iselfuzz_output_hash;
/// Of what the text does not show: the streams, and all bits of the numbers.
uint32_t iselfuzz_printed_bits;

/// A stream if it has no buffer.
struct sink {
  char *buffer;
  size_t size, count;
};

static void note_bits(uint32_t bits) {
  iselfuzz_printed_bits = (iselfuzz_printed_bits ^ bits) * 0x01000193;
}

static void put(struct sink *to, char c) {
  static size_t printed;
  if (!to->buffer) {
    if (printed < sizeof iselfuzz_output)
      iselfuzz_output[printed++] = c;
    iselfuzz_output_hash = (iselfuzz_output_hash ^ (uint8_t)c) * 0x01000193 + 1;
  } else if (to->count + 1 < to->size) {
    to->buffer[to->count] = c;
  }
  ++to->count;
}

static void put_text(struct sink *to, const char *text, size_t length) {
  for (size_t at = 0; at < length; ++at)
    put(to, text[at]);
}

static void repeat(struct sink *to, char c, long count) {
  while (count-- > 0)
    put(to, c);
}

/// One conversion of a format.
struct field {
  char left, zeros, alternate, sign, kind;
  int width, precision;
};

/// \p body comes after \p prefix and that many \p zeros.
static void put_field(struct sink *to, const struct field *field,
                      const char *prefix, long zeros, const char *body,
                      size_t length) {
  size_t prefixed = strlen(prefix);
  long room = field->width - (long)(prefixed + length) - zeros;
  if (field->zeros && !field->left && room > 0)
    zeros += room, room = 0;
  repeat(to, ' ', field->left ? 0 : room);
  put_text(to, prefix, prefixed);
  repeat(to, '0', zeros);
  put_text(to, body, length);
  repeat(to, ' ', field->left ? room : 0);
}

/// Writes backwards from \p end, and returns the start. Zero has no digit.
static char *spell(char *end, uint64_t number, unsigned base, int upper) {
  for (; number; number /= base)
    *--end = (upper ? "0123456789ABCDEF" : "0123456789abcdef")[number % base];
  return end;
}

static void put_integer(struct sink *to, struct field *field, uint64_t number) {
  char kind = field->kind, prefix[3] = {0}, text[24], *end = text + sizeof text;
  unsigned base = tolower(kind) == 'x' ? 16 : kind == 'o' ? 8 : 10;
  if (kind == 'd' || kind == 'i') {
    prefix[0] = (int64_t)number < 0 ? '-' : field->sign;
    number = (int64_t)number < 0 ? -number : number;
  } else if (field->alternate && number && base != 10) {
    prefix[0] = '0';
    prefix[1] = base == 16 ? kind : 0;
  }
  char *start = spell(end, number, base, kind == 'X');
  long zeros = (field->precision < 0 ? 1 : field->precision) - (end - start);
  field->zeros &= field->precision < 0;
  put_field(to, field, prefix, zeros > 0 ? zeros : 0, start, end - start);
}

enum { most_digits = 15 };

/// The first digit stands for 10 to the power.
struct decimal {
  char digits[most_digits + 1];
  int count, power;
};

static void to_decimal(struct decimal *number, double x) {
  int power = 0;
  for (; x >= 1e10; x /= 1e10)
    power += 10;
  for (; x != 0 && x < 1; x *= 1e10)
    power -= 10;
  double unit = 1;
  for (; x >= 10 * unit; unit *= 10)
    ++power;
  uint64_t whole = x * (1e14 / unit) + 0.5;
  if (whole >= 1000000000000000)
    whole /= 10, ++power;
  spell(number->digits + most_digits, whole, 10, 0);
  number->count = whole ? most_digits : 0;
  number->power = power;
}

/// Rounds to \p count digits, and a tie to an even one.
static void round_decimal(struct decimal *number, int count) {
  char *digits = number->digits;
  while (number->count && digits[number->count - 1] == '0')
    --number->count;
  if (count >= number->count)
    return;
  int up = count >= 0 && (digits[count] == '5' && number->count == count + 1
                              ? count > 0 && digits[count - 1] % 2
                              : digits[count] >= '5');
  while (count > 0 && digits[count - 1] == (up ? '9' : '0'))
    --count;
  if (up && count == 0)
    digits[count++] = '0', ++number->power;
  if (up)
    ++digits[count - 1];
  number->count = count > 0 ? count : 0;
}

static void put_real(struct sink *to, struct field *field, double x) {
  enum { most_places = 100 };
  // The sign and the payload of a NaN are not defined.
  if (x != x)
    return field->zeros = 0, put_field(to, field, "", 0, "nan", 3);
  uint64_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  note_bits(bits);
  note_bits(bits >> 32);
  char prefix[2] = {bits >> 63 ? '-' : field->sign};
  if (!is_finite(x))
    return field->zeros = 0, put_field(to, field, prefix, 0, "inf", 3);

  struct decimal number;
  to_decimal(&number, fabs(x));
  int places = field->precision < 0             ? 6
               : field->precision > most_places ? most_places
                                                : field->precision;
  int kind = tolower(field->kind), fixed = kind == 'f';
  if (kind == 'g') {
    places += !places;
    round_decimal(&number, places);
    fixed = number.power >= -4 && number.power < places;
    places = (field->alternate ? places : number.count) - 1 -
             (fixed ? number.power : 0);
  } else {
    round_decimal(&number, 1 + places + (fixed ? number.power : 0));
  }

  char text[320 + most_places], *end = text;
  int point = fixed ? number.power : 0;
  for (int at = point < 0 ? point : 0; at <= point + (places > 0 ? places : 0);
       ++at) {
    if (at == point + 1)
      *end++ = '.';
    *end++ = at >= 0 && at < number.count ? number.digits[at] : '0';
  }
  if (!fixed) {
    int power = abs(number.power);
    *end++ = isupper(field->kind) ? 'E' : 'e';
    *end++ = number.power < 0 ? '-' : '+';
    end[0] = end[1] = '0';
    end += power < 100 ? 2 : 3;
    spell(end, power, 10, 0);
  }
  put_field(to, field, prefix, 0, text, end - text);
}

static int take_count(const char **format, va_list *list) {
  if (**format == '*')
    return ++*format, (int16_t)va_arg(*list, int);
  uint16_t count = 0;
  while (isdigit(**format))
    count = 10 * count + (*(*format)++ - '0');
  return count;
}

static void take_flags(struct field *field, const char **format,
                       va_list *list) {
  for (;; ++*format) {
    if (**format == '-')
      field->left = 1;
    else if (**format == '0')
      field->zeros = 1;
    else if (**format == '#')
      field->alternate = 1;
    else if (**format == '+' || **format == ' ')
      field->sign = field->sign == '+' ? '+' : **format;
    else
      break;
  }
  field->width = take_count(format, list);
  field->left |= field->width < 0;
  field->width = abs(field->width);
  field->precision = -1;
  if (**format == '.')
    ++*format, field->precision = take_count(format, list);
}

/// \p longs counts each l as 1, and each h as -1.
static uint64_t take_integer(va_list *list, int longs, int is_signed) {
  if (longs > 1)
    return va_arg(*list, long long);
  if (longs == 1)
    return is_signed ? (uint64_t)va_arg(*list, long)
                     : va_arg(*list, unsigned long);
  int unused = longs == 0 ? 32 : longs == -1 ? 48 : 56;
  uint64_t high = (uint64_t)va_arg(*list, unsigned) << unused;
  return is_signed ? (uint64_t)((int64_t)high >> unused) : high >> unused;
}

static double take_real(va_list *list, int is_long) {
#if defined __LP64__ && (__LDBL_MANT_DIG__ == 64 || __LDBL_MANT_DIG__ == 113)
  if (is_long)
    return va_arg(*list, long double);
#elif __LDBL_MANT_DIG__ != 53
  if (is_long)
    __builtin_trap();
#endif
  return va_arg(*list, double);
}

static void convert(struct sink *to, const char **format, va_list *list) {
  struct field field = {0};
  take_flags(&field, format, list);
  int longs = 0;
  for (char c;
       (c = **format) == 'h' || c == 'l' || c == 'z' || c == 't' || c == 'j';
       ++*format)
    longs += c == 'h' ? -1 : c == 'j' ? 2 : 1;
  int is_long_double = **format == 'L';
  *format += is_long_double;
  char kind = field.kind = **format;
  *format += kind != 0;
  if (kind == 'd' || kind == 'i' || kind == 'u' || kind == 'o' ||
      tolower(kind) == 'x') {
    put_integer(to, &field,
                take_integer(list, longs, kind == 'd' || kind == 'i'));
  } else if (WITHIN(tolower(kind), 'e', 'g') || tolower(kind) == 'a') {
    put_real(to, &field, take_real(list, is_long_double));
  } else if (kind == 's') {
    const char *text = va_arg(*list, const char *);
    size_t most = field.precision < 0 ? SIZE_MAX : field.precision;
    put_field(to, &field, "", 0, text, strnlen(text, most));
  } else if (kind == 'c') {
    char c = va_arg(*list, int);
    put_field(to, &field, "", 0, &c, 1);
  } else if (kind == 'p') {
    // The reference knows no address.
    put_field(to, &field, "", 0, va_arg(*list, void *) ? "0xptr" : "(nil)", 5);
  } else {
    put(to, '%');
  }
}

static int print(struct sink *to, const char *format, va_list given) {
  va_list list;
  va_copy(list, given);
  while (*format) {
    char c = *format++;
    if (c == '%')
      convert(to, &format, &list);
    else
      put(to, c);
  }
  va_end(list);
  return to->count;
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list list) {
  struct sink to = {size ? buffer : "", size, 0};
  print(&to, format, list);
  if (size)
    buffer[to.count < size ? to.count : size - 1] = 0;
  return to.count;
}
int vsprintf(char *buffer, const char *format, va_list list) {
  return vsnprintf(buffer, SIZE_MAX, format, list);
}
int vprintf(const char *format, va_list list) {
  return print(&(struct sink){0}, format, list);
}
int vfprintf(void *stream, const char *format, va_list list) {
  note_bits((uintptr_t)stream);
  return vprintf(format, list);
}

int printf(const char *format, ...) { WITH_LIST(vprintf(format, list)); }
int fprintf(void *stream, const char *format, ...) {
  WITH_LIST(vfprintf(stream, format, list));
}
int sprintf(char *buffer, const char *format, ...) {
  WITH_LIST(vsprintf(buffer, format, list));
}
int snprintf(char *buffer, size_t size, const char *format, ...) {
  WITH_LIST(vsnprintf(buffer, size, format, list));
}

size_t fwrite(const void *bytes, size_t size, size_t count, void *stream) {
  note_bits((uintptr_t)stream);
  put_text(&(struct sink){0}, bytes, size * count);
  return count;
}
int fputs(const char *text, void *stream) {
  return fwrite(text, strlen(text), 1, stream);
}
int fputc(int c, void *stream) {
  fwrite(&(char){c}, 1, 1, stream);
  return (uint8_t)c;
}
ALIAS(putc, fputc);
int putchar(int c) { return fputc(c, NULL); }
int puts(const char *text) { return fputs(text, NULL), putchar('\n'); }
void perror(const char *text) {
  fputs(text ? text : "", NULL), puts(": error");
}
int fflush(void *stream) { return 0; }
