#include "target/arch/Architecture.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

// The list is made by cmake/Architectures.cmake.
extern const Architecture ISELFUZZ_ARCHITECTURES;

const Architecture &architectureOf(const Triple &Machine) {
  static const Architecture Known[] = {ISELFUZZ_ARCHITECTURES}, Other;
  for (const Architecture &Each : Known)
    if (Each.Matches(Machine))
      return Each;
  return Other;
}

Triple::ArchType objectArchOf(const Triple &Machine) {
  if (!Machine.isThumb())
    return Machine.getArch();
  return Machine.isLittleEndian() ? Triple::arm : Triple::armeb;
}

bool isImmediate(const Use &Operand) {
  const auto *Call = dyn_cast<IntrinsicInst>(Operand.getUser());
  if (!Call || !Call->isArgOperand(&Operand))
    return false;
  return Call->paramHasAttr(Operand.getOperandNo(), Attribute::ImmArg) ||
         (Call->getCalledFunction()->isTargetIntrinsic() &&
          architectureOf(Triple(Call->getModule()->getTargetTriple()))
              .Intrinsics.IsUnmarkedImmediate(*Call, Operand.getOperandNo()));
}

} // namespace iselfuzz
