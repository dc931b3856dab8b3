#include "fuzzers/ir/Styles.h"

namespace iselfuzz {

/// Several operations side by side, on types that fit registers.
static void dense(IRKnobs &Knobs, Random &Rng) {
  Knobs.NativeProgram = 1;
  Knobs.Tiny = 0.3;
  Knobs.Large = 0;
  Knobs.Chain = 0.6;
  Knobs.ControlFlow = 0.02;
  Knobs.LoadedOperand = 0.35;
  Knobs.FloatOperation = Rng.chance(0.35);
}

static void idioms(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0.75;
  Knobs.Tiny = 0.25;
  Knobs.Large = 0;
  Knobs.Chain = 0.5;
  Knobs.Idiom = 0.85;
  Knobs.ControlFlow = 0.04;
}

static void scalars(IRKnobs &Knobs, Random &Rng) {
  dense(Knobs, Rng);
  Knobs.Vector = 0;
  Knobs.ControlFlow = 0.1;
  // Machines with flags fold the compare into the operation.
  Knobs.Probed = 0.3;
  Knobs.MemoryWeight = Rng.pick({1, 1, 8});
}

static void calls(IRKnobs &Knobs, Random &Rng) {
  Knobs.Tiny = 1;
  // Even odds for each step of a tiny program.
  Knobs.ControlFlow = 2;
  Knobs.CallWeight = 50;
  Knobs.Vector = 0.2;
  Knobs.StackParameters = Rng.pick({0.15, 0.15, 0.5});
  Knobs.OtherConvention = Rng.pick({0.25, 0.25, 0.6});
  Knobs.Forwarded = 0.7;
}

static void branches(IRKnobs &Knobs, Random &) {
  Knobs.Tiny = 1;
  Knobs.ControlFlow = 2;
  Knobs.CallWeight = 0;
  Knobs.SwitchWeight = 3;
  Knobs.NativeProgram = 0.3;
}

static void memory(IRKnobs &Knobs, Random &) {
  Knobs.Tiny = 0.9;
  Knobs.Large = 0;
  Knobs.Chain = 0.5;
  Knobs.MemoryWeight = 30;
  Knobs.Promise = 0.3;
}

static void pointers(IRKnobs &Knobs, Random &Rng) {
  Knobs.Tiny = 0.4;
  Knobs.Large = 0;
  Knobs.Chain = 0.3;
  Knobs.Idiom = 0;
  Knobs.PointerOperation = 0.8;
  Knobs.OtherAddressSpace = 0.7;
  Knobs.Vector = Rng.pick({0.0, 0.0, 0.5});
}

/// Each analysis has a case for each operation. This gives the operands
/// something to know, and then asks about the result.
static void knownBits(IRKnobs &Knobs, Random &) {
  Knobs.Tiny = 0.5;
  Knobs.Large = 0;
  Knobs.Chain = 0.2;
  Knobs.Vector = 0.25;
  Knobs.Idiom = 0.25;
  Knobs.ControlFlow = 0;
  Knobs.KnownBitsOperands = 0.6;
  Knobs.Probed = 0.9;
}

template <unsigned LeastBits, unsigned MostBits>
static void vectors(IRKnobs &Knobs, Random &Rng) {
  dense(Knobs, Rng);
  Knobs.Vector = 1;
  Knobs.VectorBits = {LeastBits, MostBits};
  Knobs.CostlyType = 0.3;
  Knobs.Idiom = 0.3;
  Knobs.Masked = Rng.pick({0.0, 0.6});
  Knobs.SplatOperand = 0.25;
  Knobs.ConstantOperand = 0.18;
}

/// The type legalizer has a way of its own for each operation on these.
static void singleLanes(IRKnobs &Knobs, Random &Rng) {
  dense(Knobs, Rng);
  Knobs.Vector = 1;
  Knobs.HasSingleLanes = true;
}

/// SelectionDAG gets through most odd types, so a program may as well try many.
static void oddSideBySide(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0;
  Knobs.Tiny = 0.4;
  Knobs.Large = 0;
  Knobs.Chain = 0.15;
  Knobs.Idiom = 0.15;
  Knobs.ControlFlow = 0;
  Knobs.Piecewise = 0.05;
}

static void wideIntegers(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0;
  Knobs.OddType = 0.9;
  Knobs.WideInteger = 0.85;
  Knobs.Tiny = 1;
  Knobs.Chain = 0.5;
  Knobs.Idiom = 0.2;
  Knobs.Vector = 0.1;
}

/// Most machines promote these, and must then round and keep NaNs with care.
static void smallFloats(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0.7;
  Knobs.Tiny = 0.9;
  Knobs.Large = 0;
  Knobs.Chain = 0.4;
  Knobs.Idiom = 0.25;
  Knobs.FloatOperation = 0.9;
  Knobs.SmallFloat = 0.8;
  Knobs.Constrained = Knobs.IsHosted ? 0.15 : 0;
}

static void floatIdioms(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0.9;
  Knobs.Tiny = 0.8;
  Knobs.Large = 0;
  Knobs.Chain = 0.4;
  Knobs.Idiom = 0.7;
  Knobs.Vector = 0.25;
  Knobs.FloatOperation = 1;
  Knobs.PoisonFlag = 0.35;
}

static void volatileAccesses(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0.85;
  Knobs.Tiny = 1;
  Knobs.Chain = 0.5;
  Knobs.MemoryWeight = 4;
  Knobs.LoadedOperand = 0.6;
  Knobs.Volatile = 0.7;
}

static void scalable(IRKnobs &Knobs, Random &Rng) {
  Knobs.NativeProgram = 0.9;
  Knobs.Tiny = 0.65;
  Knobs.Large = 0.005;
  Knobs.Vector = 0.95;
  Knobs.Scalable = 0.92;
  Knobs.Masked = Rng.pick({0.05, 0.05, 0.5});
  Knobs.Predicated = Rng.pick({0.0, 0.0, 0.8});
  Knobs.FloatOperation = Rng.chance(0.2);
  Knobs.MemoryWeight = Rng.pick({1, 1, 6});
  Knobs.SplatOperand = 0.2;
}

static void predicated(IRKnobs &Knobs, Random &Rng) {
  vectors<64, 256>(Knobs, Rng);
  Knobs.Tiny = 0.8;
  Knobs.Predicated = 0.8;
  Knobs.MemoryWeight = 3;
}

static void constrained(IRKnobs &Knobs, Random &) {
  Knobs.NativeProgram = 0.85;
  Knobs.Large = 0;
  Knobs.FloatOperation = 0.9;
  Knobs.Constrained = 1;
}

static bool hasScalableVectors(const IRKnobs &Knobs,
                               const TargetSemantics &Semantics) {
  return Knobs.IsHosted && !Semantics.VScales.empty();
}

static bool isHosted(const IRKnobs &Knobs, const TargetSemantics &) {
  return Knobs.IsHosted;
}

/// Half of the weight is on ordinary code, which a patch is likeliest to break.
/// The rest follows how many rare miscompiles each style finds in a second.
static constexpr IRStyle Styles[] = {
    {"mixed", 30, [](IRKnobs &, Random &) {}},
    {"idioms", 8, idioms},
    {"float idioms", 7, floatIdioms},
    {"scalars", 9, scalars},
    {"calls", 8, calls},
    {"branches", 3, branches},
    {"memory", 5, memory},
    {"volatile accesses", 3, volatileAccesses},
    {"pointers", 5, pointers},
    {"known bits", 7, knownBits},
    {"wide integers", 6, wideIntegers},
    {"short vectors", 6, vectors<64, 128>},
    {"single lanes", 8, singleLanes},
    // Few of these get through GlobalISel, and SelectionDAG needs them all.
    {"odd types", 14, oddSideBySide, /*IsSteered=*/false},
    {"small floats", 11, smallFloats, /*IsSteered=*/false},
    {"long vectors", 4, vectors<128, 512>, /*IsSteered=*/false},
    {"vectors of any size", 1, vectors<16, 1024>, /*IsSteered=*/false},
    {"scalable vectors", 100, scalable, /*IsSteered=*/false,
     hasScalableVectors},
    {"predicated vectors", 1, predicated, /*IsSteered=*/false, isHosted},
    {"constrained floats", 4, constrained, /*IsSteered=*/false, isHosted},
};

ArrayRef<IRStyle> irStyles() { return Styles; }

} // namespace iselfuzz
