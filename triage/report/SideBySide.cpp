#include "triage/report/SideBySide.h"

#include "support/Escape.h"

namespace iselfuzz {

/// For each pair of places, the most lines that the rests have in common.
static std::vector<std::vector<unsigned>>
commonLines(ArrayRef<std::string> Left, ArrayRef<std::string> Right) {
  std::vector Common(Left.size() + 1, std::vector<unsigned>(Right.size() + 1));
  for (size_t L : reverse(seq(Left.size())))
    for (size_t R : reverse(seq(Right.size())))
      Common[L][R] = Left[L] == Right[R]
                         ? Common[L + 1][R + 1] + 1
                         : std::max(Common[L + 1][R], Common[L][R + 1]);
  return Common;
}

std::string sideBySide(StringRef LeftTitle, ArrayRef<std::string> Left,
                       StringRef RightTitle, ArrayRef<std::string> Right) {
  constexpr size_t MaxWidth = 60;
  size_t Width = LeftTitle.size();
  for (const std::string &Line : Left)
    Width = std::clamp(Line.size(), Width, std::max(Width, MaxWidth));
  std::string Text;
  auto Add = [&](StringRef First, char Mark, StringRef Second) {
    std::string Row = printableLine(First);
    Row.resize(std::max(Row.size(), Width), ' ');
    Row += std::string("  ") + Mark + "  " + printableLine(Second);
    Text += StringRef(Row).rtrim().str() + '\n';
  };
  Add(LeftTitle, ' ', RightTitle);

  auto Common = commonLines(Left, Right);
  for (size_t L = 0, R = 0; L < Left.size() || R < Right.size();) {
    bool HasLeft = L < Left.size(), HasRight = R < Right.size();
    if (HasLeft && HasRight &&
        (Left[L] == Right[R] || Common[L + 1][R + 1] == Common[L][R])) {
      Add(Left[L], Left[L] == Right[R] ? ' ' : '|', Right[R]);
      ++L, ++R;
    } else if (HasLeft && Common[L + 1][R] == Common[L][R]) {
      Add(Left[L++], '<', "");
    } else {
      Add("", '>', Right[R++]);
    }
  }
  return Text;
}

std::string sideBySide(const WorseCase &Worse) {
  bool IsPatch = Worse.Against == "baseline";
  return sideBySide(IsPatch ? "baseline" : "SelectionDAG",
                    Worse.Before.Assembly, IsPatch ? "now" : "GlobalISel",
                    Worse.After.Assembly);
}

} // namespace iselfuzz
