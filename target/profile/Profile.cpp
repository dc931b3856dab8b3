#include "target/profile/Profile.h"

#include "support/Files.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/YAMLTraits.h"

using iselfuzz::AddressSpace;
using iselfuzz::EmulatorDoubt;
using iselfuzz::PointerWidening;
using iselfuzz::Profile;
using iselfuzz::Selector;

LLVM_YAML_IS_SEQUENCE_VECTOR(AddressSpace)
LLVM_YAML_IS_SEQUENCE_VECTOR(EmulatorDoubt)
LLVM_YAML_IS_SEQUENCE_VECTOR(Selector)
LLVM_YAML_IS_SEQUENCE_VECTOR(Profile::FeatureSet)
LLVM_YAML_IS_SEQUENCE_VECTOR(Profile::Convention)

namespace llvm::yaml {

template <> struct ScalarEnumerationTraits<PointerWidening> {
  static void enumeration(IO &File, PointerWidening &Widening) {
    File.enumCase(Widening, "zero", PointerWidening::Zero);
    File.enumCase(Widening, "sign", PointerWidening::Sign);
    File.enumCase(Widening, "aperture", PointerWidening::Aperture);
  }
};

template <> struct ScalarEnumerationTraits<Selector> {
  static void enumeration(IO &File, Selector &Which) {
    for (Selector Known : iselfuzz::AllSelectors)
      File.enumCase(Which, selectorName(Known).data(), Known);
  }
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
  }
};

template <> struct MappingTraits<Profile::FeatureSet> {
  static void mapping(IO &File, Profile::FeatureSet &Set) {
    File.mapRequired("name", Set.Name);
    File.mapOptional("cpu", Set.CPU);
    File.mapOptional("features", Set.Features);
  }
};

template <> struct MappingTraits<Profile::Convention> {
  static void mapping(IO &File, Profile::Convention &Convention) {
    File.mapOptional("abi", Convention.ABI);
    File.mapOptional("needs", Convention.Needs);
    File.mapRequired("runner", Convention.Runner);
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
    File.mapOptional("emulator", Read.Emulator);
    File.mapOptional("emulator-lacks", Read.EmulatorLacks);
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
  auto &Text = *static_cast<std::string *>(First);
  if (Text.empty())
    Text = formatv("{0}: {1}", Mistake.getLineNo(), Mistake.getMessage());
}

Expected<Profile> readProfile(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  std::string Mistake;
  yaml::Input File(*Text, nullptr, keepFirstMistake, &Mistake);
  Profile Read{.Path = Path.str()};
  File >> Read;
  // An empty file is an error without a message.
  if (File.error() && !Mistake.empty())
    return createStringError(Path + ":" + Mistake);
  if (Read.Name.empty() || Read.TripleName.empty())
    return createStringError(Path + ": a profile needs a name and a triple");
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
  return Profiles;
}

} // namespace iselfuzz
