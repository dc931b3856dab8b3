// The records of a target description, from llvm-tblgen
// --print-detailed-records. LLVM's two other ways to read them do not serve:
//
// - libLLVMTableGen knows only the linked LLVM's language, while --tblgen may
//   name a later one. LLVM 19's fails on 22's Target.td.
// - --dump-json needs eight times the memory: 1.5 GiB for as small a target as
//   Mips.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringMap.h"

#include <vector>

namespace iselfuzz {

/// A field's value, or a part of a dag. Whatever is asked of it that it does
/// not have is empty, so the description need not be valid.
class Term {
public:
  explicit Term(StringRef Text = "", StringRef Label = "")
      : Label(Label), Text(Text) {}

  /// The name of the record that it refers to.
  StringRef recordName() const;
  StringRef string() const;
  int64_t integer() const;
  std::vector<Term> elements() const;

  bool isDag() const { return Text.starts_with("("); }
  bool isUnset() const { return Text.empty() || Text == "?"; }
  /// The name of a dag's operator.
  StringRef head() const;
  std::vector<Term> arguments() const;
  /// As it would be written in a .td file.
  std::string text() const;

  /// What follows the "$" after an argument of a dag.
  StringRef Label;

private:
  StringRef Text;
};

class Record {
public:
  /// \p Text begins with the line of its name.
  explicit Record(StringRef Text = "") : Text(Text) {}

  /// Only a field whose value fits on one line is found.
  Term operator[](StringRef Field) const;
  StringRef name() const { return Text.split("  |").first; }
  bool isA(StringRef Class) const;
  /// "FILE:LINE" of the def, and then of each defm that led to it. The files
  /// have no folders.
  std::vector<StringRef> places() const;

private:
  StringRef Text;
};

/// The dump of a large target is hundreds of megabytes, so a field is read only
/// when it is asked for.
class Records {
public:
  /// \p Dump must outlive the result.
  static Expected<Records> index(StringRef Dump);

  Record operator[](StringRef Name) const { return ByName.lookup(Name); }
  Record operator[](Term Reference) const {
    return (*this)[Reference.recordName()];
  }

  /// In the order of their names.
  std::vector<Record> allOf(StringRef Class) const;

private:
  std::vector<Record> Sorted;
  StringMap<Record> ByName;
};

} // namespace iselfuzz
