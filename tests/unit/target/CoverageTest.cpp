#include "target/compile/Compiler.h"
#include "target/coverage/BlockFinder.h"
#include "target/coverage/BlockProbes.h"
#include "target/coverage/SelectorBlocks.h"
#include "target/explain/Guard.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

#include <csignal>

extern "C" {
int branchesPlain(int Way);
int branchesCounted(int Way);
int branchesGuarded(int Way);
}

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

TestCase binary(StringRef Operation, StringRef Type = "i32") {
  return {CaseKind::IR, formatv("define {1} @f({1} %a, {1} %b) {{\n"
                                "  %r = {0} {1} %a, %b\n  ret {1} %r\n}\n",
                                Operation, Type)};
}

Coverage only(FeatureKind Kind, Coverage Reached) {
  erase_if(Reached, [&](Feature Each) { return kindOf(Each) != Kind; });
  return Reached;
}

struct Probed : testing::TestWithParam<Selector> {
  void TearDown() override { reviveBlocks(); }

  CompileResult compile(const TestCase &Case, Probing Probes) {
    return must(Linked.compile(Case, {.Target = testTarget("aarch64"),
                                      .Which = GetParam(),
                                      .Mode = CompileMode::Quick,
                                      .Probes = Probes}));
  }
  Coverage selection(const TestCase &Case) {
    return compile(Case, Probing::Selection).Reached;
  }
  Coverage blocks(const TestCase &Case) {
    return only(FeatureKind::Block, compile(Case, Probing::Blocks).Reached);
  }

  Worker Host;
  Compiler Linked{Toolchain::linked(), Host};
};
INSTANTIATE_TEST_SUITE_P(Selectors, Probed,
                         testing::Values(Selector::DAG, Selector::GlobalISel));

TEST_P(Probed, EachKindOfFeatureTellsOperationsApart) {
  Coverage Add = selection(binary("add")), Divide = selection(binary("udiv"));
  for (FeatureKind Kind :
       {FeatureKind::Opcode, FeatureKind::Decision, FeatureKind::Pair})
    EXPECT_NE(only(Kind, Add), only(Kind, Divide));
  EXPECT_THAT(only(FeatureKind::Block, Add), IsEmpty());
  EXPECT_THAT(compile(binary("add"), Probing::None).Reached, IsEmpty());
}

TEST_P(Probed, SelectionIsTheSameInAnyWorker) {
  Coverage Fresh = selection(binary("mul", "i47"));
  EXPECT_NE(selection(binary("mul", "i24")), Fresh);
  EXPECT_EQ(selection(binary("mul", "i47")), Fresh);
  Host.retire();
  EXPECT_EQ(selection(binary("mul", "i47")), Fresh);
}

TEST_P(Probed, ProbesLeaveTheCodeAsItIs) {
  for (StringRef Operation : {"add", "mul", "sdiv", "shl", "xor"})
    for (StringRef Type : {"i8", "i64", "i128", "<4 x i32>"}) {
      TestCase Case = binary(Operation, Type);
      EXPECT_EQ(compile(Case, Probing::Selection).Output,
                compile(Case, Probing::None).Output);
    }
}

TEST_P(Probed, BlocksRepeatUntilTheyAreRetired) {
  blocks(binary("add"));
  Coverage First = blocks(binary("add")), Both;
  ASSERT_GT(First.size(), 500U);
  // Hash tables of pointers take a few turns of their own.
  std::ranges::set_intersection(First, blocks(binary("add")),
                                std::back_inserter(Both));
  EXPECT_GT(Both.size(), First.size() * 9 / 10);

  retireBlocks(First);
  Host.retire();
  Coverage Later = blocks(binary("sdiv", "i128"));
  EXPECT_THAT(Later, Not(IsEmpty()));
  EXPECT_TRUE(none_of(
      Later, [&](Feature Block) { return binary_search(First, Block); }));
}

TEST_P(Probed, CodeIsTheSameWithProbes) {
  TestCase Case = binary("urem", "i47");
  std::string Plain = compile(Case, Probing::None).Output;
  ASSERT_NE(Plain, "");
  EXPECT_TRUE(compile(Case, Probing::Blocks).Output == Plain);
}

TEST(Probes, ADeathHasTheSameStack) {
  // Neon has no scalable vectors, and no backend checks for that.
  TestCase Foreign{
      CaseKind::IR,
      "define void @f(ptr %p) {\n"
      "  %v = load <vscale x 4 x i32>, ptr %p\n"
      "  store volatile <vscale x 4 x i32> %v, ptr %p\n  ret void\n}\n"};
  Worker Host;
  Compiler Linked(Toolchain::linked(), Host);
  CompileOptions Options{.Target = testTarget("aarch64"),
                         .Mode = CompileMode::Quick};
  CompileResult Plain = must(Linked.compile(Foreign, Options));
  Options.Probes = Probing::Blocks;
  CompileResult WithProbes = must(Linked.compile(Foreign, Options));
  ASSERT_TRUE(Plain.Failure && WithProbes.Failure);
  EXPECT_THAT(Plain.Failure->Blamed.Frames, Not(IsEmpty()));
  EXPECT_EQ(WithProbes.Failure->Blamed.Frames, Plain.Failure->Blamed.Frames);
  EXPECT_EQ(WithProbes.Failure->Message, Plain.Failure->Message);
}

TEST(Probes, EachKindSeesTheWayThatWasTaken) {
  using Probe = BlockSite::Probe;
  struct Build {
    StringRef Name;
    int (*Run)(int);
    Probe Kind;
  };
  std::vector<std::unique_ptr<BlockTable>> Tables;
  for (Build Each : {Build{"branchesPlain", branchesPlain, Probe::Breakpoint},
                     {"branchesCounted", branchesCounted, Probe::Counter},
                     {"branchesGuarded", branchesGuarded, Probe::Guard}}) {
    SCOPED_TRACE(Each.Name.str());
    ProbedCode Code = must(findProbedCode(
        [&](const CodeFunction &F) { return F.Symbol == Each.Name; }));
    ASSERT_GE(Code.Sites.size(), 3U);
    EXPECT_EQ(Code.Sites.front().Kind, Each.Kind);
    Tables.push_back(must(BlockTable::create(Code.Sites)));
    auto Take = [&](int Way) {
      cantFail(armBlockProbes(Tables.back()->Path));
      Each.Run(Way);
      return firedBlockProbes();
    };
    Coverage One = Take(1);
    EXPECT_THAT(One, Not(IsEmpty()));
    EXPECT_NE(Take(2), One);
    EXPECT_EQ(Take(1), One);
    // A guard takes other traps for crashes, but no probe's.
    EXPECT_EQ(guarded([&] { return Take(1); }), One);
    EXPECT_FALSE(guarded([] { return raise(SIGTRAP); }));
    for (Feature Block : One)
      Tables.back()->find(detailOf(Block))->retire();
    EXPECT_THAT(Take(1), IsEmpty());
  }
}

TEST(ProbesDeathTest, AnotherTrapStillKills) {
  EXPECT_EXIT((cantFail(armBlockProbes({})), __builtin_debugtrap()),
              testing::KilledBySignal(SIGTRAP), "");
  EXPECT_EXIT((cantFail(armBlockProbes({})), raise(SIGTRAP)),
              testing::KilledBySignal(SIGTRAP), "");
}

std::vector<uint64_t> blocksOf(StringRef Target, ArrayRef<uint8_t> Code) {
  InitializeAllDisassemblers();
  Triple Machine(testTarget(Target).TripleName);
  return must(BlockFinder::create(Machine))->decode(Code, 100).Blocks;
}

TEST(BlockFinder, SplitsX86AtBranchesAndPassesOverPadding) {
  // je +3; ret; nop; int3; inc eax; ret
  EXPECT_THAT(blocksOf("x86_64", {0x74, 3, 0xc3, 0x90, 0xcc, 0xff, 0xc0, 0xc3}),
              ElementsAre(100, 102, 105));
}

TEST(BlockFinder, LeavesAloneWhatItDoesNotUnderstand) {
  // A jump into the middle of an instruction, and one that is cut short.
  EXPECT_THAT(blocksOf("x86_64", {0x74, 1, 0xff, 0xc0, 0xc3}), IsEmpty());
  EXPECT_THAT(blocksOf("x86_64", {0xc3, 0xe8, 0}), IsEmpty());
}

TEST(BlockFinder, SplitsAArch64AtBranches) {
  EXPECT_THAT(blocksOf("aarch64", {0x60, 0x00, 0x00, 0xb4,   // cbz x0, +12
                                   0x00, 0x04, 0x00, 0x91,   // add x0, x0, 1
                                   0x00, 0x04, 0x00, 0x91,   // add x0, x0, 1
                                   0xc0, 0x03, 0x5f, 0xd6,   // ret
                                   0x00, 0x00, 0x20, 0xd4}), // brk 0
              ElementsAre(100, 104, 112));
}

} // namespace
} // namespace iselfuzz
