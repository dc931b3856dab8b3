#include "oracles/execution/SimulatorCheck.h"

#include "oracles/execution/GlueCompiler.h"
#include "target/exec/Arena.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static constexpr StringLiteral CopyByte = R"(
define void @iselfuzz_copy_byte(ptr %from, ptr %to) nounwind {
  %byte = load i8, ptr %from
  store i8 %byte, ptr %to
  ret void
}
)";

/// Why \p Code does not copy its byte, or "".
static Expected<std::string> tryCopy(StringRef Code, Runner &Machine) {
  auto Symbols = Machine.load(Code, {});
  if (!Symbols)
    return Symbols.takeError();
  // With two bytes, no fixed answer passes.
  constexpr uint8_t Bytes[] = {0x5A, 0xC3};
  for (uint8_t Byte : Bytes) {
    MachineCall Call{.WriteBefore = {{arena::Arguments, {Byte}}},
                     .ReadAfter = {{arena::Result, 1}}};
    auto Results = Machine.run(Symbols->lookup("iselfuzz_copy_byte"), Call, 1);
    if (!Results)
      return Results.takeError();
    const MachineResult &Ran = Results->front();
    if (Ran.End != MachineResult::Ending::Returned)
      return "it does not return: " + Ran.Reason;
    if (Ran.Read[0][0] != Byte)
      return "it gives 0x" + toHex(Ran.Read[0]) + " for 0x" + toHex(Byte);
  }
  return "";
}

Error checkSimulator(const TargetSpec &Target, Compiler &Tools,
                     Runner &Machine) {
  if (unsigned Width = dataLayoutOf(Target).getPointerSizeInBits(); Width < 32)
    return createStringError(
        formatv("code for {0} cannot be run, since its pointers have {1} bits "
                "and need 32: take the simulator out of its profile",
                Target.label(), Width));
  Expected<CompileResult> Built =
      Tools.compile({CaseKind::IR, CopyByte.str()}, glueOptions(Target));
  if (!Built)
    return Built.takeError();
  if (Built->Failure)
    return Error::success();
  Expected<std::string> Trouble = tryCopy(Built->Output, Machine);
  if (!Trouble)
    return Trouble.takeError();
  if (Trouble->empty())
    return Error::success();
  return createStringError(
      formatv("the simulator {0} fails on a function that copies one byte: "
              "{1}. Either the simulator or the backend is wrong in loads, "
              "stores or calls",
              Target.Simulator.Command[0], *Trouble));
}

} // namespace iselfuzz
