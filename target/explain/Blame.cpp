#include "target/explain/Blame.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

std::string BlamedStep::rule() const {
  return Action.empty() ? Opcode : Opcode + " " + Action;
}

std::string printSteps(ArrayRef<BlamedStep> Steps) {
  std::string Text;
  for (const BlamedStep &Step : Steps) {
    Text += (Text.empty() ? "" : " -> ") + Step.rule();
    for (const std::string &Type : Step.Types)
      Text += " " + Type;
  }
  return Text;
}

std::vector<BlamedStep> parseSteps(StringRef Stored) {
  std::vector<BlamedStep> Steps;
  for (StringRef Rest : split(Stored, " -> ")) {
    if (!Rest.empty())
      Steps.push_back({.Opcode = Rest.split(' ').first.str()});
    for (Rest = Rest.split(' ').second; !Rest.empty();) {
      // Only a vector type has spaces.
      StringRef Word =
          Rest.substr(0, Rest.find(' ', Rest[0] == '<' ? Rest.find('>') : 0));
      if (isUpper(Rest[0]))
        Steps.back().Action = Word;
      else
        Steps.back().Types.push_back(Word.str());
      Rest = Rest.substr(Word.size() + 1);
    }
  }
  return Steps;
}

Blame::Stage Blame::stage() const {
  if (Pass == BuilderPassName)
    return Stage::DAGBuilder;
  if (StringRef(Pass).starts_with("dag-combine"))
    return Stage::DAGCombiner;
  if (StringRef(Pass).starts_with("legalize-"))
    return Stage::DAGLegalizer;
  if (OnAnySelector || Pass == IRPassesName || Pass == "Module Verifier")
    return Stage::IR;
  if (Pass == "irtranslator" || Pass == "IRTranslator")
    return Stage::Translator;
  if (StringRef(Pass).ends_with_insensitive("combiner"))
    return Stage::Combiner;
  if (Pass == SelectorPassName || Pass == "InstructionSelect")
    return Stage::Selector;
  return Pass == "Verify generated machine code" ? Stage::Verifier
                                                 : Stage::Other;
}

StringRef Blame::passOnAnyTarget() const {
  if (stage() == Stage::DAGCombiner)
    return "dag-combine";
  for (StringRef Shared : {"prelegalizer-combiner", "postlegalizer-combiner",
                           "PreLegalizerCombiner", "PostLegalizerCombiner"})
    if (StringRef(Pass).ends_with(Shared))
      return Shared;
  return Pass;
}

} // namespace iselfuzz
