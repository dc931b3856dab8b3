#include "oracles/execution/HelperCheck.h"

#include "oracles/execution/Probe.h"
#include "support/Breakdown.h"
#include "target/exec/Arena.h"
#include "target/ir/IRText.h"
#include "target/profile/Backend.h"

#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

namespace {
/// Converts a number from the type From to Tested, takes it through memory, and
/// converts it to Real.
struct RoundTrip {
  StringRef From, There, Tested, Back, Real;
};
} // namespace

// clang-format off
static constexpr RoundTrip Trips[] = {
    {"float", "fptrunc", "half", "fpext", "float"},
    {"double", "fptrunc", "half", "fpext", "double"},
    {"fp128", "fptrunc", "half", "fpext", "float"},
    {"i64", "uitofp", "half", "fpext", "float"},
    {"i128", "sitofp", "half", "fpext", "float"},
    {"float", "fptrunc", "bfloat", "fpext", "float"},
    {"double", "fptrunc", "bfloat", "fpext", "double"},
    {"fp128", "fptrunc", "bfloat", "fpext", "float"},
    {"i64", "uitofp", "bfloat", "fpext", "float"},
    {"double", "fpext", "fp128", "fptrunc", "double"},
    {"i64", "uitofp", "fp128", "fptrunc", "double"},
    {"double", "fptosi", "i64", "sitofp", "double"},
    {"double", "fptosi", "i128", "sitofp", "double"},
    {"float", "bitcast", "float", "bitcast", "float"},
    {"double", "bitcast", "double", "bitcast", "double"}};
// clang-format on

static constexpr uint8_t Dividend = 14, Divisor = 5;

/// The remainder needs a helper everywhere.
static constexpr const char *ProbeText = R"(
define void @probe(ptr %in, ptr %out) nounwind {{
  %slot = alloca {0}
  %first = alloca {5}
  %byte = load i8, ptr %in
  %made = {6} i8 %byte to {5}
  store volatile {5} %made, ptr %first
  %opaque = load volatile {5}, ptr %first
  %there = {2} {5} %opaque to {0}
  store volatile {0} %there, ptr %slot
  %kept = load volatile {0}, ptr %slot
  %back = {3} {0} %kept to {1}
  %rest = frem {1} %back, {4}.0
  %result = fptoui {1} %rest to i8
  store i8 %result, ptr %out
  ret void
}
)";

/// A probe that cannot be built or loaded shows nothing.
static bool failsProbe(const RoundTrip &Trip, const TargetSpec &Target,
                       Compiler &Tools, Runner &Machine) {
  std::string Text = formatv(ProbeText, Trip.Tested, Trip.Real, Trip.There,
                             Trip.Back, unsigned(Divisor), Trip.From,
                             Trip.From.starts_with("i") ? "zext" : "uitofp");
  MachineCall Call{.WriteBefore = {{arena::Arguments, {Dividend}}},
                   .ReadAfter = {{arena::Result, 1}}};
  auto Ran = runProbe(Text, Call, Target, Tools, Machine);
  return Ran && (Ran->End == MachineResult::Ending::Faulted ||
                 (Ran->End == MachineResult::Ending::Returned &&
                  Ran->Read[0][0] != Dividend % Divisor));
}

static bool callsHelper(StringRef Object, const Module &Source) {
  auto File = expectedToOptional(
      object::ObjectFile::createELFObjectFile({Object, "object"}));
  return File && any_of((*File)->symbols(), [&](object::ELFSymbolRef Symbol) {
           StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
           return (cantFail(Symbol.getFlags()) &
                   object::SymbolRef::SF_Undefined) &&
                  !Name.empty() && !Source.getNamedValue(Name);
         });
}

Expected<StringRef> HelperCheck::findMispassedType(const CompiledCode &Code,
                                                   Runner &Machine) {
  const TargetSpec &Target = Code.Options.Target;
  const Module &Source = *Code.Tested.Reference->getParent();
  if (!Target.Recipe || dataLayoutOf(Target).getPointerSizeInBits() < 32 ||
      !callsHelper(Code.Object, Source))
    return "";
  auto [Types, IsNew] = Mispassed.try_emplace(Target.machineKey());
  if (IsNew)
    for (const RoundTrip &Trip : Trips)
      if (failsProbe(Trip, Target, Tools, Machine))
        Types->second.push_back(Trip.Tested);
  if (Error Broken = checkForBreakdown())
    return Broken;
  std::string Text = Types->second.empty() ? "" : printIR(Source);
  // An operation on a narrower type may call a helper for either of these.
  for (StringRef Type : Types->second)
    if (Type == "float" || Type == "double" || StringRef(Text).contains(Type))
      return Type;
  return "";
}

} // namespace iselfuzz
