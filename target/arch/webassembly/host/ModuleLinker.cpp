// The formats are in the WebAssembly specification, and in Linking.md of its
// tool conventions.

#include "target/arch/webassembly/host/ModuleLinker.h"

#include "target/exec/Wire.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Wasm.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

namespace iselfuzz {

using namespace object;
using namespace wasm;

static Expected<std::unique_ptr<WasmObjectFile>> readWasm(StringRef Bytes) {
  return ObjectFile::createWasmObjectFile({Bytes, "object"});
}

Expected<RuntimeExports> readExports(StringRef Module) {
  auto Read = readWasm(Module);
  if (!Read)
    return Read.takeError();
  const WasmObjectFile &File = **Read;
  if (!File.imports().empty())
    return createStringError("nothing defines " + File.imports()[0].Field);
  RuntimeExports Found;
  for (const WasmExport &Each : File.exports())
    if (Each.Kind == WASM_EXTERNAL_FUNCTION)
      Found.Functions[Each.Name] =
          File.types()[File.functions()[Each.Index].SigIndex];
    else if (Each.Kind == WASM_EXTERNAL_GLOBAL)
      Found.Variables[Each.Name] =
          File.globals()[Each.Index].InitExpr.Inst.Value.Int32;
  return Found;
}

namespace {
/// A section that is a list of entries.
class ListSection {
public:
  /// Starts an entry, and returns its index.
  uint32_t next() { return Count++; }

  ListSection &number(uint64_t Value) {
    encodeULEB128(Value, OS);
    return *this;
  }
  ListSection &bytes(StringRef Bytes) {
    number(Bytes.size()).OS << Bytes;
    return *this;
  }
  /// An initializer.
  ListSection &constant(int32_t Value) {
    encodeSLEB128(Value, number(WASM_OPCODE_I32_CONST).OS);
    return number(WASM_OPCODE_END);
  }

  void write(uint8_t Id, raw_ostream &Module) const {
    Module << Id;
    encodeULEB128(getULEB128Size(Count) + Entries.size(), Module);
    encodeULEB128(Count, Module);
    Module << Entries;
  }

private:
  uint32_t Count = 0;
  std::string Entries;
  raw_string_ostream OS{Entries};
};

/// What a symbol stands for.
struct Definition {
  /// The index of a function, or the address of a variable.
  uint32_t Value = 0;
  /// Null for a variable.
  const WasmSignature *Signature = nullptr;

  /// The table's first slot is left for the null pointer.
  uint32_t address() const { return Value + (Signature != nullptr); }
};

struct Input {
  std::unique_ptr<WasmObjectFile> File;
  uint32_t FirstFunction = 0;
  std::vector<uint32_t> SegmentAddresses;

  const WasmSymbol &symbol(uint32_t Index) const {
    return File->getWasmSymbol(*std::next(File->symbol_begin(), Index));
  }
  auto symbols() const {
    return map_range(File->symbols(),
                     [&](const SymbolRef &Each) -> const WasmSymbol & {
                       return File->getWasmSymbol(Each);
                     });
  }
};

class ModuleLinker {
public:
  ModuleLinker(const RuntimeExports &Runtime,
               const StringMap<uint64_t> &Externals)
      : Runtime(Runtime), Externals(Externals) {}

  Expected<LinkedImage> link(ArrayRef<StringRef> Objects);

private:
  uint32_t typeIndex(const WasmSignature &Signature);
  void addImports();
  Error layOut(Input &Object);
  Expected<Definition> resolve(const Input &Object,
                               const WasmSymbol &Symbol) const;
  Expected<uint32_t> globalIndex(const Input &Object, const WasmSymbol &Symbol);
  Expected<uint32_t> valueOf(const Input &Object,
                             const WasmRelocation &Relocation);
  Expected<std::string> relocate(const Input &Object, uint32_t SectionId);
  Error copyContents(const Input &Object);
  void writeModule();

  const RuntimeExports &Runtime;
  const StringMap<uint64_t> &Externals;
  std::vector<Input> Inputs;
  /// The objects' global symbols, and the helpers that they need.
  StringMap<Definition> Shared;
  std::vector<const WasmSignature *> Signatures;
  uint32_t FunctionCount = 0;
  ListSection Types, Imports, Functions, Globals, Code;
  LinkedImage Image;
};
} // namespace

uint32_t ModuleLinker::typeIndex(const WasmSignature &Signature) {
  for (auto [Index, Known] : enumerate(Signatures))
    if (*Known == Signature)
      return Index;
  Signatures.push_back(&Signature);
  Types.number(WASM_TYPE_FUNC);
  for (ArrayRef<ValType> List :
       {ArrayRef(Signature.Params), ArrayRef(Signature.Returns)}) {
    Types.number(List.size());
    for (ValType Each : List)
      Types.number(static_cast<uint8_t>(Each));
  }
  return Types.next();
}

static bool hasAddress(const WasmSymbol &Symbol) {
  return Symbol.isTypeFunction() || Symbol.isTypeData();
}

/// Imported functions are numbered before the others.
void ModuleLinker::addImports() {
  auto Import = [&](StringRef Name, uint8_t Kind) -> ListSection & {
    Imports.next();
    return Imports.bytes("env").bytes(Name).number(Kind);
  };
  Import("memory", WASM_EXTERNAL_MEMORY).number(0).number(0);
  Import("__stack_pointer", WASM_EXTERNAL_GLOBAL)
      .number(WASM_TYPE_I32)
      .number(/*mutable*/ 1);
  for (const Input &Object : Inputs)
    for (const WasmSymbol &Symbol : Object.symbols()) {
      StringRef Name = Symbol.Info.Name;
      auto Helper = Runtime.Functions.find(Name);
      if (Symbol.isDefined() || Helper == Runtime.Functions.end() ||
          Shared.contains(Name))
        continue;
      Shared[Name] = {FunctionCount++, &Helper->second};
      Import(Name, WASM_EXTERNAL_FUNCTION).number(typeIndex(Helper->second));
    }
}

static Definition definitionOf(const Input &Object, const WasmSymbol &Symbol) {
  if (Symbol.isTypeFunction())
    return {Object.FirstFunction + Symbol.Info.ElementIndex -
                Object.File->getNumImportedFunctions(),
            Symbol.Signature};
  const WasmDataReference &Place = Symbol.Info.DataRef;
  return {static_cast<uint32_t>(Object.SegmentAddresses[Place.Segment] +
                                Place.Offset)};
}

Error ModuleLinker::layOut(Input &Object) {
  Object.FirstFunction = FunctionCount;
  FunctionCount += Object.File->functions().size();
  for (const WasmSegment &Segment : Object.File->dataSegments()) {
    uint64_t Address = alignTo(wire::Data.Start + Image.Data.size(),
                               uint64_t(1) << Segment.Data.Alignment),
             Size = Segment.Data.Content.size();
    if (!wire::Data.holds(Address, Size))
      return createStringError("the program is too large to load");
    Object.SegmentAddresses.push_back(Address);
    Image.Data.resize(Address + Size - wire::Data.Start);
  }
  for (const WasmSymbol &Symbol : Object.symbols()) {
    if (!Symbol.isDefined() || !hasAddress(Symbol))
      continue;
    Definition Own = definitionOf(Object, Symbol);
    if (Symbol.isBindingLocal()) {
      Image.Symbols.try_emplace(Symbol.Info.Name, Own.address());
      continue;
    }
    Shared[Symbol.Info.Name] = Own;
    Image.Symbols[Symbol.Info.Name] = Own.address();
  }
  return Error::success();
}

static Error lackOf(const WasmSymbol &Symbol) {
  return createStringError("missing runtime symbol " + Symbol.Info.Name);
}

Expected<Definition> ModuleLinker::resolve(const Input &Object,
                                           const WasmSymbol &Symbol) const {
  if (Symbol.isDefined() && hasAddress(Symbol))
    return definitionOf(Object, Symbol);
  if (auto Found = Shared.find(Symbol.Info.Name);
      Found != Shared.end() &&
      Symbol.isTypeFunction() == (Found->second.Signature != nullptr))
    return Found->second;
  for (const StringMap<uint64_t> *Table : {&Externals, &Runtime.Variables})
    if (auto Found = Table->find(Symbol.Info.Name);
        Found != Table->end() && Symbol.isTypeData())
      return Definition{static_cast<uint32_t>(Found->second)};
  return lackOf(Symbol);
}

/// Position-independent code reads addresses and bases from globals. The bases
/// are all 0, so relative addresses are absolute ones.
Expected<uint32_t> ModuleLinker::globalIndex(const Input &Object,
                                             const WasmSymbol &Symbol) {
  StringRef Name = Symbol.Info.Name;
  if (Name == "__stack_pointer")
    return 0;
  Definition Held;
  if (!is_contained<StringRef>({"__memory_base", "__table_base", "__tls_base"},
                               Name))
    if (Error Failure = resolve(Object, Symbol).moveInto(Held))
      return Failure;
  Globals.number(WASM_TYPE_I32).number(/*mutable*/ 0).constant(Held.address());
  return 1 + Globals.next();
}

Expected<uint32_t> ModuleLinker::valueOf(const Input &Object,
                                         const WasmRelocation &Relocation) {
  if (Relocation.Type == R_WASM_TYPE_INDEX_LEB)
    return typeIndex(Object.File->types()[Relocation.Index]);
  const WasmSymbol &Symbol = Object.symbol(Relocation.Index);
  if (Relocation.Type == R_WASM_GLOBAL_INDEX_LEB)
    return globalIndex(Object, Symbol);
  if (Symbol.isTypeTable() && Symbol.Info.Name == "__indirect_function_table")
    return 0;
  if (!hasAddress(Symbol))
    return createStringError("tables and exception tags are not supported");
  Expected<Definition> Target = resolve(Object, Symbol);
  if (!Target)
    return Target.takeError();
  if (Relocation.Type != R_WASM_FUNCTION_INDEX_LEB)
    return Target->address() + Relocation.Addend;
  if (*Target->Signature != *Symbol.Signature)
    return createStringError(Symbol.Info.Name +
                             " is called with another signature than it has");
  return Target->Value;
}

static Error patch(uint8_t *Place, uint8_t Type, uint32_t Value) {
  constexpr unsigned PaddedSize = 5;
  switch (Type) {
  case R_WASM_FUNCTION_INDEX_LEB:
  case R_WASM_GLOBAL_INDEX_LEB:
  case R_WASM_MEMORY_ADDR_LEB:
  case R_WASM_TABLE_NUMBER_LEB:
  case R_WASM_TYPE_INDEX_LEB:
    encodeULEB128(Value, Place, PaddedSize);
    return Error::success();
  case R_WASM_MEMORY_ADDR_REL_SLEB:
  case R_WASM_MEMORY_ADDR_SLEB:
  case R_WASM_MEMORY_ADDR_TLS_SLEB:
  case R_WASM_TABLE_INDEX_REL_SLEB:
  case R_WASM_TABLE_INDEX_SLEB:
    encodeSLEB128(static_cast<int32_t>(Value), Place, PaddedSize);
    return Error::success();
  case R_WASM_MEMORY_ADDR_I32:
  case R_WASM_TABLE_INDEX_I32:
    support::endian::write32le(Place, Value);
    return Error::success();
  default:
    return createStringError("the relocation " + relocTypetoString(Type) +
                             " is not supported");
  }
}

/// The contents of a section with their final values.
Expected<std::string> ModuleLinker::relocate(const Input &Object,
                                             uint32_t SectionId) {
  for (const SectionRef &Each : Object.File->sections()) {
    const WasmSection &Section = Object.File->getWasmSection(Each);
    if (Section.Type != SectionId)
      continue;
    std::string Bytes(toStringRef(Section.Content));
    for (const WasmRelocation &Relocation : Section.Relocations) {
      Expected<uint32_t> Value = valueOf(Object, Relocation);
      if (!Value)
        return Value.takeError();
      if (Error Failure =
              patch(reinterpret_cast<uint8_t *>(&Bytes[Relocation.Offset]),
                    Relocation.Type, *Value))
        return Failure;
    }
    return Bytes;
  }
  return "";
}

Error ModuleLinker::copyContents(const Input &Object) {
  std::string Bodies, Data;
  if (Error Failure = relocate(Object, WASM_SEC_CODE).moveInto(Bodies))
    return Failure;
  if (Error Failure = relocate(Object, WASM_SEC_DATA).moveInto(Data))
    return Failure;
  for (const WasmFunction &Each : Object.File->functions()) {
    Functions.number(typeIndex(Object.File->types()[Each.SigIndex])).next();
    StringRef Sized =
        StringRef(Bodies).substr(Each.CodeSectionOffset, Each.Size);
    Code.bytes(Sized.drop_front(Each.CodeOffset)).next();
  }
  for (auto [Segment, Address] :
       zip_equal(Object.File->dataSegments(), Object.SegmentAddresses))
    // wasm-ld leaves these zero, whatever the object holds.
    if (!Segment.Data.Name.starts_with(".bss"))
      Data.copy(&Image.Data[Address - wire::Data.Start],
                Segment.Data.Content.size(), Segment.SectionOffset);
  return Error::success();
}

void ModuleLinker::writeModule() {
  ListSection Tables, Exports, Elements;
  Tables.number(WASM_TYPE_FUNCREF).number(0).number(1 + FunctionCount).next();
  Exports.bytes("table").number(WASM_EXTERNAL_TABLE).number(0).next();
  Elements.number(0).constant(1).number(FunctionCount).next();
  for (uint32_t Index : seq(FunctionCount))
    Elements.number(Index);

  raw_string_ostream Module(Image.Code);
  Module << StringRef("\0asm\1\0\0\0", 8);
  Types.write(WASM_SEC_TYPE, Module);
  Imports.write(WASM_SEC_IMPORT, Module);
  Functions.write(WASM_SEC_FUNCTION, Module);
  Tables.write(WASM_SEC_TABLE, Module);
  Globals.write(WASM_SEC_GLOBAL, Module);
  Exports.write(WASM_SEC_EXPORT, Module);
  Elements.write(WASM_SEC_ELEM, Module);
  Code.write(WASM_SEC_CODE, Module);
}

Expected<LinkedImage> ModuleLinker::link(ArrayRef<StringRef> Objects) {
  for (StringRef Bytes : Objects)
    if (Error Failure = readWasm(Bytes).moveInto(Inputs.emplace_back().File))
      return createStringError("bad object file: " +
                               toString(std::move(Failure)));
  addImports();
  for (Input &Object : Inputs)
    if (Error Failure = layOut(Object))
      return Failure;
  for (const Input &Object : Inputs)
    if (Error Failure = copyContents(Object))
      return Failure;
  writeModule();
  if (Image.Code.size() > wire::Code.Size)
    return createStringError("the program is too large to load");
  // The backend renames a main without parameters, and wraps it in one with.
  if (uint64_t Main = Image.Symbols.lookup("__original_main"))
    Image.Symbols["main"] = Main;
  return std::move(Image);
}

Expected<LinkedImage> linkModule(const RuntimeExports &Runtime,
                                 ArrayRef<StringRef> Objects,
                                 const StringMap<uint64_t> &Externals) {
  return ModuleLinker(Runtime, Externals).link(Objects);
}

} // namespace iselfuzz
