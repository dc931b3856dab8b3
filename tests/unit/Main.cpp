#include "support/Worker.h"

#include <gtest/gtest.h>

int main(int Argc, char **Argv) {
  iselfuzz::serveJobsIfWorker(Argc, Argv);
  testing::InitGoogleTest(&Argc, Argv);
  return RUN_ALL_TESTS();
}

// libstdc++ counts on inlining members of this class that it does not export,
// but tests are compiled without the inliner.
// NOLINTNEXTLINE(bugprone-std-namespace-modification)
template class std::allocator<char>;
