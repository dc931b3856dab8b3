#include "target/compile/LlcAnswer.h"

#include "support/Breakdown.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

#include <cstring>

namespace iselfuzz {

Error checkLlcCanFail(const std::string &Llc) {
  auto Answer = runProgram({Llc, "-x=ir", "-filetype=asm", "-o=-"},
                           "this is no IR\n", {.CpuSeconds = 5});
  if (!Answer)
    return Answer.takeError();
  if (!Answer->End.succeeded())
    return Error::success();
  return createStringError(
      Llc + " exits with 0 on text that is no IR, so no failure would be "
            "seen: a wrapper must pass on llc's exit status");
}

static bool isInName(char Letter) { return isAlnum(Letter) || Letter == '_'; }

/// The functions of \p Case that are sure to get a symbol of nearly their name.
static SmallVector<StringRef> exportedFunctions(const TestCase &Case) {
  SmallVector<StringRef> InIR, InMIR;
  bool HasIR = false;
  for (StringRef Line : split(Case.Text, '\n')) {
    if (Case.Kind == CaseKind::MIR && Line.consume_front("name:"))
      InMIR.push_back(Line.trim());
    if (!Line.ltrim().starts_with("define "))
      continue;
    HasIR = true;
    auto [Head, Rest] = Line.split('@');
    if (none_of(split(Head, ' '), [](StringRef Word) {
          return Word.starts_with("linkonce") ||
                 is_contained({"private", "internal", "available_externally"},
                              Word);
        }))
      InIR.push_back(Rest.split('(').first);
  }
  SmallVector<StringRef> Names = HasIR ? InIR : InMIR;
  erase_if(Names, [](StringRef Name) {
    return Name.empty() || isDigit(Name[0]) || !all_of(Name, isInName);
  });
  return Names;
}

/// Whether \p Text holds the word \p Name, be it mangled to _f, .f or f@4.
static bool mentions(StringRef Text, StringRef Name) {
  while (!Text.empty()) {
    StringRef Word = Text.take_while(isInName);
    if (Word == Name || (Word.starts_with("_") && Word.drop_front() == Name))
      return true;
    Text = Text.substr(Word.size() + 1);
  }
  return false;
}

/// Elsewhere the ABI or the instruction set picks among a family's names, as in
/// mips and mips64, or arm and thumb.
static bool isArchOf(Triple::ArchType Found, const Triple &Wanted) {
  if (Wanted.isX86() || Wanted.isPPC() || Wanted.isRISCV())
    return Found == Wanted.getArch();
  return Found == Triple::UnknownArch ||
         Triple::getArchTypePrefix(Found) ==
             Triple::getArchTypePrefix(Wanted.getArch());
}

/// These three say what \p Output is in place of code, or give "".
static std::string flawOfObject(StringRef Output, const Triple &Wanted,
                                ArrayRef<StringRef> Functions) {
  using object::SymbolRef;
  auto File = expectedToOptional(
      object::ObjectFile::createObjectFile(MemoryBufferRef(Output, "")));
  if (!File)
    return "no object file";
  if (Triple::ArchType Found = (*File)->getArch(); !isArchOf(Found, Wanted))
    return ("an object file for " + Triple::getArchTypeName(Found)).str();
  for (StringRef Function : Functions)
    if (none_of((*File)->symbols(), [&](const SymbolRef &Symbol) {
          auto Flags = expectedToOptional(Symbol.getFlags());
          auto Name = expectedToOptional(Symbol.getName());
          return Flags && Name &&
                 !(*Flags &
                   (SymbolRef::SF_Undefined | SymbolRef::SF_FormatSpecific)) &&
                 mentions(*Name, Function);
        }))
      return ("an object file that does not define @" + Function).str();
  return "";
}

static std::string flawOfAssembly(StringRef Output,
                                  ArrayRef<StringRef> Functions) {
  for (StringRef Function : Functions)
    if (none_of(split(Output, '\n'), [&](StringRef Line) {
          bool IsDirectiveOrLabel = Line.ltrim().starts_with(".") ||
                                    Line.split(':').first == Function;
          return IsDirectiveOrLabel && mentions(Line, Function);
        }))
      return ("no assembly that defines @" + Function).str();
  return "";
}

static std::string flawOf(StringRef Output, const TestCase &Case,
                          const CompileOptions &Options) {
  if (Output.empty())
    return "nothing";
  Triple Wanted(Options.Target.TripleName);
  // LLVM has no reader of symbols for these formats.
  if (Wanted.isSPIRV() || Wanted.isOSBinFormatDXContainer() ||
      Wanted.isOSBinFormatGOFF())
    return "";
  SmallVector<StringRef> Functions = exportedFunctions(Case);
  if (Options.Assembly || !canEmitObjects(Options.Target))
    return flawOfAssembly(Output, Functions);
  // AMDGPU drops a function that needs a feature which its processor lacks.
  if (Wanted.isAMDGPU() && StringRef(Case.Text).contains("\"target-features\""))
    Functions.clear();
  return flawOfObject(Output, Wanted, Functions);
}

/// Whether it failed for want of a program, a library or room on a disk.
static bool lackedMeans(const ProcessEnd &End) {
  constexpr int CannotExecute = 126, NotFound = 127;
  StringRef Errors = End.Errors;
  return End.ExitCode == CannotExecute || End.ExitCode == NotFound ||
         Errors.contains(std::strerror(ENOSPC)) ||
         Errors.contains(std::strerror(EDQUOT));
}

Error checkLlcAnswer(StringRef Llc, Expected<ProgramResult> &Answer,
                     const TestCase &Case, const CompileOptions &Options) {
  if (!Answer)
    return breakDown("cannot start llc: " + toString(Answer.takeError()));
  const ProcessEnd &End = Answer->End;
  if (Error Killed = checkNotKilled(Llc, End))
    return Killed;
  StringRef Said =
      StringRef(End.Errors).trim().split('\n').first.take_front(300);
  auto Fail = [&](const Twine &What) {
    return breakDown(Llc + " " + What + (Said.empty() ? "" : ": ") + Said);
  };
  if (!End.succeeded())
    return lackedMeans(End)
               ? Fail("cannot work, and ends with " + End.describe())
               : checkForBreakdown();
  if (std::string Flaw = flawOf(Answer->Output, Case, Options); !Flaw.empty())
    return Fail("exits with 0 for " + Options.Target.TripleName +
                ", but writes " + Flaw);
  return Error::success();
}

} // namespace iselfuzz
