#include "fuzzers/mutate/Siblings.h"

#include "support/compat/IR.h"
#include "target/ops/Operation.h"

namespace iselfuzz {

/// One of a pair takes the place of the other, anywhere in a name.
static constexpr std::pair<StringLiteral, StringLiteral> Pairs[] = {
    {"s", "u"},
    {"sext", "zext"},
    {"sext", "anyext"},
    {"zext", "anyext"},
    {"min", "max"},
    {"num", "imum"},
    {"add", "sub"},
    {"add", "or"},
    {"or", "xor"},
    {"and", "or"},
    {"mul", "add"},
    {"div", "rem"},
    {"fmul", "fdiv"},
    {"lshr", "ashr"},
    {"shl", "lshr"},
    {"shl", "shr"},
    {"rotl", "rotr"},
    {"ctlz", "cttz"},
    {"floor", "ceil"},
    {"rint", "round"},
    {"round", "roundeven"},
    {"bswap", "bitreverse"},
    {"memcpy", "memmove"}};

/// A target's own intrinsic has none, since its like may need other features.
static bool isKnown(StringRef Name) {
  if (!Name.starts_with("llvm."))
    return !operationNamed(Name).name().empty();
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
  return ID && Intrinsic::getBaseName(ID) == Name &&
         (operationNamed(Name).IR || Name.contains(".vp.") ||
          Name.contains(".constrained."));
}

std::vector<std::string> siblingsOf(StringRef Operation) {
  bool IsGeneric = Operation.starts_with("G_");
  std::vector<std::string> Siblings;
  auto Substitute = [&](StringRef Old, StringRef New) {
    for (size_t At = Operation.find_insensitive(Old); At != StringRef::npos;
         At = Operation.find_insensitive(Old, At + 1)) {
      std::string Name = Operation.str().replace(
          At, Old.size(), IsGeneric ? New.upper() : New.str());
      if (isKnown(Name) && !is_contained(Siblings, Name))
        Siblings.push_back(std::move(Name));
    }
  };
  for (auto [First, Second] : Pairs) {
    Substitute(First, Second);
    Substitute(Second, First);
  }
  return Siblings;
}

} // namespace iselfuzz
