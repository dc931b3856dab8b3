#include "fuzzers/mir/Routes.h"

namespace iselfuzz {

using Observer = function_ref<void(Register)>;

bool isPlainType(const MIRTarget &Target, LLT Ty) {
  return Ty == Target.Pointers.front() ||
         (Ty.isScalar() && !isOddType(Ty) && bitsOf(Ty) >= 8 &&
          bitsOf(Ty) <= bitsOf(Target.Word));
}

/// Many lanes repeat a few values, to keep the case short.
static SmallVector<Register> operands(Body &Out, unsigned Count, LLT Ty) {
  constexpr unsigned MostDistinct = 5;
  SmallVector<Register> Values;
  for (unsigned I = 0; I < Count; ++I)
    Values.push_back(I < MostDistinct || (!Ty.isVector() && bitsOf(Ty) > 32)
                         ? Out.operand(Ty)
                         : Values[I % MostDistinct]);
  return Values;
}

static void unmergeInto(Body &Out, LLT Part, Register Value, Observer Observe) {
  auto Parts = Out.B.buildUnmerge(Part, Value);
  unsigned Count = Parts->getNumDefs();
  for (unsigned I = 0; I < Count; ++I)
    if (Count <= 8 || I + 1 == Count || Out.Rng.below(Count) < 5)
      Observe(Parts.getReg(I));
}

static Register extend(Body &Out, LLT Wide, Register Value) {
  unsigned Opcode = TargetOpcode::G_ANYEXT;
  if (Out.varies(0.6))
    Opcode = Out.Rng.pick({TargetOpcode::G_ZEXT, TargetOpcode::G_SEXT});
  return Out.B.buildExtOrTrunc(Opcode, Wide, Value).getReg(0);
}

static constexpr Route Whole = {
    "whole", 3, [](const MIRTarget &, LLT Ty) { return widthOf(Ty) % 8 == 0; },
    [](Body &Out, LLT Ty) { return Out.load(Ty, Out.freshInput(bytesOf(Ty))); },
    [](Body &Out, Register Value, Observer) {
      Out.store(Value, Out.freshOutput(bytesOf(Out.typeOf(Value))));
    }};

/// The type with plain lanes that holds \p Ty.
static LLT roundedUp(LLT Ty) {
  unsigned Least = Ty.isVector() ? 8 : 32;
  return withWidth(Ty, std::max(Least, bit_ceil(widthOf(Ty))));
}

static constexpr Route Widened = {
    "widened", 3,
    [](const MIRTarget &Target, LLT Ty) {
      return !Ty.isPointerOrPointerVector() &&
             widthOf(Ty) < bitsOf(Target.Word) &&
             !isPlainType(Target, Ty.getScalarType());
    },
    [](Body &Out, LLT Ty) {
      return Out.B.buildTrunc(Ty, Out.operand(roundedUp(Ty))).getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      Observe(extend(Out, roundedUp(Out.typeOf(Value)), Value));
    }};

static bool isWideScalar(const MIRTarget &Target, LLT Ty) {
  return Ty.isScalar() && bitsOf(Ty) > bitsOf(Target.Word);
}

/// The scalar of whole words that holds \p Ty.
static LLT inWords(const Body &Out, LLT Ty) {
  return LLT::scalar(alignTo(bitsOf(Ty), bitsOf(Out.Target.Word)));
}

static constexpr Route Words = {
    "words", 3, isWideScalar,
    [](Body &Out, LLT Ty) {
      LLT Word = Out.Target.Word, Wide = inWords(Out, Ty);
      auto Merged = Out.B.buildMergeValues(
          Wide, operands(Out, bitsOf(Wide) / bitsOf(Word), Word));
      return (Wide == Ty ? Merged : Out.B.buildTrunc(Ty, Merged)).getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      LLT Ty = Out.typeOf(Value), Wide = inWords(Out, Ty);
      unmergeInto(Out, Out.Target.Word,
                  Wide == Ty ? Value : extend(Out, Wide, Value), Observe);
    }};

/// Cut from a power of two, which is all that some legalizers can split.
static constexpr Route Padded = {"padded", 1,
                                 [](const MIRTarget &Target, LLT Ty) {
                                   return isWideScalar(Target, Ty) &&
                                          isOddType(Ty) && bitsOf(Ty) > 128;
                                 },
                                 Widened.Build, Widened.TakeApart};

/// With shifts, as a front end would.
static constexpr Route Shifted = {
    "shifted", 0.7,
    [](const MIRTarget &Target, LLT Ty) {
      return isWideScalar(Target, Ty) && bitsOf(Ty) <= 3 * bitsOf(Target.Word);
    },
    [](Body &Out, LLT Ty) {
      LLT Word = Out.Target.Word;
      auto Sum = Out.B.buildZExt(Ty, Out.operand(Word));
      for (unsigned At = bitsOf(Word); At < bitsOf(Ty); At += bitsOf(Word)) {
        auto Next = Out.B.buildZExt(Ty, Out.operand(Word));
        Sum = Out.B.buildOr(Ty, Sum,
                            Out.B.buildShl(Ty, Next, Out.constant(Word, At)));
      }
      return Sum.getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      LLT Word = Out.Target.Word, Ty = Out.typeOf(Value);
      Observe(Out.B.buildTrunc(Word, Value).getReg(0));
      for (unsigned At = bitsOf(Word); At < bitsOf(Ty); At += bitsOf(Word)) {
        auto High = Out.B.buildLShr(Ty, Value, Out.constant(Word, At));
        Observe(Out.B.buildTrunc(Word, High).getReg(0));
      }
    }};

static constexpr Route Lanes = {
    "lanes", 2, [](const MIRTarget &, LLT Ty) { return Ty.isVector(); },
    [](Body &Out, LLT Ty) {
      return Out.B
          .buildBuildVector(Ty, operands(Out, lanesOf(Ty), Ty.getScalarType()))
          .getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      unmergeInto(Out, Out.typeOf(Value).getScalarType(), Value, Observe);
    }};

static constexpr Route Halves = {
    "halves", 0.7,
    [](const MIRTarget &, LLT Ty) {
      return lanesOf(Ty) > 2 && lanesOf(Ty) % 2 == 0;
    },
    [](Body &Out, LLT Ty) {
      return Out.B.buildConcatVectors(Ty, operands(Out, 2, Ty.divide(2)))
          .getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      unmergeInto(Out, Out.typeOf(Value).divide(2), Value, Observe);
    }};

static constexpr Route Packed = {
    "packed", 0.7,
    [](const MIRTarget &, LLT Ty) {
      return Ty.isVector() && !Ty.isPointerVector() && bitsOf(Ty) <= 256;
    },
    [](Body &Out, LLT Ty) {
      return Out.B.buildBitcast(Ty, Out.operand(LLT::scalar(bitsOf(Ty))))
          .getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      LLT Bits = LLT::scalar(bitsOf(Out.typeOf(Value)));
      Observe(Out.B.buildBitcast(Bits, Value).getReg(0));
    }};

static constexpr Route Integers = {
    "integers", 1,
    [](const MIRTarget &Target, LLT Ty) {
      return Ty.isPointerOrPointerVector() && Target.isIntegral(Ty);
    },
    [](Body &Out, LLT Ty) {
      return Out.B.buildIntToPtr(Ty, Out.operand(withWidth(Ty, widthOf(Ty))))
          .getReg(0);
    },
    [](Body &Out, Register Value, Observer Observe) {
      LLT Ty = Out.typeOf(Value);
      Observe(Out.B.buildPtrToInt(withWidth(Ty, widthOf(Ty)), Value).getReg(0));
    }};

ArrayRef<Route> routes() {
  static constexpr Route All[] = {Whole, Widened, Words,  Padded,  Shifted,
                                  Lanes, Halves,  Packed, Integers};
  return All;
}

} // namespace iselfuzz
