#include "target/compile/OptionCheck.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// How an empty function fails to compile, or "".
static Expected<std::string> tryEmptyFunction(Compiler &Compile,
                                              const CompileOptions &Options) {
  auto Compiled = Compile.compile(
      {CaseKind::IR, "define void @f() {\n  ret void\n}\n"}, Options);
  if (!Compiled)
    return Compiled.takeError();
  if (!Compiled->Failure)
    return "";
  // LLVM's parser of command lines starts its complaints with these.
  for (StringRef Line : split(Compiled->Failure->Log, '\n'))
    for (StringRef Lead : {"Unknown command line argument", "for the -"})
      if (size_t Start = Line.find(Lead); Start != StringRef::npos)
        return Line.substr(Start).split(".  Try").first.str();
  return Compiled->Failure->Message;
}

Expected<std::string> objectionToOptions(Compiler &Compile,
                                         const CompileOptions &Options) {
  if (Options.Target.LlcOptions.empty())
    return "";
  static thread_local StringMap<std::string> Known;
  std::string Key =
      formatv("{0} {1} {2} {3}", Compile.Tools.Llc, Options.Target.machineKey(),
              Options.OptLevel, nameOf(Options.Which));
  if (auto Answer = Known.find(Key); Answer != Known.end())
    return Answer->second;

  CompileOptions Probe{Options.Target, Options.OptLevel, Options.Which};
  Expected<std::string> With = tryEmptyFunction(Compile, Probe);
  if (!With)
    return With;
  if (With->empty())
    return Known[Key];
  Probe.Target.LlcOptions.clear();
  Probe.Target.ABI.clear();
  Expected<std::string> Without = tryEmptyFunction(Compile, Probe);
  if (!Without)
    return Without;
  return Known[Key] = *With == *Without ? "" : *With;
}

Error checkLlcOptions(const Toolchain &Tools, const TargetSpec &Target,
                      Worker &Host) {
  Compiler Compile(Tools, Host);
  Expected<std::string> Objection = objectionToOptions(Compile, {Target});
  // An option may be meant for one selector, or for -O0.
  for (Selector Which : {Selector::Fast, Selector::GlobalISel})
    if (Objection && !Objection->empty())
      if (auto Other = objectionToOptions(Compile, {Target, 0, Which});
          !Other || Other->empty())
        Objection = std::move(Other);
  if (!Objection || Objection->empty())
    return Objection.takeError();
  return createStringError(
      formatv("{0} refuses '{1}' for {2}: {3}",
              Tools.isLinked() ? "LLVM " + Tools.Version : Tools.Llc,
              join(Target.LlcOptions, " "), Target.TripleName, *Objection));
}

} // namespace iselfuzz
