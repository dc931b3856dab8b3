#include "triage/evidence/Driver.h"

#include "oracles/execution/Comparison.h"
#include "oracles/execution/GlueCompiler.h"
#include "oracles/execution/StandIns.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "target/exec/ExternalLinker.h"
#include "target/exec/ProcessRunner.h"
#include "target/exec/Wire.h"
#include "target/ir/IRText.h"
#include "target/profile/Emulator.h"
#include "target/versions/OlderIR.h"
#include "triage/evidence/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static constexpr size_t RowBytes = 16;

std::string templatePath(const Twine &Name) {
  return resourcePath("share/iselfuzz/evidence/" + Name);
}

/// Whether a caller that is compiled with \p Options passes the values of \p
/// Try intact.
static bool isSoundCaller(const CompileOptions &Options, const Function &Callee,
                          const Trial &Try, Compiler &Compile,
                          Runner &Machine) {
  auto ObjectOf = [&](const Module &Glue) -> std::string {
    auto Text = expectedToOptional(printIRFor(Compile.Tools.Major, Glue));
    if (!Text)
      return "";
    auto Compiled =
        expectedToOptional(Compile.compile({CaseKind::IR, *Text}, Options));
    return Compiled ? Compiled->Output : "";
  };
  auto Symbols = expectedToOptional(
      Machine.load({ObjectOf(*buildEcho(Callee)),
                    ObjectOf(*buildCaller(Callee, Options.Target))},
                   {}));
  if (!Symbols)
    return false;
  Comparison Calls(Callee, *Symbols, Try.Input.VScale);
  auto Results = expectedToOptional(
      Machine.run(Symbols->lookup(CallerName), Calls.echoFor(Try), 1));
  return Results && Calls.echoes(Try, *Results);
}

/// The caller must be one with which right code would pass.
static Expected<CompileOptions> chooseCaller(const FailingCase &Failing,
                                             const Function &Callee,
                                             const Trial &Try,
                                             Compiler &Compile) {
  auto Machine = startProcessRunner(Failing.Target, Try.Input.VScale);
  if (!Machine)
    return Machine.takeError();
  SmallVector<std::pair<Selector, unsigned>> Choices{{Selector::DAG, 0},
                                                     {Selector::DAG, 2}};
  if (Failing.Seen.blame().IsConvention && !hasDocumentedConvention(Callee))
    Choices.insert(Choices.begin(), {Failing.Which, Failing.OptLevel});
  for (auto [Which, Level] : Choices) {
    CompileOptions Options = glueOptions(Failing.Target, Which, Level);
    if (isSoundCaller(Options, Callee, Try, Compile, **Machine))
      return Options;
  }
  return createStringError("no caller passes these values intact");
}

namespace {
/// Writes the three sources side by side, so that they stay in step.
class DriverWriter {
public:
  DriverWriter(const Function &Callee, const Trial &Try,
               const TargetSpec &Target)
      : Caller(buildCaller(Callee, Target)), Steps(Target), Callee(Callee),
        Frames(Callee, Try.Input.VScale), Try(Try),
        IsWasm(Triple(Target.TripleName).isWasm()) {
    if (auto StandIns = buildStandIns(*Callee.getParent(), /*Clobbers=*/true))
      Linker::linkModules(*Caller, std::move(StandIns));
    if (!IsWasm && any_of(Callee.getParent()->globals(),
                          std::mem_fn(&GlobalValue::isThreadLocal)))
      LinkerScript = "SECTIONS {\n" +
                     threadSections(Triple(Target.TripleName).getArch()) +
                     "} INSERT AFTER .bss;\n";
    layOutInput();
    call();
    showResult();
    showMemory();
  }

  std::unique_ptr<Module> Caller;
  StepWriter Steps;
  std::string Rows, LinkerScript;

private:
  void layOutInput();
  void call();
  void showResult();
  void showMemory();
  void expectBytes(const RefBytes &Wanted, StringRef Place, uint64_t Start);
  void pointTo(StringRef Symbol, const std::string &Pointer);
  Constant *addressOf(const Buffer &Memory);

  const Function &Callee;
  const CallFrames Frames;
  const Trial &Try;
  const bool IsWasm;
  /// A 16-bit machine starts with all its memory, and with garbage in it.
  const bool IsSimulated = arena::isNarrow(Callee.getDataLayout());
};
} // namespace

/// Defines the constant \p Pointer as the address of the case's \p Symbol.
void DriverWriter::pointTo(StringRef Symbol, const std::string &Pointer) {
  Constant *Target = Caller->getFunction(Symbol);
  if (!Target)
    Target = Caller->getOrInsertGlobal(Symbol,
                                       Type::getInt8Ty(Caller->getContext()));
  Caller->insertGlobalVariable(
      new GlobalVariable(Target->getType(), /*isConstant=*/true,
                         GlobalValue::ExternalLinkage, Target, Pointer));
}

/// WebAssembly has no absolute symbols. There an array holds all buffers, and
/// its alignment leaves the linker no choice of its place.
Constant *DriverWriter::addressOf(const Buffer &Memory) {
  LLVMContext &Context = Caller->getContext();
  Type *Byte = Type::getInt8Ty(Context);
  auto Number = [&](uint64_t Value) {
    return ConstantInt::get(Type::getInt64Ty(Context), Value);
  };
  if (!IsWasm)
    return ConstantExpr::getIntToPtr(Number(Memory.Address),
                                     PointerType::getUnqual(Context));
  uint64_t End = 0;
  for (const Buffer &Each : Try.Input.Buffers)
    End = std::max(End, Each.Address + Each.Bytes.size());
  Type *Ty = ArrayType::get(Byte, End + 1 - arena::Buffers);
  auto *All =
      cast<GlobalVariable>(Caller->getOrInsertGlobal("iselfuzz_buffers", Ty));
  All->setInitializer(Constant::getNullValue(Ty));
  All->setAlignment(Align::Constant<arena::Buffers>());
  return ConstantExpr::getGetElementPtr(
      Byte, All, Number(Memory.Address - arena::Buffers));
}

void DriverWriter::layOutInput() {
  for (const wire::Area &Area : wire::WritableAreas)
    if (!IsSimulated && Area.Start != wire::Data.Start)
      Steps.map(Area.Start, Area.Size);
  if (!IsSimulated && LinkerScript.empty())
    Steps.map(wire::Data.Start, wire::Thread.Size + 2 * wire::ControlBlockSize);

  Steps.put(Frames.Arena.Arguments, "arguments",
            Frames.Arguments.pack(Try.Input.Arguments));
  // Code that has a space of its own is not addressed as data is.
  if (IsWasm || Callee.getDataLayout().getProgramAddressSpace() != 0)
    Caller->getOrInsertFunction(Callee.getName(), Callee.getFunctionType());
  pointTo(Callee.getName(), "iselfuzz_function");
  Steps.putPointer(Frames.Arena.Arguments, "iselfuzz_function");

  LLVMContext &Context = Caller->getContext();
  for (auto [Index, Memory] : enumerate(Try.Input.Buffers)) {
    Steps.put(Memory.Address, "buffer" + utostr(Index), Memory.Bytes);
    if (!Memory.Global.empty())
      GlobalAlias::create(Type::getInt8Ty(Context), 0,
                          GlobalValue::ExternalLinkage, Memory.Global,
                          addressOf(Memory), Caller.get());
  }
}

/// The stack is as the runner has it. See docs/internals/runner.md.
void DriverWriter::call() {
  uint64_t Top = Frames.Arena.Stack + Frames.Arena.StackSize;
  if (Try.Reference.NeedsLargeStack) {
    Steps.map(arena::LargeStack, arena::LargeStackSize);
    Top = arena::LargeStack + arena::LargeStackSize;
  }
  constexpr uint64_t GarbageBytes = 8192, CallerFrame = 256;
  if (!IsSimulated)
    Steps.putGarbage(Top - GarbageBytes, GarbageBytes);
  Steps.invoke(entryFor(Try.Reference), Frames.Arena.Arguments,
               Frames.Arena.Result, Top - CallerFrame);
}

static std::string allDigits(const APInt &Bits) {
  std::string Digits = StringRef(toString(Bits, 16, /*Signed=*/false)).lower();
  return std::string(Bits.getBitWidth() / 4 - Digits.size(), '0') + Digits;
}

/// The value, the mask and the NaN's payload for a lane of \p Place.
static std::string laneColumns(const Lane &Wanted, const Slot &Place,
                               const Function &Callee) {
  unsigned Width = 8 * Place.laneBytes();
  APInt Defined =
      Wanted.Poison ? APInt(Wanted.width(), 0) : ~Wanted.Unspecified;
  bool Signed = Callee.hasRetAttribute(Attribute::SExt);
  APInt Value = Signed ? Wanted.Bits.sext(Width) : Wanted.Bits.zext(Width);
  APInt Mask = Signed ? Defined.sext(Width) : Defined.zext(Width);
  if (Callee.hasRetAttribute(Attribute::ZExt) && !Defined.isZero())
    Mask.setBitsFrom(Wanted.width());

  std::string Payload = "-";
  if (Wanted.IsNaN && !Wanted.Poison && Place.Carrier->isFloatingPointTy()) {
    const fltSemantics &Format = Place.Carrier->getFltSemantics();
    APInt Exponent = APFloat::getInf(Format).bitcastToAPInt();
    Value |= Exponent;
    Mask |= Exponent;
    Payload = allDigits(
        APInt::getLowBitsSet(Width, APFloat::semanticsPrecision(Format) - 1));
  }
  return allDigits(Value & Mask) + ' ' + allDigits(Mask) + ' ' + Payload;
}

void DriverWriter::showResult() {
  ArrayRef<Lane> Lanes = Try.Reference.Result.Lanes;
  unsigned Index = 0;
  for (const Slot &Place : Frames.Result.Slots) {
    Steps.show(Frames.Arena.Result + Place.Offset,
               Place.Lanes * Place.laneBytes());
    for (unsigned End = Index + Place.Lanes; Index < End; ++Index)
      Rows += formatv("number {0} result{1}\n",
                      laneColumns(Lanes[Index], Place, Callee),
                      Lanes.size() > 1 ? ", lane " + utostr(Index) : "");
  }
}

void DriverWriter::expectBytes(const RefBytes &Wanted, StringRef Place,
                               uint64_t Start) {
  for (size_t Offset = 0; Offset < Wanted.Bytes.size(); Offset += RowBytes) {
    auto Row = [&](ArrayRef<uint8_t> All) {
      return toHex(All.drop_front(Offset).take_front(RowBytes), true);
    };
    Rows += formatv("bytes {0} {1} - {2} {3:x}\n", Row(Wanted.Bytes),
                    Row(Wanted.Defined), printableLine(Place), Start + Offset);
  }
}

void DriverWriter::showMemory() {
  for (auto [Before, After] : zip(Try.Input.Buffers, Try.Reference.Buffers)) {
    Steps.show(Before.Address, After.Bytes.size());
    if (Before.Global.empty())
      expectBytes(After, "memory at", Before.Address);
    else
      expectBytes(After, "@" + Before.Global + " +", 0);
  }
  for (auto [Index, Global] : enumerate(Try.Reference.Globals)) {
    const auto &[Name, After] = Global;
    std::string Pointer = "iselfuzz_global" + utostr(Index);
    // No relocation gives a thread-local variable's address, but a script does.
    if (const GlobalValue *Own = Callee.getParent()->getNamedValue(Name);
        Own && Own->isThreadLocal() && !IsWasm) {
      LinkerScript += formatv("{0}_at = ABSOLUTE(\"{1}\");\n", Pointer, Name);
      pointTo(Pointer + "_at", Pointer);
    } else {
      pointTo(Name, Pointer);
    }
    Steps.showAt(Pointer, After.Bytes.size());
    expectBytes(After, "@" + Name + " +", 0);
  }
}

Expected<Driver> buildDriver(const FailingCase &Failing, const Function &Callee,
                             const Trial &Try, Compiler &Compile) {
  Driver Made;
  if (Error Failure = chooseCaller(Failing, Callee, Try, Compile)
                          .moveInto(Made.CallerOptions))
    return Failure;

  DriverWriter Writer(Callee, Try, Failing.Target);
  Made.LinkerScript = Writer.LinkerScript;
  // A caller that passes tuples needs an llc as recent as the case does.
  if (errorToBool(printIRFor(OldestLlc, *Writer.Caller).moveInto(Made.Caller)))
    Made.Caller = printIR(*Writer.Caller);
  Made.Emulator = emulatorAt(Failing.Target, Try.Input.VScale);
  if (Error Failure =
          Writer.Steps.finish(!Made.LinkerScript.empty()).moveInto(Made.Start))
    return Failure;
  Made.Expected = "# kind, value, the bits that count, the bits of which a NaN "
                  "needs one, place\n" +
                  Writer.Rows;
  if (Callee.hasLocalLinkage())
    Made.LocalSymbol = Callee.getName();
  Made.Seconds = 2 + Try.Reference.Steps / 1000;
  return Made;
}

} // namespace iselfuzz
