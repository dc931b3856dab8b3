#include "target/exec/ExternalLinker.h"

#include "support/Files.h"
#include "target/arch/Architecture.h"
#include "target/exec/Concatenation.h"
#include "target/exec/Tools.h"
#include "target/exec/Wire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

using namespace object;

static Expected<std::unique_ptr<ObjectFile>> readELF(StringRef Bytes) {
  return ObjectFile::createELFObjectFile({Bytes, "object"});
}

bool hasThreadLocals(StringRef Object) {
  auto File = expectedToOptional(readELF(Object));
  return File && any_of((*File)->symbols(), [](ELFSymbolRef Symbol) {
           return Symbol.getELFType() == ELF::STT_TLS;
         });
}

static uint64_t threadLocalBytes(ArrayRef<StringRef> Objects) {
  uint64_t Bytes = 0;
  for (StringRef Object : Objects)
    if (auto File = expectedToOptional(readELF(Object)))
      for (ELFSectionRef Section : (*File)->sections())
        if (Section.getFlags() & ELF::SHF_TLS)
          Bytes += alignTo(Section.getSize(), Section.getAlignment());
  return Bytes;
}

std::string threadSections(Triple::ArchType Arch) {
  uint64_t End = wire::Thread.Start + wire::Thread.Size;
  // x86 finds the thread pointer at the place that it points to.
  return formatv("  .before {0:x} : {{ LONG(0) . += {1} - 4; }\n"
                 "  .tdata : ALIGN({1}) {{ *(.tdata .tdata.* .tbss .tbss.*) "
                 ". = ABSOLUTE({2:x}); }\n"
                 "  .after {2:x} : {{ {3}({2:x}) . = ALIGN({1}); }\n",
                 wire::Data.Start, wire::ControlBlockSize, End,
                 Triple::getArchPointerBitWidth(Arch) == 64 ? "QUAD" : "LONG");
}

static Expected<std::string> script(Triple::ArchType Arch, bool HasThreadLocals,
                                    const StringMap<uint64_t> &Externals) {
  std::string Text;
  for (const auto &[Name, Address] : Externals) {
    if (Name.contains('"'))
      return createStringError("the linker cannot be given the name " + Name);
    Text += formatv("\"{0}\" = {1:x};\n", Name, Address);
  }
  // Tables of addresses lie with the code, which is not copied for each call.
  return Text +
         formatv(
             "SECTIONS {{\n"
             "  /DISCARD/ : {{ *(.eh_frame .ARM.ex* .MIPS.* .reginfo) }\n"
             "  .text {0:x} : {{ INPUT_SECTION_FLAGS(SHF_EXECINSTR) *(*) }\n"
             "  .rel.dyn : {{ *(.rel.*) }\n"
             "  .rela.dyn : {{ *(.rela.*) }\n"
             "  .rodata : {{ INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(*) "
             "}\n"
             "  .opd : {{ *(.opd) }\n"
             "  .got : {{ *(.got .toc) }\n"
             "{1}"
             "  . = {2:x};\n"
             "  .bss : {{ *(.bss .bss.* .sbss .sbss.* COMMON) }\n"
             "  .data : {{ INPUT_SECTION_FLAGS(SHF_WRITE) *(*) }\n"
             "}\n",
             wire::Code.Start, HasThreadLocals ? threadSections(Arch) : "",
             wire::Thread.Start + wire::Thread.Size + wire::ControlBlockSize)
             .str();
}

static Error copySection(ELFSectionRef Section, LinkedImage &Image) {
  uint64_t Address = Section.getAddress(), Size = Section.getSize();
  if (!(Section.getFlags() & ELF::SHF_ALLOC) || Size == 0)
    return Error::success();
  bool IsCode = wire::Code.holds(Address, Size);
  if (!IsCode && !wire::Data.holds(Address, Size))
    return createStringError("the program is too large to load");
  if ((Section.getFlags() & ELF::SHF_TLS) &&
      (Address != wire::Thread.Start || Size != wire::Thread.Size ||
       Section.getAlignment() != wire::ControlBlockSize))
    return createStringError("a thread-local variable is aligned too strictly");
  std::string &Bytes = IsCode ? Image.Code : Image.Data;
  uint64_t Offset = Address - (IsCode ? wire::Code : wire::Data).Start;
  Bytes.resize(std::max(Bytes.size(), Offset + Size));
  Expected<StringRef> Contents = Section.getContents();
  if (Contents && Section.getType() != ELF::SHT_NOBITS)
    copy(*Contents, &Bytes[Offset]);
  return Contents.takeError();
}

static Expected<LinkedImage> readImage(StringRef Program,
                                       const LinkCorrections &Corrections) {
  auto File = readELF(Program);
  if (!File)
    return File.takeError();
  LinkedImage Image;
  for (ELFSectionRef Section : (*File)->sections())
    if (Error Failure = copySection(Section, Image))
      return Failure;
  // Local symbols come first.
  for (ELFSymbolRef Symbol : (*File)->symbols()) {
    uint64_t Address = cantFail(Symbol.getValue());
    if (Symbol.getELFType() == ELF::STT_TLS)
      Address += wire::Thread.Start;
    if (cantFail(Symbol.getFlags()) & SymbolRef::SF_Thumb)
      Address |= 1;
    StringRef Name = cantFail(Symbol.getName());
    if (Address - arena::Image <= arena::ImageSize)
      Image.Symbols[Name] = Address;
    if (Corrections.MendCaller && Name == CallerName &&
        wire::Area{wire::Code.Start, Image.Code.size()}.holds(Address,
                                                              Symbol.getSize()))
      Corrections.MendCaller(
          {&Image.Code[Address - wire::Code.Start], Symbol.getSize()});
  }
  return Image;
}

/// A function of the runner that \p Objects may call directly, or "".
static std::string findHelperCall(ArrayRef<StringRef> Objects,
                                  const LinkedImage &Image,
                                  const StringMap<uint64_t> &Externals) {
  for (StringRef Object : Objects)
    for (auto File = cantFail(readELF(Object));
         ELFSymbolRef Symbol : File->symbols())
      if (StringRef Name = cantFail(Symbol.getName());
          (cantFail(Symbol.getFlags()) & SymbolRef::SF_Undefined) &&
          !Image.Symbols.contains(Name) && !Externals.contains(Name) &&
          !is_contained<StringRef>({"", "__tls_get_addr", "iselfuzz_clobber"},
                                   Name))
        return Name.str();
  return "";
}

/// The linker's complaint, in words that do not vary from run to run.
static std::string complaintOf(const ProcessEnd &End, StringRef Folder) {
  static const Regex Undefined("undefined (symbol: |reference to `)([^'\n]+)");
  if (SmallVector<StringRef> Parts; Undefined.match(End.Errors, &Parts))
    return "missing runtime symbol " + Parts[2].str();
  for (StringRef Line : split(End.Errors, '\n'))
    if (!Line.empty() && !Line.contains("warning:") &&
        !Line.contains(": in function"))
      return join(split(Line, (Folder + "/").str()), "object ");
  return "the linker ends with " + End.describe();
}

Expected<std::unique_ptr<MemoryBuffer>>
ExternalLinker::run(ArrayRef<StringRef> Objects, StringRef Script) {
  if (Linker.empty()) {
    std::vector<std::string> Named =
        Spec.Recipe ? Spec.Recipe.Linker : std::vector<std::string>{"ld.lld"};
    if (Error Failure = findTool(Named[0], Spec).moveInto(Named[0]))
      return Failure;
    if (sys::path::filename(Named[0]).contains("lld"))
      Named.emplace_back("--threads=1");
    Linker = std::move(Named);
  }
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  std::string Output = joinPath(Folder->path(), "image");
  std::vector<std::string> Command = Linker;
  // The case's own definitions go before the runner's.
  Command.insert(Command.end(), {"-static", "-e0", "-znorelro", "--nmagic",
                                 "--allow-multiple-definition", "-o", Output});
  for (size_t Index = 0; Index <= Objects.size(); ++Index) {
    bool IsScript = Index == Objects.size();
    if (IsScript)
      Command.emplace_back("-T");
    Command.push_back(joinPath(Folder->path(), Twine(Index)));
    if (Error Failure =
            writeInPlace(Command.back(), IsScript ? Script : Objects[Index]))
      return Failure;
  }
  Command.push_back("--just-symbols=" + RunnerPath);
  // Bound lazily, each fork would look the same symbols up again.
  auto Linked = Server.run(Command, "", {.CpuSeconds = 10, .MemoryMiB = 2048},
                           {"LC_ALL=C", "LD_BIND_NOW=1"});
  if (!Linked)
    return Linked.takeError();
  if (!Linked->End.succeeded())
    return createStringError(complaintOf(Linked->End, Folder->path()));
  // It is mapped, since it may hold the 16 MiB between the code and the data.
  auto Program = MemoryBuffer::getFile(Output, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  if (!Program)
    return createFileError(Output, Program.getError());
  return std::move(*Program);
}

Expected<LinkedImage>
ExternalLinker::link(ArrayRef<StringRef> Objects,
                     const StringMap<uint64_t> &Externals) {
  Triple Machine(Spec.TripleName);
  for (StringRef Object : Objects)
    if (Error Failure =
            checkRunnable({Object, "object"}, objectArchOf(Machine)))
      return Failure;
  // A linker's flags may change the code, as --be8 does.
  if (Spec.Recipe.Linker.size() == 1 &&
      !architectureOf(Machine).Linking.MendCaller)
    if (std::optional<LinkedImage> Image = concatenate(Objects))
      return std::move(*Image);
  if (threadLocalBytes(Objects) > wire::Thread.Size)
    return createStringError("the thread-local variables take more than " +
                             Twine(wire::Thread.Size) + " bytes");
  Expected<std::string> Script =
      script(Machine.getArch(), any_of(Objects, hasThreadLocals), Externals);
  if (!Script)
    return Script.takeError();
  auto Program = run(Objects, *Script);
  if (!Program)
    return Program.takeError();
  Expected<LinkedImage> Image =
      readImage((*Program)->getBuffer(), architectureOf(Machine).Linking);
  if (Image && architectureOf(Machine).Linking.HelpersNeedStubs(Machine))
    if (std::string Name = findHelperCall(Objects, *Image, Externals);
        !Name.empty())
      return createStringError(
          "code with thread-local variables cannot call the helper " + Name);
  return Image;
}

} // namespace iselfuzz
