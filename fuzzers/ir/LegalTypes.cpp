#include "fuzzers/ir/LegalTypes.h"

#include "target/profile/Backend.h"

#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

#include <map>
#include <mutex>

namespace iselfuzz::irgen {

Type *LegalType::in(LLVMContext &Context) const {
  Type *Lane = IsFloat ? EVT::getFloatingPointVT(Width).getTypeForEVT(Context)
                       : Type::getIntNTy(Context, Width);
  return Lanes == 1 ? Lane : VectorType::get(Lane, Lanes, IsScalable);
}

static Expected<std::vector<LegalType>> askBackend(const TargetSpec &Target) {
  constexpr unsigned MostBits = 512;
  std::unique_ptr<TargetMachine> Machine = createTargetMachine(Target);
  LLVMContext Context;
  Module M("", Context);
  setTarget(M, Target);
  const Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       GlobalValue::ExternalLinkage, "f", M);
  const TargetLowering *Lowering =
      Machine->getSubtargetImpl(*F)->getTargetLowering();
  std::vector<LegalType> Legal;
  for (unsigned Width : {8, 16, 32, 64})
    for (unsigned Lanes = 1; Lanes * Width <= MostBits; Lanes *= 2)
      for (bool IsFloat : {false, true})
        for (bool IsScalable : {false, true}) {
          LegalType Next{Width, IsFloat, Lanes, IsScalable};
          if ((!IsFloat || Width > 8) && (!IsScalable || Lanes > 1) &&
              Lowering->isTypeLegal(EVT::getEVT(Next.in(Context))))
            Legal.push_back(Next);
        }
  return Legal;
}
static const Job AskBackend("legal-types", askBackend);

Expected<std::vector<LegalType>> legalTypesOf(const TargetSpec &Target,
                                              bool MayScale, Worker &Host) {
  static std::mutex Lock;
  static std::map<std::string, std::vector<LegalType>> Known;
  std::lock_guard Guard(Lock);
  auto Entry = Known.find(Target.machineKey());
  if (Entry == Known.end()) {
    auto Asked = Host.run(AskBackend, Target, /*CpuSeconds=*/10);
    if (!Asked)
      return Asked.takeError();
    Entry = Known.emplace(Target.machineKey(), std::move(*Asked)).first;
  }
  std::vector<LegalType> Legal = Entry->second;
  if (!MayScale)
    erase_if(Legal, [](const LegalType &Each) { return Each.IsScalable; });
  return Legal;
}

} // namespace iselfuzz::irgen
