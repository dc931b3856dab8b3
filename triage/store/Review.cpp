#include "triage/store/Review.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

ChangeTally &ChangeTally::operator+=(const ChangeTally &More) {
  Compared += More.Compared;
  Changed += More.Changed;
  Grew += More.Grew;
  Shrank += More.Shrank;
  return *this;
}

std::string ChangeTally::describe() const {
  if (!Changed)
    return formatv("The patch was NOT tested: it changed the code of none of "
                   "the {0} cases that were compared",
                   Compared);
  return formatv("The patch changed the code of {0} of {1} cases: {2} grew and "
                 "{3} shrank",
                 Changed, Compared, Grew, Shrank);
}

std::string WorseCase::title() const {
  constexpr size_t MaxMnemonics = 6;
  std::string Title =
      formatv("{0} {1}{2}: {3} to {4} instructions", Target, Which,
              Against == "baseline" ? "" : " against " + Against,
              Before.Instructions, After.Instructions);
  if (After.Bytes)
    Title += formatv(", {0} to {1} bytes", Before.Bytes, After.Bytes);
  SmallVector<std::string> Words;
  for (auto [Sign, Mnemonics] :
       {std::pair('+', ArrayRef(Added)), std::pair('-', ArrayRef(Removed))})
    for (const std::string &Each : Mnemonics.take_front(MaxMnemonics))
      Words.push_back(Sign + Each);
  return Words.empty() ? Title : Title + " (" + join(Words, " ") + ")";
}

bool WorseCase::explains(const WorseCase &Large) const {
  return std::tie(Target, Which, Against) ==
             std::tie(Large.Target, Large.Which, Large.Against) &&
         Added.empty() == Large.Added.empty() &&
         std::ranges::includes(Large.Added, Added) &&
         std::ranges::includes(Large.Removed, Removed);
}

std::string TouchedFunction::describeReach() const {
  std::string Reach = !Blocks    ? "not watched"
                      : !Reached ? "NOT reached"
                                 : formatv("{0} of {1} blocks ({2}%)", Reached,
                                           Blocks, 100 * Reached / Blocks)
                                       .str();
  return Note.empty() ? Reach : Reach + "; " + Note;
}

void mapFields(JSONFields &Fields, ChangeTally &Counts) {
  Fields.required("compared", Counts.Compared);
  Fields.required("changed", Counts.Changed);
  Fields.required("grew", Counts.Grew);
  Fields.required("shrank", Counts.Shrank);
}

void mapFields(JSONFields &Fields, CodeSize &Size) {
  Fields.required("instructions", Size.Instructions);
  Fields.required("bytes", Size.Bytes);
  Fields.required("assembly", Size.Assembly);
}

void mapFields(JSONFields &Fields, WorseCase &Worse) {
  Fields.required("id", Worse.Id);
  Fields.required("target", Worse.Target);
  Fields.required("selector", Worse.Which);
  Fields.required("against", Worse.Against);
  Fields.required("text", Worse.Text);
  Fields.required("file", Worse.File);
  Fields.required("command", Worse.Command);
  Fields.required("before", Worse.Before);
  Fields.required("after", Worse.After);
  Fields.required("added", Worse.Added);
  Fields.required("removed", Worse.Removed);
  Fields.required("count", Worse.Count);
  Fields.required("reduced", Worse.IsReduced);
}

void mapFields(JSONFields &Fields, TouchedFunction &Touched) {
  Fields.required("name", Touched.Name);
  Fields.required("blocks", Touched.Blocks);
  Fields.required("reached", Touched.Reached);
  Fields.sparse("note", Touched.Note);
}

} // namespace iselfuzz
