#include "target/patterns/TableGen.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

#include <csignal>

namespace iselfuzz {

Expected<ProgramResult> runTableGen(const TableGenInput &Input,
                                    StringRef Action) {
  std::vector<std::string> Command{Input.Program, Action.str()};
  for (const std::string &Folder : Input.IncludeFolders)
    Command.insert(Command.end(), {"-I", Folder});
  for (const std::string &Macro : Input.Macros)
    Command.insert(Command.end(), {"-D", Macro});
  Command.insert(Command.end(), {"--", Input.File});
  return runProgram(Command, "", Input.Limits,
                    {"LLVM_DISABLE_SYMBOLIZATION=1"});
}

bool exhaustedBudget(const ProcessEnd &End) {
  StringRef Log = End.Errors;
  return End.Signal == SIGXCPU || End.Signal == SIGKILL ||
         (!End.succeeded() &&
          (Log.contains("out of memory") || Log.contains("std::bad_alloc")));
}

/// TableGen prints a pattern as "NAME: TREE" or "NAME(ARGUMENTS): TREE".
static StringRef lastDumpOf(StringRef Record, ArrayRef<StringRef> Lines) {
  for (StringRef Line : reverse(Lines))
    if (Line.consume_front(Record) &&
        (Line.starts_with(": \t") || Line.starts_with("(")))
      return Line.split('\t').second;
  return "";
}

std::vector<TableGenError> readErrors(StringRef Log) {
  const Regex Diagnostic("^(anonymous_[0-9]+: )?((.*:[0-9]+):[0-9]+: )?"
                         "error: (.*)$");
  const Regex Prefixed("^In ([^ ]+): (.*)$"), Suffixed("^(.*) in '(.+)'$");
  SmallVector<StringRef> Lines(split(Log, '\n')), Parts;
  std::vector<TableGenError> Errors;
  StringSet<> Named;
  for (auto [Index, Line] : enumerate(Lines)) {
    if (!Diagnostic.match(Line, &Parts))
      continue;
    StringRef Place = Parts[3], Message = Parts[4], Record;
    if (Prefixed.match(Message, &Parts))
      std::tie(Record, Message) = std::pair(Parts[1], Parts[2]);
    else if (Suffixed.match(Message, &Parts))
      std::tie(Message, Record) = std::pair(Parts[1], Parts[2]);
    if (Record.empty())
      Errors.push_back({.Place = Place.str(), .Message = Message.str()});
    else if (Named.insert(Record).second)
      Errors.push_back(
          {Place.str(), Record.str(), Message.str(),
           lastDumpOf(Record, ArrayRef(Lines).take_front(Index)).str()});
  }
  return Errors;
}

} // namespace iselfuzz
