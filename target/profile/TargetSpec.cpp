#include "target/profile/TargetSpec.h"

#include "support/LLVMOptions.h"

namespace iselfuzz {

const AddressSpace *TargetSemantics::addressSpace(unsigned Number) const {
  for (const AddressSpace &Space : AddressSpaces)
    if (Space.Number == Number)
      return &Space;
  return nullptr;
}

std::string TargetSpec::label() const {
  return FeatureSet.empty() ? Name : Name + ":" + FeatureSet;
}

std::string TargetSpec::machineKey() const {
  std::string Key = TripleName + ' ' + CPU + ' ' + Features + ' ' + ABI;
  for (const std::string &Option : LlcOptions)
    Key += ' ' + Option;
  return Key;
}

static void mapFields(JSONFields &Fields, AddressSpace &Space) {
  Fields.required("number", Space.Number);
  Fields.required("null", Space.Null);
  Fields.required("widening", Space.Widening);
  Fields.required("casts_to", Space.CastsTo);
  Fields.required("read_only", Space.ReadOnly);
  Fields.required("holds_globals", Space.HoldsGlobals);
}

static void mapFields(JSONFields &Fields, EmulatorDoubt &Doubt) {
  Fields.required("instruction", Doubt.Instruction);
  Fields.required("probe", Doubt.Probe);
  Fields.sparse("converts_from", Doubt.ConvertsFrom);
  Fields.sparse("raises", Doubt.Raises);
}

static void mapFields(JSONFields &Fields, ProgramLimits &Limits) {
  Fields.required("leave_out", Limits.LeaveOut);
  Fields.required("only", Limits.Only);
  Fields.required("max_integer_width", Limits.MaxIntegerWidth);
  Fields.required("max_parameters", Limits.MaxParameters);
}

static void mapFields(JSONFields &Fields, SimulatorSpec &Simulator) {
  Fields.required("command", Simulator.Command);
  Fields.required("takes_assembly", Simulator.TakesAssembly);
}

static void mapFields(JSONFields &Fields, RunnerRecipe &Recipe) {
  Fields.required("clang_flags", Recipe.ClangFlags);
  Fields.required("linker", Recipe.Linker);
}

void mapFields(JSONFields &Fields, TargetSpec &Spec) {
  Fields.required("name", Spec.Name);
  Fields.required("feature_set", Spec.FeatureSet);
  Fields.required("triple", Spec.TripleName);
  Fields.required("cpu", Spec.CPU);
  Fields.required("features", Spec.Features);
  Fields.required("abi", Spec.ABI);
  Fields.required("address_spaces", Spec.Semantics.AddressSpaces);
  Fields.required("flushes_denormals", Spec.Semantics.FlushesDenormals);
  Fields.sparse("excess_precision", Spec.Semantics.HasExcessPrecision);
  Fields.sparse("rounds_dynamically", Spec.Semantics.RoundsDynamically);
  Fields.sparse("vscales", Spec.Semantics.VScales);
  Fields.required("runner", Spec.Runner);
  Fields.sparse("runner_recipe", Spec.Recipe);
  Fields.required("emulator", Spec.Emulator);
  Fields.optional("emulator_doubts", Spec.EmulatorDoubts);
  Fields.sparse("llc_options", Spec.LlcOptions);
  Fields.sparse("why_not_run", Spec.WhyNotRun);
  Fields.sparse("limits", Spec.Limits);
  Fields.sparse("selectors", Spec.Selectors);
  Fields.sparse("refusals", Spec.Refusals);
  Fields.sparse("simulator", Spec.Simulator);
}

void onArrival(const TargetSpec &Spec) { adoptLLVMOptions(Spec.LlcOptions); }

} // namespace iselfuzz
