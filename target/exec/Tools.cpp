#include "target/exec/Tools.h"

#include "support/Process.h"
#include "target/profile/Emulator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace iselfuzz {

/// Debian's package of \p Program, or "" if it is a user's own.
static std::string packageOf(StringRef Program) {
  if (Program.ends_with("-linux-gnu-ld") && !Program.contains('/'))
    return "binutils-" + Program.drop_back(strlen("-ld")).str();
  return StringSwitch<std::string>(Program)
      .StartsWith("qemu-", "qemu-user")
      .Case("clang++", "clang")
      .Case("ld.lld", "lld")
      .Case("wasm-ld", "lld")
      .Case("node", "nodejs")
      .Case("mspdebug", "mspdebug")
      .Default("");
}

Expected<std::string> findTool(StringRef Name, const TargetSpec &Spec) {
  std::string Package = packageOf(Name);
  if (Package == "clang" || Package == "lld")
    if (auto Same = expectedToOptional(
            findProgram((Name + "-" + Twine(__clang_major__)).str())))
      return *Same;
  Expected<std::string> Found = findEmulator(Name);
  if (Found)
    return Found;
  return createStringError(
      toString(Found.takeError()) + ", which is needed to run code for " +
      Spec.label() +
      (Package.empty() ? "" : ": install the Debian package " + Package));
}

Error runTool(std::vector<std::string> Command, const TargetSpec &Spec) {
  if (Error Failure = findTool(Command[0], Spec).moveInto(Command[0]))
    return Failure;
  auto Ran = runProgram(Command, "", {.CpuSeconds = 120, .MemoryMiB = 4096});
  if (!Ran)
    return Ran.takeError();
  if (Ran->End.succeeded())
    return Error::success();
  constexpr size_t MaxLength = 800;
  return createStringError(
      Command[0] + " ends with " + Ran->End.describe() + ": " +
      StringRef(Ran->End.Errors).take_front(MaxLength).trim());
}

} // namespace iselfuzz
