#include "target/source/Clang.h"

#include "target/ir/IRLimits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

#include <csignal>

namespace iselfuzz {

Expected<std::string> findClang() {
  std::string Name = "clang-" + utostr(LLVM_VERSION_MAJOR);
  SmallString<128> Real;
  auto Found = expectedToOptional(findProgram(Name));
  if (!Found || sys::fs::real_path(*Found, Real))
    return createStringError("the program " + Name +
                             ", which was not found; install the package of "
                             "that name");
  return std::string(Real);
}

CommandWords processorFlags(const TargetSpec &Target) {
  CommandWords Flags;
  // The driver spells these differently for each architecture.
  auto PassOn = [&](const char *Flag, StringRef Value) {
    if (!Value.empty())
      append_range(Flags,
                   CommandWords{"-Xclang", Flag, "-Xclang", Value.str()});
  };
  PassOn("-target-cpu", Target.CPU);
  for (StringRef Feature : split(Target.Features, ','))
    PassOn("-target-feature", Feature);
  return Flags;
}

Expected<std::string> runClang(const CommandWords &Flags) {
  constexpr Budget Limits{.CpuSeconds = 60, .MemoryMiB = 4096};
  Expected<std::string> Clang = findClang();
  if (!Clang)
    return createStringError("C and C++ need " + toString(Clang.takeError()));
  CommandWords Command{*Clang};
  append_range(Command, Flags);
  append_range(Command,
               CommandWords{"-w", "-Qunused-arguments", "-ferror-limit=3",
                            "-fno-crash-diagnostics", "-fno-color-diagnostics",
                            "-fno-lto", "-S", "-emit-llvm", "-o", "-"});
  Expected<ProgramResult> Run = runProgram(Command, "", Limits);
  if (!Run)
    return Run.takeError();
  if (Run->End.Signal == SIGXCPU)
    return createStringError(
        formatv("clang takes more than {0:f0} seconds", Limits.CpuSeconds));
  if (!Run->End.succeeded())
    return createStringError("clang ends with " + Run->End.describe() + ":\n" +
                             StringRef(Run->End.Errors).trim());
  if (Run->Output.size() > limits::FileBytes)
    return createStringError(formatv("clang makes more than {0} MiB of IR",
                                     limits::FileBytes >> 20));
  return std::move(Run->Output);
}

namespace {
/// How Debian names an architecture, and the folder in /usr of its cross files.
struct DebianPort {
  StringRef Name, Folder;
};
} // namespace

static DebianPort portOf(const Triple &Machine) {
  switch (Machine.getArch()) {
  case Triple::aarch64:
    return {"arm64", "aarch64-linux-gnu"};
  case Triple::arm:
  case Triple::thumb:
    if (Machine.getEnvironmentName().ends_with("hf"))
      return {"armhf", "arm-linux-gnueabihf"};
    return {"armel", "arm-linux-gnueabi"};
  case Triple::mips:
    return {"mips", "mips-linux-gnu"};
  case Triple::mipsel:
    return {"mipsel", "mipsel-linux-gnu"};
  case Triple::mips64:
    return {"mips64", "mips64-linux-gnuabi64"};
  case Triple::mips64el:
    return {"mips64el", "mips64el-linux-gnuabi64"};
  case Triple::ppc:
    return {"powerpc", "powerpc-linux-gnu"};
  case Triple::ppc64:
    return {"ppc64", "powerpc64-linux-gnu"};
  case Triple::ppc64le:
    return {"ppc64el", "powerpc64le-linux-gnu"};
  case Triple::riscv64:
    return {"riscv64", "riscv64-linux-gnu"};
  case Triple::sparcv9:
    return {"sparc64", "sparc64-linux-gnu"};
  case Triple::systemz:
    return {"s390x", "s390x-linux-gnu"};
  case Triple::x86:
    return {"i386", "i686-linux-gnu"};
  case Triple::x86_64:
    return {"amd64", "x86_64-linux-gnu"};
  default:
    return {};
  }
}

CommandWords headerFlags(const Triple &Machine) {
  DebianPort Port = portOf(Machine);
  std::string Folder = ("/usr/" + Port.Folder + "/include").str();
  if (Port.Name.empty() || !sys::fs::exists(Folder + "/stdio.h"))
    return {};
  // Clang looks there only if it also finds a GCC for the target.
  return {"-nostdlibinc", "-idirafter", Folder, "-idirafter", "/usr/include"};
}

std::string adviceOnHeaders(const Triple &Machine, bool IsCxx) {
  constexpr StringLiteral Sysroot = "give clang a --sysroot after '--'";
  DebianPort Port = portOf(Machine);
  if (Port.Name.empty())
    return formatv("for the standard headers of {0}, {1}", Machine.str(),
                   Sysroot);
  return formatv("for the standard headers of {0}, install the Debian package "
                 "{1}-dev-{2}-cross, or {3}",
                 Machine.str(), IsCxx ? "libstdc++-VERSION" : "libc6",
                 Port.Name, Sysroot);
}

} // namespace iselfuzz
