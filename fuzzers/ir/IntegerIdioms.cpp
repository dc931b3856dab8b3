// Idioms on integers, for scalars and vectors alike.

#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/RecipeTables.h"

namespace iselfuzz::irgen {

static constexpr TypeSet Bytes = Ints.widths(8, 512);

/// Each analysis has a case for each operation. This gives any operation an
/// operand of which something is known, and then asks about the result.
static void analyseOperation(Draft &D, Type *Ty) {
  const Recipe *Middle = nullptr;
  do
    Middle = &D.Rng.pickWeighted(basicOperations());
  while (!std::holds_alternative<const char *>(Middle->Code) ||
         Middle->Subject.Kinds != TypeSet::Integer ||
         Middle->Since > D.Knobs.LLVMVersion || !Middle->Subject.admits(Ty));
  Value *Known = buildPattern(
      D,
      "{{and|or|umax}(x, {C|C|1|MIN})|{shl|lshr|ashr}(x, K)|shl(1, x)|"
      "{zext|sext}(d:trunc(x))|select(cmp(x, y), C, D)}",
      Ty);
  Value *Result =
      buildPattern(D, std::get<const char *>(Middle->Code), Ty, Known);
  if (MultiBit.admits(Result->getType()))
    buildPattern(
        D,
        "{and(x, {D|BIT(J)|LOW(J)})|{lshr|ashr}({x|shl(x, J)}, {J|T-1})|"
        "cmp(x, {0|0|D})|{eq|ne}(x, 0)|{ctlz|cttz}(x, bit:0)|ult(ctpop(x), 2)|"
        "umax(x, 1)|w:{zext|sext}(x)|"
        "overflow({s|u}{add|sub}.with.overflow(x, y))}",
        Result->getType(), Result);
}

static constexpr Recipe Table[] = {
    // Minimum, maximum and absolute value.
    {"min by select", 3, Ints,
     "select({s|u}{lt|gt|le|ge}(x, y), [x|y], [y|x])"},
    {"min by select, bound off by one", 1, MultiBit,
     "select({s|u}[lt|gt](x, C[+1|-1]), x, C)"},
    {"min by mask", 0.7, MultiBit,
     "{and|or}(x, {ashr(x, T-1)|not(ashr(x, T-1))})"},
    {"abs by select", 2, MultiBit,
     "select({slt(x, {0|1})|sgt(x, {0|-1})}, [sub(0, x)|x], [x|sub(0, x)])"},
    {"abs by sign mask", 2, MultiBit,
     "s=ashr(x, T-1); {xor(add(x, s), s)|sub(xor(x, s), s)|sub(s, xor(x, s))}"},
    {"abs by max", 0.7, MultiBit, "{smax|smin|umin|umax}(x, sub(0, x))"},
    {"absolute difference", 2, MultiBit,
     "{select({s|u}{gt|ge|lt}(x, y), sub(x, y), sub(y, x))|"
     "sub([s|u]max(x, y), [s|u]min(x, y))|abs(sub(x, y), bit:0)|"
     "{or|add}(usub.sat(x, y), usub.sat(y, x))}"},
    {"widened absolute difference", 4, Widenable,
     "d=w:sub([zext|sext](x), [zext|sext](y));"
     "a=w:{abs(d, bit:0)|select(slt(d, 0), sub(0, d), d)|"
     "xor(add(s=ashr(d, T+T-1), d), s)}; {a|trunc(a)|add(a, z)}"},
    {"three-way compare", 1, MultiBit,
     "{sub(zext([s|u]gt(x, y)), zext([s|u]lt(x, y)))|"
     "select([s|u]lt(x, y), -1, zext(ne(x, y)))}"},

    // Saturation.
    {"clamp", 2, MultiBit,
     "{[s|u]min([s|u]max(x, C), D)|smax(smin(x, LOW(K)), {-BIT(K)|0})}"},
    {"saturating truncation", 4, Narrowable,
     "n:trunc(t:{smin(smax(x, -BIT(N-1)), LOW(N-1))|"
     "smax(smin(x, LOW(N-1)), -BIT(N-1))|{s|u}min(smax(x, 0), LOW(N))|"
     "smax(smin(x, LOW(N)), 0)|umin(x, LOW(N))|"
     "select(ult(x, BIT(N)), x, LOW(N))})"},
    {"widened saturating add", 2, Widenable,
     "trunc(w:{smin(smax({add|sub}(sext(x), sext(y)), -BIT(T-1)), LOW(T-1))|"
     "umin(add(zext(x), zext(y)), LOW(T))|smax(sub(zext(x), zext(y)), 0)})"},
    {"saturating add by select", 2.5, MultiBit,
     "{select(ult(s=add(x, y), x), -1, s)|select({ugt|uge}(x, y), sub(x, y), "
     "0)|"
     "sub(umax(x, y), y)|sub(x, umin(x, y))|add(umin(x, not(y)), y)|"
     "select(ugt(x, C-1), add(x, -C), 0)|add(umax(x, C), -C)|"
     "and(xor(x, MIN), ashr(x, T-1))}"},
    {"saturating add by overflow", 0.8, MultiBit,
     "s=s{add|sub}.with.overflow(x, y); r=result(s);"
     "select(overflow(s), xor(ashr(r, T-1), MIN), r)"},

    // Shifts and rotates.
    {"rotate by constant", 2.5, MultiBit,
     "{or|or|add|xor}(shl(x, K), lshr({x|y}, T-K))"},
    {"rotate", 3, Bytes,
     "x; k={y|and(y, T-1)|zext(d:y)};"
     "{or([shl|lshr](x, k), [lshr|shl]({x|z}, sub(T, k)))|"
     "or([shl|lshr](x, and(k, T-1)), [lshr|shl](x, and(sub(0, k), T-1)))|"
     "or([shl|lshr](x, k), [lshr|shl]([lshr|shl]({x|z}, 1), xor(k, T-1)))}"},
    {"masked rotate", 1, MultiBit,
     "or(and(shl(x, K), C), {and(lshr(x, T-K), D)|lshr(x, T-K)})"},
    {"rotate twice", 0.8, MultiBit,
     "{fshl|fshr}(r={fshl|fshr}(x, x, K), r, {J|y|sub(0, y)})"},
    {"shift twice", 4, MultiBit,
     "s={shl|lshr|ashr}(x, K);"
     "{shl|lshr|ashr}({s|s|{and|or|xor|add}(s, {C|y})}, {K|J|T-K})"},
    {"shift across a cast", 3, Narrowable,
     "{d:trunc(t:{shl|lshr|ashr}(x, K))|"
     "d:{shl|lshr|ashr}(trunc(t:{lshr|ashr}(x, K)), J)|"
     "w:{shl|lshr|ashr}({zext|sext}(x), {K|T|T+K})|"
     "w:{zext|sext}(t:{shl|lshr|ashr}(x, K))}"},
    {"shift by adjusted amount", 1.5, MultiBit,
     "{shl|lshr|ashr}(x, {and(y, T-1)|sub(T-1, y)|and(sub({0|T}, y), T-1)|"
     "and(add(y, {T|K}), T-1)|xor(y, T-1)|zext(d:y)})"},
    {"shift that may overflow", 0.8, MultiBit,
     "x; select(ult(y, T), {shl|lshr}(x, y), 0)"},
    {"shift and operate", 3, MultiBit,
     "{add|sub|and|or|xor|cmp}(x, {shl(y, {1|2|3|4|K})|lshr(y, K)|ashr(y, K)|"
     "shl({zext|sext}(n:y), {1|2|3})|not(y)|shl(and(y, LOW(N)), K)})"},
    {"rounding shift", 1.5, Widenable,
     "{[lshr|ashr](add(x, BIT(K-1)), K)|n:trunc(t:[lshr|ashr](add(x, "
     "BIT(K-1)), K))|"
     "trunc(w:[lshr|ashr](add([zext|sext](x), BIT(K-1)), K))}"},

    // Bit fields.
    {"extract field", 3, MultiBit,
     "{and({lshr|ashr}(x, K), LOW(J))|lshr(and(x, LOW(J)-LOW(K)), K)|"
     "and(shl(x, K), LOW(J))|shl(and(x, LOW(J)), K)|"
     "{sext|zext}(d:trunc(t:lshr(x, K)))}"},
    {"extract variable field", 1, MultiBit,
     "{and({x|lshr(x, z)}, {add(shl(1, y), -1)|not(shl(-1, y))|lshr(-1, y)})|"
     "lshr(shl(x, k=sub(T, y)), k)}"},
    {"insert field", 3, MultiBit,
     "or(and(x, {[-BIT(K+J)+LOW(K)|-BIT(J)|LOW(K)]}),"
     "[shl(and(y, LOW(J)), K)|and(lshr(y, K), LOW(J))|shl(y, K)])"},
    {"inverted logic", 5, Ints,
     "{not({and|or|xor}(x, {y|y|not(y)}))|{and|or|xor}({x|x|not(x)}, not(y))}"},
    {"merge by mask", 1.5, Ints,
     "{or(and(x, m), and(y, not(m)))|xor(and(xor(x, y), m), y)|"
     "or(and(x, C), and(y, -C-1))|or(and(x, C), D)}"},
    {"extend in register", 2.5, MultiBit,
     "{ashr(shl(x, K), K)|{sext|zext}(d:trunc(x))|"
     "sub(xor(and(x, LOW(K)), BIT(K-1)), BIT(K-1))}"},
    {"join halves", 1.2, Widenable,
     "w:{or|add}(shl({zext|sext}(x), T), zext(y))"},
    {"single bit", 2, MultiBit,
     "{{or|xor}(x, shl(1, y))|and(x, not(shl(1, y)))|and(lshr(x, y), 1)|"
     "{eq|ne}(and(x, {shl(1, y)|BIT(K)}), 0)|"
     "select({eq|ne}(and(x, BIT(K)), 0), {0|y}, {BIT(J)|-1|z})}"},
    {"lowest bit", 1.5, MultiBit,
     "r={and|or|xor}({x|not(x)}, {add(x, -1)|sub(0, x)|add(x, 1)}); {r|eq(r, "
     "0)}"},
    {"swap bytes by shifts", 1.5, Ints.widths(16, 64, 16),
     "{or(shl(and(x, 255), 8), and(lshr(x, 8), 255))|"
     "or(and(shl(x, 8), 0xff00ff00ff00ff00), and(lshr(x, 8), "
     "0xff00ff00ff00ff))|"
     "or(or(shl(x, 24), and(shl(x, 8), 0xff0000)),"
     "or(and(lshr(x, 8), 0xff00), lshr(x, 24)))}"},
    {"reorder around a shift", 1.2, Ints.widths(16, 128, 16),
     "{[bswap|bitreverse]({shl|lshr|and|xor}({x|[bswap|bitreverse](x)}, "
     "{K|8|N}))|"
     "{lshr|ashr}([bswap|bitreverse](x), {K|N|T-8|T-16})}"},
    {"count bits", 2.5, MultiBit.cheapUpTo(256),
     "{select(eq(x, 0), {T|0|-1}, {ctlz|cttz}(x, bit:1))|"
     "{eq|ne|ult|ugt}(ctpop(x), {1|2|0|T})|and(ctpop(x), 1)|"
     "{xor|sub}(T-1, ctlz(x, bit:0))|ctlz(not(x), bit:0)|"
     "lshr(ctlz(x, bit:0), LOG)|"
     "add(ctlz(xor(x, ashr(x, T-1)), bit:0), -1)}"},

    // Wider arithmetic.
    {"average", 3, Widenable,
     "s=w:add([zext|sext](x), [zext|sext](y));"
     "trunc(w:{lshr|[lshr|ashr]}({s|add(s, 1)}, 1))"},
    {"average by logic", 1.5, MultiBit,
     "h={lshr|ashr}(xor(x, y), 1); {add(and(x, y), h)|sub(or(x, y), h)}"},
    {"multiply high", 3, Widenable,
     "p=w:mul([zext|sext](x), {[zext|sext](y)|[zext|sext](y)|zext(y)|C});"
     "h=w:{lshr|ashr}(p, {T|T|T|T-1|T+K}); {trunc(h)|trunc(p); trunc(h)|h}"},
    {"widening operation", 5, Widenable,
     "a=w:[zext|sext](x);"
     "r={mul|mul|add|add|sub|and|or|xor}(a, "
     "{[zext|sext](y)|[zext|sext](y)|a|y|LOW(K)});"
     "{r|r|{add|sub}(w:z, r)|trunc(r)}"},
    {"narrowed operation", 2, Narrowable,
     "n:trunc(t:{{add|sub|mul|umin|smax}(x, {y|{zext|sext}(n:y)})|"
     "lshr({add|sub}(x, y), N)})"},
    {"carry", 3, MultiBit,
     "{c=ult(s=add(x, y), {x|y})|s=sub(x, y); c=ult(x, y)|c=eq(s=add(x, 1), "
     "0)};"
     "{freeze(s); freeze(c)|{add|sub}({a|add(a, b)|sub(a, b)|s}, "
     "{zext|sext}(c))}"},
    {"carry chain", 2, MultiBit.cheapUpTo(256),
     "l=u[add|sub].with.overflow(x, y); result(l);"
     "h=u[add|sub].with.overflow(a, b);"
     "s=u[add|sub].with.overflow(result(h), zext(overflow(l))); result(s);"
     "{or|xor}(overflow(h), overflow(s))"},
    {"overflow by widening", 1.5, Widenable,
     "r=w:{add|sub|mul}([zext|sext](x), [zext|sext](y));"
     "[{ne(lshr(r, T), 0)|ugt(r, LOW(T))}|"
     "{ne(w:sext(t:trunc(r)), r)|ult(add(r, BIT(T-1)), BIT(T))}]"},
    {"multiply by constant", 3, Multipliable,
     "m=mul({x|x|add(x, D)|shl(x, J)}, {C|BIT(K)+1|BIT(K)-1|1-BIT(K)|-BIT(K)|"
     "-BIT(K)-1|BIT(K)+BIT(J)|BIT(K)-BIT(J)}); {m|m|{add|sub}(y, m)}"},
    {"divide by constant", 5, Divisible,
     "{udiv|sdiv|urem|srem}({x|x|x|lshr(x, J)|{zext|sext}(n:x)},"
     "{C|C|C|3|7|10|BIT(K)|-BIT(K)|BIT(K)+1})"},
    {"divisibility", 3, Divisible,
     "{eq|ne}({urem|srem}(x, {C|C|3|6|7|10|BIT(K)|MIN}), {0|0|0|1|D})"},
    {"quotient and remainder", 1, Divisible,
     "q=[u|s]div(x, y); {[u|s]rem(x, y)|sub(x, mul(q, y))}"},
    {"divide by power of two", 0.8, Divisible,
     "{udiv|urem|sdiv|mul}(x, {shl({1|BIT(K)}, y)|lshr(MIN, y)|"
     "select(c, BIT(K), BIT(J))|and(y, sub(0, y))})"},

    // What is known of a value, and a use that depends on it.
    {"known bits", 10, MultiBit.cheapUpTo(256), analyseOperation},
    {"two fields of one value", 2, MultiBit,
     "a={{shl|lshr|ashr}(x, K)|fshl(x, x, K)};"
     "b={x|{shl|lshr|ashr}(x, T-K)|and(x, {LOW({K|T-K})|-BIT({K|T-K})})};"
     "{eq|ne|cmp|{and|or|xor|add|sub}}(a, b)"},
    {"hidden poison", 3, Divisible,
     "x; k={y|y|BIT(K)|C}; c={b:d|cmp(x, k)};"
     "p=flagged([add|sub|mul|or|shl|lshr|ashr|udiv|sdiv](x, k));"
     "{select(c, p, {z|[add|sub|mul|or|shl|lshr|ashr|{udiv|urem}|{sdiv|srem}]"
     "({x, k|x, k|k, x})})|b:select(c, {cmp(p, {0|D}), 0|1, cmp(p, {0|D})})}"},
    {"cancelling terms", 2.5, Ints,
     "{add|sub|xor|and|or}({add|sub|xor|and|or}({x|not(x)}, y),"
     "{x|y|not(x)|C|{add|sub|xor|and|or}(x, {y|z})})"},

    // Conditions.
    {"two compares", 4, Ints,
     "a=cmp(x, {y|C|0|-1}); b=cmp({x|z}, {y|C|D|C+1|0|-1});"
     "r=b:{{and|or|xor}(a, b)|select(a, b, 0)|select(a, 1, b)};"
     "{r|r|select(r, v, w)}"},
    {"range check", 1.5, MultiBit,
     "{{ult|ugt|slt}(add(x, C), D)|{ult|uge}(add(x, BIT(K-1)), BIT(K))|"
     "{eq|ne}(ashr(shl(x, K), K), x)}"},
    {"compare a result", 4, Ints,
     "c=cmp({add|sub|and|or|xor}(x, y), {0|0|-1|x|y|C}); {c|select(c, a, b)}"},
    {"condition flags", 14, Ints.scalars().widths(8, 64, 8),
     "r={add|add|sub|sub|sub|and|or|xor}(x, y); c={cmp|s{lt|le|gt|ge}}(r, 0);"
     "{c|select(c, {a|r}, b)}"},
    {"compare across a cast", 2, Widenable,
     "cmp({w:{zext|sext}(x), {C|{zext|sext}(y)}|d:trunc(x), {C|0|y}|"
     "{shl|lshr|ashr}(x, K), {C|0|x}})"},
    {"select of constants", 4, Ints,
     "select({c|cmp(x, y)|slt(x, 0)|sgt(x, -1)},"
     "{C, D|C, C+1|C, C-1|C, -C|C, -C-1|BIT(K), 0|-1, C|C, 0|C+BIT(K), C})"},
    {"conditional operation", 3, Ints,
     "x; {select(c, {{add|sub|and|or|xor}(x, y)|add(x, 1)|not(x)|sub(0, x)}, "
     "{x|z})|"
     "{add|sub|and|or|xor|mul}(x, {select(c, y, {0|-1|1})|{zext|sext}(cmp(y, "
     "z))})}"},
    {"nested selects", 1.2, Numbers,
     "select(c=cmp(x, y), {a|select({c|d}, a, b)}, select({c|cmp(x, y)|d}, "
     "{a|x}, b))"},
};

ArrayRef<Recipe> integerIdioms() { return Table; }

} // namespace iselfuzz::irgen
