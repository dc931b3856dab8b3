// Single instructions and intrinsics that touch no memory.

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/RecipeTables.h"
#include "fuzzers/ir/Scalable.h"

namespace iselfuzz::irgen {

static Value *laneIndex(Draft &D, Type *Ty) {
  if (D.Rng.chance(0.7))
    return D.B.getInt64(D.Rng.below(laneCount(Ty)));
  if (Ty->isScalableTy() && D.Rng.chance(0.5)) {
    Draft::Scaffolding Hidden(D);
    return D.B.CreateSub(countLanes(D, Ty, D.B.getInt64Ty()), D.B.getInt64(1));
  }
  return D.variable(D.Types.pick(Ints.scalars().widths(2, 128)));
}

static void extractLane(Draft &D, Type *Ty) {
  Value *Vector = D.variable(Ty);
  D.B.CreateExtractElement(Vector, laneIndex(D, Ty));
}

static void insertLane(Draft &D, Type *Ty) {
  Value *Vector = D.operand(Ty);
  Value *Lane = D.operand(Ty->getScalarType());
  D.B.CreateInsertElement(Vector, Lane, laneIndex(D, Ty));
}

/// From a few scalars, which may repeat.
static void buildVector(Draft &D, Type *LaneTy) {
  if (LaneTy->isX86_FP80Ty())
    return;
  unsigned Width = D.layout().getTypeSizeInBits(LaneTy);
  unsigned Count = std::min(D.Types.pickLaneCount(Width), Width > 64 ? 3U : 8U);
  SmallVector<Value *, 8> Scalars = {D.variable(LaneTy)};
  Value *Vector = PoisonValue::get(FixedVectorType::get(LaneTy, Count));
  while (Scalars.size() != Count)
    Scalars.push_back(D.Rng.chance(0.5) ? D.operand(LaneTy)
                                        : D.Rng.pick(Scalars));
  // The vector is partly poison until the last step.
  Draft::Scaffolding Hidden(D);
  for (auto [Lane, Scalar] : enumerate(Scalars))
    Vector = D.B.CreateInsertElement(Vector, Scalar, Lane);
  D.adopt(*cast<Instruction>(Vector));
}

/// Arithmetic on a pointer that is never followed.
static void stepPointer(Draft &D, Type *Ty) {
  Value *Base = D.variable(Ty);
  Type *Like = D.Rng.chance(0.3) ? Ty->getScalarType() : Ty;
  if (!Ty->isVectorTy() && D.Rng.chance(0.15))
    Like = FixedVectorType::get(Ty, D.Types.pickLaneCount(64));
  SmallVector<Value *, 2> Indices = {
      D.operand(D.Types.pickLike(Like, Ints.widths(1, 128)))};
  Type *Element = D.Types.pick(Numbers);
  if (!Element->isScalableTy() && D.Rng.chance(0.2)) {
    Element = StructType::get(D.B.getInt8Ty(), Element);
    Indices.push_back(D.B.getInt32(1));
  }
  D.B.CreateGEP(Element, Base, Indices);
}

static void castAddressSpace(Draft &D, Type *Ty) {
  if (D.Semantics.AddressSpaces.empty())
    return;
  // Most pointers are in space 0, but each cast has code of its own.
  const AddressSpace &From = D.Rng.pick(D.Semantics.AddressSpaces);
  if (From.CastsTo.empty())
    return;
  Value *Pointer = D.variable(Ty->getWithNewType(D.B.getPtrTy(From.Number)));
  D.B.CreateAddrSpaceCast(
      Pointer, Ty->getWithNewType(D.B.getPtrTy(D.Rng.pick(From.CastsTo))));
}

static void maskPointer(Draft &D, Type *Ty) {
  Value *Pointer = D.variable(Ty);
  Value *Mask = D.operand(D.layout().getIndexType(Ty));
  D.B.CreateIntrinsic(Ty, Intrinsic::ptrmask, {Pointer, Mask});
}

static void splitFloat(Draft &D, Type *Ty) {
  Type *ExponentTy = Ty->getWithNewType(D.B.getInt32Ty());
  Value *Parts = D.B.CreateIntrinsic(StructType::get(Ty, ExponentTy),
                                     Intrinsic::frexp, D.variable(Ty));
  D.B.CreateExtractValue(Parts, 0);
  D.B.CreateExtractValue(Parts, 1);
}

static void passThroughAggregate(Draft &D, Type *Ty) {
  Value *Wanted = D.variable(Ty);
  Value *Other = D.operand(D.Types.pick(Numbers.fixed()));
  Type *Pair = StructType::get(Other->getType(), ArrayType::get(Ty, 2));
  Value *Whole = D.B.CreateInsertValue(Constant::getNullValue(Pair), Other, 0);
  Whole = D.B.CreateInsertValue(Whole, Wanted, {1, 1});
  Value *Condition = D.operand(D.B.getInt1Ty());
  Whole = D.B.CreateSelect(Condition, Whole, Constant::getNullValue(Pair));
  D.B.CreateExtractValue(Whole, 0);
  D.B.CreateExtractValue(Whole, {1, 1});
}

/// The same expression twice, one with flags that the other must not inherit.
/// A select chooses between them, or the one with flags is left unused.
static void repeatWithFlags(Draft &D, Type *Ty) {
  auto *Plain = dyn_cast_or_null<Instruction>(D.latest());
  if (!isa_and_present<BinaryOperator, CastInst, CmpInst>(Plain) ||
      Plain->getType() != Ty || Plain->getParent() != D.B.GetInsertBlock())
    Plain = cast<Instruction>(buildPattern(D,
                                           Ty->isFPOrFPVectorTy()
                                               ? "{fadd|fsub|fmul}(x, y)"
                                               : "{add|sub|sub|mul|or}(x, y)",
                                           Ty));
  Instruction *Flagged = Plain->clone();
  addPoisonFlags(*Flagged, D.Rng);
  if (D.Rng.chance(0.5))
    Flagged->insertAfter(Plain);
  else
    Flagged->insertBefore(Plain->getIterator());
  if (D.Rng.chance(0.15))
    return;
  D.B.CreateSelect(D.dares(0.4) ? D.variable(D.B.getInt1Ty()) : D.B.getFalse(),
                   Flagged, Plain);
}

static constexpr TypeSet CheapFloats = Floats.cheapUpTo(256);
static constexpr TypeSet Vectors = AnyType.vectors();

static constexpr Recipe Table[] = {
    // Integers.
    {"add", 14, Ints, "{add|sub}(x, y)"},
    {"multiply", 5, Ints.cheapUpTo(512), "mul(x, y)"},
    {"divide", 4, Divisible, "{udiv|sdiv|urem|srem}(x, y)"},
    {"logic", 13, Ints, "{and|or|xor}(x, y)"},
    {"shift", 5, Ints.cheapUpTo(512), "{shl|lshr|ashr}(x, y)"},
    {"shift by constant", 9, Ints, "{shl|lshr|ashr}(x, K)"},
    {"shift of constant", 1.5, Ints, "{shl|lshr|ashr}({1|-1|C}, x)"},
    {"negate", 3, Ints, "{not(x)|sub({0|0|C}, x)}"},
    {"count bits", 4, Ints.cheapUpTo(512),
     "{ctpop(x)|ctlz(x, bit:0)|cttz(x, bit:0)}"},
    {"swap bytes", 1.5, Ints.widths(16, 512, 16), "bswap(x)"},
    {"reverse bits", 1.2, Ints.cheapUpTo(512), "bitreverse(x)"},
    {"funnel shift", 5, Ints.cheapUpTo(256),
     "{fshl|fshr}(x, {x|y|y}, {z|z|K|C|0|T})"},
    {"abs", 2, Ints, "abs(x, bit:0)"},
    {"min and max", 6, Ints, "{smin|smax|umin|umax}(x, y)"},
    {"three-way compare", 1.5, Ints, "r:{scmp|ucmp}(t:x, y)", 19},
    {"add with overflow", 4, Ints,
     "s={s|u}{add|sub}.with.overflow(x, y);"
     "{overflow(s)|result(s); overflow(s)|select(overflow(s), z, result(s))}"},
    {"multiply with overflow", 2, Ints.cheapUpTo(256),
     "s={s|u}mul.with.overflow(x, y); {|result(s);} overflow(s)"},
    {"saturating add", 4, Ints, "{s|u}{add|sub}.sat(x, y)"},
    {"saturating shift", 1.2, Ints.cheapUpTo(256), "{s|u}shl.sat(x, {y|K})"},
    {"fixed-point multiply", 1.5, MultiBit.cheapUpTo(256),
     "{smul.fix{|.sat|.sat}(x, y, imm:{K|K|0})|"
     "umul.fix{|.sat|.sat}(x, y, imm:{K|K|0|T})}"},
    {"fixed-point divide", 0.5, MultiBit.cheapUpTo(64),
     "{s|u}div.fix{|.sat|.sat}(x, y, imm:{K|K|0})"},

    // Floating point.
    {"fadd", 5, Floats, "{fadd|fsub}(x, y)"},
    {"fmul", 4, Floats, "{fmul|fmul|fdiv}(x, y)"},
    {"frem", 0.5, CheapFloats, "frem(x, y)"},
    {"sign", 4, Floats, "{fneg(x)|fabs(x)|copysign(x, y)}"},
    {"fma", 2, Floats, "{fma|fma|fma|fmuladd}(x, y, z)"},
    {"sqrt", 0.7, Floats, "sqrt(x)"},
    {"round", 2.5, CheapFloats,
     "{floor|ceil|llvm.trunc|rint|nearbyint|round|roundeven}(x)"},
    {"round to integer", 0.6, Floats.scalars(),
     "{{i32|i64}:{lrint|lround}|i64:{llrint|llround}}(t:x)"},
    {"minnum", 3, Floats, "{minnum|maxnum|minimum|maximum}(x, y)"},
    {"minimumnum", 1, Floats, "{minimumnum|maximumnum}(x, y)", 20},
    {"canonicalize", 0.3, Floats, "canonicalize(x)"},
    {"classify", 2, Floats,
     "b:is.fpclass(t:x, imm:{CLASS|CLASS|1|2|3|96|144|264|504|516|519|240})"},
    {"ldexp", 0.8, CheapFloats, "ldexp(x, i32:y)", 17},
    {"frexp", 0.4, CheapFloats, splitFloat, 17},

    // Casts.
    {"extend", 12, Ints.widths(1, 511), "u:{zext|sext}(x)"},
    {"truncate", 8, MultiBit, "d:trunc(x)"},
    {"bitcast", 6, Numbers, "v:bitcast(x)"},
    {"resize float", 3, Floats, "f:fpext(x)"},
    {"integer to float", 3.5, Ints.cheapUpTo(256), "f:{sitofp|uitofp}(x)"},
    {"float to integer", 3, CheapFloats, "r:{fptosi|fptoui}(x)"},
    {"saturating conversion", 2.5, CheapFloats, "r:{fptosi|fptoui}.sat(t:x)"},
    {"pointer to integer", 1, Pointers, "{i|r}:ptrtoint(x)"},
    {"integer to pointer", 0.8, Ints, "p:inttoptr(x)"},
    {"addrspacecast", 7, Pointers, castAddressSpace},

    // Any type.
    {"compare", 12, AnyType, "cmp(x, {y|y|y|0})"},
    {"select", 5, AnyType, "select({c|c|bit:c}, x, y)"},
    {"select by condition", 4, Ints.widths(1, 1),
     "{r|r|f}:select(t:c, {x|C}, {y|D|0})"},
    {"compare and select", 6, AnyType, "select(cmp(x, y), {x|a}, {y|b})"},
    {"freeze", 2, AnyType, "freeze(x)"},
    {"identity", 0.5, AnyType, "x; select(bit:1, x, {x|y})"},
    {"repeat with flags", 3, Numbers, repeatWithFlags},
    {"aggregate", 0.4, AnyType.fixed(), passThroughAggregate},
    {"getelementptr", 1.5, Pointers, stepPointer},
    {"ptrmask", 0.4, Pointers, maskPointer, 18},

    // Vectors.
    {"extractelement", 5, Vectors, extractLane},
    {"insertelement", 4, Vectors, insertLane},
    {"build vector", 2, AnyType.scalars(), buildVector},
    {"splat", 1.5, Vectors, "splat(x)"},
    {"shuffle two", 7, Vectors,
     "{zip|zip|transpose|evens|odds|slide|alternate|blend|insert|permute|"
     "regroup|"
     "scramble|stride|resize}(x, {y|y|y|0})"},
    {"shuffle one", 5, Vectors,
     "{reverse|reverse|slide|broadcast|zip|evens|permute|regroup|scramble|"
     "stride|spread|resize}(x)"},
    {"halve", 2, Vectors, "{low|high|high|even|odd}(x)"},
    {"join", 2, Vectors.cheapUpTo(256), "{concat|concat|interleave}(x, y)"},
    {"vector.reverse", 0.3, Vectors, "vector.reverse(x)", 19},
    {"reduce", 5, Ints.vectors(),
     "vector.reduce.{add|add|mul|and|or|xor|smin|smax|umin|umax}(x)"},
    {"ordered reduce", 0.8, CheapFloats.vectors(),
     "x; vector.reduce.{fadd|fmul}(e:{y|-0.0|0|1}, t:x)"},
    {"reduce to fmin", 0.7, Floats.vectors(), "vector.reduce.{fmin|fmax}(x)"},
    {"reduce to fminimum", 0.5, Floats.vectors(),
     "vector.reduce.{fminimum|fmaximum}(x)", 17},
};

ArrayRef<Recipe> basicOperations() { return Table; }

} // namespace iselfuzz::irgen
