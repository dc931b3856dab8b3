#include "triage/store/KnownFailures.h"

#include "support/Escape.h"
#include "support/Files.h"
#include "triage/signature/Variant.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

/// Only "*" is special: signatures are full of what GlobPattern reserves.
static bool matchesGlob(StringRef Glob, StringRef Text) {
  SmallVector<StringRef> Pieces;
  Glob.split(Pieces, '*');
  if (Pieces.size() == 1)
    return Glob == Text;
  if (!Text.consume_front(Pieces.front()) || !Text.consume_back(Pieces.back()))
    return false;
  for (StringRef Piece : ArrayRef(Pieces).drop_front().drop_back()) {
    size_t At = Text.find(Piece);
    if (At == StringRef::npos)
      return false;
    Text = Text.substr(At + Piece.size());
  }
  return true;
}

namespace {
/// Of a signature or a pattern. A "*" never reaches from one into the next.
struct SignatureParts {
  StringRef Result, Target, Which, Cause;

  explicit SignatureParts(StringRef Signature) {
    auto [Head, Tail] = Signature.split(':');
    std::tie(Result, Head) = Head.trim().split(' ');
    std::tie(Target, Which) = Head.rsplit(' ');
    Target = Target.trim();
    Cause = Tail.trim();
  }
};
} // namespace

static bool matchesPattern(StringRef Pattern, StringRef Signature) {
  SignatureParts Wanted(Pattern), Given(Signature);
  return matchesGlob(Wanted.Result, Given.Result) &&
         matchesGlob(Wanted.Target, Given.Target) &&
         matchesGlob(Wanted.Which, Given.Which) &&
         matchesGlob(Wanted.Cause, Given.Cause);
}

bool KnownFailures::Entry::matches(StringRef Name) const {
  return matchesPattern(Pattern, Name) ||
         matchesPattern(Pattern, withoutVariant(Name));
}

static bool isOldestWith(StringRef Signature, const Finding &Found,
                         ArrayRef<Finding> All) {
  return none_of(All, [&](const Finding &Other) {
    return Other.isOlderThan(Found) &&
           is_contained(map_range(Other.names(), withoutVariant), Signature);
  });
}

bool KnownFailures::Entry::matches(const Finding &Found,
                                   ArrayRef<Finding> All) const {
  return any_of(Found.names(), [&](StringRef Name) {
    return matchesPattern(Pattern, Name) ||
           (matches(Name) && isOldestWith(withoutVariant(Name), Found, All));
  });
}

template <typename... Ts>
static const KnownFailures::Entry *
firstMatch(ArrayRef<KnownFailures::Entry> Entries, const Ts &...Sought) {
  for (const KnownFailures::Entry &Each : Entries)
    if (Each.matches(Sought...))
      return &Each;
  return nullptr;
}

const KnownFailures::Entry *KnownFailures::match(const Finding &Found,
                                                 ArrayRef<Finding> All) const {
  return firstMatch(Entries, Found, All);
}

const KnownFailures::Entry *KnownFailures::match(StringRef Name) const {
  return firstMatch(Entries, Name);
}

static std::string quote(StringRef Text) {
  return "'" + printableLine(Text.take_front(80)) + "'";
}

static Error checkWord(StringRef What, StringRef Glob,
                       ArrayRef<StringRef> Words) {
  if (any_of(Words, [&](StringRef Word) { return matchesGlob(Glob, Word); }))
    return Error::success();
  return createStringError("unknown " + What + " " + quote(Glob) + "; use " +
                           join(Words, ", ") + " or *");
}

static Error checkPattern(StringRef Pattern) {
  // No signature holds one, and a pasted no-break space cannot be seen.
  if (const char *Odd = find_if_not(Pattern, isPrint); Odd != Pattern.end())
    return createStringError(
        "the signature holds a character that is not printable ASCII, after " +
        quote(StringRef(Pattern.begin(), Odd - Pattern.begin())));
  SignatureParts Parts(Pattern);
  if (!Pattern.contains(':') || Parts.Target.empty() || Parts.Which.empty() ||
      Parts.Target.contains(' '))
    return createStringError("a signature is 'VERDICT TARGET SELECTOR: CAUSE', "
                             "such as 'crash * gisel: *'");
  SmallVector<StringRef> Verdicts;
  for (StringRef Name : VerdictNames)
    if (isFinding(*verdictNamed(Name)))
      Verdicts.push_back(Name);
  if (Error Failure = checkWord("verdict", Parts.Result, Verdicts))
    return Failure;
  SmallVector<StringRef> Selectors(map_range(AllSelectors, selectorName));
  Selectors.push_back("any");
  return checkWord("selector", Parts.Which, Selectors);
}

/// Takes in any line after the format's.
static Error addField(StringRef Key, StringRef Value, unsigned Line,
                      std::vector<KnownFailures::Entry> &Entries) {
  if (Key == "signature") {
    Entries.push_back({.Pattern = Value.str(), .Line = Line});
    return checkPattern(Value);
  }
  if (Key != "reason" && Key != "link")
    return createStringError(
        "expected 'signature:', 'reason:' or 'link:', not " + quote(Key));
  if (Entries.empty())
    return createStringError("this " + Key + " follows no signature");
  std::string &Field =
      Key == "link" ? Entries.back().Link : Entries.back().Reason;
  if (!Field.empty())
    return createStringError("the signature on line " +
                             Twine(Entries.back().Line) + " already has a " +
                             Key);
  if (Key == "link" && !Value.starts_with("https://") &&
      !Value.starts_with("http://"))
    return createStringError("a link starts with https:// or http://");
  Field = Value;
  return Error::success();
}

static Error checkFormat(StringRef Key, StringRef Value) {
  if (Key != "format")
    return createStringError("the file must start with 'format: 1'");
  if (Value != "1")
    return createStringError("has format " + quote(Value) +
                             ", but this release reads format 1");
  return Error::success();
}

Expected<KnownFailures> KnownFailures::parse(StringRef Text, StringRef Path) {
  auto At = [&](unsigned Line, const Twine &Message) {
    return createStringError(Path + ":" + Twine(Line) + ": " + Message);
  };
  KnownFailures Known;
  bool HasFormat = false;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line = Line.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    auto [Key, Value] = Line.split(':');
    if (Error Failure = HasFormat ? addField(Key.trim(), Value.trim(), Number,
                                             Known.Entries)
                                  : checkFormat(Key.trim(), Value.trim()))
      return At(Number, toString(std::move(Failure)));
    HasFormat = true;
  }
  for (const Entry &Each : Known.Entries)
    if (Each.Reason.empty() && Each.Link.empty())
      return At(Each.Line, "this signature needs a 'reason:' or a 'link:' on "
                           "the next line");
  return Known;
}

Expected<KnownFailures> KnownFailures::read(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  return parse(*Text, Path);
}

} // namespace iselfuzz
