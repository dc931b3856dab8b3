#include "oracles/execution/HostedLibrary.h"

#include "oracles/execution/GlueBuilder.h"
#include "oracles/interp/Hosted.h"
#include "support/Files.h"
#include "target/ir/IRText.h"
#include "target/source/Clang.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <mutex>

namespace iselfuzz {

static Expected<std::string> libraryText(const std::string &TripleName) {
  static std::mutex Lock;
  static StringMap<std::string> Texts;
  std::scoped_lock Held(Lock);
  std::string &Text = Texts[TripleName];
  if (!Text.empty())
    return Text;
  if (Error Failure =
          runClang({"--target=" + TripleName, "-std=gnu17", "-O1",
                    "-ffreestanding", "-nostdlibinc", "-fno-strict-aliasing",
                    "-fwrapv", "-ffp-contract=off", "-fno-stack-protector",
                    "-fno-jump-tables", "-fno-asynchronous-unwind-tables",
                    "-DBUFFERS=" + utostr(arena::Buffers),
                    "-DHEAP=" + utostr(libc::Heap),
                    "-DHEAP_SIZE=" + utostr(libc::HeapSize),
                    "-DHEAP_GAP=" + utostr(libc::HeapGap),
                    resourcePath("share/iselfuzz/libc/libc.c")})
              .moveInto(Text))
    return Failure;
  return Text;
}

/// Puts a function in the place of \p Alias, since only those are stand-ins.
static void replaceByCopy(GlobalAlias &Alias, bool IsWanted) {
  auto *Original = cast<Function>(Alias.getAliaseeObject());
  Alias.replaceAllUsesWith(Original);
  if (IsWanted) {
    ValueToValueMapTy Copies;
    CloneFunction(Original, Copies)->takeName(&Alias);
  }
  Alias.eraseFromParent();
}

static void eraseUnused(Module &Library) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (GlobalValue *Global :
         to_vector(make_pointer_range(Library.global_values()))) {
      Global->removeDeadConstantUsers();
      if (!Global->use_empty() ||
          (isa<Function>(Global) && !Global->isDeclaration() &&
           !Global->hasLocalLinkage()))
        continue;
      Global->eraseFromParent();
      Changed = true;
    }
}

/// Leaves the processor to the target. What the optimiser has found out about
/// memory does not hold for the reference, to which a stand-in's globals are
/// inaccessible memory.
static void dropAssumptions(Function &F) {
  for (StringRef Key : {"target-cpu", "target-features", "tune-cpu"})
    F.removeFnAttr(Key);
  if (!F.isIntrinsic())
    F.removeFnAttr(Attribute::Memory);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Call->removeFnAttr(Attribute::Memory);
}

void dropDeadOnReturn(Module &M) {
  Attribute::AttrKind Kind = Attribute::getAttrKindFromName("dead_on_return");
  if (Kind == Attribute::None)
    return;
  for (Function &F : M) {
    for (Argument &Parameter : F.args())
      Parameter.removeAttr(Kind);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        for (unsigned Index : seq(Call->arg_size()))
          Call->removeParamAttr(Index, Kind);
  }
}

Expected<std::unique_ptr<Module>> buildHostedLibrary(const Module &M) {
  if (arena::isNarrow(M.getDataLayout()) || all_of(M, [](const Function &F) {
        return !F.isDeclaration() || F.isIntrinsic();
      }))
    return moduleLike(M);
  Expected<std::string> Text = libraryText(Triple(M.getTargetTriple()).str());
  if (!Text)
    return Text.takeError();
  auto Parsed = parseIR(*Text, "the C library", M.getContext());
  if (!Parsed)
    return Parsed;
  Module &Library = **Parsed;
  Library.setTargetTriple(M.getTargetTriple());
  Library.setDataLayout(M.getDataLayout());
  while (!Library.named_metadata_empty())
    Library.eraseNamedMetadata(&*Library.named_metadata_begin());
  markHosted(Library);
  dropDeadOnReturn(Library);

  auto IsWanted = [&](const GlobalValue &Ours) {
    const Function *Declared = M.getFunction(Ours.getName());
    return Declared && Declared->isDeclaration() && !Declared->use_empty() &&
           !Ours.hasLocalLinkage() &&
           Declared->getFunctionType() == Ours.getValueType();
  };
  for (GlobalAlias &Alias : make_early_inc_range(Library.aliases())) {
    std::string Name = Alias.getName().str();
    replaceByCopy(Alias, IsWanted(Alias));
    if (Function *Copy = Library.getFunction(Name))
      Copy->setLinkage(GlobalValue::ExternalLinkage);
  }
  for (Function &F : Library) {
    dropAssumptions(F);
    if (!F.isDeclaration())
      F.setLinkage(IsWanted(F) || F.getName() == libc::ExitingCallerName
                       ? GlobalValue::ExternalLinkage
                       : GlobalValue::InternalLinkage);
  }
  eraseUnused(Library);
  if (Function *Exiting = Library.getFunction(libc::ExitingCallerName);
      Exiting && !Library.getFunction(libc::LeaveName)) {
    Exiting->eraseFromParent();
    eraseUnused(Library);
  }
  // Or one might be taken for the stand-in of a declaration with another type.
  for (Function &F : Library)
    if (F.hasLocalLinkage() && M.getNamedValue(F.getName()))
      F.setName(F.getName() + ".libc");
  return Parsed;
}

} // namespace iselfuzz
