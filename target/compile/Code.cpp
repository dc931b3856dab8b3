#include "target/compile/Code.h"

#include "support/compat/Passes.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

using namespace object;

static std::unique_ptr<ObjectFile> asObject(StringRef Output) {
  return expectedToOptional(
             ObjectFile::createObjectFile(MemoryBufferRef(Output, "")))
      .value_or(nullptr);
}

/// By its symbol's name, since the numbering depends on what else is listed.
static void describe(const RelocationRef &Fixup, raw_ostream &OS) {
  const ObjectFile &File = *Fixup.getObject();
  OS << Fixup.getOffset() << ' ' << Fixup.getType() << ' ';
  if (symbol_iterator Symbol = Fixup.getSymbol(); Symbol != File.symbol_end())
    OS << expectedToOptional(Symbol->getName()).value_or("") << ' '
       << expectedToOptional(Symbol->getValue()).value_or(0) << ' ';
  if (File.isELF())
    OS << expectedToOptional(ELFRelocationRef(Fixup).getAddend()).value_or(0);
}

uint64_t codeDigest(StringRef Output) {
  std::string Telling;
  raw_string_ostream OS(Telling);
  if (std::unique_ptr<ObjectFile> File = asObject(Output)) {
    for (const SectionRef &Section : File->sections()) {
      if (Section.isText() || Section.isData() || Section.isBSS())
        OS << Section.getSize() << ' ' << Section.getAlignment().value() << ' '
           << expectedToOptional(Section.getContents()).value_or("");
      for (const RelocationRef &Fixup : Section.relocations())
        describe(Fixup, OS);
    }
  } else {
    for (StringRef Line : split(Output, '\n'))
      if (!Line.ltrim().starts_with(".file") &&
          !Line.ltrim().starts_with(".ident"))
        OS << Line << '\n';
  }
  return xxh3_64bits(Telling);
}

uint64_t codeBytes(StringRef Output) {
  uint64_t Bytes = 0;
  if (std::unique_ptr<ObjectFile> File = asObject(Output))
    for (const SectionRef &Section : File->sections())
      Bytes += Section.isText() ? Section.getSize() : 0;
  return Bytes;
}

std::string commentStringOf(const TargetSpec &Target) {
  return syntaxOf(*createTargetMachine(Target)).getCommentString().str();
}

StringRef beforeComment(StringRef Line, StringRef Comment) {
  bool Quoted = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    if (!Quoted && Line.drop_front(I).starts_with(Comment))
      return Line.take_front(I);
    if (Line[I] == '\\')
      ++I;
    else if (Line[I] == '"')
      Quoted = !Quoted;
  }
  return Line;
}

AssemblyListing::AssemblyListing(StringRef Assembly, StringRef Comment) {
  bool InMetadata = false;
  for (StringRef Line : split(Assembly, '\n')) {
    Line = beforeComment(Line, Comment).rtrim();
    auto [First, Operands] = getToken(Line);
    // AMDGPU has a document of YAML between two directives.
    if (First.ends_with("_metadata") && First.starts_with("."))
      InMetadata = !First.starts_with(".end");
    if (InMetadata || First.empty())
      continue;
    if (First.ends_with(":") && Operands.empty()) {
      if (First.contains("BB") || !First.starts_with("."))
        Lines.push_back(First.str());
    } else if (isSpace(Line[0]) && !First.starts_with(".") &&
               any_of(Line, isAlpha)) {
      Lines.push_back(("  " + First + " " + Operands.trim()).str());
      std::ranges::replace(Lines.back(), '\t', ' ');
      Mnemonics.push_back(First.str());
    }
  }
  sort(Mnemonics);
}

} // namespace iselfuzz
