// Passes that leave the program alone, and simplify its flags and its input.

#include "target/profile/TargetChoice.h"
#include "triage/reduce/passes/Passes.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace iselfuzz {

/// The feature sets of \p Target's profile, if that is installed.
static std::vector<TargetSpec> featureSets(const TargetSpec &Target) {
  return expectedToOptional(
             chooseTargets(Target.Name, {.TripleName = Target.TripleName}))
      .value_or(std::vector<TargetSpec>());
}

/// The ABI and the runner follow the processor and the options.
static void setTarget(FailingCase &Failing, StringRef CPU, StringRef Features,
                      ArrayRef<std::string> LlcOptions) {
  TargetSpec &Old = Failing.Target;
  std::optional<TargetSpec> New =
      expectedToOptional(retarget(Old, CPU, Features, LlcOptions));
  if (!New ||
      (Failing.Seen.miscompile() && Old.isExecuted() && !New->isExecuted()))
    return;
  for (const TargetSpec &Set : featureSets(Old))
    if (Set.CPU == New->CPU && Set.Features == New->Features)
      New->FeatureSet = Set.FeatureSet;
  Old = std::move(*New);
}

void simplifyProcessor(FailingCase &Failing, Picker &Pick) {
  const TargetSpec &Target = Failing.Target;
  if (Target.CPU.empty())
    return;
  std::vector<TargetSpec> Sets = featureSets(Target);
  std::vector<std::string> Simpler;
  // Without -mcpu a GPU backend compiles for no machine that anybody has.
  if (Sets.empty() || Sets[0].CPU.empty() || Sets[0].isExecuted())
    Simpler.emplace_back();
  for (const TargetSpec &Set : Sets)
    Simpler.push_back(Set.CPU);
  for (const std::string &CPU :
       make_range(Simpler.begin(), find(Simpler, Target.CPU)))
    if (Pick())
      return setTarget(Failing, CPU, Target.Features, Target.LlcOptions);
}

/// And llc's options, which switch parts of the backend as features do.
void dropFeatures(FailingCase &Failing, Picker &Pick) {
  SmallVector<StringRef> Kept;
  for (StringRef Feature : split(Failing.Target.Features, ','))
    if (!Feature.empty() && !Pick())
      Kept.push_back(Feature);
  const TargetSpec &Target = Failing.Target;
  std::vector<std::string> Options = Target.LlcOptions;
  erase_if(Options, [&](StringRef) { return Pick(); });
  if (std::string Fewer = join(Kept, ",");
      Fewer != Target.Features || Options != Target.LlcOptions)
    setTarget(Failing, Target.CPU, Fewer, Options);
}

void lowerLevel(FailingCase &Failing, Picker &Pick) {
  for (unsigned Level : seq(Failing.OptLevel))
    if (Pick())
      Failing.OptLevel = Level;
}

/// Calls \p Visit on each lane of the arguments that is no pointer.
static void forEachNumber(CallInput &Input,
                          function_ref<void(Lane &, Type *)> Visit) {
  for (RefValue &Given : Input.Arguments)
    for (auto [Each, Ty] : zip(Given.Lanes, laneTypes(Given.Ty)))
      if (!Ty->isPointerTy())
        Visit(Each, Ty);
}

void zeroInput(CallInput &Input, Picker &Pick) {
  forEachNumber(Input, [&](Lane &Number, Type *) {
    if (!Number.Bits.isZero() && Pick())
      Number = Lane::exactly(APInt::getZero(Number.width()));
  });
  for (Buffer &Memory : Input.Buffers) {
    constexpr size_t MaxPieces = 8;
    MutableArrayRef<uint8_t> Rest = Memory.Bytes;
    size_t Size = alignTo(divideCeil(Rest.size(), MaxPieces), 8);
    while (!Rest.empty()) {
      MutableArrayRef<uint8_t> Piece = Rest.take_front(Size);
      if (any_of(Piece, [](uint8_t Byte) { return Byte; }) && Pick())
        std::ranges::fill(Piece, 0);
      Rest = Rest.drop_front(Piece.size());
    }
  }
}

/// The values that are simpler than \p Now, but for zero.
static SmallVector<APInt> simplerNumbers(const APInt &Now, Type *Ty) {
  if (Now.isZero())
    return {};
  unsigned Width = Now.getBitWidth();
  SmallVector<APInt> Simpler;
  if (Ty->isIntegerTy())
    Simpler = {APInt(Width, 1), APInt::getAllOnes(Width),
               APInt::getSignedMinValue(Width)};
  else
    Simpler = {APFloat::getOne(Ty->getFltSemantics()).bitcastToAPInt()};
  Simpler.erase(find(Simpler, Now), Simpler.end());
  return Simpler;
}

void simplifyArguments(CallInput &Input, Picker &Pick) {
  forEachNumber(Input, [&](Lane &Number, Type *Ty) {
    for (const APInt &Simpler : simplerNumbers(Number.Bits, Ty))
      if (Pick())
        Number = Lane::exactly(Simpler);
  });
}

/// Drops a buffer, or else cuts bytes from either end of it.
void shortenBuffers(CallInput &Input, Picker &Pick) {
  erase_if(Input.Buffers, [&](const Buffer &Memory) {
    return Memory.Global.empty() && Pick();
  });
  for (Buffer &Memory : Input.Buffers) {
    std::vector<uint8_t> &Bytes = Memory.Bytes;
    if (!Memory.Global.empty())
      continue;
    for (size_t Cut = bit_floor(Bytes.size()); Cut >= 4; Cut /= 2) {
      if (Pick())
        return Bytes.resize(Bytes.size() - Cut);
      if (Pick()) {
        Bytes.erase(Bytes.begin(), Bytes.begin() + Cut);
        Memory.Address += Cut;
        return;
      }
    }
  }
}

} // namespace iselfuzz
