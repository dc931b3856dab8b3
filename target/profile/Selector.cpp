#include "target/profile/Selector.h"

namespace iselfuzz {

static constexpr struct {
  StringLiteral Name, Title;
} Spellings[] = {
    {"dag", "SelectionDAG"}, {"gisel", "GlobalISel"}, {"fast", "FastISel"}};

StringRef selectorName(Selector Which) {
  return Spellings[static_cast<int>(Which)].Name;
}

StringRef selectorTitle(Selector Which) {
  return Spellings[static_cast<int>(Which)].Title;
}

std::optional<Selector> selectorNamed(StringRef Name) {
  for (Selector Which : AllSelectors)
    if (Name == selectorName(Which))
      return Which;
  return std::nullopt;
}

} // namespace iselfuzz
