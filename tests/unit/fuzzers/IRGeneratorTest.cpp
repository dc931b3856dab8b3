#include "fuzzers/ir/IRGenerator.h"

#include "fuzzers/ir/FunctionSignature.h"
#include "fuzzers/ir/NearMiss.h"
#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/Steps.h"
#include "oracles/inputs/Trials.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"

#include <set>

namespace iselfuzz::irgen {
namespace {

using testing::HasSubstr;
using testing::Not;

template <typename Printable> std::string textOf(const Printable &Shown) {
  std::string Text;
  raw_string_ostream(Text) << Shown;
  return Text;
}

testing::AssertionResult isValid(const Module &M) {
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (verifyModule(M, &OS))
    return testing::AssertionFailure() << Complaint << textOf(M);
  return testing::AssertionSuccess();
}

std::string generatedText(StringRef Target, uint64_t Seed, unsigned Count,
                          unsigned LLVMVersion = ~0U) {
  std::string Text;
  for (const Program &Made : generateIRPrograms({.Target = testTarget(Target),
                                                 .Seed = Seed,
                                                 .Count = Count,
                                                 .LLVMVersion = LLVMVersion}))
    Text += Made.Case.Text;
  return Text;
}

std::vector<Recipe> allOperations() {
  std::vector<Recipe> All;
  for (auto *Table : {basicOperations, catalogueIntrinsics, memoryOperations,
                      integerIdioms, floatIdioms, vectorIdioms, memoryIdioms})
    append_range(All, Table());
  erase_if(All,
           [](const Recipe &Row) { return Row.Since > LLVM_VERSION_MAJOR; });
  return All;
}

/// An empty draft of a function.
struct Sandbox {
  Sandbox(LLVMContext &Context, const TargetSpec &Target, uint64_t Seed,
          const IRKnobs &Wanted = {})
      : M("", Context), Knobs(Wanted), Rng(Seed),
        D(*Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                            GlobalValue::ExternalLinkage, "f", M),
          Target.Semantics, Knobs, Rng, 1) {
    setTarget(M, Target);
    D.B.SetInsertPoint(BasicBlock::Create(Context, "", &D.function()));
  }

  Module M;
  IRKnobs Knobs;
  Random Rng;
  Draft D;
};

TEST(IRGenerator, EveryOperationAndItsNearMissesAreValid) {
  TargetSpec Target = testTarget("x86_64");
  LLVMContext Context;
  for (const Recipe &Row : allOperations()) {
    unsigned Built = 0;
    for (uint64_t Seed = 0; Seed != 100; ++Seed) {
      Sandbox Box(Context, Target, Seed);
      Built +=
          emitOperation(Box.D, Row, Box.D.Types.pick(Row.Subject), Seed % 2);
      finishFunction(Box.D);
      if (auto Valid = isValid(Box.M); !Valid) {
        ADD_FAILURE() << Row.Name.str() << ": " << Valid.message();
        break;
      }
    }
    EXPECT_GT(Built, 0U) << Row.Name.str();
  }
}

TEST(IRGenerator, ProgramsParseAndVerifyWithTheFunctionUnderTestFirst) {
  for (StringRef Name : {"x86_64", "aarch64", "riscv64", "amdgcn"}) {
    TargetSpec Target = testTarget(Name);
    LLVMContext Context;
    for (const Program &Made :
         generateIRPrograms({.Target = Target, .Count = 500})) {
      auto M = parseTestModule(Made.Case.Text, Context);
      ASSERT_TRUE(isValid(*M));
      ASSERT_EQ(M->begin()->getName(), "f");
      ASSERT_EQ(M->getDataLayout(), dataLayoutOf(Target));
      for (const Function &F : *M)
        ASSERT_TRUE(F.isIntrinsic() || !F.isDeclaration() ||
                    Target.isExecuted())
            << Made.Case.Text;
    }
  }
}

TEST(IRGenerator, ASeedGivesTheSameProgramsAndALargerCountAddsToThem) {
  std::string Few = generatedText("aarch64", 7, 20);
  EXPECT_THAT(generatedText("aarch64", 7, 300), testing::StartsWith(Few));
  EXPECT_NE(generatedText("aarch64", 8, 20), Few);
}

TEST(IRGenerator, LeavesOutWhatAnOldLLVMLacks) {
  std::string New = generatedText("aarch64", 1, 2000);
  std::string Old = generatedText("aarch64", 1, 2000, 16);
  std::vector<const char *> Lacked = {"llvm.scmp", "llvm.ldexp", "llvm.frexp"};
  if (LLVM_VERSION_MAJOR >= 20)
    Lacked.push_back("llvm.minimumnum");
  for (const char *Recent : Lacked) {
    EXPECT_THAT(New, HasSubstr(Recent));
    EXPECT_THAT(Old, Not(HasSubstr(Recent)));
  }
}

TEST(IRGenerator, UsesEveryAddressSpaceAndOnlyTheCastsThatAProfileAllows) {
  for (StringRef Name : {"x86_64", "amdgcn"}) {
    TargetSpec Target = testTarget(Name);
    const TargetSemantics &Semantics = Target.Semantics;
    SmallDenseSet<unsigned> Accessed;
    unsigned Casts = 0;
    LLVMContext Context;
    for (uint64_t Seed = 0; Seed != 500; ++Seed) {
      Module M("", Context);
      setTarget(M, Target);
      for (Instruction &I :
           instructions(generateFunction(M, Semantics, Seed))) {
        if (isa<LoadInst, StoreInst>(I)) {
          unsigned Space = getLoadStoreAddressSpace(&I);
          Accessed.insert(Space);
          ASSERT_FALSE(isa<StoreInst>(I) &&
                       Semantics.addressSpace(Space)->ReadOnly);
        } else if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I)) {
          ++Casts;
          ASSERT_THAT(
              Semantics.addressSpace(Cast->getSrcAddressSpace())->CastsTo,
              testing::Contains(Cast->getDestAddressSpace()));
        }
      }
    }
    EXPECT_EQ(Accessed.size(), Semantics.AddressSpaces.size());
    EXPECT_GT(Casts, 20U);
  }
}

bool hasDefinedInput(const Function &F, const TargetSemantics &Semantics) {
  TrialSet Found = findTrials(F, Semantics, 4);

  auto IsKnown = [](const Lane &Result) {
    return !Result.Poison && !Result.Unspecified.isAllOnes();
  };
  return any_of(Found.trials(), [&](const Trial &Tried) {
    const auto &Lanes = Tried.Reference.Result.Lanes;
    return Lanes.empty() || any_of(Lanes, IsKnown);
  });
}

TEST(IRGenerator, NineInTenProgramsHaveADefinedInput) {
  constexpr unsigned Count = 400;
  for (StringRef Name : {"x86_64", "aarch64", "riscv64", "amdgcn"}) {
    TargetSpec Target = testTarget(Name);
    LLVMContext Context;
    unsigned Defined = 0;
    for (uint64_t Seed = 0; Seed != Count; ++Seed) {
      Module M("", Context);
      setTarget(M, Target);
      Function *F = generateFunction(M, Target.Semantics, Seed);
      Defined += hasDefinedInput(*F, Target.Semantics);
    }
    EXPECT_GE(Defined, 0.9 * Count) << Name.str();
  }
}

// MIRGeneratorTest does the same for the generic opcodes.
TEST(IRGenerator, AllIROfTheCatalogueIsGeneratedAndInterpreted) {
  std::set<StringRef> Missing;
  for (const Operation &Op : operations())
    if (Op.IR && Op.Since <= LLVM_VERSION_MAJOR && !Op.isIn(Family::Inexact))
      Missing.insert(Op.IR.name());
  // The lifter gives these two their meaning, and the reference does not.
  Missing.erase(IROpcode(Intrinsic::stacksave).name());
  Missing.erase(IROpcode(Intrinsic::stackrestore).name());

  const TargetSpec Targets[] = {testTarget("x86_64"), testTarget("riscv64:v")};
  LLVMContext Context;
  for (uint64_t Seed = 0; Seed != 200'000 && !Missing.empty(); ++Seed) {
    bool Scales = Seed % 4 == 3;
    const TargetSpec &Target = Targets[Scales];
    Module M("", Context);
    setTarget(M, Target);
    // No run can go around an operation that is alone.
    IRKnobs Knobs = {.Operations = 1,
                     .Idiom = 0,
                     .ControlFlow = Missing.contains("switch") ||
                                            Missing.contains("call") ||
                                            Missing.contains("indirectbr")
                                        ? 2.0
                                        : 0};
    Knobs.aimAt(Target, LLVM_VERSION_MAJOR);
    Knobs.Scalable = Scales;
    Knobs.Constrained = 0.02;
    Function *F = generateFunction(M, Target.Semantics, Seed, Knobs);
    SmallVector<StringRef> Names;
    for (const Function &Each : M)
      if (&Each == F || Each.isVarArg())
        for (const Instruction &I : instructions(Each))
          Names.push_back(IROpcode(I).name());
    if (any_of(Names, [&](StringRef Name) { return Missing.contains(Name); }) &&
        hasDefinedInput(*F, Target.Semantics))
      for (StringRef Name : Names)
        Missing.erase(Name);
  }
  EXPECT_EQ(join(Missing, " "), "");
}

TEST(IRGenerator, BuryingKeepsWhatAFunctionReturns) {
  constexpr unsigned Count = 40, Added = 100;
  TargetSpec Target = testTarget("aarch64");
  unsigned Defined = 0;
  for (uint64_t Seed = 0; Seed != Count; ++Seed) {
    LLVMContext Context;
    auto M = parseTestModule(R"(
      define i48 @f(i48 signext %x) {
      start:
        %negative = icmp slt i48 %x, 0
        br i1 %negative, label %flip, label %end
      flip:
        %flipped = sub i48 0, %x
        br label %end
      end:
        %magnitude = phi i48 [%flipped, %flip], [%x, %start]
        ret i48 %magnitude
      })",
                             Context);
    setTarget(*M, Target);
    Function *F = buryFunction(*M->begin(), Added, Target.Semantics, Seed);
    ASSERT_TRUE(isValid(*M));
    ASSERT_EQ(F, M->getFunction("f"));
    EXPECT_TRUE(F->hasParamAttribute(0, Attribute::SExt));
    EXPECT_GE(F->getInstructionCount(), Added + 6);
    TrialSet Found = findTrials(*F, Target.Semantics, 4);
    Defined += !Found.empty();
    for (const Trial &Tried : Found.trials())
      EXPECT_EQ(Tried.Reference.Result.Lanes[0].Bits,
                Tried.Input.Arguments[0].Lanes[0].Bits.abs());
  }
  EXPECT_GE(Defined, 0.9 * Count);
}

constexpr IRKnobs PlainOperands = {
    .ExtraUse = 0, .ConstantOperand = 0, .Reuse = 0, .UsesMemory = false};

TEST(IRPattern, TypesAndConstantsFollowTheSubject) {
  LLVMContext Context;
  TargetSpec Target = testTarget("aarch64");
  Sandbox Box(Context, Target, 1, PlainOperands);
  Type *Subject = Box.D.B.getIntNTy(14);
  buildPattern(Box.D, "n:trunc(w:lshr(sub(sext(x), -BIT(T-1)+LOW(2)), N))",
               Subject, Box.D.parameter(Subject));
  EXPECT_THAT(textOf(*finishFunction(Box.D)),
              testing::AllOf(HasSubstr("sext i14 %0 to i28"),
                             HasSubstr("sub i28 %2, -8189"),
                             HasSubstr("lshr i28 %3, 7"),
                             HasSubstr("trunc i28 %4 to i7")));
}

TEST(IRPattern, BracketsChooseTogetherAndBracesApart) {
  LLVMContext Context;
  TargetSpec Target = testTarget("aarch64");
  auto Disagreements = [&](StringRef Pattern) {
    unsigned Count = 0;
    for (uint64_t Seed = 0; Seed != 50; ++Seed) {
      Sandbox Box(Context, Target, Seed, PlainOperands);
      auto *Sum = cast<User>(buildPattern(Box.D, Pattern, Box.D.B.getInt8Ty()));
      Count += isa<ZExtInst>(Sum->getOperand(0)) !=
               isa<ZExtInst>(Sum->getOperand(1));
      finishFunction(Box.D);
    }
    return Count;
  };
  EXPECT_EQ(Disagreements("w:add([zext|sext](x), [zext|sext](y))"), 0U);
  EXPECT_GT(Disagreements("w:add({zext|sext}(x), {zext|sext}(y))"), 10U);
}

TEST(IRNearMiss, ChangesOneInstruction) {
  LLVMContext Context;
  TargetSpec Target = testTarget("aarch64");
  for (uint64_t Seed = 0; Seed != 200; ++Seed) {
    Sandbox Box(Context, Target, Seed, PlainOperands);
    Type *Subject = Box.D.B.getInt32Ty();
    buildPattern(Box.D, "select(slt(x, 5), sub(7, x), lshr(x, 3))", Subject,
                 Box.D.parameter(Subject));
    // Each instruction, with a recent operand standing for its position.
    auto Describe = [&] {
      std::vector<std::string> Lines;
      for (Instruction *Built : Box.D.recent()) {
        std::string &Line = Lines.emplace_back(Built->getOpcodeName());
        Line += std::to_string(Built->getRawSubclassOptionalData());
        if (auto *Compare = dyn_cast<CmpInst>(Built))
          Line += CmpInst::getPredicateName(Compare->getPredicate());
        for (Value *Operand : Built->operand_values()) {
          const auto *Found = find(Box.D.recent(), Operand);
          Line += " " + (Found == Box.D.recent().end()
                             ? textOf(Operand)
                             : textOf(Found - Box.D.recent().begin()));
        }
      }
      return Lines;
    };
    std::vector<std::string> Before = Describe();
    EXPECT_TRUE(makeNearMiss(Box.D));
    unsigned Changed = 0;
    for (auto [Old, New] : zip_equal(Before, Describe()))
      Changed += Old != New;
    EXPECT_EQ(Changed, 1U) << Seed;
    finishFunction(Box.D);
  }
}

} // namespace
} // namespace iselfuzz::irgen
