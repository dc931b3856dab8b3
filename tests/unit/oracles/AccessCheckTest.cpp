#include "oracles/accesses/AccessCheck.h"
#include "oracles/lift/LiftCase.h"
#include "target/ir/IRText.h"
#include "tests/unit/TestSupport.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace iselfuzz;
using testing::HasSubstr;

namespace {

class AccessCheckTest : public testing::Test {
protected:
  void load(StringRef TargetName, Selector Which, const TestCase &Case) {
    TargetSpec Target = testTarget(TargetName);
    std::string IR = Case.Text;
    if (Case.Kind == CaseKind::MIR)
      IR = must(liftCase(Case, Target, Lifter)).at(0).IR;
    M = must(parseIR(IR, "case", Context, &Target));
    const Function &F = *M->getFunction("f");
    Question = askAboutAccesses(Case, {Target, 2, Which}, F,
                                findTrials(F, Target.Semantics, 32));
    ASSERT_FALSE(Question.Runs.empty());
    EXPECT_EQ(check(nullptr, nullptr), "");
  }
  void load(StringRef TargetName, Selector Which, StringRef IR) {
    load(TargetName, Which, TestCase{CaseKind::IR, IR.str()});
  }

  /// The pass and the culprit, or "". The arguments distort the function.
  std::string check(function_ref<void(StringRef, MachineFunction &)> HarmMIR,
                    IRObserver HarmIR) {
    auto Fault = must(checkAccessesInProcess(
        Question, [&](PassObserver Observer, IRObserver OfIR) {
          return compileInProcess(
              Question.Case, Question.Options,
              [&](StringRef Done, MachineFunction &MF) {
                if (HarmMIR)
                  HarmMIR(Done, MF);
                return Observer(Done, MF);
              },
              [&](StringRef Done, Function &F) {
                if (HarmIR)
                  HarmIR(Done, F);
                if (OfIR)
                  OfIR(Done, F);
              });
        }));
    Wrong = Fault ? Fault->Wrong : Miscompile();
    return Fault ? Wrong.Blamed.Pass + ": " + printSteps(Wrong.Blamed.Steps)
                 : "";
  }

  /// As if \p Pass had also done \p Harm to the first ordered access.
  std::string afterMachinePass(StringRef Pass,
                               function_ref<void(MachineInstr &)> Harm) {
    return check(
        [&](StringRef Done, MachineFunction &MF) {
          for (MachineBasicBlock &Block : MF)
            for (MachineInstr &MI : Block)
              if (Done == Pass && MI.hasOneMemOperand() &&
                  MI.hasOrderedMemoryRef())
                return Harm(MI);
        },
        nullptr);
  }
  std::string afterCodeGenPrepare(function_ref<void(Instruction &)> Harm) {
    return check(nullptr, [&](StringRef Done, Function &F) {
      for (Instruction &I : instructions(F))
        if (Done == "codegenprepare" && (I.isVolatile() || I.isAtomic()))
          return Harm(I);
    });
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  AccessQuestion Question;
  Miscompile Wrong;
  Worker Lifter;
};

void eraseInstruction(MachineInstr &MI) { MI.eraseFromParent(); }

void repeat(MachineInstr &MI) {
  MI.clearKillInfo();
  MI.getParent()->insert(MI, MI.getMF()->CloneMachineInstr(&MI));
}

auto turnInto(StringRef Name) {
  return [Name](MachineInstr &MI) {
    const TargetInstrInfo &Info = *MI.getMF()->getSubtarget().getInstrInfo();
    for (unsigned Opcode : seq(Info.getNumOpcodes()))
      if (Info.getName(Opcode) == Name)
        return MI.setDesc(Info.get(Opcode));
    ADD_FAILURE() << "no opcode " << Name.str();
  };
}

void splitStore(Instruction &I) {
  IRBuilder<> B(&I);
  Value *Whole = I.getOperand(0), *Pointer = I.getOperand(1);
  unsigned Bits = Whole->getType()->getIntegerBitWidth() / 2;
  for (unsigned Half : {0, 1})
    B.CreateStore(
        B.CreateTrunc(B.CreateLShr(Whole, Half * Bits), B.getIntNTy(Bits)),
        B.CreateConstGEP1_32(B.getIntNTy(Bits), Pointer, Half),
        /*isVolatile=*/true);
  I.eraseFromParent();
}

std::string storing(StringRef Store) {
  return ("define void @f(ptr %p, i32 %x) {\n" + Store + "\nret void\n}").str();
}

TEST_F(AccessCheckTest, SeesADroppedOrRepeatedAccessOnAnyTarget) {
  for (StringRef Target : {"x86_64", "aarch64", "riscv64", "amdgcn"})
    for (Selector Which : {Selector::DAG, Selector::GlobalISel}) {
      SCOPED_TRACE(Target.str() + " " + nameOf(Which).str());
      load(Target, Which, storing("store volatile i32 %x, ptr %p"));
      EXPECT_EQ(afterMachinePass("machine-sink", eraseInstruction),
                "machine-sink: volatile-store Dropped");
      EXPECT_EQ(Wrong.Expected, "a volatile write of 4 bytes");
      EXPECT_EQ(Wrong.Effect, "drops a volatile store");
      EXPECT_THAT(Wrong.Blamed.Before, HasSubstr("volatile store"));
      EXPECT_EQ(afterMachinePass("machine-sink", repeat),
                "machine-sink: volatile-store Repeated");
    }
}

TEST_F(AccessCheckTest, BlamesThePassThatLostTheFlag) {
  auto MakePlain = [](Instruction &I) { cast<LoadInst>(I).setVolatile(false); };
  load("aarch64", Selector::DAG, storing("load volatile i32, ptr %p"));
  EXPECT_EQ(afterCodeGenPrepare(MakePlain),
            "codegenprepare: volatile-load Dropped");

  // An access that is still made is right.
  load(
      "aarch64", Selector::DAG,
      "define i32 @f(ptr %p) {\n%v = load volatile i32, ptr %p\nret i32 %v\n}");
  EXPECT_EQ(afterCodeGenPrepare(MakePlain), "");
}

TEST_F(AccessCheckTest, LetsOnlyAnIllegalAccessBeSplit) {
  load("x86_64", Selector::DAG, storing("store volatile i32 %x, ptr %p"));
  EXPECT_EQ(afterCodeGenPrepare(splitStore),
            "codegenprepare: volatile-store Split");
  load("x86_64", Selector::DAG,
       storing("store atomic i32 %x, ptr %p monotonic, align 4"));
  EXPECT_EQ(afterCodeGenPrepare(splitStore),
            "codegenprepare: atomic-store Split");
  load("x86_64", Selector::DAG,
       storing("store volatile i32 %x, ptr %p, align 2"));
  EXPECT_EQ(afterCodeGenPrepare(splitStore), "");
  load("riscv32", Selector::DAG, storing("store volatile i64 7, ptr %p"));
  EXPECT_EQ(afterCodeGenPrepare(splitStore), "");
}

TEST_F(AccessCheckTest, SeesAWeakerOrdering) {
  auto Relax = [](Instruction &I) {
    cast<StoreInst>(I).setOrdering(AtomicOrdering::Monotonic);
  };
  for (StringRef Target : {"x86_64", "aarch64", "amdgcn"}) {
    load(Target, Selector::DAG,
         storing("store atomic i32 %x, ptr %p seq_cst, align 4"));
    EXPECT_EQ(afterCodeGenPrepare(Relax),
              "codegenprepare: atomic-store Weakened");
  }

  // Every store of x86 releases, and no other thread sees the stack.
  load("x86_64", Selector::DAG,
       storing("store atomic i32 %x, ptr %p release, align 4"));
  EXPECT_EQ(afterCodeGenPrepare(Relax), "");
  load(
      "aarch64", Selector::DAG,
      storing("%s = alloca i32\nstore atomic i32 %x, ptr %s seq_cst, align 4"));
  EXPECT_EQ(afterCodeGenPrepare(Relax), "");
}

TEST_F(AccessCheckTest, SeesAnOpcodeThatIsWeakerThanItsOperand) {
  std::string Update = storing("atomicrmw add ptr %p, i32 %x acquire");
  load("aarch64:dotprod", Selector::DAG, Update);
  EXPECT_EQ(afterMachinePass("finalize-isel", turnInto("LDADDLW")),
            "instruction-select: atomic-update Weakened");
  EXPECT_EQ(Wrong.Actual, "a release update of 4 bytes");
  EXPECT_EQ(afterMachinePass("finalize-isel", turnInto("LDADDALW")), "");
  load("riscv64:gc", Selector::DAG, Update);
  EXPECT_EQ(afterMachinePass("machine-sink", turnInto("AMOADD_W")),
            "machine-sink: atomic-update Weakened");
}

TEST_F(AccessCheckTest, LetsAnAtomicThatChangesNothingVanish) {
  auto Erase = [](Instruction &I) { I.eraseFromParent(); };
  load("aarch64:dotprod", Selector::DAG,
       storing("atomicrmw add ptr %p, i32 1 monotonic"));
  EXPECT_EQ(afterCodeGenPrepare(Erase),
            "codegenprepare: atomic-update Dropped");
  load("aarch64:dotprod", Selector::DAG,
       storing("atomicrmw add ptr %p, i32 0 monotonic"));
  EXPECT_EQ(afterCodeGenPrepare(Erase), "");
  load("aarch64", Selector::GlobalISel,
       storing("store atomic i32 undef, ptr %p release, align 4"));
  EXPECT_EQ(afterCodeGenPrepare(Erase), "");
}

TEST_F(AccessCheckTest, KeepsOnlyVolatileAccessesInOrder) {
  auto Delay = [](Instruction &I) { I.moveAfter(I.getNextNode()); };
  load("riscv64", Selector::DAG,
       storing("store volatile i32 %x, ptr %p\nload volatile i8, ptr %p"));
  EXPECT_THAT(afterCodeGenPrepare(Delay),
              testing::MatchesRegex("codegenprepare: volatile-.* Reordered"));
  load("riscv64", Selector::DAG, R"(
    define void @f(ptr noalias %p, ptr noalias %q) {
      store atomic i32 1, ptr %p monotonic, align 4
      store atomic i8 1, ptr %q monotonic, align 1
      ret void
    })");
  EXPECT_EQ(afterCodeGenPrepare(Delay), "");
}

TEST_F(AccessCheckTest, SeesAnAccessMovedUnderABranch) {
  // The access is optional as it is, so only its own block shows the fault.
  load("aarch64", Selector::DAG, R"(
    define void @f(ptr %p, i1 %outer, i1 %inner) {
      br i1 %outer, label %body, label %end
    body:
      store volatile i32 1, ptr %p
      br i1 %inner, label %more, label %end
    more:
      store volatile i8 2, ptr %p
      br label %end
    end:
      ret void
    })");
  EXPECT_EQ(afterCodeGenPrepare([](Instruction &I) {
              BasicBlock *More =
                  I.getParent()->getTerminator()->getSuccessor(0);
              I.moveBefore(*More, More->begin());
            }),
            "codegenprepare: volatile-store Skipped");

  load("aarch64", Selector::DAG, R"(
    define void @f(ptr %p, i1 %skip) {
      store volatile i32 1, ptr %p
      ret void
    })");
  EXPECT_EQ(afterCodeGenPrepare([](Instruction &I) {
              Instruction *Then = SplitBlockAndInsertIfThen(
                  I.getFunction()->getArg(1), I.getIterator(), false);
              I.moveBefore(*Then->getParent(), Then->getIterator());
            }),
            "codegenprepare: volatile-store Skipped");
}

TEST_F(AccessCheckTest, CountsTheAccessesOfALoop) {
  load("riscv64", Selector::DAG, R"(
    define void @f(ptr %p) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      store volatile i32 1, ptr %p
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 3
      br i1 %more, label %loop, label %end
    end:
      ret void
    })");
  EXPECT_EQ(afterCodeGenPrepare([](Instruction &I) {
              BasicBlock &Entry = I.getFunction()->getEntryBlock();
              I.moveBefore(Entry, Entry.begin());
            }),
            "codegenprepare: volatile-store Dropped");
}

TEST_F(AccessCheckTest, ChecksMIRFromItsFirstPassOn) {
  load("aarch64", Selector::GlobalISel, TestCase{CaseKind::MIR, R"(---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $x0, $w1
    %0:_(p0) = COPY $x0
    %1:_(s32) = COPY $w1
    G_STORE %1(s32), %0(p0) :: (volatile store (s32))
    RET_ReallyLR
...
)"});
  for (StringRef Pass : {"aarch64-prelegalizer-combiner", "legalizer"})
    EXPECT_EQ(afterMachinePass(Pass, eraseInstruction),
              Pass.str() + ": volatile-store Dropped");
}

} // namespace
