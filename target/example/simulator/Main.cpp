// toy-sim: runs Toy's assembly for iselfuzz, which speaks the runner protocol.

#include "ToyMachine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <iostream>

using namespace llvm;
using namespace toy;

namespace {

/// Memory to write, or to read.
struct Range {
  uint64_t Address = 0, Size = 0;
  std::string Bytes;
};

bool fromJSON(const json::Value &Text, Range &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && Fields.map("address", Read.Address) &&
         Fields.mapOptional("size", Read.Size) &&
         Fields.mapOptional("bytes", Read.Bytes);
}

struct Request {
  std::vector<std::string> Files;
  std::map<std::string, uint64_t> Externals;
  uint64_t Entry = 0;
  std::vector<uint64_t> Arguments;
  std::vector<Range> Writes, Reads;
  double Seconds = 0;
};

bool fromJSON(const json::Value &Text, Request &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && Fields.mapOptional("load", Read.Files) &&
         Fields.mapOptional("externals", Read.Externals) &&
         Fields.mapOptional("call", Read.Entry) &&
         Fields.mapOptional("arguments", Read.Arguments) &&
         Fields.mapOptional("write", Read.Writes) &&
         Fields.mapOptional("read", Read.Reads) &&
         Fields.mapOptional("seconds", Read.Seconds);
}

} // namespace

static json::Object load(const Request &Asked, Program &Loaded) {
  StringMap<Word> Externals;
  for (const auto &[Name, Address] : Asked.Externals)
    Externals[Name] = Address;
  if (Error Failure = assemble(Asked.Files, Externals).moveInto(Loaded))
    return json::Object{{"unsupported", toString(std::move(Failure))}};
  json::Object Symbols;
  for (const auto &[Name, Address] : Loaded.Symbols)
    Symbols[Name] = Address;
  return json::Object{{"symbols", std::move(Symbols)}};
}

static json::Object call(const Request &Asked, const Program &Loaded) {
  // Counting steps, unlike watching a clock, gives the same result every time.
  constexpr double StepsPerSecond = 2e7;
  Machine Fresh(Loaded);
  for (const Range &Write : Asked.Writes)
    for (auto [Offset, Byte] : enumerate(fromHex(Write.Bytes)))
      Fresh.byte(Write.Address + Offset) = Byte;
  if (!Fresh.run(Asked.Entry, to_vector_of<Word>(Asked.Arguments),
                 Asked.Seconds * StepsPerSecond))
    return json::Object{{"timeout", "too many steps"}};
  if (!Fresh.Fault.empty())
    return json::Object{{"fault", Fresh.Fault}};
  json::Array Returned;
  for (const Range &Read : Asked.Reads) {
    std::string Bytes;
    for (Word Offset = 0; Offset < Read.Size; ++Offset)
      Bytes.push_back(static_cast<char>(Fresh.byte(Read.Address + Offset)));
    Returned.push_back(toHex(Bytes));
  }
  return json::Object{{"returned", std::move(Returned)}};
}

static void reply(json::Object Reply) {
  outs() << json::Value(std::move(Reply)) << '\n';
  outs().flush();
}

int main() {
  std::ios::sync_with_stdio(false);
  ExitOnError OrExit("toy-sim: ");
  reply(json::Object{{"iselfuzz-runner", 1}});
  Program Loaded;
  for (std::string Line; std::getline(std::cin, Line);) {
    Request Asked = OrExit(json::parse<Request>(Line));
    reply(Asked.Files.empty() ? call(Asked, Loaded) : load(Asked, Loaded));
  }
}
