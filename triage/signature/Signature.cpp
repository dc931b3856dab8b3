#include "triage/signature/Signature.h"

namespace iselfuzz {

std::string Signature::tail() const {
  std::string Text = Cause + (Shape ? " [" + *Shape + "]" : "") +
                     (Variant.empty() ? "" : " {" + Variant + "}");
  return StringRef(Text).ltrim().str();
}

std::string Signature::str() const {
  std::string Text =
      nameOf(Kind).str() + " " + Target + " " + Which + ": " + tail();
  return isFinding(Kind) ? StringRef(Text).rtrim().str() : "";
}

/// Takes off \p Text what it ends with between \p Open and \p Close.
static std::optional<std::string> takeEnclosed(StringRef &Text, StringRef Open,
                                               StringRef Close) {
  auto [Before, Inside] = Text.rsplit(Open);
  if (!Inside.consume_back(Close))
    return std::nullopt;
  Text = Before;
  return Inside.str();
}

std::optional<Signature> Signature::parse(Verdict Kind, StringRef Rest) {
  auto [Scope, Tail] = Rest.rtrim().split(':');
  auto [Target, Which] = Scope.trim().rsplit(' ');
  if (!isFinding(Kind) || !Rest.contains(':') || Which.empty())
    return std::nullopt;
  Signature Read{
      .Kind = Kind, .Target = Target.rtrim().str(), .Which = Which.str()};
  // Other braces are those of a message.
  if (Kind == Verdict::Miscompile || Tail.contains("] {"))
    Read.Variant = takeEnclosed(Tail, " {", "}").value_or("");
  Read.Shape = takeEnclosed(Tail, " [", "]");
  Read.Cause = Tail.ltrim();
  return Read;
}

std::optional<Signature> Signature::parse(StringRef Text) {
  auto [Word, Rest] = Text.split(' ');
  return parse(valueNamed<Verdict>(Word).value_or(Verdict::Inconclusive), Rest);
}

bool fromJSON(const json::Value &Stored, Signature &Name, json::Path Where) {
  auto Read = Signature::parse(Stored.getAsString().value_or(""));
  if (!Read)
    Where.report("expected a signature");
  Name = Read.value_or(Signature());
  return Read.has_value();
}

} // namespace iselfuzz
