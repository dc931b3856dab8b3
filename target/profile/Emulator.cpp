#include "target/profile/Emulator.h"

#include "support/Files.h"
#include "support/Process.h"
#include "target/arch/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <mutex>

namespace iselfuzz {

Expected<std::string> findEmulator(StringRef Name) {
  Expected<std::string> Found = findProgram(Name);
  std::string Newer = resourcePath("libexec/iselfuzz/qemu/" + Name);
  if (Found && sys::fs::can_execute(Newer) &&
      sys::fs::equivalent(*Found, "/usr/bin/" + Name))
    return Newer;
  return Found;
}

bool addCPUProperty(std::vector<std::string> &Emulator, const Twine &Property) {
  auto Flag = find(Emulator, "-cpu");
  if (Flag == Emulator.end() || Flag + 1 == Emulator.end())
    return false;
  // Of two values for one property, the last counts.
  Flag[1] += ("," + Property).str();
  return true;
}

std::string runnerPath(StringRef Runner) {
  return resourcePath("libexec/iselfuzz/runner-" + Runner);
}

/// \p Command starts with an emulator's name. The answers are kept.
static bool succeeds(std::vector<std::string> Command) {
  static std::mutex Lock;
  static StringMap<bool> Answers;
  std::lock_guard Guard(Lock);
  auto [Known, IsNew] = Answers.try_emplace(join(Command, " "));
  if (!IsNew || errorToBool(findEmulator(Command[0]).moveInto(Command[0])))
    return Known->second;
  auto Ran = expectedToOptional(runProgram(Command, "", {.CpuSeconds = 5}));
  return Known->second = Ran && Ran->End.succeeded();
}

bool emulatorStarts(std::vector<std::string> Emulator, StringRef Runner) {
  // With no request, a runner ends at once.
  Emulator.push_back(runnerPath(Runner));
  return succeeds(std::move(Emulator));
}

bool canStep(const TargetSpec &Spec) {
  return !Spec.Emulator.empty() &&
         sys::path::filename(Spec.Emulator[0]).starts_with("qemu-") &&
         succeeds({Spec.Emulator[0], SteppingOption.str(), "-version"});
}

std::vector<std::string> emulatorAt(const TargetSpec &Spec, unsigned VScale) {
  std::vector<std::string> Emulator = Spec.Emulator;
  if (Spec.Semantics.VScales.empty())
    return Emulator;
  const VectorLengths &Vectors =
      architectureOf(Triple(Spec.TripleName)).Vectors;
  unsigned Bits = Vectors.BitsPerVScale *
                  (VScale ? VScale : Spec.Semantics.VScales.front());
  addCPUProperty(Emulator, Vectors.QemuProperty + "=" +
                               Twine(Bits / Vectors.BitsPerQemuUnit));
  return Emulator;
}

} // namespace iselfuzz
