#include "triage/Evidence.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

Error writeEvidence(const Finding &Found, StringRef Folder, Judge &) {
  return writeFile((Folder + "/command.txt").str(),
                   join(Found.best().llcCommand(Found.bestFile()), " ") + "\n");
}

} // namespace iselfuzz
