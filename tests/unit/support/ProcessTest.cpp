#include "support/Files.h"
#include "support/Fork.h"
#include "support/LLVMOptions.h"
#include "support/Worker.h"
#include "tests/unit/TestSupport.h"

#include <csignal>
#include <unistd.h>

namespace iselfuzz {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Expected<Words> misbehave(const Words &Request) {
  if (Request[0] == "crash")
    raise(SIGSEGV);
  for (volatile bool Spin = Request[0] == "spin"; Spin;) {
  }
  for (std::vector<std::string> Hoard; Request[0] == "hoard";)
    Hoard.emplace_back().reserve(64 << 20);
  if (Request[0] == "refuse")
    return createStringError("no");
  if (Request[0] == "block" && !succeedsInCopy([] { return pause(); }, 0.01))
    return createStringError("the copy failed");
  if (Request[0] == "adopt")
    adoptLLVMOptions(Request[1]);
  return Request;
}
const Job Misbehave("test-misbehave", misbehave);

ProcessEnd deathOf(Worker &Host, const char *How, double Seconds) {
  ProcessEnd End;
  cantFail(handleErrors(Host.run(Misbehave, {How}, Seconds).takeError(),
                        [&](const WorkerDeath &Death) { End = Death.End; }));
  return End;
}

TEST(Worker, EachDeathCostsOneJob) {
  Worker Host;
  const Words Bytes{"echo", "", std::string(1 << 20, '\0')};
  EXPECT_EQ(deathOf(Host, "crash", 10).Signal, SIGSEGV);
  EXPECT_TRUE(must(Host.run(Misbehave, Bytes, 10)) == Bytes);
  EXPECT_EQ(deathOf(Host, "spin", 0.05).Signal, SIGXCPU);
  EXPECT_THAT(deathOf(Host, "hoard", 10).Errors,
              HasSubstr(LLVM_ADDRESS_SANITIZER_BUILD ? "hard rss limit"
                                                     : "out of memory"));
  EXPECT_EQ(errorOf(Host.run(Misbehave, {"refuse"}, 10)), "no");
  EXPECT_TRUE(must(Host.run(Misbehave, Bytes, 10)) == Bytes);
}

TEST(Worker, ABatchGoesOnAfterEachDeath) {
  // More than a socket holds, so the worker dies while it is being written to.
  const Words Echo{"echo", std::string(1 << 20, 'x')};
  const Order<Words> Batch[] = {{Echo, 10},       {{"crash"}, 10},  {Echo, 10},
                                {{"refuse"}, 10}, {{"spin"}, 0.05}, {Echo, 10}};
  std::vector<std::string> Fates;
  Worker Host;
  cantFail(Host.runEach(Misbehave, Batch, [&](Expected<Words> Reply) {
    Fates.push_back(Reply ? Reply->front() : toString(Reply.takeError()));
    return Error::success();
  }));
  EXPECT_THAT(Fates, testing::ElementsAre("echo", HasSubstr("SIGSEGV"), "echo",
                                          "no", HasSubstr("SIGXCPU"), "echo"));
}

TEST(Worker, OutlivesACopyThatBlocks) {
  Worker Host;
  EXPECT_EQ(errorOf(Host.run(Misbehave, {"block"}, 1)), "the copy failed");
}

TEST(Worker, OtherOptionsOfLLVMGetANewProcess) {
  const Words First{"adopt", "-combiner-disabled"}, Second{"adopt", "-stats"};
  Worker Host;
  for (const Words &Request : {First, First, Second, First})
    EXPECT_EQ(must(Host.run(Misbehave, Request, 10)), Request);
  const Order<Words> Batch[] = {{Second, 10}, {First, 10}, {First, 10}};
  std::vector<Words> Replies;
  cantFail(Host.runEach(Misbehave, Batch, [&](Expected<Words> Reply) {
    return std::move(Reply).moveInto(Replies.emplace_back());
  }));
  EXPECT_THAT(Replies, testing::ElementsAre(Second, First, First));
}

TEST(Process, ArgumentsAndInputStayText) {
  std::string Large(3 << 20, 'x');
  EXPECT_TRUE(must(runProgram({must(findProgram("cat"))}, Large, {})).Output ==
              Large);
  EXPECT_EQ(must(runProgram({must(findProgram("echo")), "$(id) `id`;"}, "", {}))
                .Output,
            "$(id) `id`;\n");
  EXPECT_THAT(errorOf(findProgram("no-such-program")),
              HasSubstr("no-such-program"));
}

bool hearsOutAbandonedChild() {
  abandonChildren();
  const char *Chatter =
      "for i in $(seq 500); do echo; sleep 0.01; done; echo end";
  return must(runProgram({must(findProgram("sh")), "-c", Chatter}, "", {}))
      .Output.ends_with("end\n");
}

TEST(ProcessDeathTest, TalkDoesNotSaveAnAbandonedChild) {
  EXPECT_EXIT(std::_Exit(hearsOutAbandonedChild()), testing::ExitedWithCode(0),
              "");
}

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  EXPECT_EQ(normalizeText("\xEF\xBB\xBFone\r\ntwo\r\n"), "one\ntwo\n");
  EXPECT_EQ(normalizeText(StringRef("\xFF\xFEo\0k\0\r\0\n\0", 10)), "ok\n");
}

} // namespace
} // namespace iselfuzz
