// LLVM's own lexer knows only its own version's words, so this has a small one.

#include "target/versions/Spelling.h"

#include "target/versions/FloatLiterals.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

namespace {
/// What a version added, between spaces.
struct Words {
  unsigned Since;
  StringLiteral Names;
};
} // namespace

/// To drop one makes a program no less defined. One with a colon is there only
/// if its argument holds what follows the colon.
static constexpr Words Attributes[] = {
    {17, "nofpclass"},
    {18, "coro_only_destroy_when_complete dead_on_unwind optdebug writable"},
    {19, "hybrid_patchable initializes range sanitize_numerical_stability"},
    {20, "coro_elide_safe nodivergencesource noext samesign sanitize_realtime "
         "sanitize_realtime_blocking sanitize_type"},
    {21, "captures dead_on_return memory:errnomem"},
    {22, "nocreateundeforpoison sanitize_alloc_token memory:target_mem"},
    {23,
     "flatten noipa nooutline prefalign dead_on_return:( memory:target_mem:"}};

static constexpr Words TookFastMathFlags[] = {{20, "fpext fptrunc"},
                                              {23, "sitofp uitofp"}};
static constexpr StringLiteral FastMathFlags =
    "fast nnan ninf nsz arcp contract afn reassoc";

static constexpr Words MIRFlags[] = {{20, "samesign nusw"}, {22, "inbounds"}};

/// Keys of a machine function that change nothing that is judged.
static constexpr Words MIRKeys[] = {{20, "noPhis isSSA noVRegs hasFakeUses"},
                                    {21, "hasEHContTarget"},
                                    {23, "framePointerPolicy"}};

static constexpr struct {
  unsigned Since;
  StringLiteral Old, New;
} RenamedOpcodes[] = {{23, "G_CTLZ_ZERO_UNDEF", "G_CTLZ_ZERO_POISON"},
                      {23, "G_CTTZ_ZERO_UNDEF", "G_CTTZ_ZERO_POISON"}};

/// The version with new literals, denormal_fpenv, and types such as f32.
static constexpr unsigned FloatsRespelled = 23;

StringRef opcodeNameIn(unsigned Version, StringRef Name) {
  for (auto [Since, Old, New] : RenamedOpcodes)
    if (Name == Old || Name == New)
      return Version < Since ? Old : New;
  return Name;
}

static bool isNewer(ArrayRef<Words> History, unsigned Version, StringRef Word,
                    StringRef Argument = "") {
  return any_of(History, [&](const Words &Added) {
    return Added.Since > Version && Added.Names.contains(Word) &&
           any_of(split(Added.Names, ' '), [&](StringRef Entry) {
             return Entry.consume_front(Word) &&
                    (Entry.empty() ||
                     (Entry.consume_front(":") && Argument.contains(Entry)));
           });
  });
}

static bool isWordChar(char C) {
  return isAlnum(C) || StringRef("_.+-$%@!#").contains(C);
}

/// Takes a name with its sigil, a number, a string, a comment or one character.
static StringRef takeToken(StringRef &Rest) {
  size_t Size = std::max<size_t>(Rest.take_while(isWordChar).size(), 1);
  if (Rest.front() == '"')
    Size = std::min(Rest.find('"', 1), Rest.size() - 1) + 1;
  else if (Rest.front() == ';')
    Size = std::min(Rest.find('\n'), Rest.size());
  else if (Rest.take_front(Size).ends_with("nan") &&
           Rest.drop_front(Size).starts_with("(0x"))
    Size = std::min(Rest.find(')'), Rest.size() - 1) + 1;
  return std::exchange(Rest, Rest.drop_front(Size)).take_front(Size);
}

/// What \p Rest starts with in parentheses, and they too.
static StringRef argumentAt(StringRef Rest) {
  unsigned Depth = 0;
  for (size_t At = 0;
       Rest.starts_with("(") && At < Rest.size() && Rest[At] != '\n'; ++At) {
    Depth += (Rest[At] == '(') - (Rest[At] == ')');
    if (Depth == 0)
      return Rest.take_front(At + 1);
  }
  return "";
}

/// From such as "(dynamic, float: preservesign|ieee)".
static std::string olderDenormalModes(StringRef Argument) {
  std::string Text;
  for (StringRef Part : split(Argument.trim("()"), ',')) {
    Part = Part.trim();
    Text += Part.consume_front("float:") ? R"( "denormal-fp-math-f32"=")"
                                         : R"( "denormal-fp-math"=")";
    ListSeparator Comma(",");
    for (StringRef Mode : split(Part, '|')) {
      Mode = Mode.trim();
      Text += StringRef(Comma);
      Text += Mode == "preservesign"   ? "preserve-sign"
              : Mode == "positivezero" ? "positive-zero"
                                       : Mode;
    }
    Text += '"';
  }
  return Text;
}

namespace {

class Respeller {
public:
  explicit Respeller(unsigned Version)
      : Version(Version),
        Known(std::min<unsigned>(Version, LLVM_VERSION_MAJOR)) {}

  void addIR(StringRef Rest);
  void addMIR(StringRef Text);

  std::string Out;

private:
  void addInstruction(StringRef Rest);
  void addToken(StringRef Token, bool InInstruction = false);
  StringRef typeOf(StringRef Operand) const;

  const unsigned Version;
  /// The newest version whose words both readers know.
  const unsigned Known;
  /// A literal has the floating-point type that its line last named.
  const fltSemantics *Format = nullptr;
};

} // namespace

void Respeller::addToken(StringRef Token, bool InInstruction) {
  std::optional<std::string> Literal;
  if (Token == "\n")
    Format = nullptr;
  else if (const fltSemantics *Named = floatFormatNamed(Token))
    Format = Named;
  // LLVM 23 prints such as "+inf" in MIR too, but cannot read it there.
  else if (Format && (Known < FloatsRespelled || InInstruction))
    Literal = olderFloatLiteral(Token, *Format);
  Out += Literal ? *Literal : Token;
}

void Respeller::addIR(StringRef Rest) {
  bool InGroup = false, DropsFlags = false;
  while (!Rest.empty()) {
    StringRef Token = takeToken(Rest);
    if (Token == "\n")
      InGroup = DropsFlags = false;
    if (!isLower(Token.front()) || Rest.starts_with(":")) {
      addToken(Token);
      continue;
    }
    StringRef Argument = argumentAt(Rest);
    InGroup |= Token == "attributes";
    DropsFlags |= isNewer(TookFastMathFlags, Known, Token);
    if (Token == "denormal_fpenv" && Known < FloatsRespelled) {
      Out += olderDenormalModes(Argument);
      Rest = Rest.drop_front(Argument.size());
    } else if (isNewer(Attributes, Known, Token, Argument)) {
      // A group may not be empty, and any string is an attribute.
      if (InGroup)
        Out += '"' + Token.str() + '"';
      Rest = Rest.drop_front(Argument.size());
      Rest.consume_front(InGroup ? "" : " ");
    } else if (DropsFlags && is_contained(split(FastMathFlags, ' '), Token)) {
      Rest.consume_front(" ");
    } else {
      addToken(Token);
    }
  }
}

/// The type of such as "%1(s32)", or else that of its definition.
StringRef Respeller::typeOf(StringRef Operand) const {
  if (!Operand.contains('('))
    Operand = StringRef(Out).rsplit(Operand.trim().str() + ":").second;
  return argumentAt(Operand.substr(Operand.find('(')));
}

void Respeller::addInstruction(StringRef Rest) {
  size_t Start = Out.size();
  bool LostKinds = false;
  while (!Rest.empty()) {
    StringRef Token = takeToken(Rest);
    if (Version < FloatsRespelled && StringRef("if").contains(Token.front()) &&
        Token.size() > 1 && all_of(Token.drop_front(), isDigit) &&
        (Rest.starts_with(")") || Rest.starts_with(">)"))) {
      Out += 's' + Token.drop_front().str();
      LostKinds = true;
    } else if (isLower(Token.front()) && isNewer(MIRFlags, Known, Token)) {
      Rest.consume_front(" ");
    } else {
      addToken(opcodeNameIn(Version, Token), /*InInstruction=*/true);
    }
  }
  // It was between an integer and a float, and must change the type.
  constexpr StringLiteral Bitcast = "G_BITCAST";
  auto [Result, Source] = StringRef(Out).substr(Start).split(Bitcast);
  if (LostKinds && !Source.empty() && typeOf(Result) == typeOf(Source))
    Out.replace(Start + Result.size(), Bitcast.size(), "COPY");
}

void Respeller::addMIR(StringRef Text) {
  enum { InYAML, InModule, InBody } Place = InYAML;
  while (!Text.empty()) {
    StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size() - 1) + 1);
    Text = Text.drop_front(Line.size());
    if (!isSpace(Line.front()) && !Line.starts_with("#"))
      Place = InYAML;
    if (Place == InModule)
      addIR(Line);
    else if (Place == InBody)
      addInstruction(Line);
    else if (isNewer(MIRKeys, Version, Line.ltrim().split(':').first))
      Out += '\n';
    else
      Out += Line;
    if (Line.starts_with("body:"))
      Place = InBody;
    else if (Line.starts_with("---") && Line.contains('|'))
      Place = InModule;
  }
}

std::string respell(CaseKind Kind, StringRef Text, unsigned Version) {
  Respeller Writer(Version);
  Writer.Out.reserve(Text.size());
  if (Kind == CaseKind::IR)
    Writer.addIR(Text);
  else
    Writer.addMIR(Text);
  return std::move(Writer.Out);
}

} // namespace iselfuzz
