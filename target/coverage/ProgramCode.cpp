#include "target/coverage/ProgramCode.h"

#include "target/coverage/BlockFinder.h"
#include "target/coverage/Sanitizer.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/TargetSelect.h"

namespace iselfuzz {

namespace {
struct Candidate {
  CodeFunction Function;
  /// From the function's start to the end of its section.
  ArrayRef<uint8_t> Code;
};
} // namespace

static std::vector<Candidate>
chooseFunctions(const object::ELFObjectFileBase &Program,
                FunctionFilter Wanted) {
  std::vector<Candidate> Chosen;
  std::vector<uint64_t> DataInCode;
  StringRef File;
  for (object::ELFSymbolRef Symbol : Program.symbols()) {
    uint8_t Type = Symbol.getELFType();
    if (Type != ELF::STT_FILE && Type != ELF::STT_FUNC &&
        Type != ELF::STT_NOTYPE)
      continue;
    StringRef Name = cantFail(Symbol.getName());
    if (Type == ELF::STT_FILE)
      File = Name;
    // Data on AArch64 can pass for instructions, but a symbol marks it.
    if (Name.starts_with("$d"))
      DataInCode.push_back(cantFail(Symbol.getAddress()));
    // The linker makes a hidden symbol local, though other files share it.
    bool IsLocal = Symbol.getBinding() == ELF::STB_LOCAL &&
                   (Symbol.getOther() & 3) == ELF::STV_DEFAULT;
    if (Type != ELF::STT_FUNC || !Symbol.getSize())
      continue;
    object::section_iterator Section = cantFail(Symbol.getSection());
    uint64_t Address = cantFail(Symbol.getAddress());
    CodeFunction Found{Name.str(), Address, Symbol.getSize(), IsLocal,
                       IsLocal ? File.str() : ""};
    if (Section != Program.section_end() &&
        isUInt<32>(Address + Symbol.getSize()) && Wanted(Found))
      Chosen.push_back({std::move(Found),
                        arrayRefFromStringRef(cantFail(Section->getContents()))
                            .drop_front(Address - Section->getAddress())});
  }
  sort(DataInCode);
  erase_if(Chosen, [&](const Candidate &Each) {
    auto Data = lower_bound(DataInCode, Each.Function.Address);
    return Data != DataInCode.end() &&
           *Data < Each.Function.Address + Each.Function.Size;
  });
  stable_sort(Chosen, [](const Candidate &A, const Candidate &B) {
    return A.Function.Address < B.Function.Address;
  });
  return Chosen;
}

Expected<std::vector<CodeFunction>> programFunctions() {
  auto Opened = object::ObjectFile::createObjectFile("/proc/self/exe");
  if (!Opened)
    return Opened.takeError();
  std::vector<CodeFunction> All;
  for (Candidate &Each :
       chooseFunctions(*cast<object::ELFObjectFileBase>(Opened->getBinary()),
                       [](const CodeFunction &) { return true; }))
    All.push_back(std::move(Each.Function));
  return All;
}

static std::vector<BlockSite> counterSites() {
  std::vector<BlockSite> Sites;
  for (auto [Index, Address] : enumerate(sanitizerCounterAddresses()))
    Sites.push_back({static_cast<uint32_t>(Address - loadBias()),
                     static_cast<uint32_t>(Index), BlockSite::Probe::Counter});
  std::ranges::stable_sort(Sites, {}, &BlockSite::Address);
  // Blocks that the compiler has merged share an address.
  Sites.erase(std::ranges::unique(Sites, {}, &BlockSite::Address).begin(),
              Sites.end());
  return Sites;
}

static void addSites(const Candidate &Each, ArrayRef<BlockSite> Counters,
                     const BlockFinder &Finder, ProbedCode &Code) {
  std::vector<BlockSite> &Sites = Code.Sites;
  const CodeFunction &F = Each.Function;
  auto FirstAt = [&](uint64_t Address) {
    return std::ranges::lower_bound(Counters, Address, {}, &BlockSite::Address);
  };
  if (ArrayRef Own(FirstAt(F.Address), FirstAt(F.Address + F.Size));
      !Own.empty()) {
    append_range(Sites, Own);
    return;
  }
  DecodedFunction Found = Finder.decode(Each.Code.take_front(F.Size), F.Address,
                                        guardCallbackAddress() - loadBias());
  append_range(Code.Constants, Found.Constants);
  for (uint32_t Return : Found.Returns)
    Sites.push_back({Return, 0, BlockSite::Probe::Guard});
  if (!Found.Returns.empty())
    return;
  for (uint32_t Start : Found.Blocks) {
    BlockSite &Site = Sites.emplace_back(BlockSite{Start});
    copy(Each.Code.drop_front(Start - F.Address).take_front(sizeof(uint32_t)),
         reinterpret_cast<uint8_t *>(&Site.Detail));
  }
}

Expected<ProbedCode> findProbedCode(FunctionFilter Wanted) {
  auto Opened = object::ObjectFile::createObjectFile("/proc/self/exe");
  if (!Opened)
    return Opened.takeError();
  const auto &Program = *cast<object::ELFObjectFileBase>(Opened->getBinary());
  if (InitializeNativeTarget() || InitializeNativeTargetDisassembler())
    return createStringError(
        "the linked LLVM lacks the host's backend, which decodes this "
        "program; add \"host\" to its LLVM_TARGETS_TO_BUILD");
  auto Finder = BlockFinder::create(Program.makeTriple());
  if (!Finder)
    return Finder.takeError();

  std::vector<BlockSite> Counters = counterSites();
  ProbedCode Code;
  uint64_t Done = 0;
  for (Candidate &Each : chooseFunctions(Program, Wanted)) {
    // A function may have several names.
    if (Each.Function.Address < Done)
      continue;
    Done = Each.Function.Address + Each.Function.Size;
    size_t Before = Code.Sites.size();
    addSites(Each, Counters, **Finder, Code);
    if (Code.Sites.size() > Before)
      Code.Functions.push_back(std::move(Each.Function));
  }
  return Code;
}

} // namespace iselfuzz
