#include "target/arch/Architecture.h"
#include "target/profile/LlcOptions.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

static StringRef needUnderOption(StringRef Name, StringRef Value) {
  return Name == "force-streaming" && isTrue(Value) ? "streaming mode" : "";
}

/// As in the merging forms of SVE's unary operations.
static bool hasPassThrough(const CallBase &Call) {
  return Call.arg_size() > 2 && Call.getType()->isScalableTy() &&
         Call.getArgOperand(0)->getType() == Call.getType() &&
         !Call.getType()->isIntOrIntVectorTy(1) &&
         Call.getArgOperand(1)->getType()->isIntOrIntVectorTy(1);
}

static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // The first operand is a predicate, and inactive lanes are undefined.
  if (Name.starts_with("llvm.aarch64.sve.") && Name.ends_with(".u"))
    for (auto [Bits, IsActive] : zip(Open, Operands[0]))
      if (IsActive.isZero())
        Bits.setAllBits();
  // A reduction of narrow lanes gives an i32, which clang truncates.
  if (Name.consume_front("llvm.aarch64.neon.") &&
      Call.getType()->isIntegerTy() &&
      is_contained({"addv", "maxv", "minv"}, Name.drop_front()))
    Open[0].setBitsFrom(
        std::min(Operands[0][0].getBitWidth(), Open[0].getBitWidth()));
  if (Name == "saddlv" && Operands[0][0].getBitWidth() == 8)
    Open[0].setBitsFrom(std::min(16U, Open[0].getBitWidth()));
  // SME's results depend on the streaming mode.
  return !Name.starts_with("llvm.aarch64.sme.");
}

extern constexpr Architecture AArch64Architecture{
    .Matches = &Triple::isAArch64,
    .UsualABIs = {"aapcs"},
    .NeedUnderOption = needUnderOption,
    .GuaranteesTailCalls = true,
    .IgnoresEABI = true,
    // The backend lowers it for Darwin alone.
    .VaListWords = 0,
    .Vectors = {.Feature = "sve",
                .OptionStem = "aarch64-sve-vector-bits-",
                .Longest = 2048,
                .QemuProperty = "sve-default-vector-length",
                .BitsPerQemuUnit = 8},
    .Intrinsics = {.HasPassThrough = hasPassThrough,
                   .FindOpenBits = findOpenBits}};

} // namespace iselfuzz
