#include "target/arch/Architecture.h"
#include "target/profile/LlcOptions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/Regex.h"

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

/// Whether there is no such form, though the overloads allow it. Some of these
/// compile by accident, to code that combines take for something else.
static bool isMistyped(const CallBase &Call) {
  static const Regex Reduces("^[suf](addl?|max|min|maxnm|minnm)v$");
  static const Regex TakesBFloats("^(bf|ld|st)");
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // SVE reduces no predicate, and takes no lane from one.
  if (Name.consume_front("llvm.aarch64.sve."))
    return Call.getType()->isIntegerTy(1) && !Name.starts_with("ptest");
  if (!Name.consume_front("llvm.aarch64.neon."))
    return false;
  bool HasBFloat = any_of(Call.getFunctionType()->subtypes(), [](Type *Ty) {
    return Ty->getScalarType()->isBFloatTy();
  });
  return (HasBFloat && !TakesBFloats.match(Name)) ||
         (Call.getType()->isVectorTy() && Reduces.match(Name));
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
  return !Name.starts_with("llvm.aarch64.sme.") && !isMistyped(Call);
}

/// Shifts, lane numbers and fixed points of Neon come last, but for a pointer.
static bool isUnmarkedImmediate(const CallBase &Call, unsigned Index) {
  static const Regex HasOne("neon\\..*(shru?n|vs[lr]i|fx.*|laneq?|sqshlu)$");
  unsigned Last = Call.arg_size() - 1;
  return Index == Last - Call.getArgOperand(Last)->getType()->isPointerTy() &&
         HasOne.match(Intrinsic::getBaseName(Call.getIntrinsicID()));
}

static bool complete(CallBase &Call, VectorType *Main) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // Nothing checks the lane that Neon loads or stores.
  if (Name.contains("neon.") && Name.ends_with("lane") &&
      Call.mayReadOrWriteMemory()) {
    Use &Lane = Call.getArgOperandUse(Call.arg_size() - 2);
    Lane = ConstantInt::get(Lane->getType(),
                            cast<ConstantInt>(Lane)->getZExtValue() %
                                Main->getElementCount().getKnownMinValue());
  }
  // Vectors with gaps between their lanes are the backend's own business.
  return !Name.contains(".sme.") && !isMistyped(Call) &&
         none_of(Call.getFunctionType()->subtypes(), [](Type *Ty) {
           return isa<ScalableVectorType>(Ty) && !Ty->isIntOrIntVectorTy(1) &&
                  Ty->getPrimitiveSizeInBits().getKnownMinValue() != 128;
         });
}

extern constexpr Architecture AArch64Architecture{
    .Matches = [](const Triple &Machine) { return Machine.isAArch64(); },
    .UsualABIs = {"aapcs"},
    .NeedUnderOption = needUnderOption,
    .GuaranteesTailCalls = true,
    .IgnoresEABI = true,
    // The backend lowers it for Darwin alone.
    .VaListWords = [](const Triple &) { return 0U; },
    .Conventions = [](const Triple &) -> std::vector<CallingConv::ID> {
      using namespace CallingConv;
      return {PreserveMost, PreserveAll, PreserveNone,
              Swift,        SwiftTail,   AArch64_VectorCall};
    },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic", "-code-model=large"};
    },
    // FPSR, by a name that needs no feature.
    .Exceptions =
        [](const Triple &) {
          return ExceptionFlags{"mrs $0, S3_3_C4_C4_1", {0, 1, 2, 3, 4}};
        },
    .Vectors = {.Feature = "sve",
                .OptionStem = "aarch64-sve-vector-bits-",
                .Longest = 2048,
                .QemuProperty = "sve-default-vector-length",
                .BitsPerQemuUnit = 8},
    .Assembly = {.PureInstruction =
                     "^(add|sub|and|or[rn]|eo[rn]|bic|m(ul|add|sub)|[su](mulh|"
                     "div)|[al]sr|lsl|ror|neg|mvn|mov|rev|rbit|cl[sz])"
                     "[[:blank:]]+[$]0(, *([$][0-9]|#?-?[0-9]+))+$",
                 .Example = "sub $0, $1, $2"},
    .Intrinsics = {.IsUnmarkedImmediate = isUnmarkedImmediate,
                   .HasPassThrough = hasPassThrough,
                   .FindOpenBits = findOpenBits,
                   .ScalablePrefix = "llvm.aarch64.sve.",
                   .ShareWithoutScalable = 0.15,
                   .MaxImmediate = 270,
                   .Complete = complete}};

} // namespace iselfuzz
