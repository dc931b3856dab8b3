#include "fuzzers/expressions/Alphabets.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz::irgen {

namespace {

enum Group {
  Add = 1 << 0,
  Logic = 1 << 1,
  Shift = 1 << 2,
  Compare = 1 << 3,
  MinMax = 1 << 4,
  Saturate = 1 << 5,
  Multiply = 1 << 6,
  Divide = 1 << 7,
  Count = 1 << 8,
  Rotate = 1 << 9,
  Overflow = 1 << 10,
  Cast = 1 << 11,
  Sign = 1 << 12,
  Arithmetic = 1 << 13,
  Round = 1 << 14,
  Lanes = 1 << 15,
  Freeze = 1 << 16,
};

struct Row {
  Group In;
  const char *Pattern;
  /// The row holds for each of these sorts that an alphabet has.
  StringRef Sorts;
  /// The result's sort, then each list of operands. `i` is one of Sorts, and
  /// `C` and `K` are a number and a shift amount of it. `*` says it commutes.
  StringRef Signatures;
};

} // namespace

static constexpr StringLiteral Integers = "twvh", Reals = "fg";

static constexpr Row Rows[] = {
    {Add, "add(x, y)", Integers, "i *ii iC"},
    {Add, "sub(x, y)", Integers, "i ii Ci"},
    {Add, "sub(0, x)", Integers, "i i"},
    {Logic, "and(x, y)", Integers, "i *ii iC iC"},
    {Logic, "or(x, y)", Integers, "i *ii iC"},
    {Logic, "xor(x, y)", Integers, "i *ii iC"},
    {Logic, "not(x)", Integers, "i i"},
    {Shift, "shl(x, y)", Integers, "i iK iK ii Ci"},
    {Shift, "lshr(x, y)", Integers, "i iK iK ii"},
    {Shift, "ashr(x, y)", Integers, "i iK"},
    {Shift, "{lshr|ashr}(x, y)", Integers, "i ii Ci"},
    {Rotate, "{fshl|fshr}(x, x, y)", Integers, "i iK ii"},
    {Rotate, "{fshl|fshr}(x, y, z)", Integers, "i iiK"},
    {Rotate, "{fshl|fshr}(x, 0, y)", Integers, "i ii"},
    {Rotate, "{fshl|fshr}(0, x, y)", Integers, "i ii"},
    {Rotate, "bswap(x)", Integers, "i i"},
    {Rotate, "bitreverse(x)", Integers, "i i"},
    {Count, "ctpop(x)", Integers, "i i"},
    {Count, "ctlz(x, bit:{0|0|1})", Integers, "i i"},
    {Count, "cttz(x, bit:{0|0|1})", Integers, "i i"},
    {Multiply, "mul(x, y)", Integers, "i *ii iC"},
    {Divide, "{udiv|urem}(x, y)", Integers, "i iC ii"},
    {Divide, "{sdiv|srem}(x, y)", Integers, "i iC"},
    {MinMax, "{smin|smax}(x, y)", Integers, "i *ii iC"},
    {MinMax, "{umin|umax}(x, y)", Integers, "i *ii iC"},
    {MinMax, "abs(x, bit:0)", Integers, "i i"},
    {Saturate, "{u|s}add.sat(x, y)", Integers, "i *ii iC"},
    {Saturate, "{u|u|s}sub.sat(x, y)", Integers, "i ii iC Ci"},
    {Freeze, "freeze(x)", "twf", "i i"},

    {Compare, "{eq|ne}(x, y)", "tw", "b *ii iC"},
    {Compare, "{eq|ne}(x, 0)", "tw", "b i"},
    {Compare, "{s|u}{lt|le|gt|ge}(x, y)", "tw", "b *ii *ii iC iC"},
    {Compare, "{slt(x, {0|0|1})|sgt(x, {-1|-1|0})}", "tw", "b i"},
    {Compare, "cmp(x, y)", Reals, "b *ii iC"},
    {Compare, "{ord|uno}(x, 0)", Reals, "b i"},
    {Compare, "select(x, y, z)", "twfg", "i bii biC bCi"},
    {Compare, "select(x, y, r:0)", "tw", "i bi"},
    {Compare, "select(x, r:0, y)", "tw", "i bi"},
    {Compare, "select(x, y, z)", "tw", "i bCC"},
    {Compare, "r:zext(x)", "tw", "i b"},
    {Compare, "r:sext(x)", "tw", "i b"},
    {Compare, "{and(x, y)|select(x, y, 0)}", "b", "i *ii"},
    {Compare, "{or(x, y)|select(x, 1, y)}", "b", "i *ii"},
    {Compare, "{xor|xor|eq}(x, y)", "b", "i *ii"},
    {Compare, "not(x)", "b", "i i"},
    {Overflow, "overflow({s|u|u}add.with.overflow(x, y))", "t", "b *ii iC"},
    {Overflow, "overflow({s|u|u}sub.with.overflow(x, y))", "t", "b ii iC Ci"},
    {Overflow, "overflow({s|u}mul.with.overflow(x, y))", "t", "b *ii iC"},
    {Overflow,
     "s={s|u}{add|sub}.with.overflow(x, y);"
     "{add|sub|or}(result(s), {zext|sext}(overflow(s)))",
     "t", "i ii iC"},

    {Cast, "r:zext(x)", "t", "w i i"},
    {Cast, "r:sext(x)", "t", "w i i"},
    {Cast, "r:trunc(x)", "t", "i w w w"},
    {Cast, "r:trunc(x)", "t", "b i"},
    {Cast, "{zext|sext}({n|i8}:trunc(x))", "t", "i i"},
    {Cast, "r:bitcast(x)", "t", "i f v"},
    {Cast, "r:bitcast(x)", "fv", "i t"},
    {Cast, "r:{sitofp|uitofp}(x)", Reals, "i t w b"},
    {Cast, "r:{fptosi|fptoui}(x)", "tw", "i f g"},
    {Cast, "r:{fptosi|fptoui}.sat(t:x)", "tw", "i f g"},
    {Cast, "r:fpext(x)", "f", "g i"},
    {Cast, "r:fptrunc(x)", "f", "i g"},

    {Sign, "fneg(x)", Reals, "i i i"},
    {Sign, "fabs(x)", Reals, "i i"},
    {Sign, "copysign(x, y)", Reals, "i ii Ci"},
    {Arithmetic, "fadd(x, y)", Reals, "i *ii iC"},
    {Arithmetic, "fsub(x, y)", Reals, "i ii Ci"},
    {Arithmetic, "fmul(x, y)", Reals, "i *ii iC"},
    {Arithmetic, "fdiv(x, y)", Reals, "i ii iC"},
    {Arithmetic, "fma(x, y, z)", Reals, "i iii iCi"},
    {Round, "{floor|ceil|llvm.trunc|rint|round|roundeven|sqrt}(x)", Reals,
     "i i"},
    {Round, "{minnum|maxnum|minimum|maximum}(x, y)", Reals, "i *ii iC"},

    {Lanes, "{reverse|broadcast|slide|permute|regroup|scramble}(x)", "tv",
     "i i i"},
    {Lanes,
     "{zip|transpose|evens|odds|slide|alternate|blend|insert|permute}(x, y)",
     "tv", "i ii ii"},
    {Lanes, "{zip|slide|alternate|blend|insert|permute}(x, {0|0|-1|C})", "tv",
     "i i"},
    {Lanes, "{low|high|high|even|odd}(x)", "t", "h i i"},
    {Lanes, "{concat|concat|interleave}(x, y)", "t", "i hh"},
    {Lanes, "concat(x, {x|0})", "t", "i h"},
    {Lanes, "lane(x)", "t", "e i i"},
    {Lanes, "vector.reduce.{add|and|or|xor|smin|smax|umin|umax}(x)", "t",
     "e i"},
    {Lanes, "setlane(x, y)", "t", "i ie"},
    {Lanes, "r:splat(x)", "t", "i e"},
};

/// Adds a copy of \p Partial for each way to go on with \p Letters.
static void expand(Form Partial, StringRef Letters, char Generic,
                   std::vector<Form> &Forms) {
  using enum ConstantClass;
  if (Letters.empty())
    return Forms.push_back(std::move(Partial));
  SmallVector<std::optional<ConstantClass>, 3> Classes = {std::nullopt};
  if (Letters.front() == 'C')
    Classes = {Small, Boundary, Related};
  else if (Letters.front() == 'K')
    Classes = {EdgeAmount, AnyAmount, RelatedAmount};
  bool IsGeneric = StringRef("iCK").contains(Letters.front());
  for (std::optional<ConstantClass> Class : Classes) {
    Form Longer = Partial;
    Longer.Operands.push_back(
        {Sort(IsGeneric ? Generic : Letters.front()), Class});
    expand(std::move(Longer), Letters.drop_front(), Generic, Forms);
  }
}

std::vector<Form> Alphabet::forms() const {
  std::vector<Form> Forms;
  for (const Row &Each : Rows)
    for (char Generic : Each.In &Groups ? Each.Sorts : "") {
      auto [Result, Lists] = Each.Signatures.split(' ');
      for (StringRef Letters : split(Lists, ' ')) {
        bool Commutes = Letters.consume_front("*");
        Sort Made = Sort(Result == "i" ? Generic : Result.front());
        expand({Each.Pattern, Made, {}, Commutes}, Letters, Generic, Forms);
      }
    }
  erase_if(Forms, [&](const Form &Each) {
    return !has(Each.Result) || any_of(Each.Operands, [&](Form::Operand Next) {
      return !has(Next.Of);
    });
  });
  return Forms;
}

static constexpr unsigned Basic = Add | Logic | Shift;
static constexpr unsigned AnyInteger = Basic | Compare | MinMax | Saturate |
                                       Multiply | Divide | Count | Rotate |
                                       Overflow | Freeze;

static constexpr Alphabet Alphabets[] = {
    {"integers", AnyInteger, "tb", {6, 5, 0}},
    {"integers and casts", AnyInteger | Cast, "twb", {2, 3, 0}},
    {"sums and logic", Add | Logic, "t", {0, 1, 1}},
    {"shifts and masks", Logic | Shift, "t", {1, 3, 2}},
    {"shifts and sums", Basic | Multiply, "t", {1, 2, 1}},
    {"bits", Basic | Count | Rotate, "t", {1, 2, 1}},
    {"conditions", Compare, "tb", {1, 2, 2}},
    {"conditions and sums", Add | Compare | Overflow, "tb", {1, 3, 3}},
    {"conditions and masks", Logic | Shift | Compare, "tb", {1, 3, 3}},
    {"bounds", Add | MinMax | Saturate | Compare, "tb", {1, 2, 1}},
    {"casts and shifts", Basic | Cast, "tw", {1, 4, 3}},
    {"casts and products", Add | Multiply | MinMax | Cast, "tw", {1, 2, 2}},
    {"casts and conditions", Logic | Compare | Cast, "twb", {1, 3, 0}},
    {"floats", Sign | Arithmetic | Round | Compare | Freeze, "fb", {1, 2, 1}},
    {"floats and their bits", Sign | Logic | Compare | Cast, "tfb", {1, 2, 0}},
    {"conversions",
     Sign | Arithmetic | Round | MinMax | Cast,
     "twfg",
     {2, 2, 0}},
    {"lanes", Lanes | Cast, "tehv", {3, 6, 0}},
    {"lanes and operations", Lanes | Basic | Cast, "tev", {2, 6, 0}},
    {"halves and operations", Lanes | Add | Logic | MinMax, "th", {0, 2, 1}},
};

ArrayRef<Alphabet> alphabets() { return Alphabets; }

} // namespace iselfuzz::irgen
