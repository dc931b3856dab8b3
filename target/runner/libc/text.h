// The functions on strings that the runner's helpers lack.

char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = malloc(length + 1);
  copy[length] = 0;
  return memcpy(copy, text, length);
}
char *strdup(const char *text) { return strndup(text, SIZE_MAX); }

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  memset(to + length, 0, size - length);
  return memcpy(to, from, length);
}

char *strncat(char *to, const char *from, size_t most) {
  char *end = to + strlen(to);
  size_t length = strnlen(from, most);
  memcpy(end, from, length);
  end[length] = 0;
  return to;
}
char *strcat(char *to, const char *from) { return strncat(to, from, SIZE_MAX); }

static int compare(const char *a, const char *b, size_t most, int fold) {
  for (; most--; ++a, ++b) {
    int left = (uint8_t)*a, right = (uint8_t)*b;
    int order = fold ? tolower(left) - tolower(right) : left - right;
    if (order || !left)
      return order;
  }
  return 0;
}
int strncmp(const char *a, const char *b, size_t most) {
  return compare(a, b, most, 0);
}
int strncasecmp(const char *a, const char *b, size_t most) {
  return compare(a, b, most, 1);
}
int strcasecmp(const char *a, const char *b) {
  return compare(a, b, SIZE_MAX, 1);
}

char *strchr(const char *text, int wanted) {
  for (; *text != (char)wanted; ++text)
    if (!*text)
      return NULL;
  return (char *)text;
}

char *strrchr(const char *text, int wanted) {
  for (size_t left = strlen(text) + 1; left--;)
    if (text[left] == (char)wanted)
      return (char *)text + left;
  return NULL;
}

char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncmp(text, part, length); ++text)
    if (!*text)
      return NULL;
  return (char *)text;
}

static size_t span(const char *text, const char *set, int inside) {
  size_t length = 0;
  while (text[length] && (strchr(set, text[length]) != NULL) == inside)
    ++length;
  return length;
}
size_t strspn(const char *text, const char *set) { return span(text, set, 1); }
size_t strcspn(const char *text, const char *set) { return span(text, set, 0); }

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strtok_r(char *text, const char *gaps, char **rest) {
  char *start = text ? text : *rest;
  start += strspn(start, gaps);
  *rest = start + strcspn(start, gaps);
  if (**rest)
    *(*rest)++ = 0;
  return *start ? start : NULL;
}

char *strtok(char *text, const char *gaps) {
  static char *rest;
  return strtok_r(text, gaps, &rest);
}

char *strerror(int number) { return "error"; }

/// Skips spaces and a sign, and returns whether that was a minus.
static int take_sign(const char **text) {
  while (isspace(**text))
    ++*text;
  return (**text == '-' || **text == '+') && *(*text)++ == '-';
}

static int digit_value(char c) {
  return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 99;
}

/// A number that is too large wraps around.
unsigned long long strtoull(const char *text, char **end, int base) {
  const char *at = text;
  int negative = take_sign(&at);
  if ((base == 0 || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' &&
      isxdigit(at[2]))
    at += 2, base = 16;
  if (base == 0)
    base = *at == '0' ? 8 : 10;
  unsigned long long number = 0;
  for (; digit_value(*at) < base; text = ++at)
    number = number * base + digit_value(*at);
  if (end)
    *end = (char *)text;
  return negative ? -number : number;
}
ALIAS(strtoll, strtoull);
ALIAS(__isoc23_strtoll, strtoull);
ALIAS(__isoc23_strtoull, strtoull);

long strtol(const char *text, char **end, int base) {
  return strtoull(text, end, base);
}
ALIAS(strtoul, strtol);
ALIAS(__isoc23_strtol, strtol);
ALIAS(__isoc23_strtoul, strtol);

int atoi(const char *text) { return strtoull(text, NULL, 10); }
long atol(const char *text) { return strtoull(text, NULL, 10); }
long long atoll(const char *text) { return strtoull(text, NULL, 10); }

double strtod(const char *text, char **end) {
  const char *at = text;
  double number = 0, scale = 1;
  int negative = take_sign(&at), power = 0;
  for (; isdigit(*at); text = ++at)
    number = 10 * number + (*at - '0');
  if (*at == '.')
    for (++at; isdigit(*at); text = ++at, --power)
      number = 10 * number + (*at - '0');
  if (text == at && tolower(*at) == 'e') {
    char *after;
    power += (int16_t)strtol(at + 1, &after, 10);
    text = after == at + 1 ? at : after;
  }
  for (int left = abs(power); left && is_finite(scale); --left)
    scale *= 10;
  if (end)
    *end = (char *)text;
  number = power < 0 ? number / scale : number * scale;
  return negative ? -number : number;
}
float strtof(const char *text, char **end) { return strtod(text, end); }
double atof(const char *text) { return strtod(text, NULL); }
