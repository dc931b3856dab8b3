#include "target/ir/TypeNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace iselfuzz {

std::vector<std::string> typesIn(StringRef Text) {
  static const Regex Type("(^|[ (:,{[])(<[vscale x]*[0-9]+ x "
                          "[a-z]+[0-9]*|(v[0-9]+|nxv[0-9]+)?(i|s|p|f|bf)[0-9]+|"
                          "half|bfloat|float|double|fp128)([ ),>]|$)");
  std::vector<std::string> Types;
  SmallVector<StringRef> Groups;
  for (StringRef Line : split(Text, '\n'))
    while (!Line.contains("target datalayout") && Type.match(Line, &Groups)) {
      Types.push_back((Groups[2] + (Groups[2][0] == '<' ? ">" : "")).str());
      Line = Line.substr(Groups[2].end() - Line.begin());
    }
  return Types;
}

namespace {
struct TypeParts {
  /// Zero for a scalar.
  unsigned Lanes = 0;
  bool IsScalable = false;
  StringRef Element;
  /// Zero unless the element is an integer.
  unsigned Width = 0;

  explicit TypeParts(StringRef Type) {
    IsScalable = Type.consume_front("<vscale x ") || Type.consume_front("nxv");
    if (IsScalable || Type.consume_front("<") || Type.consume_front("v"))
      Type.consumeInteger(10, Lanes);
    Element = Type.ltrim(" x").rtrim('>');
    if (Element.starts_with("i") || Element.starts_with("s"))
      to_integer(Element.drop_front(), Width);
  }
};
} // namespace

bool isNativeType(StringRef Type) {
  TypeParts Parts(Type);
  return (Parts.Lanes == 0 ||
          (Parts.Lanes > 1 && isPowerOf2_32(Parts.Lanes))) &&
         is_contained({0U, 1U, 8U, 16U, 32U, 64U, 128U}, Parts.Width);
}

/// One bug at forty widths is one bug, so only the kind of a type counts.
static std::string kindOfType(StringRef Type) {
  TypeParts Parts(Type);
  if (Parts.IsScalable)
    return ScalableKind.str();
  if (Parts.Lanes)
    return Parts.Element.starts_with("p") ? "pointer-vector" : "vector";
  if (Parts.Element.starts_with("p"))
    return "pointer";
  if (!Parts.Width)
    return Parts.Element.str();
  if (!isNativeType(Type))
    return "odd";
  return Parts.Width <= 64 ? "scalar" : "wide";
}

std::string kindOfTypes(ArrayRef<std::string> Types) {
  std::set<std::string> Kinds;
  for (StringRef Type : Types)
    Kinds.insert(kindOfType(Type));
  for (const char *Kind :
       {ScalableKind.data(), "pointer-vector", "vector", "odd", "wide"})
    if (Kinds.contains(Kind))
      return Kind;
  if (Kinds.size() > 1)
    Kinds.erase("pointer");
  if (Kinds.size() > 1)
    Kinds.erase("scalar");
  return Kinds.empty() ? "" : *Kinds.begin();
}

} // namespace iselfuzz
