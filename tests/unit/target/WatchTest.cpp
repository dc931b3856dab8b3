#include "target/coverage/Watch.h"
#include "target/compile/Compiler.h"
#include "target/coverage/FunctionIndex.h"
#include "target/coverage/SelectorBlocks.h"
#include "tests/unit/TestSupport.h"

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

TEST(SymbolOrigin, IsTheFunctionThatTheCodeWasWrittenIn) {
  struct {
    StringRef Symbol, Name;
    bool IsLambda;
  } const Rows[] = {
      {"plain", "plain", false},
      {"_ZL4foldi", "fold", false},
      {"_ZL4foldi.part.0.cold", "fold", false},
      {"_ZNK4llvm4Pass3runEi", "Pass::run", false},
      {"_ZN4llvm4PassC2Ev", "Pass::Pass", false},
      {"_ZN12_GLOBAL__N_14Pass3runEv", "Pass::run", false},
      {"_ZN4llvm4PassIiE3runIcEEbT_", "Pass::run", false},
      {"_ZN4llvm4Pass4nameB5cxx11Ev", "Pass::name", false},
      {"_ZNK4llvm4PassltERKS0_", "Pass::operator<", false},
      {"_ZZL4foldPFviEENK3$_0clEv", "fold", true},
      {"_ZNSt17_Function_handlerIFbiEZNK4llvm4Pass3runEiE3$_0E9_M_invokeERKSt9_"
       "Any_dataOi",
       "Pass::run", true},
  };
  for (const auto &Row : Rows) {
    EXPECT_EQ(originOf(Row.Symbol).Name, Row.Name.str()) << Row.Symbol.str();
    EXPECT_EQ(originOf(Row.Symbol).IsLambda, Row.IsLambda) << Row.Symbol.str();
  }
}

TEST(FunctionIndex, TellsNamesakesApartByFileOrByTheCodeAround) {
  std::vector<CodeFunction> All;
  auto Add = [&](StringRef Neighbour, CodeFunction Static) {
    All.insert(All.end(), 50, {Neighbour.str()});
    All.push_back(std::move(Static));
    All.insert(All.end(), 50, {Neighbour.str()});
  };
  Add("_ZN4llvm7X86Pass3runEv", {"_ZL4foldi", 1, 1, true, "Stale.cpp"});
  Add("_ZN4llvm9RISCVPass3runEv", {"_ZL4foldi", 2, 1, true, "Stale.cpp"});
  Add("_ZN4llvm4Pass3runEv", {"_ZL4foldi", 3, 1, true, "One.cpp"});
  Add("_ZN4llvm4Pass3runEv", {"_ZL4foldi", 4, 1, true, "Two.cpp"});
  Add("_ZN4llvm7X86Pass3runEv", {"_ZN4llvm7X86Pass4sinkEv", 5, 1});
  FunctionIndex Index(All);
  auto Find = [&](StringRef Name, StringRef File, bool IsWholeName = true) {
    std::vector<uint64_t> Addresses;
    for (const CodeFunction *Each : Index.find(Name, File, IsWholeName).Bodies)
      Addresses.push_back(Each->Address);
    return Addresses;
  };
  EXPECT_THAT(Find("fold", "llvm/lib/Target/X86/A.cpp"), ElementsAre(1));
  EXPECT_THAT(Find("fold", "lib/Target/RISCV/GISel/A.cpp"), ElementsAre(2));
  EXPECT_THAT(Find("fold", "llvm/lib/Target/AArch64/A.cpp"), IsEmpty());
  EXPECT_THAT(Find("fold", "llvm/lib/CodeGen/Two.cpp"), ElementsAre(4));
  EXPECT_THAT(Find("fold", "llvm/lib/CodeGen/A.cpp"), ElementsAre(3, 4));
  EXPECT_THAT(Find("sink", "llvm/lib/Target/X86/A.cpp"), IsEmpty());
  EXPECT_THAT(Find("sink", "llvm/lib/Target/X86/A.cpp", /*IsWholeName=*/false),
              ElementsAre(5));
}

struct Watching : testing::Test {
  void TearDown() override {
    must(watchFunctions({}));
    reviveBlocks();
  }

  /// Retires what it reaches, as a campaign does.
  Coverage watchedBy(StringRef Operation) {
    TestCase Case{CaseKind::IR, ("define i32 @f(i32 %a) {\n  %r = " +
                                 Operation + " i32 %a, 7\n  ret i32 %r\n}\n")
                                    .str()};
    Coverage Reached =
        must(Linked.compile(Case, {.Target = testTarget("aarch64"),
                                   .Which = Selector::DAG,
                                   .Mode = CompileMode::Quick,
                                   .Probes = Probing::Blocks}))
            .Reached;
    retireBlocks(Reached);
    erase_if(Reached, [](Feature Each) { return !isWatched(Each); });
    return Reached;
  }

  Worker Host;
  Compiler Linked{Toolchain::linked(), Host};
};

TEST_F(Watching, EveryCompileReportsTheBlocksThatItReaches) {
  EXPECT_THAT(watchedBy("mul"), IsEmpty());
  // One is among the selectors' blocks, and one is not.
  std::vector<WatchedFunction> Watched =
      must(watchFunctions({{"AArch64TargetLowering::PerformDAGCombine",
                            "llvm/lib/Target/AArch64/AArch64ISelLowering.cpp"},
                           {"llvm::AArch64FrameLowering::determineCalleeSaves",
                            "llvm/lib/Target/AArch64/AArch64FrameLowering.cpp"},
                           {"X86TargetLowering::PerformDAGCombine",
                            "llvm/lib/Target/X86/X86ISelLowering.cpp"}}));
  Coverage First = watchedBy("mul");
  for (const WatchedFunction &Each : ArrayRef(Watched).take_front(2)) {
    EXPECT_GT(Each.countReached(First), 0U) << Each.Name;
    EXPECT_LT(Each.countReached(First), Each.Blocks.size());
    EXPECT_THAT(Each.InlinedInto, IsEmpty());
  }
  EXPECT_EQ(Watched[2].countReached(First), 0U);
  EXPECT_NE(watchedBy("xor"), First);
  EXPECT_EQ(watchedBy("mul"), First);
  Host.retire();
  EXPECT_EQ(watchedBy("mul"), First);

  must(watchFunctions({}));
  EXPECT_TRUE(none_of(First, isWatched));
}

TEST_F(Watching, AFunctionWithoutASymbolIsWatchedInItsCallers) {
  const char *Outer = "AArch64TargetLowering::PerformDAGCombine";
  const char *File = "llvm/lib/Target/AArch64/AArch64ISelLowering.cpp";
  auto Callers = std::make_shared<CallerMap>(CallerMap{
      {"notInLLVM", {"norIsThis"}}, {"norIsThis", {"notInLLVM", Outer}}});
  std::vector<WatchedFunction> Watched = must(watchFunctions(
      {{"notInLLVM", File, Callers}, {Outer, File}, {"notInLLVM", File}}));
  EXPECT_THAT(Watched[0].InlinedInto, ElementsAre(Outer));
  EXPECT_THAT(Watched[0].Blocks, Not(IsEmpty()));
  EXPECT_EQ(Watched[0].Blocks, Watched[1].Blocks);
  EXPECT_THAT(Watched[2].Blocks, IsEmpty());
}

} // namespace
} // namespace iselfuzz
