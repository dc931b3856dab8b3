#include "target/arch/Architecture.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

static bool isMMX(Type *Ty) {
  return Ty == FixedVectorType::get(Type::getInt64Ty(Ty->getContext()), 1);
}

static bool mayUseX87(const Module &M) {
  bool Is32Bit = Triple(M.getTargetTriple()).isArch32Bit();
  auto IsOnX87 = [&](const Value *V) {
    return Is32Bit ? V->getType()->isFloatingPointTy()
                   : V->getType()->isX86_FP80Ty();
  };
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F), [&](const Instruction &I) {
      return IsOnX87(&I) || any_of(I.operand_values(), IsOnX87) ||
             (Is32Bit &&
              isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(I));
    });
  });
}

static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // These define only the low half, and only if their field lies within it.
  if (Name.consume_front("llvm.x86.sse4a.")) {
    auto Control = [&](unsigned Byte) {
      const APInt &Bits = Name == "extrq"     ? Operands[1][Byte]
                          : Name == "insertq" ? Operands[1][1].lshr(8 * Byte)
                                              : Operands.take_back(2)[Byte][0];
      return Bits.extractBitsAsZExtValue(6, 0);
    };
    Open[1].setAllBits();
    if ((Control(0) ? Control(0) : 64) + Control(1) > 64)
      Open[0].setAllBits();
  }
  // MMX takes over the x87's registers.
  return none_of(Call.getFunctionType()->subtypes(), isMMX) ||
         !mayUseX87(*Call.getModule());
}

extern constexpr Architecture X86Architecture{
    .Matches = &Triple::isX86,
    .GuaranteesTailCalls = true,
    .VaListWords = 3,
    .SilentFeatures = "lzcnt,bmi",
    .Intrinsics = {.MarksImmediates = true, .FindOpenBits = findOpenBits}};

} // namespace iselfuzz
