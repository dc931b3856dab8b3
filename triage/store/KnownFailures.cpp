#include "triage/store/KnownFailures.h"

#include "support/Escape.h"
#include "support/Files.h"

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

/// Spells as in IR what a pattern cannot hold as it is, such as "*" as "\2A".
static std::string spell(StringRef Text) {
  std::string Spelled;
  for (char Byte : Text)
    Spelled += Byte == '*' || !isPrint(Byte) ? "\\" + toHex(StringRef(&Byte, 1))
                                             : std::string(1, Byte);
  return Spelled;
}

static bool matchesPart(StringRef Glob, StringRef Text) {
  return matchesGlob(Glob, Text) ||
         (Glob.contains('\\') && matchesGlob(Glob, spell(Text)));
}

bool fits(const Signature &Name, const Signature &Glob) {
  return Name.Kind == Glob.Kind && matchesPart(Glob.Target, Name.Target) &&
         matchesGlob(Glob.Which, Name.Which) &&
         matchesPart(Glob.tail(), Name.tail());
}

OldestFindings::OldestFindings(ArrayRef<Finding> All) {
  for (const Finding &Found : All)
    for (const Signature &Name : Found.names())
      if (const Finding *&Oldest = BySignature[Name.withoutVariant().str()];
          !Oldest || Found.isOlderThan(*Oldest))
        Oldest = &Found;
}

bool OldestFindings::isOldestWith(const Signature &Plain,
                                  const Finding &Found) const {
  const Finding *Oldest = BySignature.lookup(Plain.str());
  return !Oldest || !Oldest->isOlderThan(Found);
}

/// Equal for a name and a pattern without a star that it fits.
static std::string exactKey(const Signature &Name) {
  return spell(Name.Target + ' ' + Name.Which + ':' + Name.tail());
}

void KnownFailures::index() {
  for (auto [Index, Each] : enumerate(Entries))
    if (StringRef(Each.Pattern).contains('*'))
      Starred.push_back(Index);
    else
      Exact[exactKey(Each.Globs.front())].push_back(Index);
}

void KnownFailures::addFitting(const Signature &Name,
                               SmallVectorImpl<const Entry *> &Fitting) const {
  const SmallVector<size_t, 1> Namesakes = Exact.lookup(exactKey(Name));
  for (size_t Index : concat<const size_t>(Namesakes, Starred))
    if (any_of(Entries[Index].Globs,
               [&](const Signature &Glob) { return fits(Name, Glob); }))
      Fitting.push_back(&Entries[Index]);
}

SmallVector<const KnownFailures::Entry *>
KnownFailures::allMatches(const Finding &Found,
                          const OldestFindings &Oldest) const {
  SmallVector<const Entry *> Matches;
  for (const Signature &Name : Found.names()) {
    addFitting(Name, Matches);
    if (!Name.Variant.empty() &&
        Oldest.isOldestWith(Name.withoutVariant(), Found))
      addFitting(Name.withoutVariant(), Matches);
  }
  sort(Matches);
  Matches.erase(unique(Matches), Matches.end());
  return Matches;
}

const KnownFailures::Entry *
KnownFailures::match(const Finding &Found, const OldestFindings &Oldest) const {
  SmallVector<const Entry *> Matches = allMatches(Found, Oldest);
  return Matches.empty() ? nullptr : Matches.front();
}

const KnownFailures::Entry *KnownFailures::match(const Signature &Name) const {
  return match({.Name = Name}, {});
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

static Error parsePattern(StringRef Pattern, std::vector<Signature> &Globs) {
  // No signature holds one, and a pasted no-break space cannot be seen.
  if (const char *Odd = find_if_not(Pattern, isPrint); Odd != Pattern.end())
    return createStringError(
        "the signature holds a character that is not printable ASCII, after " +
        quote(StringRef(Pattern.begin(), Odd - Pattern.begin())));
  auto [Word, Rest] = Pattern.split(' ');
  std::optional<Signature> Glob = Signature::parse(Verdict::Miscompile, Rest);
  if (!Glob || is_contained(Glob->Target, ' '))
    return createStringError("a signature is 'VERDICT TARGET SELECTOR: CAUSE', "
                             "such as 'crash * gisel: *'");
  SmallVector<StringRef> Verdicts;
  for (Verdict Kind : FindingVerdicts) {
    Verdicts.push_back(nameOf(Kind));
    Glob->Kind = Kind;
    if (matchesGlob(Word, nameOf(Kind)))
      Globs.push_back(*Glob);
  }
  if (Error Failure = checkWord("verdict", Word, Verdicts))
    return Failure;
  SmallVector<StringRef> Selectors(map_range(AllSelectors, nameOf<Selector>));
  Selectors.push_back("any");
  return checkWord("selector", Glob->Which, Selectors);
}

/// Takes in any line after the format's.
static Error addField(StringRef Key, StringRef Value, unsigned Line,
                      std::vector<KnownFailures::Entry> &Entries) {
  if (Key == "signature") {
    Entries.push_back({.Pattern = Value.str(), .Line = Line});
    return parsePattern(Value, Entries.back().Globs);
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

static bool holdsField(StringRef Line) {
  return !Line.trim().empty() && !Line.trim().starts_with("#");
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
    if (!holdsField(Line))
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
  Known.index();
  return Known;
}

Expected<KnownFailures> KnownFailures::read(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  return parse(*Text, Path);
}

std::string KnownFailures::entryFor(const Signature &Name, StringRef Reason) {
  return "signature: " + spell(Name.str()) +
         "\nreason: " + printableLine(Reason) + "\n";
}

std::string KnownFailures::preambleAfter(StringRef Text) {
  std::string Preamble = Text.empty() || Text.ends_with("\n") ? "" : "\n";
  return any_of(split(Text, '\n'), holdsField) ? Preamble
                                               : Preamble + "format: 1\n";
}

} // namespace iselfuzz
