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

static void calls(IRKnobs &Knobs, Random &) {
  Knobs.Tiny = 1;
  // Even odds for each step of a tiny program.
  Knobs.ControlFlow = 2;
  Knobs.CallWeight = 50;
  Knobs.Vector = 0.2;
  Knobs.StackParameters = 0.15;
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

static constexpr IRStyle Styles[] = {
    {"mixed", 57, [](IRKnobs &, Random &) {}},
    {"idioms", 4, idioms},
    {"scalars", 8, scalars},
    {"calls", 3, calls},
    {"branches", 3, branches},
    {"memory", 5, memory},
    {"pointers", 4, pointers},
    {"known bits", 6, knownBits},
    {"short vectors", 5, vectors<64, 128>},
    // Few of these get through GlobalISel, and SelectionDAG needs them all.
    {"long vectors", 4, vectors<128, 512>, /*IsSteered=*/false},
    {"vectors of any size", 2, vectors<16, 1024>, /*IsSteered=*/false},
    {"single lanes", 3, singleLanes},
    {"scalable vectors", 90, scalable, /*IsSteered=*/false, hasScalableVectors},
    {"predicated vectors", 1, predicated, /*IsSteered=*/false, isHosted},
    {"constrained floats", 3, constrained, /*IsSteered=*/false, isHosted},
};

ArrayRef<IRStyle> irStyles() { return Styles; }

} // namespace iselfuzz
