#include "triage/reduce/Reduce.h"
#include "fuzzers/registry/Generators.h"
#include "oracles/inputs/InputText.h"
#include "oracles/judge/Shape.h"
#include "target/edit/MIREdits.h"
#include "tests/unit/TestSupport.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/mir/MIRJobs.h"
#include "triage/reduce/passes/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/ScopedPrinter.h"

#include <array>
#include <map>
#include <set>

namespace iselfuzz {
namespace {

class ReduceTest : public testing::TestWithParam<const char *> {
protected:
  /// Generated programs, each with an input, as if they were miscompiled on it.
  std::vector<FailingCase> generate(StringRef Name, unsigned Count) {
    TargetSpec Target = testTarget(GetParam());
    std::vector<FailingCase> Cases;
    for (Program &Made :
         must(must(findGenerator(Name))
                  ->Generate({.Target = Target, .Seed = 4, .Count = Count},
                             TheJudge.Host))) {
      auto Tested =
          must(TheJudge.prepare(Made.Case, "f", Target, {.Count = 1}));
      if (Tested->trials().empty() || countInstructions(Made.Case) > 30)
        continue;
      FailingCase &Failing = Cases.emplace_back(Made.Case, "f", Target);
      Failing.Which = Selector::GlobalISel;
      Failing.Seen.Outcome = Miscompile{
          .Input = formatInput(Tested->trials().Inputs[0], *Tested->Reference)};
    }
    return Cases;
  }

  /// Aborts unless the case is valid and its input fits.
  std::unique_ptr<Subject> prepare(const FailingCase &Failing) {
    return must(TheJudge.prepare(
        Failing.Case, "f", Failing.Target,
        {.Count = 0, .Given = Failing.Seen.miscompile()->Input}));
  }

  /// Whether \p After gives every bit of the result and of memory that \p
  /// Before defines. Nothing if that cannot be compared.
  std::optional<bool> agrees(const FailingCase &Before,
                             const FailingCase &After) {
    std::unique_ptr<Subject> Old = prepare(Before), New = prepare(After);
    if (New->trials().empty())
      return std::nullopt;
    const RefOutcome &Wanted = Old->trials().Expected[0];
    const RefOutcome &Got = New->trials().Expected[0];
    // The buffer of a global that is no longer used is gone.
    std::map<uint64_t, const RefBytes *> Had;
    for (auto [Given, Was] :
         zip(Old->trials().Inputs[0].Buffers, Wanted.Buffers))
      Had[Given.Address] = &Was;
    for (auto [Given, Is] : zip(New->trials().Inputs[0].Buffers, Got.Buffers)) {
      const RefBytes &Was = *Had.at(Given.Address);
      for (auto [WasByte, Mask, IsByte] : zip(Was.Bytes, Was.Defined, Is.Bytes))
        if ((WasByte ^ IsByte) & Mask)
          return false;
    }
    if (to_string(*Wanted.Result.Ty) != to_string(*Got.Result.Ty))
      return true;
    return all_of(zip(Wanted.Result.Lanes, Got.Result.Lanes), [](auto Pair) {
      return std::get<0>(Pair).Poison ||
             std::get<0>(Pair).mayBe(std::get<1>(Pair).Bits);
    });
  }

  std::optional<FailingCase> edit(void (*Pass)(IRCase &, Picker &),
                                  const FailingCase &Failing, Picker &Pick) {
    std::unique_ptr<IRCase> Edited = IRCase::parse(Failing);
    Pass(*Edited, Pick);
    return Edited->finish();
  }
  std::optional<FailingCase> edit(MIRPass *Pass, const FailingCase &Failing,
                                  Picker &Pick) {
    return editMIR(Pass, Failing, Pick, TheJudge.Host);
  }

  /// What each edit of \p Pass makes of \p Failing, where that is valid.
  template <typename Case>
  std::vector<FailingCase> edits(const FailingCase &Failing,
                                 void (*Pass)(Case &, Picker &)) {
    Picker None;
    edit(Pass, Failing, None);
    std::vector<FailingCase> Made;
    for (unsigned Index : seq(None.Count)) {
      Picker Pick{Index, Index + 1};
      if (std::optional<FailingCase> Done = edit(Pass, Failing, Pick))
        Made.push_back(std::move(*Done));
      // A worker that has died has counted nothing.
      EXPECT_GT(Pick.Count, Index) << Failing.Case.Text;
    }
    return Made;
  }

  /// Expects the edits of \p Pass to keep what is computed.
  template <typename Case>
  void expectKeepsValues(StringRef Generator, unsigned Count,
                         void (*Pass)(Case &, Picker &),
                         bool (*Wanted)(const FailingCase &)) {
    unsigned Compared = 0;
    for (const FailingCase &Failing : generate(Generator, Count))
      for (const FailingCase &Cut :
           Wanted(Failing) ? edits(Failing, Pass) : std::vector<FailingCase>())
        if (std::optional<bool> Same = agrees(Failing, Cut)) {
          ++Compared;
          EXPECT_TRUE(*Same) << Failing.Case.Text << Cut.Case.Text
                             << Cut.Seen.miscompile()->Input;
        }
    EXPECT_GT(Compared, Count);
  }

  Judge TheJudge;
};

// A value in a loop is many values, and an atomic operation has an effect too.
TEST_P(ReduceTest, ParametersGetTheValuesThatTheyReplaceInIR) {
  expectKeepsValues<IRCase>(
      "ir", 60, replaceByParameters, [](const FailingCase &Failing) {
        std::unique_ptr<IRCase> Case = IRCase::parse(Failing);
        return Case->Entry->size() == 1 &&
               none_of(Case->instructions(), [](const Instruction *I) {
                 return isa<AllocaInst>(I) ||
                        (I->mayWriteToMemory() && !isa<StoreInst>(I));
               });
      });
}

TEST_P(ReduceTest, ParametersGetTheValuesThatTheyReplaceInMIR) {
  expectKeepsValues<MIRCase>(
      "mir", 10, replaceByParameters, [](const FailingCase &Failing) {
        EditableMIR Code =
            must(EditableMIR::parse(Failing.Case.Text, Failing.Target));
        return Code.MF.size() == 1 &&
               all_of(Code.MF.front(), [](const MachineInstr &MI) {
                 return !MI.getNumExplicitDefs() || MI.isCopy() ||
                        (isPure(MI) &&
                         MI.getOpcode() != TargetOpcode::G_FRAME_INDEX);
               });
      });
}

// These edits run in the campaign's own process, so none may crash.
TEST_P(ReduceTest, EveryEditOfIRLeavesACaseThatItsInputFits) {
  using Pass = void (*)(IRCase &, Picker &);
  std::vector<FailingCase> Cases = generate("ir", 25);
  unsigned Edits = 0;
  for (Pass Each : std::initializer_list<Pass>{
           dropEffects, dropParameters, foldBranches, mergeBlocks, returnEarly,
           storeEarly, inlineCalls, replaceByIndirectInputs, replaceByOperands,
           replaceByConstants, simplifyConstants, dropDecorations, dropLanes,
           simplifyScalarTypes})
    for (const FailingCase &Failing : Cases)
      for (const FailingCase &Edited : edits(Failing, Each)) {
        ++Edits;
        EXPECT_TRUE(prepare(Edited)->Reference) << Edited.Case.Text;
      }
  EXPECT_GT(Edits, 10 * Cases.size());
}

TEST_P(ReduceTest, EveryPassOverMIRMakesValidCases) {
  std::vector<FailingCase> Cases = generate("mir", 16);
  for (auto [Index, Pass] : enumerate(std::array<MIRPass *, 9>{
           dropEffects, dropParameters, returnEarly, replaceByParameters,
           replaceByOperands, replaceByConstants, simplifyConstants, dropLanes,
           simplifyScalarTypes})) {
    unsigned Edits = 0;
    for (const FailingCase &Failing : Cases)
      for (const FailingCase &Edited : edits(Failing, Pass)) {
        ++Edits;
        must(TheJudge.prepare(Edited.Case, "f", Edited.Target, {.Count = 0}));
      }
    EXPECT_GT(Edits, 0U) << "pass " << Index;
  }
}

TEST_P(ReduceTest, BranchesOfMIRFoldAndItsBlocksMerge) {
  unsigned Folded = 0, Merged = 0;
  for (const FailingCase &Failing : generate("mir", 80))
    for (const FailingCase &Straight : edits<MIRCase>(Failing, foldBranches)) {
      ++Folded;
      if (prepare(Straight)->trials().empty())
        continue;
      for (const FailingCase &Joined : edits<MIRCase>(Straight, mergeBlocks)) {
        ++Merged;
        EXPECT_EQ(agrees(Straight, Joined), true)
            << Straight.Case.Text << Joined.Case.Text;
      }
    }
  EXPECT_GT(Folded, 0U);
  EXPECT_GT(Merged, 0U);
}

TEST_P(ReduceTest, MIRKeepsItsMeaningUnderANewConvention) {
  for (const FailingCase &Failing : generate("mir", 20))
    for (const FailingCase &Same : edits<MIRCase>(Failing, dropParameters))
      EXPECT_EQ(agrees(Failing, Same), true)
          << Failing.Case.Text << Same.Case.Text;
}

/// With LLVM 23's types, a new parameter needs the very bitcast that it
/// replaces.
TEST_P(ReduceTest, NoParameterReplacesItsEqual) {
  auto Opcodes = [](const FailingCase &Failing) {
    std::multiset<StringRef> Words;
    for (StringRef Word : split(Failing.Case.Text, ' '))
      if (Word.starts_with("G_"))
        Words.insert(Word);
    return Words;
  };
  for (const FailingCase &Failing : generate("mir", 200))
    if (Opcodes(Failing).contains("G_BITCAST"))
      for (const FailingCase &Edited :
           edits<MIRCase>(Failing, replaceByParameters))
        EXPECT_NE(Opcodes(Edited), Opcodes(Failing)) << Failing.Case.Text;
}

TEST_P(ReduceTest, EqualMIRPrintsAlike) {
  for (const FailingCase &Failing : generate("mir", 20)) {
    auto Reprint = [&](StringRef Text) {
      return withMIR(Failing, Text, TheJudge.Host).value().Case.Text;
    };
    std::string Once = Reprint(Failing.Case.Text);
    EXPECT_EQ(Reprint(Once), Once);
  }
}

TEST_P(ReduceTest, TakesOperationsOut) {
  for (StringRef Generator : {"ir", "mir"}) {
    unsigned Cuts = 0;
    for (const FailingCase &Failing : generate(Generator, 12)) {
      auto Has = [&](const FailingCase &Case) {
        auto Tested = must(TheJudge.prepare(Case.Case, "f", Case.Target));
        return operationsOf(*Tested->Reference).contains("and");
      };
      std::optional<FailingCase> Cut =
          withoutOperations(Failing, {"and"}, TheJudge);
      Cuts += Cut.has_value();
      EXPECT_FALSE(Has(Cut.value_or(Failing))) << Failing.Case.Text;
    }
    EXPECT_GT(Cuts, 0U) << Generator.str();
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, ReduceTest,
                         testing::Values("aarch64", "x86_64", "amdgcn"));

} // namespace
} // namespace iselfuzz
