#include "support/Worker.h"

#include <gtest/gtest.h>

int main(int Argc, char **Argv) {
  iselfuzz::serveJobsIfWorker(Argc, Argv);
  testing::InitGoogleTest(&Argc, Argv);
  return RUN_ALL_TESTS();
}
