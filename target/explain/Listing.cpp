#include "target/explain/Listing.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace iselfuzz {

using Operations = SmallVector<const ListedOperation *>;

static Operations onlyIn(const Listing &One, const Listing &Other, auto KeyOf) {
  std::set<decltype(KeyOf(One.front()))> Keys;
  for (const ListedOperation &Each : Other)
    Keys.insert(KeyOf(Each));
  Operations Own;
  for (const ListedOperation &Each : One)
    if (!Keys.contains(KeyOf(Each)))
      Own.push_back(&Each);
  return Own;
}

/// Null if there is none.
static const ListedOperation *outermost(const Operations &All) {
  auto Telling =
      find_if(reverse(All), [](auto *Each) { return !Each->IsGlue; });
  return Telling != All.rend() ? *Telling : All.empty() ? nullptr : All.back();
}

static std::string linesOf(Operations All) {
  constexpr size_t MaxLines = 24;
  erase_if(All, [](auto *Each) { return Each->Text.empty(); });
  std::string Text = All.size() > MaxLines ? "...\n" : "";
  for (const ListedOperation *Each : ArrayRef(All).take_back(MaxLines))
    Text += Each->Text + "\n";
  return Text;
}

Change findChange(const Listing &Before, const Listing &After,
                  const RawStack &Taking) {
  constexpr size_t MaxStacks = 64;
  auto ByIdentity = [](const ListedOperation &Each) { return Each.Identity; };
  auto ByText = [](const ListedOperation &Each) {
    return StringRef(Each.Text);
  };
  Operations Gone = onlyIn(Before, After, ByIdentity),
             New = onlyIn(After, Before, ByIdentity);
  Operations Was = onlyIn(Before, After, ByText),
             Is = onlyIn(After, Before, ByText);
  Change Made{.Before = linesOf(Was), .After = linesOf(Is)};
  // Users of what was replaced read differently too, so they come second.
  bool InPlace = all_of(Gone, [](auto *Each) { return Each->Text.empty(); });
  // Whatever then folds too has only passed the wrong constant on.
  auto *Folded =
      find_if(Gone, [](auto *Each) { return Each->Step.Action == FoldAction; });
  if (Folded != Gone.end() && New.empty()) {
    Made.Steps = {(*Folded)->Step};
  } else if (const ListedOperation *From = outermost(InPlace ? Was : Gone)) {
    Made.Steps.push_back(From->Step);
    if (const ListedOperation *To =
            outermost(InPlace && New.empty() ? Is : New))
      Made.Steps.push_back(To->Step);
  }
  for (const ListedOperation *Each : New)
    if (!Each->Made.empty() && !is_contained(Made.Stacks, Each->Made))
      Made.Stacks.push_back(Each->Made);
  if (Made.Stacks.size() > MaxStacks)
    Made.Stacks.erase(Made.Stacks.begin() + MaxStacks / 2,
                      Made.Stacks.end() - MaxStacks / 2);
  if (Made.Stacks.empty() && !Taking.empty())
    Made.Stacks.push_back(Taking);
  return Made;
}

/// Whether \p Function builds or replaces on behalf of its caller, which is
/// where the decision lies.
static bool isHelper(StringRef Function) {
  static const Regex Helper(
      "^(std::|iselfuzz::|__wrap_|function_ref|Small|SD[A-Z]|IRBuilder|(CSE|"
      "MachineI)[A-Za-z]*Builder|"
      "Machine(Function|Instr|Operand|RegisterInfo|BasicBlock)::|BuildMI|"
      "BuildVectorFrom|"
      "SelectionDAG::|Value::|User::|"
      "[A-Za-z]*(Instruction|Inst|Operator|PHINode)::|TargetLowering::("
      "DAGCombinerInfo|makeLibCall))|"
      "(^|::)(CombineTo|CommitTargetLoweringOpt|Replace(ValueWith|Node|"
      "NodeWithValue|Uses)|LowerCall(To)?|"
      "(Split|Join)Integers?|[SZ]ExtPromotedInteger|BitConvertToInteger|Get("
      "Split|Pair)[A-Za-z]*|"
      "replace(RegWith|RegOpWith|SingleDef[A-Za-z]*|InstWith[A-Za-z]*)|"
      "eraseInst|applyBuildFn[A-Za-z]*|"
      "(widen|narrow)Scalar(Src|Dst)|moreElementsVector(Src|Dst)|operator.*)$");
  static const Regex Deciding(
      "^SelectionDAG::([Ff]old|Unroll|getMem|expand|simplify)");
  // Matching is slow, and most stacks have the same functions.
  static thread_local StringMap<bool> Known;
  auto [Entry, IsNew] = Known.try_emplace(Function);
  if (IsNew)
    Entry->second = Helper.match(Function) && !Deciding.match(Function);
  return Entry->second;
}

/// Whether \p Function only goes from one node or block to the next.
static bool isDriver(StringRef Function) {
  static const Regex Driver("^(SelectionDAGISel|DAGTypeLegalizer)::(run.*|"
                            "Select(All)?BasicBlocks?|CodeGenAndEmitDAG)$");
  return Driver.match(Function);
}

/// What \p Stacks start with, outermost first. A step may bring back a few
/// nodes that others have made, so where they part in a driver, most decide.
static std::vector<std::string> sharedCallers(ArrayRef<RawStack> Stacks) {
  std::vector<std::vector<std::string>> Left;
  for (const RawStack &Stack : Stacks) {
    std::vector<std::string> &Own = Left.emplace_back(functionsOn(Stack));
    std::ranges::reverse(Own);
    erase_if(Own, isHelper);
  }
  std::vector<std::string> Shared;
  while (!Left.empty()) {
    auto Next = [Depth = Shared.size()](const std::vector<std::string> &Each) {
      return Depth < Each.size() ? Each[Depth] : "";
    };
    auto Votes = [&](const std::vector<std::string> &Each) {
      return std::ranges::count(Left, Next(Each), Next);
    };
    // Of equals, the last made the outermost node.
    std::string Chosen =
        Next(*std::ranges::max_element(Left.rbegin(), Left.rend(), {}, Votes));
    bool Parts = std::erase_if(
        Left, [&](const auto &Each) { return Next(Each) != Chosen; });
    if (Chosen.empty() ||
        (Parts && (Shared.empty() || !isDriver(Shared.back()))))
      break;
    Shared.push_back(std::move(Chosen));
  }
  return Shared;
}

static bool isClassOf(StringRef Backend, StringRef Class) {
  // AMDGPU's classes are also named after its generations.
  return Class.starts_with_insensitive(Backend) ||
         (Backend == "AMDGPU" &&
          (Class.starts_with("SI") || Class.starts_with("GCN"))) ||
         (Backend == "PowerPC" && Class.starts_with("PPC"));
}

void blameOn(const Change &Made, StringRef Backend, Blame &Blamed) {
  Blamed.Steps = Made.Steps;
  Blamed.Before = Made.Before;
  Blamed.After = Made.After;
  Blamed.OnAnyTarget =
      !Made.Steps.empty() && Made.Steps[0].Opcode == CrossingStep;
  std::vector<std::string> Callers = sharedCallers(Made.Stacks);
  if (Callers.empty())
    return;
  Blamed.Maker = Callers.back();
  // A static function lies in the file of the method that calls it.
  auto Method = find_if(reverse(Callers),
                        [](StringRef Name) { return Name.contains("::"); });
  if (Method == Callers.rend())
    return;
  // Each combiner has its own copy of the shared rules, and the banks' code is
  // all the target's.
  StringRef Name = *Method;
  Blamed.OnAnyTarget =
      Name.contains("PreLegalizerCombinerImpl::run") ||
      !(isClassOf(Backend, Name) || Name.starts_with("RegBankSelect"));
}

} // namespace iselfuzz
