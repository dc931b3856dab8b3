// Lets a record name its stored fields once, for writing and for reading, in a
// function that argument-dependent lookup finds:
//
//   void mapFields(JSONFields &, T &)
//
// Likewise an enumeration is stored by its name if there is a function
//
//   ArrayRef<StringLiteral> namesOf(T)

#pragma once

#include "support/LLVM.h"
#include "support/compat/JSON.h"

#include <map>
#include <set>

namespace iselfuzz {

class JSONFields {
public:
  /// For writing.
  JSONFields() = default;
  JSONFields(const json::Value &Stored, json::Path Where)
      : Where(Where), Reader(std::in_place, Stored, Where), IsGood(*Reader) {}

  template <typename T> void required(StringLiteral Key, T &Field) {
    if (Reader)
      IsGood = IsGood && Reader->map(Key, Field);
    else
      Written[Key] = valueOf(Field);
  }
  template <typename T> void required(StringLiteral Key, std::set<T> &Field) {
    std::vector<T> List(Field.begin(), Field.end());
    required(Key, List);
    if (Reader)
      Field.insert(List.begin(), List.end());
  }
  /// Older files lack it.
  template <typename T> void optional(StringLiteral Key, T &Field) {
    if (Reader)
      IsGood = IsGood && Reader->mapOptional(Key, Field);
    else
      required(Key, Field);
  }
  /// It is written only if it is set.
  template <typename T> void sparse(StringLiteral Key, T &Field) {
    if (Reader || Field != T())
      optional(Key, Field);
  }
  /// It follows from the rest, and is written for other programs.
  void derived(StringLiteral Key, function_ref<json::Value()> Make) {
    if (!Reader)
      Written[Key] = Make();
  }
  /// Any other is refused.
  void version(int64_t Current) {
    int64_t Stored = Current;
    required("version", Stored);
    check(Stored == Current, "version", "unknown version");
  }
  /// What was read for \p Key is refused unless it \p Holds.
  void check(bool Holds, StringLiteral Key, StringLiteral Complaint) {
    if (Reader && !Holds && std::exchange(IsGood, false))
      Where->field(Key).report(Complaint);
  }

  std::optional<json::Path> Where;
  std::optional<json::ObjectMapper> Reader;
  bool IsGood = true;
  json::Object Written;

private:
  static json::Value valueOf(const auto &Field) { return Field; }
  template <typename T>
  static json::Value valueOf(const std::map<std::string, T> &Field) {
    json::Object All;
    for (const auto &[Key, Each] : Field)
      All[Key] = valueOf(Each);
    return All;
  }
};

template <typename T>
concept JSONRecord =
    requires(JSONFields Fields, T Item) { mapFields(Fields, Item); };
template <typename T>
concept NamedEnum = std::is_enum_v<T> && requires(T Item) { namesOf(Item); };

template <JSONRecord T> json::Value toJSON(const T &Item) {
  JSONFields Fields;
  mapFields(Fields, const_cast<T &>(Item));
  return std::move(Fields.Written);
}

template <JSONRecord T>
bool fromJSON(const json::Value &Stored, T &Item, json::Path Where) {
  JSONFields Fields(Stored, Where);
  mapFields(Fields, Item);
  return Fields.IsGood;
}

template <NamedEnum T> StringRef nameOf(T Item) {
  return namesOf(Item)[static_cast<size_t>(Item)];
}

template <NamedEnum T> std::optional<T> valueNamed(StringRef Name) {
  size_t Index = find(namesOf(T()), Name) - namesOf(T()).begin();
  return Index < namesOf(T()).size() ? std::optional(T(Index)) : std::nullopt;
}

template <NamedEnum T> json::Value toJSON(T Item) { return nameOf(Item); }

template <NamedEnum T>
bool fromJSON(const json::Value &Stored, T &Item, json::Path Where) {
  std::optional<T> Named = valueNamed<T>(Stored.getAsString().value_or(""));
  if (!Named)
    Where.report("unknown value");
  Item = Named.value_or(Item);
  return Named.has_value();
}

} // namespace iselfuzz
