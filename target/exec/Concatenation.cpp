#include "target/exec/Concatenation.h"

#include "target/exec/Wire.h"

#include "llvm/Object/ELFObjectFile.h"

#include <map>

namespace iselfuzz {

using namespace object;

/// ExternalLinker's script discards the same.
static bool isLoaded(ELFSectionRef Section) {
  StringRef Name = expectedToOptional(Section.getName()).value_or("");
  return (Section.getFlags() & ELF::SHF_ALLOC) && Section.getSize() != 0 &&
         Name != ".eh_frame" && Name != ".reginfo" &&
         !Name.starts_with(".ARM.ex") && !Name.starts_with(".MIPS.");
}

static bool append(const ObjectFile &File, LinkedImage &Image) {
  std::map<SectionRef, uint64_t> Addresses;
  for (ELFSectionRef Section : File.sections()) {
    auto Patched = expectedToOptional(Section.getRelocatedSection());
    if (!Patched || (*Patched != File.section_end() && isLoaded(**Patched)))
      return false;
    if (!isLoaded(Section))
      continue;
    uint64_t Offset = alignTo(Image.Code.size(), Section.getAlignment());
    auto Bytes = expectedToOptional(Section.getContents());
    if (!Section.isText() || !Bytes || Offset + Bytes->size() > wire::Code.Size)
      return false;
    Image.Code.resize(Offset);
    Image.Code += *Bytes;
    Addresses[Section] = wire::Code.Start + Offset;
  }
  for (SymbolRef Symbol : File.symbols()) {
    uint32_t Flags = cantFail(Symbol.getFlags());
    if (Flags & (SymbolRef::SF_Undefined | SymbolRef::SF_FormatSpecific))
      continue;
    auto Home = expectedToOptional(Symbol.getSection());
    auto Name = expectedToOptional(Symbol.getName());
    if (!Home || !Name || *Home == File.section_end() ||
        !Addresses.contains(**Home))
      return false;
    uint64_t Address = Addresses[**Home] + cantFail(Symbol.getValue());
    Image.Symbols[*Name] = Address | ((Flags & SymbolRef::SF_Thumb) != 0);
  }
  return true;
}

std::optional<LinkedImage> concatenate(ArrayRef<StringRef> Objects) {
  LinkedImage Image;
  for (StringRef Object : Objects)
    if (!append(*cantFail(ObjectFile::createELFObjectFile({Object, "object"})),
                Image))
      return std::nullopt;
  return Image;
}

} // namespace iselfuzz
