#include "target/profile/TargetSpec.h"

#include "support/LLVMOptions.h"
#include "support/compat/JSON.h"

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

static constexpr StringLiteral WideningNames[] = {"zero", "sign", "aperture"};

static json::Value toJSON(const AddressSpace &Space) {
  return json::Object{
      {"number", Space.Number},
      {"null", Space.Null},
      {"widening", WideningNames[static_cast<int>(Space.Widening)]},
      {"casts_to", Space.CastsTo},
      {"read_only", Space.ReadOnly},
      {"holds_globals", Space.HoldsGlobals}};
}

static bool fromJSON(const json::Value &Stored, AddressSpace &Space,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  std::string Widening;
  if (!Fields || !Fields.map("number", Space.Number) ||
      !Fields.map("null", Space.Null) || !Fields.map("widening", Widening) ||
      !Fields.map("casts_to", Space.CastsTo) ||
      !Fields.map("read_only", Space.ReadOnly) ||
      !Fields.map("holds_globals", Space.HoldsGlobals))
    return false;
  const auto *Name = find(WideningNames, Widening);
  if (Name == std::end(WideningNames)) {
    Where.field("widening").report("unknown value");
    return false;
  }
  Space.Widening = static_cast<PointerWidening>(Name - WideningNames);
  return true;
}

static json::Value toJSON(const EmulatorDoubt &Doubt) {
  return json::Object{{"instruction", Doubt.Instruction},
                      {"probe", Doubt.Probe}};
}

static bool fromJSON(const json::Value &Stored, EmulatorDoubt &Doubt,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("instruction", Doubt.Instruction) &&
         Fields.map("probe", Doubt.Probe);
}

static json::Value toJSON(const ProgramLimits &Limits) {
  return json::Object{{"leave_out", Limits.LeaveOut},
                      {"only", Limits.Only},
                      {"max_integer_width", Limits.MaxIntegerWidth},
                      {"max_parameters", Limits.MaxParameters}};
}

static bool fromJSON(const json::Value &Stored, ProgramLimits &Limits,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("leave_out", Limits.LeaveOut) &&
         Fields.map("only", Limits.Only) &&
         Fields.map("max_integer_width", Limits.MaxIntegerWidth) &&
         Fields.map("max_parameters", Limits.MaxParameters);
}

static bool fromJSON(const json::Value &Stored, Selector &Which,
                     json::Path Where) {
  std::optional<Selector> Named =
      selectorNamed(Stored.getAsString().value_or(""));
  if (!Named)
    Where.report("unknown selector");
  Which = Named.value_or(Which);
  return Named.has_value();
}

static json::Value toJSON(const SimulatorSpec &Simulator) {
  return json::Object{{"command", Simulator.Command},
                      {"takes_assembly", Simulator.TakesAssembly}};
}

static bool fromJSON(const json::Value &Stored, SimulatorSpec &Simulator,
                     json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("command", Simulator.Command) &&
         Fields.map("takes_assembly", Simulator.TakesAssembly);
}

json::Value toJSON(const TargetSpec &Spec) {
  json::Object Fields{{"name", Spec.Name},
                      {"feature_set", Spec.FeatureSet},
                      {"triple", Spec.TripleName},
                      {"cpu", Spec.CPU},
                      {"features", Spec.Features},
                      {"abi", Spec.ABI},
                      {"address_spaces", Spec.Semantics.AddressSpaces},
                      {"flushes_denormals", Spec.Semantics.FlushesDenormals},
                      {"runner", Spec.Runner},
                      {"emulator", Spec.Emulator},
                      {"emulator_doubts", Spec.EmulatorDoubts}};
  // What is rarely set is left out.
  if (!Spec.LlcOptions.empty())
    Fields["llc_options"] = Spec.LlcOptions;
  if (!Spec.WhyNotRun.empty())
    Fields["why_not_run"] = Spec.WhyNotRun;
  if (Spec.Limits != ProgramLimits())
    Fields["limits"] = toJSON(Spec.Limits);
  if (!Spec.Selectors.empty())
    Fields["selectors"] = json::Array(map_range(Spec.Selectors, selectorName));
  if (!Spec.Refusals.empty())
    Fields["refusals"] = Spec.Refusals;
  if (Spec.Simulator)
    Fields["simulator"] = toJSON(Spec.Simulator);
  return Fields;
}

bool fromJSON(const json::Value &Stored, TargetSpec &Spec, json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("name", Spec.Name) &&
         Fields.map("feature_set", Spec.FeatureSet) &&
         Fields.map("triple", Spec.TripleName) && Fields.map("cpu", Spec.CPU) &&
         Fields.map("features", Spec.Features) && Fields.map("abi", Spec.ABI) &&
         Fields.map("address_spaces", Spec.Semantics.AddressSpaces) &&
         Fields.map("flushes_denormals", Spec.Semantics.FlushesDenormals) &&
         Fields.mapOptional("llc_options", Spec.LlcOptions) &&
         Fields.mapOptional("why_not_run", Spec.WhyNotRun) &&
         Fields.mapOptional("limits", Spec.Limits) &&
         Fields.mapOptional("selectors", Spec.Selectors) &&
         Fields.mapOptional("refusals", Spec.Refusals) &&
         Fields.map("runner", Spec.Runner) &&
         Fields.map("emulator", Spec.Emulator) &&
         Fields.mapOptional("simulator", Spec.Simulator) &&
         Fields.mapOptional("emulator_doubts", Spec.EmulatorDoubts);
}

void onArrival(const TargetSpec &Spec) { adoptLLVMOptions(Spec.LlcOptions); }

} // namespace iselfuzz
