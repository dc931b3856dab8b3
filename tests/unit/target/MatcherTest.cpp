#include "target/explain/dag/Matcher.h"
#include "target/compile/Pipeline.h"
#include "tests/unit/TestSupport.h"

#include "llvm/CodeGen/SelectionDAGISel.h"

namespace iselfuzz {
namespace {

/// The instruction of the first pattern that passes all of its checks.
std::optional<unsigned> predictedOpcode(const MatchAttempt &Attempt) {
  Matcher Match(Attempt);
  std::optional<TablePattern> First;
  Error Unread = forEachPattern(Attempt, [&](const TablePattern &Next) {
    if (!First && Match.isCandidate(Next) && Match.compare(Next).matches())
      First = Next;
  });
  EXPECT_EQ(toString(std::move(Unread)), "");
  if (!First || First->Instructions.empty())
    return std::nullopt;
  return First->Instructions.back();
}

TEST(Matcher, ChoosesThePatternThatLLVMDoesInEachBackend) {
  TestCase Case{CaseKind::IR, R"(
    define void @f(ptr %p, i32 %a) {
      %b = load i32, ptr %p
      %mixed = xor i32 %a, %b
      %masked = and i32 %mixed, 255
      %less = sub i32 %masked, %a
      store i32 %less, ptr %p
      ret void
    })"};
  for (const char *Name : {"aarch64", "amdgcn-amd-amdhsa",
                           "armv7",   "avr",
                           "bpfel",   "hexagon",
                           "lanai",   "loongarch64",
                           "m68k",    "mips",
                           "msp430",  "nvptx64",
                           "ppc64",   "riscv64",
                           "s390x",   "sparc",
                           "ve",      "wasm32",
                           "x86_64",  "xcore",
                           "xtensa"}) {
    if (backendName(Name).empty())
      continue;
    SCOPED_TRACE(Name);
    unsigned Compared = 0;
    MatchWatch Watch([&](const MatchAttempt &Attempt,
                         function_ref<void()> Match) {
      // Reading a table is slow, and these nodes never reach it.
      SDNode *Node = Attempt.Node;
      if (Node->getNumOperands() == 0 || Node->getOpcode() == ISD::CopyToReg ||
          Node->getOpcode() == ISD::CopyFromReg)
        return Match();
      std::optional<unsigned> Predicted = predictedOpcode(Attempt);
      SelectionDAG::DAGNodeDeletedListener Follow(
          *Attempt.Selector->CurDAG, [&](SDNode *Deleted, SDNode *) {
            if (Deleted == Node)
              Node = nullptr;
          });
      Match();
      if (Node && Node->isMachineOpcode()) {
        EXPECT_EQ(Predicted, Node->getMachineOpcode());
        ++Compared;
      }
    });
    TargetSpec Target = must(chooseTarget("", {.TripleName = Name}));
    // Some backends' later passes upset the verifier.
    must(compileInProcess(
        Case, {Target, 2, Selector::DAG},
        [&](StringRef, MachineFunction &) { return !Compared; }));
    EXPECT_GT(Compared, 0U);
  }
}

} // namespace
} // namespace iselfuzz
