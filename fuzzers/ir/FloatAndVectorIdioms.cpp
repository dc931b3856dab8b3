// Idioms on floating-point numbers, and those that work across lanes.

#include "fuzzers/ir/RecipeTables.h"

namespace iselfuzz::irgen {

static constexpr TypeSet CheapFloats = Floats.cheapUpTo(256);

static constexpr Recipe FloatTable[] = {
    {"fmin by select", 5, Floats,
     "x; k={y|y|0|-0.0|1|C}; select({o|u}{lt|gt|le|ge}(x, k), [x|k], [k|x])"},
    {"fclamp", 1.2, Floats,
     "{[minnum|minimum]([maxnum|maximum](x, {0|C}), {1|D})|"
     "select({o|u}gt(l=select({o|u}lt(x, C), C, x), D), D, l)}"},
    {"fabs by select", 1.2, Floats,
     "select({o|u}{lt|gt|le|ge}(x, {0|-0.0}), [fneg(x)|x], [x|fneg(x)])"},
    {"select on equality", 1.2, Floats,
     "x; k={0|-0.0|C|y}; select({oeq|une|ueq|one}(x, k), [k|x], {[x|k]|z})"},
    {"select on NaN", 0.8, Floats,
     "select({uno|ord}(x, {x|0|y}), {y|C}, {x|minnum(x, y)|fadd(x, y)})"},
    {"select of float constants", 1, Floats,
     "select(cmp(x, y), {C, D|1, 0|-1, 1|0, -0.0|z, 0})"},
    {"two float compares", 1.5, Floats,
     "{and|or}(cmp(x, {y|C|x}), cmp({x|z}, {y|C|-C|0}))"},
    {"classify by compare", 1.2, Floats,
     "cmp({fabs(x)|fneg(x)|x|fsub(x, y)}, {INF|-INF|0|C})"},
    {"sign by bits", 2.5, Floats,
     "b=i:bitcast(x); {bitcast({xor(b, MIN)|and(b, MAX)|or(b, MIN)|"
     "or(and(b, MAX), and(i:bitcast(y), MIN))})|{slt(b, 0)|sgt(b, -1)}}"},
    {"bits of a sign operation", 1.2, Floats,
     "{i|v}:bitcast(t:{fneg(a=bitcast(i:x))|fabs(bitcast(i:x))|fneg(fabs(x))|"
     "copysign({C|x}, y)})"},
    {"copysign across types", 1, Floats,
     "copysign({x|fabs(x)|fneg(x)}, {fpext(f:y)|fneg(y)|fabs(y)|C})"},
    {"negated arithmetic", 2.5, Floats,
     "r={{fadd|fsub|fmul|fdiv|minnum|maximum}({x|fneg(x)}, {y|fneg(y)})|"
     "fma({x|fneg(x)}, y, {z|fneg(z)})}; {r|fneg(r)|fabs(r)|fsub({0|-0.0}, "
     "r)}"},
    {"arithmetic identity", 2, Floats,
     "{{fadd|fsub|fmul|fdiv}(x, {0|-0.0|1|-1|2|POW2|x})|fsub({0|-0.0}, x)|"
     "fma(x, {1|-1|0|y}, {0|-0.0|z})}"},
    {"multiply and add", 1, Floats,
     "{fadd|fsub}(fmul(x, y), {z|x|fmul(z, a)})"},
    {"in another precision", 1.5, CheapFloats,
     "a=f:fpext(x); {fpext(f:{{fadd|fmul|fdiv}(a, fpext(y))|sqrt(a)|fneg(a)|a|"
     "floor(a)})|cmp(a, {C|fpext(y)})}"},
    {"through float", 1.5, Ints.cheapUpTo(256),
     "{t|r}:{fptosi|fptoui}(f:{sitofp|uitofp}(t:{x|and(x, LOW(K))}))"},
    {"through integer", 1.5, CheapFloats,
     "[sitofp|uitofp](r:{[fptosi|fptoui](x)|[fptosi|fptoui].sat(t:x)})"},
    {"convert a narrow integer", 1.5, Widenable,
     "f:{sitofp|uitofp}({w:{zext|sext}(x)|and(x, LOW(K))|lshr(x, K)|cmp(x, "
     "y)})"},
    {"round and convert", 1.5, CheapFloats,
     "a={{floor|ceil|llvm.trunc|round|roundeven|rint}(x)|fmul(x, POW2)};"
     "r:{fptosi|fptoui}{|.sat}(t:a)"},
    {"convert and scale", 1, Ints.widths(8, 64),
     "f:{fdiv|fmul}({sitofp|uitofp}(x), POW2)"},
    {"scale by a shifted one", 0.6, Ints.widths(8, 64),
     "f:{fdiv|fmul}({C|y}, {uitofp|sitofp}(t:shl({1|BIT(K)}, x)))"},
    {"convert and clamp", 1.2, CheapFloats,
     "{i32:trunc(i64:{smin(smax(fptosi(x), -BIT(31)), LOW(31))|"
     "umin(fptoui(x), LOW(32))})|i32:smax(smin(fptosi(x), LOW(K)), "
     "{0|-BIT(K)})}"},
};

static constexpr TypeSet IntVectors = Ints.vectors();
static constexpr TypeSet NarrowLanes = IntVectors.widths(2, 32).cheapUpTo(256);

static constexpr Recipe VectorTable[] = {
    {"extended reduction", 4, NarrowLanes,
     "a={w|q}:[zext|sext](x); vector.reduce.{add|add|add|add|umax|smin|or}("
     "{a|a|add(a, {a|[zext|sext](y)})|shl(a, 1)|select(b:c, a, 0)})"},
    {"dot product", 3, NarrowLanes,
     "p={w|q|q}:mul([zext|sext](x), "
     "{[zext|sext](y)|[zext|sext](y)|zext(y)|LOW(K)});"
     "s=vector.reduce.add(p); {s|add(s, z)}"},
    {"sum of absolute differences", 1.5, NarrowLanes,
     "vector.reduce.add([w|q]:abs(sub(zext(x), zext(y)), bit:0))"},
    {"pairwise multiply and add", 1.5, NarrowLanes,
     "p=w:mul({sext|zext}(x), sext(y)); add(even(p), odd(p))"},
    {"pairwise widening add", 1.2, NarrowLanes,
     "{w:add([zext|sext](t:even(x)), [zext|sext](t:odd(x)))|"
     "a=w:[zext|sext](x); add(even(a), odd(a))}"},
    {"widening operation on halves", 2, NarrowLanes,
     "w:{mul|add|sub}([zext|sext](t:{high|low}(x)),"
     "[zext|sext](t:high({y|splat(y)})))"},
    {"horizontal add", 1.5, IntVectors, "{add|sub}(evens(x, y), odds(x, y))"},
    {"horizontal fadd", 1.2, Floats.vectors(),
     "{{fadd|fsub}(evens(x, y), odds(x, y))|alternate(fsub(x, y), fadd(x, "
     "y))}"},
    {"reduction by shuffles", 1, IntVectors,
     "h=[add|or|smax|umin](low(x), high(x)); [add|or|smax|umin](h, "
     "reverse(h))"},
    {"two reductions", 0.8, IntVectors,
     "[add|xor|umax](vector.reduce.[add|xor|umax](x),"
     "vector.reduce.[add|xor|umax](t:y))"},
    {"mask to bits", 3, Numbers.vectors().fixed(),
     "m=m:bitcast(cmp(x, {y|0})); {m|{eq|ne}(m, {0|-1})|ctpop(m)|cttz(m, "
     "bit:0)|"
     "i32:zext(m)}"},
    {"bits to mask", 1.5, IntVectors.fixed(),
     "c=b:bitcast(m:k); {select(c, x, y)|{zext|sext}(c)}"},
    {"any and all", 2, Numbers.vectors(),
     "b:vector.reduce.{or|and|xor|add|umax|smin}(cmp(x, {y|0}))"},
    {"operation on splats", 2, IntVectors,
     "{add|sub|mul|and|shl|lshr|ashr|smin|cmp}({x|x|splat(x)},"
     "{splat(y)|broadcast(y)|splat({zext|sext}(n:vector.reduce.or(y)))})"},
    {"operation on shuffles", 1.5, IntVectors,
     "r={add|mul|and|or|sub}({reverse|broadcast|slide|scramble}(x),"
     "{y|{reverse|broadcast}(y)|blend(y, 0)}); {r|{reverse|scramble}(r)}"},
    {"shuffle twice", 3, AnyType.vectors().cheapUpTo(512),
     "s={zip|blend|slide|permute|scramble|concat|evens}(x, {y|0});"
     "{{reverse|broadcast|permute|scramble|low|high|odd}(s)|"
     "{zip|blend|slide|insert|regroup}(s, {z|s|0})}"},
    {"shuffle across a bitcast", 2, Numbers.vectors(),
     "v:bitcast(t:{zip|blend|slide|permute|insert}({x|bitcast(v:x)}, {y|0}))"},
    {"operation across a bitcast", 2, IntVectors,
     "v:bitcast(t:{and|or|xor|add|lshr|shl}(bitcast(v:x), {C|K|y}))"},
    {"pack", 2, IntVectors.widths(9, 64).cheapUpTo(256),
     "n:concat(trunc(t:[x|lshr(x, N)|smin(smax(x, 0), LOW(N))|ashr(x, K)]),"
     "trunc(t:[y|lshr(y, N)|smin(smax(y, 0), LOW(N))|ashr(y, K)]))"},
    {"blend by sign", 1.2, IntVectors,
     "m={ashr(k, T-1)|sext(cmp(k, z))};"
     "{or(and(m, x), and(not(m), y))|sub(xor(x, m), m)|and(m, {x|1})}"},
};

ArrayRef<Recipe> floatIdioms() { return FloatTable; }
ArrayRef<Recipe> vectorIdioms() { return VectorTable; }

} // namespace iselfuzz::irgen
