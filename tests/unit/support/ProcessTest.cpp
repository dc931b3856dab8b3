#include "support/Files.h"
#include "support/Worker.h"
#include "tests/unit/TestSupport.h"

#include <csignal>

namespace iselfuzz {
namespace {

using testing::HasSubstr;

Expected<Message> misbehave(const Message &Request) {
  if (Request[0] == "crash")
    raise(SIGSEGV);
  for (volatile bool Spin = Request[0] == "spin"; Spin;) {
  }
  for (std::vector<std::string> Hoard; Request[0] == "hoard";)
    Hoard.emplace_back().reserve(64 << 20);
  if (Request[0] == "refuse")
    return createStringError("no");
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
  const Message Bytes{"echo", "", std::string(1 << 20, '\0')};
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
  const Message Echo{"echo", std::string(1 << 20, 'x')};
  const Worker::Order Batch[] = {{Echo, 10},       {{"crash"}, 10},
                                 {Echo, 10},       {{"refuse"}, 10},
                                 {{"spin"}, 0.05}, {Echo, 10}};
  std::vector<std::string> Fates;
  Worker Host;
  cantFail(Host.runEach(Misbehave, Batch, [&](Expected<Message> Reply) {
    Fates.push_back(Reply ? Reply->front() : toString(Reply.takeError()));
    return Error::success();
  }));
  EXPECT_THAT(Fates, testing::ElementsAre("echo", HasSubstr("SIGSEGV"), "echo",
                                          "no", HasSubstr("SIGXCPU"), "echo"));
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

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  EXPECT_EQ(normalizeText("\xEF\xBB\xBFone\r\ntwo\r\n"), "one\ntwo\n");
  EXPECT_EQ(normalizeText(StringRef("\xFF\xFEo\0k\0\r\0\n\0", 10)), "ok\n");
}

} // namespace
} // namespace iselfuzz
