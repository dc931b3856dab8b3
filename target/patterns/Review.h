// Finds what is wrong with the patterns of a target description.

#pragma once

#include "target/patterns/TableGen.h"

#include "llvm/ADT/StringMap.h"

namespace iselfuzz {

struct PatternRemark {
  enum Kind : uint8_t {
    /// TableGen cannot give the pattern's nodes their types.
    TypeError,
    /// TableGen fails, and no pattern's types are found to be the cause.
    TableGenError,
    NeverMatches,
    NeverSelected,
  };
  Kind What;
  /// "FILE:LINE" of the def, and then of each defm that led to it.
  std::vector<std::string> Places;
  std::string Record, Pattern;
  /// The part of the pattern at fault, or the instruction never selected.
  std::string Node;
  std::string Reason;
  /// What TableGen said of it, if anything.
  std::string TableGenSaid;

  /// Such as "never-matches".
  StringRef kindName() const;
};

struct PatternReview {
  size_t Patterns = 0;
  /// By kind, and then by place.
  std::vector<PatternRemark> Remarks;
  /// Why nothing could be judged, or "".
  std::string Obstacle;
};

/// \p WasSelected is empty, or says it of each of the backend's instructions.
/// An error means that the file is no target description, or not that
/// backend's.
Expected<PatternReview> reviewPatterns(const TableGenInput &Input,
                                       const StringMap<bool> &WasSelected);

} // namespace iselfuzz
