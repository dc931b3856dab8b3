#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

StringRef optionName(StringRef Option) {
  return Option.ltrim('-').split('=').first;
}

bool isTrue(StringRef Value) {
  return is_contained<StringRef>({"", "1", "true", "True", "TRUE"}, Value);
}

std::optional<StringRef> optionValue(ArrayRef<std::string> Options,
                                     StringRef Name) {
  for (StringRef Option : reverse(Options))
    if (optionName(Option) == Name)
      return Option.split('=').second;
  return std::nullopt;
}

namespace {
struct Refusal {
  /// Separated by spaces. A final '*' stands for any ending.
  StringLiteral Names;
  StringLiteral Reason;
};
} // namespace

static constexpr Refusal Refusals[] = {
    {"mtriple march mcpu mattr", "the target says this"},
    {"global-isel global-isel-abort fast-isel",
     "--selector picks the selector, and GlobalISel never falls back"},
    {"verify-machineinstrs disable-verify verify-each",
     "IR and machine code are always verified"},
    {"start-before start-after stop-before stop-after run-pass passes p "
     "enable-new-pm compile-twice time-compilations",
     "llc's whole pipeline is run, from where a MIR file's properties say"},
    {"x", "a file's extension says what it holds"},
    {"o filetype asm-verbose asm-show-inst show-mc-encoding M I "
     "output-asm-variant preserve-as-comments dwarf-directory split-dwarf-* "
     "discard-value-names simplify-mir",
     "it is about llc's input and output files, and none is written"},
    {"debug debug-only debug-pass debug-pass-manager print-* view-* "
     "filter-print-funcs filter-view-dags stats stats-json save-stats "
     "time-passes* time-trace* pass-remarks* info-output-file",
     "what llc prints is not shown; give it to llc itself"},
};

StringRef whyRefused(StringRef Name) {
  for (const auto &[Names, Reason] : Refusals)
    for (StringRef Pattern : split(Names, ' '))
      if (Pattern.consume_back("*") ? Name.starts_with(Pattern)
                                    : Name == Pattern)
        return Reason;
  return {};
}

Expected<std::string> normalizeLlcOption(StringRef Option) {
  StringRef Name = optionName(Option);
  if (!Option.starts_with("-") || Name.empty() || !all_of(Option, isPrint))
    return createStringError("'" + Option +
                             "' is not of the form -name or -name=value");
  if (StringRef Reason = whyRefused(Name); !Reason.empty())
    return createStringError("llc's option -" + Name +
                             " cannot be given: " + Reason);
  return "-" + Option.ltrim('-').str();
}

std::vector<std::string> targetFlags(const TargetSpec &Target) {
  std::vector<std::string> Flags{"-mtriple=" + Target.TripleName};
  if (!Target.CPU.empty())
    Flags.push_back("-mcpu=" + Target.CPU);
  if (!Target.Features.empty())
    Flags.push_back("-mattr=" + Target.Features);
  if (!Target.ABI.empty() && !optionValue(Target.LlcOptions, "target-abi"))
    Flags.push_back("-target-abi=" + Target.ABI);
  append_range(Flags, Target.LlcOptions);
  return Flags;
}

static bool loosensFloats(StringRef Option) {
  StringRef Name = optionName(Option), Value = Option.split('=').second;
  if (Name == "fp-contract")
    return Value == "fast";
  if (Name.starts_with("denormal-fp-math"))
    return Value != "ieee";
  if (Name == "limit-float-precision" || Name == "nvptx-fma-level")
    return Value != "0";
  if (Name.starts_with("nvptx-prec-"))
    return true;
  return isTrue(Value) &&
         is_contained<StringRef>(
             {"enable-unsafe-fp-math", "enable-no-infs-fp-math",
              "enable-no-nans-fp-math", "enable-no-signed-zeros-fp-math",
              "enable-approx-func-fp-math", "hexagon-fp-fast-convert",
              "amdgpu-codegenprepare-disable-fdiv-expansion"},
             Name);
}

static bool usesFloats(const Module &M) {
  auto IsFloat = [](const Value *V) {
    return V->getType()->isFPOrFPVectorTy();
  };
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F), [&](const Instruction &I) {
      return IsFloat(&I) || any_of(I.operand_values(), IsFloat);
    });
  });
}

StringRef looseFloatOption(const TargetSpec &Target, const Module &M) {
  auto Loose = find_if(Target.LlcOptions, loosensFloats);
  return Loose != Target.LlcOptions.end() && usesFloats(M) ? StringRef(*Loose)
                                                           : "";
}

} // namespace iselfuzz
