#include "fuzzers/registry/Generators.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

extern const Generator IRGenerator, MIRGenerator, IntrinsicGenerator,
    LoopGenerator, ExpressionGenerator, LateGenerator, PatternGenerator,
    CsmithGenerator;
static constexpr const Generator *Generators[] = {
    &IRGenerator,      &MIRGenerator,        &IntrinsicGenerator,
    &LoopGenerator,    &ExpressionGenerator, &LateGenerator,
    &PatternGenerator, &CsmithGenerator};

Expected<const Generator *> findGenerator(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const Generator *Known : Generators) {
    if (Known->Name == Name)
      return Known;
    Names.push_back(Known->Name);
  }
  return createStringError("unknown generator '" + Name +
                           "'; the generators are " + join(Names, ", "));
}

} // namespace iselfuzz
