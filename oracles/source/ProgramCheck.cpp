#include "oracles/source/ProgramCheck.h"

#include "oracles/execution/HostedLibrary.h"
#include "oracles/inputs/InputMemory.h"
#include "oracles/interp/Hosted.h"
#include "oracles/interp/Surroundings.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace iselfuzz {

using Ending = RefOutcome::Kind;

static std::optional<double> computeHere(StringRef Name, double X, double Y) {
  using Unary = double (*)(double);
  static const StringMap<Unary> Functions{
      {"exp", std::exp},   {"exp2", std::exp2},   {"log", std::log},
      {"log2", std::log2}, {"log10", std::log10}, {"sin", std::sin},
      {"cos", std::cos},   {"tan", std::tan},     {"asin", std::asin},
      {"acos", std::acos}, {"atan", std::atan},   {"sinh", std::sinh},
      {"cosh", std::cosh}, {"tanh", std::tanh}};
  if (Unary Compute = Functions.lookup(Name))
    return Compute(X);
  if (Name == "pow")
    return std::pow(X, Y);
  if (Name == "atan2")
    return std::atan2(X, Y);
  return std::nullopt;
}

namespace {
/// The C library, with a real libm and no stand-in for anything else: what the
/// program does with made-up results is not its fault.
struct RealLibrary : Surroundings {
  Expected<std::vector<Answer>> ask(const CallBase &Site, unsigned, Voter,
                                    ArrayRef<Question> Questions) override {
    StringRef Name = Site.getCalledOperand()->getName();
    Name.consume_front("llvm.");
    Name = Name.split('.').first;
    bool IsFloat = Site.getType()->isFloatTy();
    if (IsFloat)
      Name.consume_back("f");
    auto Number = [&](const RefValue &Operand) {
      const APInt &Bits = Operand.Lanes[0].Bits;
      return IsFloat ? Bits.bitsToFloat() : Bits.bitsToDouble();
    };
    std::vector<Answer> Answers;
    for (const Question &Asked : Questions) {
      std::optional<double> Result;
      if ((IsFloat || Site.getType()->isDoubleTy()) && !Site.isInlineAsm() &&
          computeHere(Name, 1, 1))
        Result = computeHere(Name, Number(Asked.Operands.front()),
                             Number(Asked.Operands.back()));
      if (!Result)
        return createStringError("only a machine can run it");
      Answers.emplace_back().Lanes = {
          IsFloat ? APInt::floatToBits(static_cast<float>(*Result))
                  : APInt::doubleToBits(*Result)};
    }
    return Answers;
  }
};

/// Runs the main of one module.
class Program {
public:
  Program(const Module &M, const TargetSemantics &Semantics)
      : Main(*M.getFunction("main")), Semantics(Semantics) {
    Library.StandIns =
        expectedToOptional(buildHostedLibrary(M)).value_or(nullptr);
  }

  RefOutcome run() { return interpret(Main, Input, Semantics, options()); }
  SourceRun runSource(bool ZeroesFreshMemory, uint64_t Steps) {
    auto OnRead = [&](unsigned, uint64_t Offset, Type *Ty, uint64_t) {
      ReadsArguments |= Offset != 0 && Ty && Ty->isPointerTy();
    };
    InterpreterOptions Options = options();
    Options.MaxSteps = Steps;
    Options.OnBufferRead = OnRead;
    return interpretSource(Main, Input, Semantics, Options, ZeroesFreshMemory);
  }

  bool ReadsArguments = false;

private:
  InterpreterOptions options() {
    return {.MaxSteps = MaxProgramSteps, .Outside = &Library};
  }

  const Function &Main;
  const TargetSemantics &Semantics;
  const CallInput Input = programInput(Main);
  RealLibrary Library;
};
} // namespace

/// Such as " at a.c:12:5, in sum".
static std::string placeOf(const Instruction *I) {
  if (!I)
    return "";
  std::string Place;
  if (const auto *Call = dyn_cast<CallBase>(I))
    if (const Function *Callee = Call->getCalledFunction()) {
      StringRef Name = Callee->getName();
      if (Name.consume_front("llvm."))
        Name = Name.split('.').first;
      Place = ", in the call of " + demangle(Name);
    }
  if (const DILocation *Line = I->getDebugLoc(); Line && Line->getLine())
    Place += formatv(" at {0}:{1}:{2}", Line->getFilename(), Line->getLine(),
                     Line->getColumn());
  return Place + ", in " + demangle(I->getFunction()->getName());
}

/// Whether the optimiser may change how some of its numbers are rounded.
static bool mayRoundOtherwise(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return I.getType()->isFPOrFPVectorTy() &&
             ((isa<FPMathOperator>(I) && I.getFastMathFlags().any()) ||
              (Call && Call->getCalledFunction() &&
               Call->getCalledFunction()->isDeclaration()));
    });
  });
}

static std::vector<uint8_t> finalBytes(const RefOutcome &Ran, StringRef Name) {
  for (const auto &[Global, After] : Ran.Globals)
    if (Global == Name && any_of(After.Bytes, std::identity()))
      return After.Bytes;
  return {};
}

/// How \p After fails to do what \p Before does, or "".
static std::string differenceOf(const RefOutcome &Before,
                                const RefOutcome &After) {
  if (After.End == Ending::UndefinedBehavior)
    return "has undefined behaviour (" + After.Reason + ")";
  if (After.End != Ending::Returned)
    return "";
  auto Differs = [&](StringRef Name) {
    return finalBytes(Before, Name) != finalBytes(After, Name);
  };
  if (Differs(libc::OutputHashName))
    return "prints something else";
  bool ReturnsOther =
      any_of(zip(Before.Result.Lanes, After.Result.Lanes), [](auto Both) {
        auto [Right, Given] = Both;
        return Right.isExact() && Given.isExact() && Right.Bits != Given.Bits;
      });
  return ReturnsOther || Differs(libc::StatusName) ? "has another exit status"
                                                   : "";
}

static bool hasKnownResult(const RefOutcome &Ran) {
  return Ran.End == Ending::Returned &&
         (hasExited(Ran) ||
          all_of(Ran.Result.Lanes, std::mem_fn(&Lane::isExact)));
}

ProgramReport checkProgram(const Module &Unoptimized, const Module &Optimized,
                           const TargetSemantics &Semantics) {
  Program Source(Unoptimized, Semantics);
  auto [Ran, Last] =
      Source.runSource(/*ZeroesFreshMemory=*/false, MaxProgramSteps);
  auto Unchecked = [](const Twine &Why) {
    return ProgramReport{
        .Note =
            ("not checked for undefined behaviour to its end: " + Why).str()};
  };
  if (Ran.End == Ending::UndefinedBehavior && Source.ReadsArguments)
    return Unchecked("it needs arguments");
  if (Ran.End == Ending::UndefinedBehavior)
    return {.UndefinedBehavior = Ran.Reason + placeOf(Last)};

  if (!hasKnownResult(Ran)) {
    // Addresses and NaNs have unknown bits too, but zeros do not mend those.
    if (!Ran.IsUnsupported && !StringRef(Ran.Reason).ends_with("limit"))
      if (RefOutcome Zeroed =
              Source.runSource(/*ZeroesFreshMemory=*/true, Ran.Steps + 1)
                  .Outcome;
          Zeroed.Steps > Ran.Steps || hasKnownResult(Zeroed))
        return {.UndefinedBehavior =
                    "use of an uninitialised value" + placeOf(Last)};
    return Unchecked(Ran.Reason.empty() ? "its result is not known"
                                        : Ran.Reason);
  }

  ProgramReport Report{.Steps = Ran.Steps};
  if (mayRoundOtherwise(Unoptimized) || mayRoundOtherwise(Optimized))
    return Report;
  if (std::string Change =
          differenceOf(Ran, Program(Optimized, Semantics).run());
      !Change.empty())
    Report.Note = "after clang's optimiser, and before any backend, it " +
                  Change +
                  ": that is the optimiser's fault, or the program breaks a "
                  "rule that is not checked, such as strict aliasing";
  return Report;
}

} // namespace iselfuzz
