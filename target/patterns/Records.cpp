// A record is printed like this, after an empty line:
//
//   NAME  |FILE:LINE|
//     Defm sequence: |FILE:LINE| |FILE:LINE|
//     Superclasses: (INDIRECT) DIRECT
//     Fields:
//       TYPE FIELD = VALUE  |FILE:LINE|

#include "target/patterns/Records.h"

namespace iselfuzz {

static constexpr StringLiteral Superclasses = "\n  Superclasses:";

StringRef Term::recordName() const {
  int64_t Number = 0;
  return Text.find_first_of("([{\"?") == 0 || !Text.getAsInteger(10, Number)
             ? ""
             : Text;
}

StringRef Term::string() const {
  return Text.starts_with("\"") ? Text.slice(1, Text.size() - 1) : "";
}

int64_t Term::integer() const {
  int64_t Number = 0;
  return Text.getAsInteger(10, Number) ? 0 : Number;
}

/// Cuts \p List at the commas that are outside all brackets and strings.
static std::vector<Term> readList(StringRef List) {
  std::vector<Term> Terms;
  while (!List.empty()) {
    size_t End = 0, Label = StringRef::npos;
    int Depth = 0;
    for (bool InString = false; End < List.size(); ++End) {
      char Next = List[End];
      InString ^= Next == '"';
      if (InString)
        continue;
      if (Depth == 0 && Next == ',')
        break;
      if (Depth == 0 && List.substr(End).starts_with(":$"))
        Label = End;
      Depth += StringRef("([{").contains(Next);
      Depth -= StringRef(")]}").contains(Next);
    }
    StringRef Item = List.take_front(End);
    Terms.emplace_back(Item.take_front(Label), Item.substr(Label).substr(2));
    List = List.substr(End + 1).ltrim();
  }
  return Terms;
}

std::vector<Term> Term::elements() const {
  return readList(Text.starts_with("[") ? Text.slice(1, Text.size() - 1) : "");
}

StringRef Term::head() const {
  return isDag() ? Text.slice(1, Text.find_first_of(" :)")) : "";
}

std::vector<Term> Term::arguments() const {
  return readList(isDag() ? Text.drop_back().split(' ').second : "");
}

std::string Term::text() const {
  if (Label.empty())
    return isUnset() ? "?" : Text.str();
  return (isUnset() ? "$" + Label : Text + ":$" + Label).str();
}

Term Record::operator[](StringRef Field) const {
  std::string Mark = (" " + Field + " = ").str();
  for (size_t At = Text.find(Mark); At != StringRef::npos;
       At = Text.find(Mark, At + 1)) {
    StringRef Type = Text.slice(Text.rfind('\n', At) + 1, At);
    StringRef Rest = Text.substr(At + Mark.size()).split('\n').first;
    // A string or a block of C++ may have the same words in it.
    if (Type.consume_front("    ") && !Type.contains('=') &&
        Rest.ends_with("|") && Rest.contains("  |"))
      return Term(Rest.take_front(Rest.rfind("  |")));
  }
  return Term();
}

bool Record::isA(StringRef Class) const {
  StringRef Line = Text.split(Superclasses).second.split('\n').first;
  for (size_t At = Line.find(Class); At != StringRef::npos;
       At = Line.find(Class, At + 1))
    if (Line.slice(Line.rfind(' ', At) + 1, Line.find(' ', At)).trim("()") ==
        Class)
      return true;
  return false;
}

std::vector<StringRef> Record::places() const {
  std::vector<StringRef> Places;
  for (StringRef Rest = Text.split(Superclasses).first; Rest.contains('|');)
    std::tie(Places.emplace_back(), Rest) = Rest.split('|').second.split('|');
  // The outermost defm is printed first.
  if (!Places.empty())
    std::reverse(std::next(Places.begin()), Places.end());
  return Places;
}

Expected<Records> Records::index(StringRef Dump) {
  size_t Section = Dump.find("\n-------------------- Records (");
  if (Section == StringRef::npos)
    return createStringError("its output is not TableGen's detailed records");
  // Code may have empty lines too, so a record is known by its superclasses.
  auto StartBefore = [&](size_t Mark) {
    return Mark == StringRef::npos ? Mark
                                   : Dump.take_front(Mark).rfind("\n\n") + 2;
  };
  Records All;
  for (size_t Mark = Dump.find(Superclasses, Section);
       Mark != StringRef::npos;) {
    size_t Start = StartBefore(Mark);
    Mark = Dump.find(Superclasses, Mark + 1);
    Record Found(Dump.slice(Start, StartBefore(Mark)));
    All.Sorted.push_back(Found);
    All.ByName.try_emplace(Found.name(), Found);
  }
  return All;
}

std::vector<Record> Records::allOf(StringRef Class) const {
  std::vector<Record> Members;
  copy_if(Sorted, std::back_inserter(Members),
          [&](Record Each) { return Each.isA(Class); });
  return Members;
}

} // namespace iselfuzz
