// Writes programs that LLVM's FuzzMutate makes, as a rival for reach.py.
//
//   fuzzmutate-benchmark FOLDER FIRST-SEED COUNT

#include "llvm/ADT/StringExtras.h"
#include "llvm/FuzzMutate/IRMutator.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

/// More than llvm-isel-fuzzer allows itself, which has no vectors.
static std::vector<TypeGetter> allowedTypes() {
  std::vector<TypeGetter> Scalars = {
      Type::getInt1Ty,  Type::getInt8Ty, Type::getInt16Ty, Type::getInt32Ty,
      Type::getInt64Ty, Type::getHalfTy, Type::getFloatTy, Type::getDoubleTy};
  std::vector<TypeGetter> Types = {Type::getInt128Ty};
  for (const TypeGetter &Scalar : Scalars) {
    Types.insert(Types.end(), 4, Scalar);
    for (unsigned Lanes : {2, 4, 8, 16})
      Types.emplace_back([=](LLVMContext &Context) {
        return FixedVectorType::get(Scalar(Context), Lanes);
      });
  }
  return Types;
}

template <typename... Strategies> static IRMutator makeMutator() {
  std::vector<std::unique_ptr<IRMutationStrategy>> All;
  (All.push_back(std::make_unique<Strategies>()), ...);
  return {allowedTypes(), std::move(All)};
}

int main(int Argc, char **Argv) {
  unsigned First = 0, Count = 0;
  if (Argc != 4 || !to_integer(Argv[2], First) || !to_integer(Argv[3], Count)) {
    errs() << "usage: fuzzmutate-benchmark FOLDER FIRST-SEED COUNT\n";
    return 2;
  }
  IRMutator Mutator =
      makeMutator<InjectorIRStrategy, InstDeleterIRStrategy,
                  InstModificationIRStrategy, InsertFunctionStrategy,
                  InsertCFGStrategy, InsertPHIStrategy, SinkInstructionStrategy,
                  ShuffleBlockStrategy>();
  constexpr unsigned MaxSteps = 100, MaxSize = 4096;
  for (unsigned Seed = First; Seed < First + Count; ++Seed) {
    LLVMContext Context;
    Module M("case", Context);
    for (unsigned Step = 0; Step < 10 + Seed % (MaxSteps - 10); ++Step)
      Mutator.mutateModule(M, static_cast<int>(Seed * MaxSteps + Step),
                           MaxSize);
    if (verifyModule(M))
      continue;
    std::error_code Failure;
    raw_fd_ostream File((Twine(Argv[1]) + "/" + Twine(Seed) + ".ll").str(),
                        Failure);
    if (Failure) {
      errs() << Argv[1] << ": " << Failure.message() << '\n';
      return 2;
    }
    File << M;
  }
}
