#include "oracles/execution/HelperCheck.h"

#include "oracles/execution/GlueCompiler.h"
#include "support/Breakdown.h"
#include "target/exec/Arena.h"
#include "target/ir/IRText.h"
#include "target/profile/Backend.h"

#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

namespace {
/// Takes 14 from the type Plain to the type Tested, through memory, and back.
struct RoundTrip {
  StringRef Tested, Plain, There, Back;
};
} // namespace

static constexpr RoundTrip Trips[] = {
    {"half", "float", "fptrunc", "fpext"},
    {"half", "double", "fptrunc", "fpext"},
    {"bfloat", "float", "fptrunc", "fpext"},
    {"bfloat", "double", "fptrunc", "fpext"},
    {"fp128", "double", "fpext", "fptrunc"},
    {"i64", "double", "fptosi", "sitofp"},
    {"i128", "double", "fptosi", "sitofp"},
    {"float", "float", "bitcast", "bitcast"},
    {"double", "double", "bitcast", "bitcast"}};

static constexpr uint8_t Dividend = 14, Divisor = 5;

/// The remainder needs a helper everywhere.
static constexpr const char *ProbeText = R"(
define void @probe(ptr %in, ptr %out) nounwind {{
  %slot = alloca {0}
  %byte = load i8, ptr %in
  %plain = uitofp i8 %byte to {1}
  %there = {2} {1} %plain to {0}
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
  std::string Text = formatv(ProbeText, Trip.Tested, Trip.Plain, Trip.There,
                             Trip.Back, unsigned(Divisor));
  auto Built = expectedToOptional(
      Tools.compile({CaseKind::IR, Text}, glueOptions(Target)));
  if (!Built || Built->Failure)
    return false;
  auto Symbols = expectedToOptional(Machine.load(StringRef(Built->Output), {}));
  if (!Symbols)
    return false;
  MachineCall Call{.WriteBefore = {{arena::Arguments, {Dividend}}},
                   .ReadAfter = {{arena::Result, 1}}};
  auto Ran = expectedToOptional(Machine.run(Symbols->lookup("probe"), Call, 1));
  if (!Ran)
    return false;
  const MachineResult &Result = Ran->front();
  return Result.End == MachineResult::Ending::Faulted ||
         (Result.End == MachineResult::Ending::Returned &&
          Result.Read[0][0] != Dividend % Divisor);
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
