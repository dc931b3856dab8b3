#include "target/patterns/Records.h"

namespace iselfuzz {

StringRef Term::string() const {
  return Value ? Value->getAsString().value_or("") : "";
}

int64_t Term::integer() const {
  return Value ? Value->getAsInteger().value_or(0) : 0;
}

std::vector<Term> Term::elements() const {
  std::vector<Term> Elements;
  if (const json::Array *List = Value ? Value->getAsArray() : nullptr)
    for (const json::Value &Element : *List)
      Elements.emplace_back(&Element);
  return Elements;
}

Term Term::member(StringRef Key) const {
  const json::Object *Members = Value ? Value->getAsObject() : nullptr;
  return Members ? Members->get(Key) : nullptr;
}

std::vector<Term> Term::arguments() const {
  std::vector<Term> Arguments;
  for (Term Argument : member("args").elements())
    if (std::vector<Term> Pair = Argument.elements(); Pair.size() == 2)
      Arguments.emplace_back(Pair[0].Value, Pair[1].string());
  return Arguments;
}

std::string Term::text() const {
  std::string Text = member("printable").string().str();
  if (Value && Value->getAsInteger())
    Text = std::to_string(integer());
  if (Label.empty())
    return Text.empty() ? "?" : Text;
  return Text + (Text.empty() ? "$" : ":$") + Label.str();
}

bool Record::isA(StringRef Class) const {
  return any_of((*this)["!superclasses"].elements(),
                [&](Term Super) { return Super.string() == Class; });
}

/// Takes a string, a number or a bracketed value from the front of \p Text.
static StringRef takeValue(StringRef &Text) {
  size_t Depth = 0, End = 0;
  for (bool InString = false; End < Text.size(); ++End) {
    char Next = Text[End];
    if (InString) {
      End += Next == '\\';
      InString = Next != '"';
    } else if (Depth == 0 && (Next == ',' || Next == ':' || Next == '}')) {
      break;
    } else {
      InString = Next == '"';
      Depth += (Next == '{' || Next == '[') - (Next == '}' || Next == ']');
    }
  }
  StringRef Value = Text.take_front(End);
  Text = Text.substr(End);
  return Value;
}

Expected<Records> Records::index(StringRef Dump) {
  Records All;
  for (bool More = Dump.consume_front("{"); More;
       More = Dump.consume_front(",")) {
    StringRef Name = takeValue(Dump).trim('"');
    if (!Dump.consume_front(":"))
      break;
    All.Texts[Name] = takeValue(Dump);
  }
  if (Dump.trim() != "}" || All.Texts.lookup("!tablegen_json_version") != "1")
    return createStringError("its output is not version 1 of TableGen's JSON");
  return All;
}

json::Value Records::parse(StringRef Name) const {
  return expectedToOptional(json::parse(Texts.lookup(Name))).value_or(nullptr);
}

Record Records::operator[](StringRef Name) {
  auto [Entry, IsNew] = Parsed.try_emplace(Name, nullptr);
  if (IsNew) {
    Entry->second = parse(Name);
    // An instruction's encoding is most of its record.
    if (json::Object *Fields = Entry->second.getAsObject())
      for (StringRef Unused : {"Inst", "SoftFail", "TSFlags"})
        Fields->erase(Unused);
  }
  return Record(&Entry->second);
}

std::vector<Term> Records::namesOf(StringRef Class) {
  return (*this)["!instanceof"][Class].elements();
}

void Records::forEach(StringRef Class, function_ref<void(Record)> Visit) {
  for (Term Name : namesOf(Class)) {
    json::Value Fields = parse(Name.string());
    Visit(Record(&Fields));
  }
}

} // namespace iselfuzz
