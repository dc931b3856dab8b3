#include "fuzzers/Generator.h"

#include "fuzzers/csmith/Csmith.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/ir/Styles.h"
#include "fuzzers/mir/MIRGenerator.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

static Expected<std::vector<Program>>
generateIR(const GeneratorRequest &Request, Worker &) {
  std::vector<Program> Programs = generateIRPrograms(Request);
  if (Programs.size() < Request.Count)
    return createStringError("cannot generate IR for " +
                             Request.Target.label() +
                             ": its profile leaves out too much");
  return Programs;
}

static std::vector<double> irStyleWeights() {
  auto Weights = map_range(irStyles(), std::mem_fn(&IRStyle::Weight));
  return {Weights.begin(), Weights.end()};
}

static constexpr Generator Generators[] = {
    {.Name = "ir",
     .Generate = generateIR,
     .Mutates = CaseKind::IR,
     .StyleWeights = irStyleWeights},
    {.Name = "mir", .Generate = generateMIR, .Mutates = CaseKind::MIR},
    {.Name = "csmith", .Generate = generateCsmith, .Cost = 100},
};

Expected<const Generator *> findGenerator(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const Generator &Known : Generators) {
    if (Known.Name == Name)
      return &Known;
    Names.push_back(Known.Name);
  }
  return createStringError("unknown generator '" + Name +
                           "'; the generators are " + join(Names, ", "));
}

} // namespace iselfuzz
