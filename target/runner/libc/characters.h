// <ctype.h> in the "C" locale, as functions and as the tables that glibc's
// macros read.

#define WITHIN(c, first, last) ((c) >= (first) && (c) <= (last))
#define IS_upper(c) WITHIN(c, 'A', 'Z')
#define IS_lower(c) WITHIN(c, 'a', 'z')
#define IS_alpha(c) (IS_upper(c) || IS_lower(c))
#define IS_digit(c) WITHIN(c, '0', '9')
#define IS_xdigit(c) (IS_digit(c) || WITHIN((c) | 32, 'a', 'f'))
#define IS_space(c) ((c) == ' ' || WITHIN(c, '\t', '\r'))
#define IS_print(c) WITHIN(c, ' ', '~')
#define IS_graph(c) WITHIN(c, '!', '~')
#define IS_blank(c) ((c) == ' ' || (c) == '\t')
#define IS_cntrl(c) (WITHIN(c, 0, 31) || (c) == 127)
#define IS_punct(c) (IS_graph(c) && !IS_alnum(c))
#define IS_alnum(c) (IS_alpha(c) || IS_digit(c))
#define TO_UPPER(c) (IS_lower(c) ? (c) - 32 : (c))
#define TO_LOWER(c) (IS_upper(c) ? (c) + 32 : (c))

// clang-format off
#define EACH_CLASS(X, c)                                                       \
  X(upper, 0, c) X(lower, 1, c) X(alpha, 2, c) X(digit, 3, c) X(xdigit, 4, c)  \
  X(space, 5, c) X(print, 6, c) X(graph, 7, c) X(blank, 8, c) X(cntrl, 9, c)   \
  X(punct, 10, c) X(alnum, 11, c)
// clang-format on

#define FUNCTION(name, bit, c)                                                 \
  int is##name(int c) { return IS_##name(c); }
EACH_CLASS(FUNCTION, c)
int toupper(int c) { return TO_UPPER(c); }
int tolower(int c) { return TO_LOWER(c); }

// The bits of a class are numbered as on a big-endian machine.
#define SWAPPED (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 8 : 0)
#define BIT(name, bit, c) | IS_##name(c) << (bit ^ SWAPPED)
#define CLASSES(c) (0 EACH_CLASS(BIT, c))

#define FOUR(F, c) F(c), F(c + 1), F(c + 2), F(c + 3)
#define SIXTEEN(F, c)                                                          \
  FOUR(F, c), FOUR(F, c + 4), FOUR(F, c + 8), FOUR(F, c + 12)
#define SIXTY_FOUR(F, c)                                                       \
  SIXTEEN(F, c), SIXTEEN(F, c + 16), SIXTEEN(F, c + 32), SIXTEEN(F, c + 48)
#define TABLE(name, Type, F)                                                   \
  const Type *const *__ctype_##name##_loc(void) {                              \
    static const Type table[] = {SIXTY_FOUR(F, -128), SIXTY_FOUR(F, -64),      \
                                 SIXTY_FOUR(F, 0),    SIXTY_FOUR(F, 64),       \
                                 SIXTY_FOUR(F, 128),  SIXTY_FOUR(F, 192)};     \
    static const Type *const zero = table + 128;                               \
    return &zero;                                                              \
  }
TABLE(b, uint16_t, CLASSES)
TABLE(toupper, int32_t, TO_UPPER)
TABLE(tolower, int32_t, TO_LOWER)
