#include "target/profile/Profile.h"

#include "support/Files.h"
#include "support/OwnBackend.h"
#include "target/profile/Backend.h"
#include "target/profile/ProfileCheck.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLTraits.h"

using iselfuzz::AddressSpace;
using iselfuzz::EmulatorDoubt;
using iselfuzz::Profile;
using iselfuzz::Selector;

LLVM_YAML_IS_SEQUENCE_VECTOR(AddressSpace)
LLVM_YAML_IS_SEQUENCE_VECTOR(EmulatorDoubt)
LLVM_YAML_IS_SEQUENCE_VECTOR(Selector)
LLVM_YAML_IS_SEQUENCE_VECTOR(Profile::FeatureSet)
LLVM_YAML_IS_SEQUENCE_VECTOR(Profile::Convention)

namespace llvm::yaml {

/// Unlike ScalarEnumerationTraits, this can say what the choices are.
template <iselfuzz::NamedEnum Enum> struct ScalarTraits<Enum> {
  static StringRef input(StringRef Word, void *, Enum &Choice) {
    ArrayRef<StringLiteral> Names = namesOf(Choice);
    static const std::string Complaint = "expected " +
                                         join(Names.drop_back(), ", ") +
                                         " or " + Names.back().str();
    std::optional<Enum> Named = iselfuzz::valueNamed<Enum>(Word);
    Choice = Named.value_or(Choice);
    return Named ? "" : Complaint.c_str();
  }
  static void output(const Enum &, void *, raw_ostream &) {}
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct MappingTraits<AddressSpace> {
  static void mapping(IO &File, AddressSpace &Space) {
    File.mapRequired("number", Space.Number);
    File.mapOptional("null-value", Space.Null);
    File.mapOptional("widening", Space.Widening);
    File.mapOptional("casts-to", Space.CastsTo);
    File.mapOptional("read-only", Space.ReadOnly);
    File.mapOptional("holds-globals", Space.HoldsGlobals);
  }
};

template <> struct MappingTraits<EmulatorDoubt> {
  static void mapping(IO &File, EmulatorDoubt &Doubt) {
    File.mapRequired("instruction", Doubt.Instruction);
    File.mapRequired("probe", Doubt.Probe);
    File.mapOptional("converts-from", Doubt.ConvertsFrom);
    File.mapOptional("raises", Doubt.Raises);
    if (!is_contained<StringRef>({"", "SIGBUS", "SIGFPE", "SIGSEGV"},
                                 Doubt.Raises))
      File.setError("raises: expected 'SIGBUS', 'SIGFPE' or 'SIGSEGV'");
  }
};

template <> struct MappingTraits<iselfuzz::SimulatorSpec> {
  static void mapping(IO &File, iselfuzz::SimulatorSpec &Simulator) {
    std::string Takes = "object";
    File.mapRequired("command", Simulator.Command);
    File.mapOptional("takes", Takes);
    Simulator.TakesAssembly = Takes == "assembly";
    if (Takes != "object" && Takes != "assembly")
      File.setError("takes: expected 'object' or 'assembly'");
    else if (!Simulator || Simulator.Command[0].empty())
      File.setError("command: expected a program and its arguments");
  }
};

template <> struct MappingTraits<Profile::FeatureSet> {
  static void mapping(IO &File, Profile::FeatureSet &Set) {
    File.mapRequired("name", Set.Name);
    File.mapOptional("cpu", Set.CPU);
    File.mapOptional("features", Set.Features);
    File.mapOptional("llc-options", Set.LlcOptions);
  }
};

template <> struct MappingTraits<Profile::Convention> {
  static void mapping(IO &File, Profile::Convention &Convention) {
    File.mapOptional("abi", Convention.ABI);
    File.mapOptional("needs", Convention.Needs);
    File.mapOptional("runner", Convention.Runner);
    File.mapOptional("clang-flags", Convention.ClangFlags);
    File.mapOptional("linker", Convention.Linker);
    File.mapOptional("emulator", Convention.Emulator);
    File.mapOptional("features", Convention.Features);
    File.mapOptional("llc-options", Convention.LlcOptions);
    File.mapOptional("excess-precision", Convention.HasExcessPrecision);
    File.mapOptional("rounds-dynamically", Convention.RoundsDynamically);
  }
};

template <> struct MappingTraits<Profile::SystemCall> {
  static void mapping(IO &File, Profile::SystemCall &Call) {
    File.mapRequired("instruction", Call.Instruction);
    File.mapRequired("number", Call.Number);
    File.mapRequired("arguments", Call.Arguments);
  }
};

template <> struct MappingTraits<Profile> {
  static void mapping(IO &File, Profile &Read) {
    unsigned Version = 1;
    File.mapRequired("version", Version);
    if (Version != 1)
      return File.setError("this release reads profiles of version 1");
    File.mapRequired("name", Read.Name);
    File.mapRequired("triple", Read.TripleName);
    File.mapOptional("on-request", Read.OnRequest);
    File.mapOptional("feature-sets", Read.FeatureSets);
    File.mapOptional("conventions", Read.Conventions);
    File.mapOptional("simulator", Read.Simulator);
    File.mapOptional("emulator", Read.Emulator);
    if (Read.Simulator && !(Read.Conventions.empty() && Read.Emulator.empty()))
      return File.setError(
          "simulator: it takes the place of conventions and emulator");
    File.mapOptional("system-call", Read.KernelEntry);
    File.mapOptional("emulator-lacks", Read.EmulatorLacks);
    File.mapOptional("emulator-switches", Read.EmulatorSwitches);
    File.mapOptional("emulator-may-lack", Read.EmulatorMayLack);
    File.mapOptional("emulator-doubts", Read.EmulatorDoubts);
    File.mapOptional("address-spaces", Read.Semantics.AddressSpaces);
    File.mapOptional("flushes-denormals", Read.Semantics.FlushesDenormals);
    File.mapOptional("selectors", Read.Selectors);
    File.mapOptional("refusals", Read.Refusals);
    File.mapOptional("leave-out", Read.Limits.LeaveOut);
    File.mapOptional("only", Read.Limits.Only);
    File.mapOptional("max-integer-width", Read.Limits.MaxIntegerWidth);
    File.mapOptional("max-parameters", Read.Limits.MaxParameters);
  }
};

} // namespace llvm::yaml

namespace iselfuzz {

static void keepFirstMistake(const SMDiagnostic &Mistake, void *First) {
  auto &Kept = *static_cast<std::optional<SMDiagnostic> *>(First);
  if (!Kept)
    Kept = Mistake;
}

/// Makes the words that start with ./ or ../ paths from the profile's folder.
static void anchorPaths(MutableArrayRef<std::string> Words, StringRef Path) {
  SmallString<128> Folder = sys::path::parent_path(Path);
  if (sys::fs::make_absolute(Folder))
    return;
  for (std::string &Word : Words)
    if (Word.starts_with("./") || Word.starts_with("../"))
      Word = joinPath(Folder, Word);
}

Expected<Profile> readProfile(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  std::optional<SMDiagnostic> Mistake;
  yaml::Input File(*Text, nullptr, keepFirstMistake, &Mistake);
  Profile Read{.Path = Path.str()};
  File >> Read;
  // An empty file is an error without a message.
  if (File.error() && Mistake)
    return explainMisreading(Path, *Text, *Mistake);
  if (!File.error() && File.nextDocument() && File.setCurrentDocument())
    return createStringError(Path + ": holds more than one YAML document");
  if (Read.Name.empty() || Read.TripleName.empty())
    return createStringError(Path + ": a profile needs a name and a triple");
  anchorPaths(Read.Simulator.Command, Path);
  anchorPaths(Read.Emulator, Path);
  for (Profile::Convention &Each : Read.Conventions) {
    anchorPaths(Each.Emulator, Path);
    anchorPaths(Each.Linker, Path);
  }
  if (Read.FeatureSets.empty())
    Read.FeatureSets.push_back({.Name = "default"});
  if (!Read.Semantics.addressSpace(0))
    Read.Semantics.AddressSpaces.push_back({.HoldsGlobals = true});
  return Read;
}

Expected<std::vector<Profile>> installedProfiles() {
  auto Paths = listFolder(resourcePath("share/iselfuzz/profiles"));
  if (!Paths)
    return Paths.takeError();
  std::vector<Profile> Profiles;
  for (StringRef Path : *Paths)
    if (Path.ends_with(".yaml"))
      if (Error Failure = readProfile(Path).moveInto(Profiles.emplace_back()))
        return Failure;
  erase_if(Profiles, [](const Profile &Installed) {
    return backendName(Installed.TripleName).empty();
  });
  if (const OwnBackend *Own = ownBackend()) {
    for (Profile &Installed : Profiles)
      Installed.OnRequest = true;
    if (Error Failure = readProfile(Own->Profile)
                            .moveInto(*Profiles.emplace(Profiles.begin())))
      return Failure;
    if (Error Mistake = checkProfile(Profiles.front()))
      return Mistake;
  }
  return Profiles;
}

Expected<Profile> backendNotes(StringRef Backend) {
  std::string Path =
      resourcePath("share/iselfuzz/backends/" + Backend.lower() + ".yaml");
  return sys::fs::exists(Path) ? readProfile(Path) : Profile();
}

} // namespace iselfuzz
