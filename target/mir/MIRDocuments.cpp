#include "target/mir/MIRDocuments.h"

#include "target/ir/IRText.h"
#include "target/profile/Backend.h"
#include "target/versions/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace iselfuzz {

MIRDocuments::MIRDocuments(StringRef Text) {
  const char *Start = Text.begin();
  auto EndAt = [&](const char *End) {
    add(StringRef(Start, End - Start));
    Start = End;
  };
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with("---"))
      EndAt(Line.begin());
    else if (Line.starts_with("..."))
      EndAt(std::min(Line.end() + 1, Text.end()));
  }
  EndAt(Text.end());
}

void MIRDocuments::add(StringRef Text) {
  Document &New = Documents.emplace_back(Document{Text, "", ""});
  SourceMgr Quiet;
  Quiet.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Quiet);
  yaml::Node *Root = Stream.begin()->getRoot();
  if (auto *Block = dyn_cast_or_null<yaml::BlockScalarNode>(Root))
    New.IR = respell(CaseKind::IR, Block->getValue());
  auto *Fields = dyn_cast_or_null<yaml::MappingNode>(Root);
  if (!Fields)
    return;
  auto TextOf = [](yaml::Node *Node) {
    SmallString<32> Storage;
    auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node);
    return Scalar ? Scalar->getValue(Storage).str() : "";
  };
  for (yaml::KeyValueNode &Field : *Fields)
    if (TextOf(Field.getKey()) == "name")
      New.Function = TextOf(Field.getValue());
}

/// An alias or an ifunc needs a definition behind it.
static void declareInstead(GlobalValue &Indirect) {
  Module &M = *Indirect.getParent();
  auto *Signature = dyn_cast<FunctionType>(Indirect.getValueType());
  if (!Signature)
    Signature = FunctionType::get(Type::getVoidTy(M.getContext()), false);
  Function *Declared = Function::Create(Signature, GlobalValue::ExternalLinkage,
                                        Indirect.getAddressSpace(), "", &M);
  Declared->takeName(&Indirect);
  Indirect.replaceAllUsesWith(Declared);
  Indirect.eraseFromParent();
}

/// Whether there were any. Passes crash on one that has no MIR.
static bool declareOtherFunctions(Module &M, StringRef Name) {
  SmallVector<Function *> Others;
  for (Function &F : M)
    if (!F.isDeclaration() && F.getName() != Name)
      Others.push_back(&F);
  if (Others.empty())
    return false;
  SmallVector<GlobalValue *> Dangling;
  for (GlobalAlias &Alias : M.aliases())
    if (is_contained(Others, Alias.getAliaseeObject()))
      Dangling.push_back(&Alias);
  for (GlobalIFunc &Chosen : M.ifuncs())
    if (is_contained(Others, Chosen.getResolverFunction()))
      Dangling.push_back(&Chosen);
  for (GlobalValue *Indirect : Dangling)
    declareInstead(*Indirect);
  for (Function *F : Others) {
    F->deleteBody();
    F->setComdat(nullptr);
  }
  // The function that a comdat is named after must be defined with it.
  for (GlobalObject &Member : M.global_objects())
    if (const Comdat *Group = Member.getComdat();
        Group && is_contained(Others, M.getFunction(Group->getName())))
      Member.setComdat(nullptr);
  return true;
}

/// \p MIR with \p Spell of its number in the place of each such as "!7".
static std::string respellMetadata(StringRef MIR,
                                   function_ref<std::string(unsigned)> Spell) {
  std::string Text;
  for (size_t Mark; (Mark = MIR.find('!')) != StringRef::npos;) {
    Text += MIR.take_front(Mark);
    MIR = MIR.drop_front(Mark + 1);
    unsigned Number;
    Text += MIR.consumeInteger(10, Number) ? "!" : Spell(Number);
  }
  return Text + MIR.str();
}

/// MIR names the module's metadata by number, and the printer keeps only what
/// the IR uses and numbers that anew. So this makes \p M use what \p MIR does,
/// and returns \p MIR with the new numbers.
static std::string keepMetadata(StringRef MIR, Module &M,
                                const SlotMapping &Slots) {
  auto NodeAt = [&](unsigned Number) -> MDNode * {
    auto Found = Slots.MetadataNodes.find(Number);
    return Found == Slots.MetadataNodes.end() ? nullptr : Found->second.get();
  };
  SmallPtrSet<MDNode *, 8> Kept;
  respellMetadata(MIR, [&](unsigned Number) {
    if (MDNode *Node = NodeAt(Number); Node && Kept.insert(Node).second)
      M.getOrInsertNamedMetadata("used.in.mir")->addOperand(Node);
    return "";
  });
  ModuleSlotTracker Printed(&M);
  return respellMetadata(MIR, [&](unsigned Number) {
    // The machine function's own nodes must stay clear of the module's.
    constexpr unsigned PastTheModule = 1'000'000;
    std::string Spelling;
    raw_string_ostream OS(Spelling);
    if (MDNode *Node = NodeAt(Number))
      Node->printAsOperand(OS, Printed, &M);
    else
      OS << '!' << PastTheModule + Number % PastTheModule;
    return Spelling;
  });
}

/// Returns false, and changes nothing, if \p Name is the only definition
/// already.
static bool keepOnlyDefinition(std::string &IR, std::string &MIR,
                               StringRef Name, const TargetSpec &Target) {
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(IR), SMLoc());
  LLVMContext Context;
  Module M("", Context);
  SlotMapping Slots;
  SMDiagnostic Mistake;
  bool Failed = LLParser(IR, Sources, Mistake, &M, nullptr, Context, &Slots)
                    .Run(/*UpgradeDebugInfo=*/false, [&](StringRef, StringRef) {
                      return dataLayoutOf(Target).getStringRepresentation();
                    });
  if (Failed || !declareOtherFunctions(M, Name))
    return false;
  MIR = keepMetadata(MIR, M, Slots);
  IR = printIR(M);
  return true;
}

std::string MIRDocuments::isolate(StringRef Name,
                                  const TargetSpec &Target) const {
  std::string Head, Tail, IR;
  StringRef Module;
  for (const Document &Each : Documents) {
    if (!Each.IR.empty()) {
      Module = Each.Text;
      IR = Each.IR;
      Head = std::exchange(Tail, "");
    } else if (Each.Function.empty() || Each.Function == Name) {
      Tail += Each.Text;
    }
  }
  if (IR.empty() || !keepOnlyDefinition(IR, Tail, Name, Target))
    return Head + Module.str() + Tail;
  Head += "--- |\n";
  for (StringRef Line : split(StringRef(IR).rtrim(), '\n'))
    Head += ("  " + Line + "\n").str();
  return Head + "...\n" + Tail;
}

} // namespace iselfuzz
