// Walks through all small expressions on the types that a target has. See
// docs/internals/generators.md.

#include "fuzzers/expressions/ExpressionWriter.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/ir/LegalTypes.h"
#include "fuzzers/ir/Steps.h"
#include "target/profile/ProgramFilter.h"

#include <mutex>

namespace iselfuzz {

using namespace irgen;

/// Most of what a small program costs is the same for any program.
static constexpr unsigned ExpressionsPerProgram = 8;

namespace {

/// The expressions of one alphabet and size, on one kind of type.
struct Space {
  unsigned AlphabetIndex, Operations, Width;
  bool IsVector;
};

/// One of the programs that a space gets in each lap of the walk.
struct Turn {
  Space In;
  unsigned Ordinal, TurnsPerLap;
};

} // namespace

static const Enumeration &enumerationOf(const Space &Wanted) {
  static std::mutex Lock;
  static std::map<std::pair<unsigned, unsigned>, Enumeration> Known;
  std::lock_guard Guard(Lock);
  std::pair Key(Wanted.AlphabetIndex, Wanted.Operations);
  if (!Known.contains(Key))
    Known.try_emplace(Key, alphabets()[Key.first].forms(), Key.second);
  return Known.at(Key);
}

/// The types that Sort::Integer may be. C's integers all count as legal, since
/// every backend must promote or expand them.
static SmallVector<LegalType> typesFor(const Space &Wanted,
                                       ArrayRef<LegalType> Legal) {
  const Alphabet &Letters = alphabets()[Wanted.AlphabetIndex];
  bool MovesLanes = Letters.has(Sort::Lane) || Letters.has(Sort::Half);
  bool HasFloats = Letters.has(Sort::Float);
  if (Wanted.Width == 64 && (Letters.has(Sort::WideFloat) ||
                             (Letters.has(Sort::Wide) && Wanted.IsVector)))
    return {};
  if (!Wanted.IsVector && !HasFloats && !MovesLanes)
    return {{Wanted.Width}};
  SmallVector<LegalType> Types;
  for (LegalType Each : Legal) {
    if (Each.IsFloat != HasFloats || (Each.Lanes > 1) != Wanted.IsVector ||
        (MovesLanes &&
         (Each.IsScalable || Each.Lanes * Each.Width < 64 || !Wanted.IsVector)))
      continue;
    // The narrow or the wide type fills the register.
    if (Each.Width == Wanted.Width ||
        (Each.Width == 2 * Wanted.Width && Letters.has(Sort::Wide) &&
         Wanted.IsVector && (!HasFloats || Wanted.Width == 32)))
      Types.push_back({Wanted.Width, false, Each.Lanes, Each.IsScalable});
  }
  return Types;
}

static std::vector<Turn> lapOf(ArrayRef<LegalType> Legal) {
  std::vector<Turn> Lap;
  for (unsigned Index : seq<unsigned>(alphabets().size()))
    for (unsigned Operations : {2, 3, 4})
      for (unsigned Width : {8, 16, 32, 64})
        for (bool IsVector : {false, true}) {
          Space Next{Index, Operations, Width, IsVector};
          if (typesFor(Next, Legal).empty())
            continue;
          unsigned Turns = alphabets()[Index].Turns[Operations - 2] *
                           (!IsVector && Width >= 32 ? 2 : 1);
          for (unsigned Ordinal : seq(Turns))
            Lap.push_back({Next, Ordinal, Turns});
        }
  return Lap;
}

/// Returns how many of its expressions the profile allows.
static unsigned writeProgram(Draft &D, ArrayRef<Turn> Lap,
                             ArrayRef<LegalType> Legal, uint64_t Key,
                             uint64_t Position) {
  auto [In, Ordinal, TurnsPerLap] = Lap[permute(Position, Lap.size(), Key)];
  uint64_t First =
      (Position / Lap.size() * TurnsPerLap + Ordinal) * ExpressionsPerProgram;
  for (unsigned Part :
       {In.AlphabetIndex, In.Operations, In.Width, unsigned(In.IsVector)})
    Key = Random::deriveSeed(Key, Part);

  const Alphabet &Letters = alphabets()[In.AlphabetIndex];
  SmallVector<LegalType> Types = typesFor(In, Legal);
  Type *Base = D.Rng.pick(Types).in(D.B.getContext());
  if (D.Knobs.Limits && !D.Knobs.Limits->has(Base) &&
      (Letters.Sorts == "t" || Letters.Sorts == "tb") &&
      D.Types.mayPick(Divisible))
    Base = D.Types.pick(Divisible.scalars());
  bool Quadruples = In.Width <= 16 && !Letters.has(Sort::Float) &&
                    laneCount(Base) * In.Width <= 128 && D.Rng.chance(0.3);
  ExpressionWriter Writer(D, Base, Quadruples ? 4 : 2);
  const Enumeration &All = enumerationOf(In);
  unsigned Written = 0;
  // Without stores, a program has room for one result.
  for (unsigned Step = 0;
       Step != ExpressionsPerProgram && (D.Knobs.UsesMemory || Written == 0);
       ++Step)
    Written += Writer.write(All[permute(First + Step, All.size(), Key)],
                            Step + 1 == ExpressionsPerProgram);
  return Written;
}

static Expected<std::vector<Program>>
generateExpressions(const GeneratorRequest &Request, Worker &Host) {
  IRKnobs Knobs{.Operations = 5,
                .NativeProgram = 1,
                .Probed = 0.2,
                .ExtraUse = 0.06,
                .Unguarded = 0.5,
                .Reuse = 0.2,
                .LoadedOperand = 0.08,
                .SplatOperand = 0.06,
                .KnownBitsOperands = 0.2,
                .Piecewise = 0,
                .NonSplat = 0.25,
                .Volatile = 0,
                .Global = 0,
                .StackParameters = 0};
  Knobs.OtherAddressSpace = Knobs.AddressSpaceCast = 0;
  Knobs.aimAt(Request.Target, Request.LLVMVersion);
  bool MayScale = Knobs.IsHosted && !Request.Target.Semantics.VScales.empty();
  auto Legal = legalTypesOf(Request.Target, MayScale, Host);
  if (!Legal)
    return Legal.takeError();
  std::vector<Turn> Lap = lapOf(*Legal);
  Walk Along = Request.Along.value_or(Walk{.Key = Request.Seed});
  return generateIRPrograms(Request, Knobs, [&](Draft &D, unsigned Index) {
    uint64_t Position = Along.First + Index * Along.Stride;
    // A narrow profile rules out most positions, and gets others by chance.
    constexpr unsigned Tries = 24;
    unsigned Enough = D.Knobs.UsesMemory ? ExpressionsPerProgram / 2 : 1;
    unsigned Written = 0;
    for (unsigned Try = 0; Try != Tries && Written < Enough; ++Try) {
      Written += writeProgram(D, Lap, *Legal, Along.Key, Position);
      Position = D.Rng.below(UINT32_MAX);
    }
    if (Written == 0)
      emitAnyOperation(D);
  });
}

extern constexpr Generator ExpressionGenerator{
    .Name = "expressions",
    .Generate = generateExpressions,
    .Cost = 2,
    .Share = 1.25,
    .Makes = makesAFew<generateExpressions>};

} // namespace iselfuzz
