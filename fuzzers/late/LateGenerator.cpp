// Programs for the passes that come after selection.

#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/ir/Steps.h"
#include "fuzzers/late/Routine.h"

namespace iselfuzz {

using namespace irgen;

// clang-format off
static constexpr RoutineStyle Styles[] = {
  // Spills, rematerialisation, coalescing and copy propagation.
  {.Variables = {10, 36}, .Statements = {5, 10}, .Pointers = {0, 1}, .StackObjects = {0, 1},
   .Compute = 6, .Copy = 4, .Select = 1, .Access = 1, .Advance = 0.3,
   .Call = 2, .Branch = 1.5, .Loop = 2.5, .Temporary = 0},
  // Merging and pairing of accesses, and addressing modes.
  {.Variables = {3, 6}, .Statements = {3, 7}, .Pointers = {1, 3}, .StackObjects = {0, 0},
   .Compute = 1, .Copy = 0.2, .Select = 0.3, .Access = 8, .Advance = 2.5,
   .Call = 0.2, .Branch = 0.7, .Loop = 1.2, .Temporary = 0.2},
  // Frame lowering, stack colouring and shrink-wrapping.
  {.Variables = {2, 12}, .Statements = {3, 6}, .Pointers = {0, 0}, .StackObjects = {1, 3},
   .Compute = 1, .Copy = 0.2, .Select = 0.3, .Access = 5, .Advance = 0,
   .Call = 2.5, .Branch = 1, .Loop = 0.7, .Temporary = 1.2},
  // Tail merging and duplication, if-conversion and conditional compares.
  {.Variables = {3, 6}, .Statements = {2, 5}, .Pointers = {0, 1}, .StackObjects = {0, 0},
   .Compute = 5, .Copy = 1, .Select = 1, .Access = 1.2, .Advance = 0.3,
   .Call = 0.4, .Branch = 8, .Loop = 0.7, .Temporary = 0},
  // Compares that fold into arithmetic, and flags that stay live.
  {.Variables = {3, 5}, .Statements = {5, 12}, .Pointers = {0, 1}, .StackObjects = {0, 0},
   .Compute = 6, .Copy = 0.3, .Select = 5, .Access = 0.4, .Advance = 0,
   .Call = 0.2, .Branch = 1.2, .Loop = 0.3, .Temporary = 0},
};
// clang-format on

static Expected<std::vector<Program>>
generateLate(const GeneratorRequest &Request, Worker &Host) {
  IRKnobs Knobs{.Operations = 20,
                .NativeProgram = 1,
                .ExtraUse = 0,
                .Piecewise = 0,
                .PoisonLane = 0,
                .Volatile = 0.01,
                .Global = 0,
                .Promise = 0,
                .OptimizeForSize = 0.2,
                .Tuned = 0.4};
  Knobs.OtherAddressSpace = Knobs.AddressSpaceCast = 0;
  Knobs.aimAt(Request.Target, Request.LLVMVersion);
  bool MayScale = Knobs.IsHosted && !Request.Target.Semantics.VScales.empty();
  auto Legal = legalTypesOf(Request.Target, MayScale, Host);
  if (!Legal)
    return Legal.takeError();
  return generateIRPrograms(Request, Knobs, [&](Draft &D, unsigned) {
    if (!D.Knobs.UsesMemory)
      return emitAnyOperation(D);
    Routine(D, Request.Style ? Styles[*Request.Style] : D.Rng.pick(Styles),
            *Legal)
        .write();
  });
}

extern constexpr Generator LateGenerator{
    .Name = "late",
    .Generate = generateLate,
    .Cost = 4,
    .StyleWeights =
        [](const TargetSpec &Target, unsigned) {
          // Where code is not run, only selection's own stages are checked.
          double Weight = Target.isExecuted() ? 1 : 0.25;
          return std::vector(std::size(Styles),
                             Target.Limits.Only.empty() ? Weight : 0);
        },
    // Coverage does not see those passes, so it earns little more than this.
    .Share = 1,
    .Needs = "a profile that has no 'only'",
    .Makes = makesAFew<generateLate>};

} // namespace iselfuzz
