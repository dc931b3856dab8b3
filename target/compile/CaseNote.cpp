#include "target/compile/CaseNote.h"

#include "target/compile/FileOptions.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace iselfuzz {

static constexpr StringLiteral Marker = " iselfuzz-check:";

/// Takes the start of a note's line off \p Line, if it is one.
static bool consumeMarker(StringRef &Line) {
  return (Line.consume_front(";") || Line.consume_front("#")) &&
         Line.consume_front(Marker);
}

static Error readWord(StringRef Word, CaseNote &Note) {
  StringRef Name = optionName(Word), Value = Word.split('=').second;
  if (Name == "target")
    Note.Profile = Value;
  else if (Name == "function")
    Note.Function = Value;
  else if (Name == "args")
    Note.Input = Value;
  else if (Name == "mtriple")
    Note.Flags.TripleName = Value;
  else if (Name == "mcpu")
    Note.Flags.CPU = Value;
  else if (Name == "mattr")
    Note.Flags.Features = Value;
  else if (mayNameFile(Word))
    return createStringError("'" + Word +
                             "' may name a file; move it from the "
                             "iselfuzz-check comment to the command line");
  else
    Note.Flags.LlcOptions.push_back(Word.str());
  return Error::success();
}

Expected<CaseNote> CaseNote::read(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (StringRef Line : split(Text, '\n'))
    if (consumeMarker(Line))
      cl::TokenizeGNUCommandLine(Line, Saver, Words);
  CaseNote Note;
  for (StringRef Word : Words)
    if (Error Failure = readWord(Word, Note))
      return Failure;
  return Note;
}

std::string withNote(const TestCase &Case, const TargetSpec &Target,
                     StringRef Function, std::optional<StringRef> Input) {
  std::string Text;
  raw_string_ostream OS(Text);
  auto WriteLine = [&](ArrayRef<std::string> Words) {
    OS << (Case.Kind == CaseKind::MIR ? '#' : ';') << Marker;
    for (std::string Word : Words) {
      std::ranges::replace_if(
          Word, [](unsigned char C) { return C < ' '; }, ' ');
      sys::printArg(OS << ' ', Word, StringRef(Word).contains('\''));
    }
    OS << '\n';
  };
  std::vector<std::string> Flags = targetFlags(Target);
  Flags.insert(Flags.begin(), "--target=" + Target.Name);
  WriteLine(Flags);
  if (Input)
    WriteLine({"--function=" + Function.str(), "--args=" + Input->str()});
  OS << withoutNote(Case.Text);
  return Text;
}

StringRef withoutNote(StringRef Text) {
  for (StringRef Line = Text; consumeMarker(Line); Line = Text)
    Text = Line.split('\n').second;
  return Text;
}

} // namespace iselfuzz
