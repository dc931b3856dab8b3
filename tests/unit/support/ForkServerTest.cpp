#include "support/ForkServer.h"
#include "support/Files.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FileUtilities.h"

#include <csignal>

namespace iselfuzz {
namespace {

TEST(ForkServer, RunsAsAFreshProcessWould) {
  ForkServer Server;
  auto Run = [&](const char *Script, StringRef Input = "") {
    return must(Server.run({"/bin/sh", "-c", Script}, Input, {.CpuSeconds = 1},
                           {"WORD=set"}));
  };
  std::string Large(1 << 20, '\0');
  EXPECT_TRUE(Run("cat", Large).Output == Large);
  EXPECT_EQ(Run("kill -SEGV $$", Large).End.Signal, SIGSEGV);
  EXPECT_EQ(Run("while :; do :; done").End.Signal, SIGXCPU);
  EXPECT_EQ(Run("echo first >&2").End.Errors, "first\n");
  ProgramResult Last = Run("echo $WORD$LD_PRELOAD; echo second >&2; exit 3");
  EXPECT_EQ(Last.Output, "set\n");
  EXPECT_EQ(Last.End.Errors, "second\n");
  EXPECT_EQ(Last.End.ExitCode, 3);
  EXPECT_EQ(Server.isServing(), !std::getenv("LD_PRELOAD"));
}

TEST(ForkServer, StartsAScriptAnew) {
  SmallString<64> File;
  ASSERT_FALSE(sys::fs::createTemporaryFile("script", "", File));
  FileRemover Cleanup(File);
  cantFail(writeFile(File, "#!/bin/sh\necho $1\n", /*Executable=*/true));
  ForkServer Server;
  EXPECT_EQ(must(Server.run({File.c_str(), "word"}, "", {.CpuSeconds = 1}, {}))
                .Output,
            "word\n");
  EXPECT_FALSE(Server.isServing());
}

} // namespace
} // namespace iselfuzz
