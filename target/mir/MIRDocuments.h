// A MIR file as the YAML documents that it is made of.

#pragma once

#include "target/profile/TargetSpec.h"

namespace iselfuzz {

class MIRDocuments {
public:
  /// \p Text must outlive the result.
  explicit MIRDocuments(StringRef Text);

  /// The file with \p Name as its only definition, in IR and in MIR. The MIR
  /// parser must be known to survive the file's IR.
  std::string isolate(StringRef Name, const TargetSpec &Target) const;

private:
  /// The module, a machine function, or only comments.
  struct Document {
    StringRef Text;
    std::string IR, Function;
  };
  void add(StringRef Text);

  std::vector<Document> Documents;
};

} // namespace iselfuzz
