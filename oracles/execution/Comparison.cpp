#include "oracles/execution/Comparison.h"

#include "oracles/core/Effect.h"
#include "oracles/execution/Garbage.h"
#include "oracles/execution/MemoryEffect.h"
#include "oracles/inputs/InputText.h"
#include "oracles/interp/Hosted.h"
#include "support/compat/IR.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

StringMap<uint64_t> externalGlobals(const CallInput &Input) {
  StringMap<uint64_t> Addresses;
  for (const Buffer &Memory : Input.Buffers)
    if (!Memory.Global.empty())
      Addresses[Memory.Global] = Memory.Address;
  return Addresses;
}

StringRef entryFor(const RefOutcome &Reference) {
  return hasExited(Reference) ? libc::ExitingCallerName : CallerName;
}

MemoryRegion Comparison::argumentsFor(StringRef Function,
                                      std::vector<uint8_t> Packed) const {
  Frames.Arguments.write(Packed, 0,
                         APInt(Callee.getDataLayout().getPointerSizeInBits(),
                               Symbols.lookup(Function)));
  return {Frames.Arena.Arguments, std::move(Packed)};
}

MachineCall Comparison::callAt(StringRef Function,
                               const CallInput &Input) const {
  MachineCall Call;
  Call.WriteBefore.push_back(
      argumentsFor(Function, Frames.Arguments.pack(Input.Arguments)));
  for (const Buffer &Memory : Input.Buffers)
    Call.WriteBefore.push_back({Memory.Address, Memory.Bytes});
  Call.ReadAfter.push_back({Frames.Arena.Result, Frames.Result.Size});
  return Call;
}

MachineCall Comparison::callFor(const CallInput &Input,
                                const RefOutcome &Reference) const {
  MachineCall Call = callAt(Callee.getName(), Input);
  Call.OnLargeStack = Reference.NeedsLargeStack;
  for (const Buffer &Memory : Input.Buffers)
    Call.ReadAfter.push_back({Memory.Address, Memory.Bytes.size()});
  for (const auto &[Name, Contents] : Reference.Globals)
    if (uint64_t Address = Symbols.lookup(Name))
      Call.ReadAfter.push_back({Address, Contents.Bytes.size()});
  return Call;
}

/// Whether \p Carried is \p Wanted, extended as \p Attributes promise.
static bool isExtended(const Lane &Wanted, const APInt &Carried,
                       AttributeSet Attributes) {
  if (Wanted.Poison)
    return true;
  if (Attributes.hasAttribute(Attribute::SExt))
    return Wanted.Unspecified.isSignBitSet() ||
           Carried.isSignedIntN(Wanted.width());
  return !Attributes.hasAttribute(Attribute::ZExt) ||
         Wanted.Unspecified.isAllOnes() || Carried.isIntN(Wanted.width());
}

std::optional<Miscompile>
Comparison::compareResult(const RefValue &Wanted,
                          ArrayRef<uint8_t> Bytes) const {
  SmallVector<APInt> Carried = Frames.Result.unpack(Bytes);
  SmallVector<Type *> Types = laneTypes(Wanted.Ty);
  RefValue Actual{.Ty = Wanted.Ty};
  bool Agrees = true, Extended = true;
  for (auto [Allowed, Bits, Ty] : zip(Wanted.Lanes, Carried, Types)) {
    Actual.Lanes.push_back(Lane::exactly(Bits.trunc(Allowed.width())));
    Agrees &= Allowed.allows(Actual.Lanes.back().Bits, Ty);
    Extended &= isExtended(Allowed, Bits, Callee.getAttributes().getRetAttrs());
  }
  if (Agrees && Extended)
    return std::nullopt;
  Miscompile Found{.Expected = formatValue(Wanted),
                   .Actual = formatValue(Actual)};
  Found.Effect =
      Agrees ? "does not extend its result" : describeEffect(Wanted, Actual);
  if (Agrees)
    Found.Actual +=
        " but not extended: 0x" + toString(Carried[0], 16, /*Signed=*/false);
  return Found;
}

/// Shows the span that differs, with ".." for a byte that may be anything.
static std::optional<Miscompile>
compareMemory(const RefBytes &Wanted, ArrayRef<uint8_t> Actual,
              function_ref<std::string(size_t)> Place) {
  constexpr size_t MaxShown = 32;
  size_t First = Actual.size(), Last = 0;
  for (size_t I = 0; I < Actual.size(); ++I)
    if ((Wanted.Bytes[I] ^ Actual[I]) & Wanted.Defined[I]) {
      First = std::min(First, I);
      Last = I;
    }
  if (First > Last || Actual.empty())
    return std::nullopt;
  std::string Start = "at " + Place(First) + ":";
  Miscompile Found{
      .Expected = Start, .Actual = Start, .Shows = Symptom::WrongMemory};
  for (size_t I = First; I <= Last && I < First + MaxShown; ++I) {
    uint8_t Mask = Wanted.Defined[I];
    // Bits that are free are shown as they came out, so as not to stand out.
    uint8_t Right = (Wanted.Bytes[I] & Mask) | (Actual[I] & ~Mask);
    Found.Expected += " " + (Mask ? toHex(Right, true) : "..");
    Found.Actual += " " + toHex(Actual[I], true);
  }
  return Found;
}

/// Shows the first line in which two outputs differ.
static void showAsLines(Miscompile &Found, StringRef Wanted, StringRef Actual) {
  StringRef Shared = Wanted.take_front(
      std::ranges::mismatch(Wanted, Actual).in1 - Wanted.begin());
  size_t Start = Shared.rfind('\n') + 1;
  auto Show = [&](StringRef Output) {
    std::string Line =
        formatv("line {0} of the output: \"", Shared.count('\n') + 1);
    Output = Output.drop_front(Start).rtrim('\0');
    raw_string_ostream(Line).write_escaped(
        Output.take_front(Output.split('\n').first.size() + 1));
    return Line + '"';
  };
  Found.Expected = Show(Wanted);
  Found.Actual = Show(Actual);
}

static std::string describeStatus(ArrayRef<uint8_t> Status) {
  if (Status[0] == 1)
    return "exit(" + utostr(Status[1]) + ")";
  return Status[0] ? "abort()" : "a return";
}

/// Such as "argument 2 + 16", "@g + 4", or failing those the address.
static std::string describeAddress(const Buffer &Memory, size_t Offset,
                                   const CallInput &Input) {
  if (!Memory.Global.empty())
    return formatv("@{0} + {1}", Memory.Global, Offset);
  uint64_t Address = Memory.Address + Offset;
  for (auto [Index, Argument] : enumerate(Input.Arguments)) {
    if (!Argument.Ty->isPointerTy())
      continue;
    uint64_t Pointer = Argument.Lanes[0].Bits.getLimitedValue();
    if (Pointer - Memory.Address <= Memory.Bytes.size())
      return formatv("argument {0} {1} {2}", Index + 1,
                     Address < Pointer ? '-' : '+',
                     AbsoluteDifference(Address, Pointer));
  }
  return formatv("{0:x}", Address);
}

static Miscompile failureToReturn(const RefValue &Wanted,
                                  const MachineResult &Ran) {
  bool Looped = Ran.End == MachineResult::Ending::Looped;
  Symptom Shows = Looped ? Symptom::NoReturn : Symptom::Fault;
  // A runner reports this as a fault, though the code has returned.
  bool Clobbers = StringRef(Ran.Reason).contains("callee-saved");
  return {.Expected = formatValue(Wanted),
          .Actual = Looped ? "no return" : "fault: " + Ran.Reason,
          .Shows = Shows,
          .Effect = Clobbers ? "changes a register that it must preserve"
                             : describeEffect(Shows).str()};
}

std::optional<Miscompile>
Comparison::compare(const CallInput &Input, const RefOutcome &Reference,
                    const MachineResult &Ran,
                    const TargetSemantics &Semantics) const {
  std::optional<Miscompile> Found;
  if (Ran.End == MachineResult::Ending::Returned) {
    auto Read = Ran.Read.begin();
    Found = compareResult(Reference.Result, *Read++);
    for (auto [Index, Before, After] : zip(seq<unsigned>(Input.Buffers.size()),
                                           Input.Buffers, Reference.Buffers)) {
      if (Found)
        break;
      ArrayRef<uint8_t> Actual = *Read++;
      Found = compareMemory(After, Actual, [&](size_t Offset) {
        return describeAddress(Before, Offset, Input);
      });
      if (Found)
        Found->Effect =
            effectOnBuffer(Callee, Input, Semantics, Index, After, Actual);
    }
    for (const auto &[Name, After] : Reference.Globals) {
      if (Found || !Symbols.lookup(Name))
        continue;
      ArrayRef<uint8_t> Actual = *Read++;
      Found = compareMemory(After, Actual, [&](size_t Offset) {
        return formatv("@{0} + {1}", Name, Offset).str();
      });
      if (Found && Name == libc::StatusName && Actual.size() == 2) {
        Found->Expected = describeStatus(After.Bytes);
        Found->Actual = describeStatus(Actual);
      }
      if (Found && Name == libc::OutputName)
        showAsLines(*Found, toStringRef(After.Bytes), toStringRef(Actual));
      if (Found)
        Found->Effect = effectOnGlobal(Name, After, Actual);
    }
  } else {
    Found = failureToReturn(Reference.Result, Ran);
  }
  if (Found)
    Found->Input = formatInput(Input, Callee);
  return Found;
}

std::string Comparison::blameGarbage(const Trial &Try,
                                     const TargetSemantics &Semantics,
                                     Runner &Machine, double CpuSeconds) const {
  MachineCall Call = callFor(Try.Input, Try.Reference);
  return findGarbage(
      Frames.Arguments, Try.Input.Arguments, [&](std::vector<uint8_t> Packed) {
        Call.WriteBefore[0] = argumentsFor(Callee.getName(), std::move(Packed));
        auto Ran = expectedToOptional(Machine.run(
            Symbols.lookup(entryFor(Try.Reference)), Call, CpuSeconds));
        return Ran &&
               !compare(Try.Input, Try.Reference, Ran->front(), Semantics);
      });
}

/// The result of \p Try, with \p OpenBits in each bit that may be anything.
static RefValue sentResult(const Trial &Try, bool OpenBits) {
  RefValue Sent = Try.Reference.Result;
  for (Lane &Each : Sent.Lanes)
    if (Each.Poison)
      Each = Lane::exactly(OpenBits ? APInt::getAllOnes(Each.width())
                                    : APInt::getZero(Each.width()));
    else
      Each = Lane::exactly(OpenBits && !Each.IsNaN ? Each.umax() : Each.Bits);
  return Sent;
}

std::vector<MachineCall> Comparison::echoFor(const Trial &Try) const {
  std::vector<MachineCall> Calls;
  for (bool OpenBits : {false, true}) {
    MachineCall &Call = Calls.emplace_back(callAt(EchoName, Try.Input));
    Call.WriteBefore.push_back({echoResult(Frames.Arena),
                                Frames.Result.pack(sentResult(Try, OpenBits))});
    Call.ReadAfter.push_back(
        {echoArguments(Frames.Arena), Frames.Arguments.Size});
  }
  return Calls;
}

bool Comparison::echoes(const Trial &Try, ArrayRef<MachineResult> Ran) const {
  return Ran.size() == 2 && echoes(Try, false, Ran[0]) &&
         echoes(Try, true, Ran[1]);
}

bool Comparison::echoes(const Trial &Try, bool OpenBits,
                        const MachineResult &Ran) const {
  if (Ran.End != MachineResult::Ending::Returned ||
      compareResult(sentResult(Try, OpenBits), Ran.Read[0]))
    return false;

  SmallVector<APInt> Arrived = Frames.Arguments.unpack(Ran.Read[1]);
  const APInt *Next = Arrived.begin();
  for (auto [Parameter, Argument] : zip(Callee.args(), Try.Input.Arguments))
    for (const Lane &Given : Argument.Lanes) {
      const APInt &Carried = *Next++;
      // The callee sees a byval argument's copy.
      if (Parameter.hasByValAttr() || Given.Poison)
        continue;
      if (!Given.mayBe(Carried.trunc(Given.width())) ||
          !isExtended(Given, Carried, attributesOf(Parameter)))
        return false;
    }
  return true;
}

} // namespace iselfuzz
