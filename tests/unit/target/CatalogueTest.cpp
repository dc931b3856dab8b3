#include "target/ops/Operation.h"
#include "target/profile/ProgramFilter.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/GlobPattern.h"

namespace iselfuzz {
namespace {

using namespace TargetOpcode;

TEST(Catalogue, HoldsOrExcludesEachGenericOpcodeOnce) {
  std::vector<Operation> All = operations();
  for (const Exclusion &Excluded : exclusions())
    append_range(All, Excluded.Operations);
  for (auto [Opcode, Name] : enumerate(opcodeNames())) {
    if (!isPreISelGenericOpcode(Opcode) &&
        !isPreISelGenericOptimizationHint(Opcode))
      continue;
    auto Rows = count(map_range(All, std::mem_fn(&Operation::Generic)), Opcode);
    EXPECT_EQ(Rows, 1) << Name.str();
  }
}

TEST(Catalogue, HoldsOrExcludesEachTargetIndependentIntrinsic) {
  std::vector<StringRef> Names;
  // Those of the targets follow, and AArch64's are the first.
  for (Intrinsic::ID ID = 1;
       !Intrinsic::getBaseName(ID).starts_with("llvm.aarch64."); ++ID)
    Names.push_back(Intrinsic::getBaseName(ID));
  ASSERT_THAT(Names, testing::Contains("llvm.xray.typedevent"));
  erase_if(Names, [](StringRef Name) { return bool(operationNamed(Name).IR); });
  auto Held = map_range(operations(), [](auto &Op) { return Op.IR.name(); });

  for (const Exclusion &Excluded : exclusions()) {
    EXPECT_NE(Excluded.Reason, "");
    for (StringRef Text : split(Excluded.Intrinsics, ' ')) {
      if (Text.empty())
        continue;
      GlobPattern Pattern = must(GlobPattern::create(Text));
      auto Matches = [&](StringRef Name) {
        return Name.consume_front("llvm.") && Pattern.match(Name);
      };
      EXPECT_TRUE(none_of(Held, Matches)) << Text.str() << " is generated";
      EXPECT_TRUE(LLVM_VERSION_MAJOR < 23 || any_of(Names, Matches))
          << Text.str() << " excludes nothing";
      erase_if(Names, Matches);
    }
  }
  EXPECT_EQ(join(Names, " "), "");
}

TEST(Catalogue, FindsARowByAnyOfItsOpcodes) {
  EXPECT_EQ(operationOf(Intrinsic::uadd_sat).Generic, G_UADDSAT);
  EXPECT_EQ(operationOf(Instruction::Trunc).name(), "G_TRUNC");
  EXPECT_EQ(operationNamed("llvm.trunc").Generic, G_INTRINSIC_TRUNC);
  EXPECT_EQ(operationOf(G_CTLZ_ZERO_POISON).IR, IROpcode(Intrinsic::ctlz));
  EXPECT_EQ(operationOf(COPY).name(), "");
  EXPECT_EQ(operationOf(GENERIC_OP_END + 1).Rule, TypeRule::None);
}

TEST(Catalogue, GivesAProfileItsWords) {
  ProgramLimits Limits;
  Limits.LeaveOut = {"division", "llvm.ctlz", "G_SMIN", "llvm.trap"};
  ProgramFilter Allowed(Limits);
  for (unsigned Opcode :
       {G_SDIVREM, G_UDIVFIX, G_CTLZ_ZERO_POISON, G_SMIN, G_TRAP})
    EXPECT_FALSE(Allowed.hasOpcode(Opcode)) << opcodeNames()[Opcode].str();
  EXPECT_TRUE(Allowed.hasOpcode(G_UMULFIX));
  EXPECT_FALSE(Allowed.hasOperation(Instruction::SRem));
  EXPECT_TRUE(Allowed.hasOperation(Intrinsic::smin));
}

} // namespace
} // namespace iselfuzz
