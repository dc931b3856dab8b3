// Carries a pass check to a worker, and its report back.

#include "oracles/stages/PassCheck.h"

#include "target/compile/Compiler.h"

#include "llvm/IR/Function.h"

namespace iselfuzz {

namespace {

/// Both ends are the same program, so plain bytes will do.
struct Writer {
  void raw(const void *Data, size_t Size) {
    Bytes.append(static_cast<const char *>(Data), Size);
  }
  std::string Bytes;
};

struct Reader {
  void raw(void *Data, size_t Size) {
    std::copy_n(Bytes.begin(), Size, static_cast<char *>(Data));
    Bytes = Bytes.drop_front(Size);
  }
  StringRef Bytes;
};

} // namespace

/// Writes or reads each of \p Items.
template <typename Archive, typename... Types>
static void carry(Archive &A, Types &...Items);

template <typename Archive, typename T>
static void carryOne(Archive &A, T &Item) {
  if constexpr (std::is_scalar_v<T>) {
    A.raw(&Item, sizeof(Item));
  } else if constexpr (std::is_same_v<T, APInt>) {
    unsigned Width = Item.getBitWidth();
    SmallVector<uint64_t, 2> Words(
        ArrayRef(Item.getRawData(), Item.getNumWords()));
    carry(A, Width, Words);
    Item = APInt(Width, Words);
  } else if constexpr (std::is_same_v<T, Lane>) {
    carry(A, Item.Bits, Item.Unspecified, Item.Poison, Item.IsNaN);
  } else if constexpr (std::is_same_v<T, RefValue>) {
    carry(A, Item.Lanes);
  } else if constexpr (std::is_same_v<T, Buffer>) {
    carry(A, Item.Address, Item.Bytes, Item.Global);
  } else if constexpr (std::is_same_v<T, RefBytes>) {
    carry(A, Item.Bytes, Item.Defined);
  } else if constexpr (std::is_same_v<T, std::pair<std::string, RefBytes>>) {
    carry(A, Item.first, Item.second);
  } else if constexpr (std::is_same_v<T, Trial>) {
    carry(A, Item.Input.Arguments, Item.Input.Buffers, Item.Reference.Result,
          Item.Reference.Buffers, Item.Reference.Globals, Item.Reference.Steps);
  } else {
    size_t Size = Item.size();
    carry(A, Size);
    Item.resize(Size);
    if constexpr (std::is_scalar_v<typename T::value_type>)
      A.raw(Item.data(), Size * sizeof(Item[0]));
    else
      for (auto &Element : Item)
        carry(A, Element);
  }
}

template <typename Archive, typename... Types>
static void carry(Archive &A, Types &...Items) {
  (carryOne(A, Items), ...);
}

template <typename Archive>
static void carryQuestion(Archive &A, PassQuestion &Question, unsigned &Level) {
  carry(A, Question.Case.Kind, Question.Case.Text, Question.Name,
        Question.Signature, Question.Trials, Question.Mode, Level);
}

template <typename Archive>
static void carryReport(Archive &A, PassReport &Report) {
  bool HasFault = Report.Fault.has_value();
  carry(A, Report.LastRightPass, Report.Obstacle, Report.Compared, Report.Steps,
        HasFault);
  if (!HasFault)
    return;
  PassFault &Fault = Report.Fault ? *Report.Fault : Report.Fault.emplace();
  carry(A, Fault.Pass, Fault.Trial, Fault.What.Shows, Fault.What.Expected,
        Fault.What.Actual, Fault.IsConcrete, Fault.Before, Fault.After,
        Fault.Culprit);
}

static Expected<Message> checkInWorker(const Message &Request) {
  CompileOptions Options{decodeTarget(Request[0]), 0, Selector::GlobalISel,
                         CompileMode::Quick};
  PassQuestion Question;
  Question.Target = Options.Target;
  Reader In{Request[1]};
  carryQuestion(In, Question, Options.OptLevel);
  auto Report = checkPassesInProcess(Question, [&](PassObserver Observer) {
    return compileInProcess(Question.Case, Options, Observer);
  });
  if (!Report)
    return Report.takeError();
  Writer Out;
  carryReport(Out, *Report);
  return Message{std::move(Out.Bytes)};
}

static const Job CheckJob("check-passes", checkInWorker);

Expected<PassReport> checkPasses(const TestCase &Case,
                                 const CompileOptions &Options,
                                 const Function &Reference,
                                 ArrayRef<Trial> Trials, PassCheckMode Purpose,
                                 Worker &Checker) {
  double CpuSeconds = 2 + 4 * compileSeconds(Case, Options.Mode);
  PassQuestion Question{Case, {},     Reference.getName().str(),
                        "",   Trials, Purpose};
  raw_string_ostream(Question.Signature) << *Reference.getFunctionType();
  unsigned Level = Options.OptLevel;
  Writer Out;
  carryQuestion(Out, Question, Level);
  auto Reply = Checker.run(CheckJob,
                           {encodeTarget(Options.Target), std::move(Out.Bytes)},
                           CpuSeconds);
  if (!Reply)
    return Reply.takeError();
  PassReport Report;
  Reader In{Reply->front()};
  carryReport(In, Report);
  return Report;
}

} // namespace iselfuzz
