// Runs llvm-tblgen on a target description, and reads what it complains of.

#pragma once

#include "support/Process.h"

namespace iselfuzz {

struct TableGenInput {
  /// The path of llvm-tblgen.
  std::string Program;
  std::string File;
  std::vector<std::string> IncludeFolders, Macros;
  Budget Limits;
};

/// \p Action is such as "-gen-dag-isel".
Expected<ProgramResult> runTableGen(const TableGenInput &Input,
                                    StringRef Action);

/// Whether it ran into the limit on time or memory.
bool exhaustedBudget(const ProcessEnd &End);

struct TableGenError {
  /// "FILE:LINE", or "".
  std::string Place;
  /// The record that it names, or "".
  std::string Record;
  std::string Message;
  /// The record's pattern as far as TableGen had typed it, or "".
  std::string TypedPattern;
};

/// The errors in \p Log, but only the first for each record.
std::vector<TableGenError> readErrors(StringRef Log);

} // namespace iselfuzz
