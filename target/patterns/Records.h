// The records of a target description, from llvm-tblgen --dump-json.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace iselfuzz {

/// A field's value, or a part of a dag. Whatever is asked of it that it does
/// not have is empty, so the description need not be valid.
class Term {
public:
  Term(const json::Value *Value = nullptr, StringRef Label = "")
      : Label(Label), Value(Value) {}

  /// The name of the record that it refers to.
  StringRef recordName() const { return member("def").string(); }
  StringRef string() const;
  int64_t integer() const;
  std::vector<Term> elements() const;
  Term member(StringRef Key) const;

  bool isDag() const { return member("kind").string() == "dag"; }
  bool isUnset() const { return !Value || Value->getAsNull(); }
  /// The name of a dag's operator.
  StringRef head() const { return member("operator").recordName(); }
  std::vector<Term> arguments() const;
  /// As it would be written in a .td file.
  std::string text() const;

  /// What follows the "$" after an argument of a dag.
  StringRef Label;

private:
  const json::Value *Value;
};

class Record {
public:
  explicit Record(Term Fields = {}) : Fields(Fields) {}

  Term operator[](StringRef Field) const { return Fields.member(Field); }
  StringRef name() const { return (*this)["!name"].string(); }
  bool isA(StringRef Class) const;

private:
  Term Fields;
};

/// The dump of a large target is hundreds of megabytes, so a record is parsed
/// only when it is asked for.
class Records {
public:
  /// \p Dump must outlive the result.
  static Expected<Records> index(StringRef Dump);

  Record operator[](StringRef Name);
  Record operator[](Term Reference) { return (*this)[Reference.recordName()]; }

  std::vector<Term> namesOf(StringRef Class);
  /// Shows \p Visit each record of \p Class, and does not keep it.
  void forEach(StringRef Class, function_ref<void(Record)> Visit);

private:
  json::Value parse(StringRef Name) const;

  StringMap<StringRef> Texts;
  StringMap<json::Value> Parsed;
};

} // namespace iselfuzz
