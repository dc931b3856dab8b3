// JITLink has neither architecture, and lld lets an AVR's relative call that is
// out of range go elsewhere without a word.

#include "Board.h"

#include <algorithm>
#include <cstring>
#include <elf.h>

namespace iselfuzz::board {

[[noreturn]] static void refuse(const std::string &Why) {
  throw Mishap{Mishap::Unsupported, Why};
}

namespace {
struct Object {
  explicit Object(const Bytes &File)
      : File(File), Header(table<Elf32_Ehdr>(0, sizeof(Elf32_Ehdr))[0]),
        Sections(table<Elf32_Shdr>(Header.e_shoff,
                                   Header.e_shnum * sizeof(Elf32_Shdr))) {
    for (const Elf32_Shdr &Section : Sections)
      if (Section.sh_type == SHT_SYMTAB) {
        Symbols = contents<Elf32_Sym>(Section);
        Names = contents<char>(Sections.at(Section.sh_link));
      }
    Names.push_back('\0');
    // Nothing unwinds, and room is short.
    std::vector<char> Titles = contents<char>(Sections.at(Header.e_shstrndx));
    Titles.push_back('\0');
    for (Elf32_Shdr &Section : Sections)
      if (!std::strcmp(&Titles.at(Section.sh_name), ".eh_frame"))
        Section.sh_flags = 0;
  }

  template <typename T> std::vector<T> table(size_t Start, size_t Size) const {
    if (Start + Size > File.size())
      refuse("bad object file");
    std::vector<T> Rows(Size / sizeof(T));
    std::memcpy(Rows.data(), File.data() + Start, Rows.size() * sizeof(T));
    return Rows;
  }
  template <typename T> std::vector<T> contents(const Elf32_Shdr &Of) const {
    return table<T>(Of.sh_offset, Of.sh_size);
  }
  std::string nameOf(const Elf32_Sym &Symbol) const {
    return &Names.at(Symbol.st_name);
  }

  const Bytes &File;
  Elf32_Ehdr Header;
  /// Linking sets their addresses.
  std::vector<Elf32_Shdr> Sections;
  std::vector<Elf32_Sym> Symbols;
  std::vector<char> Names;
};

class Linker {
public:
  Linker(Image &Linked, const Addresses &Externals, const HelperTable &Helpers,
         const Processor &Core)
      : Linked(Linked), Helpers(Helpers), Core(Core), Traits(Core.traits()),
        Resolved(Externals) {}

  void link(const std::vector<Bytes> &Files);

private:
  bool isInFlash(const Elf32_Shdr &Section) const {
    return Traits.FlashSize && (Section.sh_flags & SHF_EXECINSTR);
  }
  uint8_t *bytesOf(const Elf32_Shdr &Section) {
    return (isInFlash(Section) ? Linked.Flash.data() : Linked.Data.data()) +
           Section.sh_addr;
  }
  void place(uint32_t Flags, uint32_t &Next);
  void define(bool Local, bool Weak);
  uint32_t addressOf(const Object &Owner, const Elf32_Sym &Symbol);
  void relocate(const Object &Owner, const Elf32_Shdr &Relocations);

  Image &Linked;
  const HelperTable &Helpers;
  const Processor &Core;
  const Processor::Traits Traits;
  std::vector<Object> Objects;
  /// The global symbols, in bytes.
  Addresses Resolved;
};
} // namespace

/// Turns each common symbol into one with a section.
static void allocateCommons(Object &Owner) {
  for (Elf32_Sym &Symbol : Owner.Symbols)
    if (Symbol.st_shndx == SHN_COMMON) {
      Symbol.st_shndx = Owner.Sections.size();
      Elf32_Shdr &Added = Owner.Sections.emplace_back();
      Added.sh_type = SHT_NOBITS;
      Added.sh_flags = SHF_ALLOC | SHF_WRITE;
      Added.sh_size = Symbol.st_size;
      Added.sh_addralign = Symbol.st_value;
      Symbol.st_value = 0;
    }
}

/// Lays out the sections that have just these \p Flags, from \p Next on.
void Linker::place(uint32_t Flags, uint32_t &Next) {
  for (Object &Owner : Objects)
    for (Elf32_Shdr &Section : Owner.Sections) {
      if (Section.sh_flags & SHF_TLS)
        refuse("there is no thread pointer");
      if ((Section.sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) != Flags)
        continue;
      uint64_t Alignment = std::max(Section.sh_addralign, 1U);
      if (Flags & SHF_EXECINSTR)
        Alignment = std::max<uint64_t>(Alignment, 2);
      uint64_t Start = (Next + Alignment - 1) / Alignment * Alignment;
      if (Start + Section.sh_size > (isInFlash(Section)
                                         ? Traits.FlashSize
                                         : Arena.Image + Arena.ImageSize))
        refuse("the program is too large for the memory");
      Section.sh_addr = Start;
      Next = Start + Section.sh_size;
      if (isInFlash(Section))
        Linked.Flash.resize(Next);
      std::ranges::copy(Section.sh_type == SHT_NOBITS
                            ? Bytes(Section.sh_size)
                            : Owner.contents<uint8_t>(Section),
                        bytesOf(Section));
    }
}

static uint32_t definedAddress(const Object &Owner, const Elf32_Sym &Symbol) {
  return Symbol.st_value + (Symbol.st_shndx == SHN_ABS
                                ? 0
                                : Owner.Sections.at(Symbol.st_shndx).sh_addr);
}

/// Defines the symbols of one binding, in place of any before. Of those, the
/// first object's count.
void Linker::define(bool Local, bool Weak) {
  for (auto Owner = Objects.rbegin(); Owner != Objects.rend(); ++Owner)
    for (const Elf32_Sym &Symbol : Owner->Symbols) {
      int Binding = ELF32_ST_BIND(Symbol.st_info),
          Type = ELF32_ST_TYPE(Symbol.st_info);
      if (Type == STT_GNU_IFUNC)
        refuse("indirect functions are not supported");
      if (Symbol.st_shndx == SHN_UNDEF || !Symbol.st_name || Type == STT_FILE ||
          (Binding == STB_LOCAL) != Local || (Binding == STB_WEAK) != Weak)
        continue;
      uint32_t Address = definedAddress(*Owner, Symbol);
      bool CountsWords = Symbol.st_shndx != SHN_ABS &&
                         isInFlash(Owner->Sections[Symbol.st_shndx]);
      Linked.Symbols[Owner->nameOf(Symbol)] = Address >> CountsWords;
      if (!Local)
        Resolved[Owner->nameOf(Symbol)] = Address;
    }
}

uint32_t Linker::addressOf(const Object &Owner, const Elf32_Sym &Symbol) {
  if (ELF32_ST_BIND(Symbol.st_info) == STB_LOCAL)
    return definedAddress(Owner, Symbol);
  std::string Name = Owner.nameOf(Symbol);
  if (auto Known = Resolved.find(Name); Known != Resolved.end())
    return Known->second;
  auto Called = Helpers.find(Name);
  if (Called == Helpers.end())
    refuse("missing runtime symbol " + Name);
  if (Linked.Stubs.size() == MaxStubs)
    refuse("the program calls too many helpers");
  Linked.Stubs.push_back(&Called->second);
  return Resolved[Name] =
             Traits.FirstStub + StubSize * (Linked.Stubs.size() - 1);
}

void Linker::relocate(const Object &Owner, const Elf32_Shdr &Relocations) {
  const Elf32_Shdr &Section = Owner.Sections.at(Relocations.sh_info);
  if (!(Section.sh_flags & SHF_ALLOC))
    return;
  for (const Elf32_Rela &Each : Owner.contents<Elf32_Rela>(Relocations)) {
    if (Each.r_offset >= Section.sh_size)
      refuse("bad object file");
    Core.relocate(ELF32_R_TYPE(Each.r_info), bytesOf(Section) + Each.r_offset,
                  Section.sh_addr + Each.r_offset,
                  addressOf(Owner, Owner.Symbols.at(ELF32_R_SYM(Each.r_info))) +
                      Each.r_addend);
  }
}

static const Memory &blankMemory() {
  static const Memory Blank = [] {
    Memory Filled;
    for (size_t Address = 0; Address < Filled.size(); ++Address)
      Filled[Address] = garbage(Address);
    return Filled;
  }();
  return Blank;
}

void Linker::link(const std::vector<Bytes> &Files) {
  for (const Bytes &File : Files) {
    Object &Added = Objects.emplace_back(File);
    if (Added.Header.e_machine != Traits.ElfMachine)
      refuse("the object file is for another machine");
    for (const Elf32_Shdr &Section : Added.Sections)
      if (Section.sh_type == SHT_REL || ((Section.sh_flags & SHF_WRITE) &&
                                         (Section.sh_flags & SHF_EXECINSTR)))
        refuse("a section is of an unusual kind");
    allocateCommons(Added);
  }

  Linked.Data = blankMemory();
  Resolved.emplace("__stack_chk_guard", Arena.Image);
  uint32_t Next = Arena.Image + 2;

  Linked.CodeEnd = Linked.CodeStart =
      Traits.FlashSize ? Traits.FirstStub + StubSize * MaxStubs : Next;
  place(SHF_ALLOC | SHF_EXECINSTR, Linked.CodeEnd);
  if (!Traits.FlashSize)
    Next = Linked.CodeEnd;
  place(SHF_ALLOC, Next);
  Linked.Writable = Next;
  place(SHF_ALLOC | SHF_WRITE, Next);

  define(/*Local=*/true, /*Weak=*/false);
  define(/*Local=*/false, /*Weak=*/true);
  define(/*Local=*/false, /*Weak=*/false);
  for (const Object &Owner : Objects)
    for (const Elf32_Shdr &Section : Owner.Sections)
      if (Section.sh_type == SHT_RELA)
        relocate(Owner, Section);
}

void link(Image &Linked, const std::vector<Bytes> &Objects,
          const Addresses &Externals, const HelperTable &Helpers,
          const Processor &Core) {
  try {
    Linker(Linked, Externals, Helpers, Core).link(Objects);
  } catch (const std::out_of_range &) {
    refuse("bad object file");
  }
}

} // namespace iselfuzz::board
