#include "target/ir/IRText.h"

#include "support/Files.h"
#include "support/compat/Triple.h"
#include "target/ir/IRLimits.h"
#include "target/profile/Backend.h"
#include "target/versions/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

namespace iselfuzz {

Expected<std::unique_ptr<Module>> parseIR(StringRef Text, StringRef Name,
                                          LLVMContext &Context,
                                          const TargetSpec *Target) {
  // The lexer needs a terminating null, which Text may lack.
  SourceMgr Sources;
  unsigned Id = Sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(respell(CaseKind::IR, Text)), SMLoc());
  auto ChooseLayout = [&](StringRef, StringRef) -> std::optional<std::string> {
    if (!Target)
      return std::nullopt;
    return dataLayoutOf(*Target).getStringRepresentation();
  };
  auto M = std::make_unique<Module>(Name, Context);
  SMDiagnostic Mistake;
  // Upgrading debug info runs the verifier, and dies if that objects.
  if (LLParser(Sources.getMemoryBuffer(Id)->getBuffer(), Sources, Mistake,
               M.get(), nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false, ChooseLayout))
    return createStringError(
        formatv("{0}:{1}:{2}: {3}", Name, Mistake.getLineNo(),
                Mistake.getColumnNo() + 1, Mistake.getMessage()));
  StripDebugInfo(*M);
  if (Target)
    M->setTargetTriple(moduleTriple(Triple(Target->TripleName)));
  return M;
}

std::string printIR(const Module &M) {
  std::string Whole;
  raw_string_ostream(Whole) << M;
  std::string Text;
  for (StringRef Line : split(StringRef(Whole).rtrim(), '\n')) {
    if (Line.starts_with("; ModuleID") || Line.starts_with("source_filename") ||
        Line.starts_with("; Function Attrs") || (Line.empty() && Text.empty()))
      continue;
    Text += Line;
    Text += '\n';
  }
  return Text;
}

/// The line of \p Text, from 1, of the instruction of \p F that prints as
/// \p Shown, or else of \p F. Zero if neither is written as LLVM prints it.
static unsigned findLine(StringRef Text, const Function &F, StringRef Shown) {
  std::string Head;
  raw_string_ostream OS(Head);
  F.printAsOperand(OS, /*PrintType=*/false);
  OS << '(';
  // The printer adds what the text may leave out, such as an alignment.
  auto IsShown = [&](StringRef Line) {
    auto [Result, Operation] = Shown.split(" = ");
    return Operation.empty() ? !Line.empty() && Shown.starts_with(Line)
                             : Line.split('=').first.rtrim() == Result;
  };
  unsigned Number = 0, HeadLine = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line = Line.split(';').first.trim();
    if (Line.starts_with("define") && HeadLine)
      break;
    if (Line.starts_with("define") && Line.contains(Head))
      HeadLine = Number;
    else if (HeadLine && IsShown(Line))
      return Number;
  }
  return HeadLine;
}

/// The verifier's first complaint about \p M, which was parsed from \p Text.
static Error explainInvalid(const Module *M, StringRef Text, StringRef Name) {
  std::string Complaints;
  raw_string_ostream OS(Complaints);
  auto Broken = find_if(*M, [&](const Function &F) {
    return !F.isDeclaration() && verifyFunction(F, &OS);
  });
  if (Broken == M->end())
    verifyModule(*M, &OS);

  auto [Cause, Rest] = StringRef(Complaints).split('\n');
  StringRef Subject = Rest.split('\n').first.trim();
  std::string Place = Name.str();
  if (Broken != M->end())
    if (unsigned Line = findLine(Text, *Broken, Subject))
      Place += ":" + utostr(Line);
  return createStringError(
      Place + ": invalid IR: " + Cause + (Subject.empty() ? "" : " (") +
      Subject.take_front(200) + (Subject.empty() ? "" : ")"));
}

static Expected<std::string> disassemble(StringRef Bitcode, StringRef Name) {
  LLVMContext Context;
  auto M = parseBitcodeFile(MemoryBufferRef(Bitcode, Name), Context);
  if (!M)
    return createStringError(Name +
                             ": bad bitcode: " + toString(M.takeError()));
  StripDebugInfo(**M);
  return printIR(**M);
}

/// The string after `target KEY =` in \p Text, or "".
static std::string targetProperty(const std::string &Text, lltok::Kind Key) {
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  LLVMContext Context;
  SMDiagnostic LeftToTheParser;
  LLLexer Lexer(Text, Sources, LeftToTheParser, Context);
  // They come before all else but the source file's name.
  while (is_contained({lltok::kw_target, lltok::kw_source_filename},
                      Lexer.Lex())) {
    bool IsWanted = Lexer.getKind() == lltok::kw_target && Lexer.Lex() == Key;
    if (Lexer.Lex() == lltok::equal && Lexer.Lex() == lltok::StringConstant &&
        IsWanted)
      return Lexer.getStrVal();
  }
  return {};
}

namespace {
struct FileRequest {
  std::string Name, Contents;
  std::optional<TargetSpec> Target = {};
};
} // namespace

static Expected<IRFile> decodeFile(const FileRequest &Request) {
  StringRef Name = Request.Name, Bytes = Request.Contents;
  Expected<std::string> Text = identify_magic(Bytes) == file_magic::bitcode
                                   ? disassemble(Bytes, Name)
                                   : normalizeText(Bytes);
  if (!Text)
    return Text.takeError();
  // The lexer takes a null for a space, and so a file of them for empty.
  if (StringRef(*Text).contains('\0'))
    return createStringError(Name + ": neither LLVM IR in UTF-8 nor bitcode");
  if (Error Failure = checkTextNesting(*Text, Name))
    return Failure;
  return IRFile{*Text, targetProperty(*Text, lltok::kw_triple),
                !targetProperty(*Text, lltok::kw_datalayout).empty()};
}
static const Job DecodeFile("decode-ir-file", decodeFile);

static Expected<Done> vetText(const FileRequest &Request) {
  const auto &[Name, Text, Target] = Request;
  LLVMContext Context;
  auto M = parseIR(Text, Name, Context, Target ? &*Target : nullptr);
  if (!M)
    return M.takeError();
  if (Error Failure = checkModuleNesting(**M))
    return createStringError(Name + ": " + toString(std::move(Failure)));
  if (verifyModule(**M))
    return explainInvalid(M->get(), Text, Name);
  return Done();
}
static const Job VetText("vet-ir-text", vetText);

static std::string shownName(StringRef Path) {
  return Path == "-" ? "<stdin>" : Path.str();
}

template <typename Result>
static Expected<Result> runOnFile(const Job<FileRequest, Result> &Work,
                                  const FileRequest &Request, Worker &Reader) {
  constexpr double CpuSeconds = 20;
  Expected<Result> Reply = Reader.run(Work, Request, CpuSeconds);
  if (Reply)
    return Reply;
  return handleErrors(Reply.takeError(), [&](const WorkerDeath &Death) {
    return createStringError(Request.Name + ": unreadable: " + Death.message());
  });
}

Expected<IRFile> readIRFile(StringRef Path, Worker &Reader) {
  auto Bytes = readFile(Path == "-" ? "/dev/stdin" : Path, limits::FileBytes);
  if (!Bytes)
    return Bytes.takeError();
  return runOnFile(DecodeFile, {shownName(Path), std::move(*Bytes)}, Reader);
}

Expected<std::unique_ptr<Module>>
parseUntrustedIR(StringRef Text, StringRef Path, LLVMContext &Context,
                 const TargetSpec *Target, Worker &Reader) {
  FileRequest Request{shownName(Path), Text.str()};
  if (Target)
    Request.Target = *Target;
  if (Error Failure = runOnFile(VetText, Request, Reader).takeError())
    return Failure;
  return parseIR(Text, Request.Name, Context, Target);
}

} // namespace iselfuzz
