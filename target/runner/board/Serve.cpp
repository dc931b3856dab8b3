// The board as a simulator of docs/reference/runner-protocol.md.

#include "Board.h"

#include <algorithm>
#include <cstring>
#include <iostream>

namespace iselfuzz::board {

namespace {
/// Only iselfuzz writes the requests, so they are well formed, with no spaces.
struct Json {
  explicit Json(const char *&Next) {
    if (*Next == '"') {
      Text = readString(Next);
    } else if (*Next == '[' || *Next == '{') {
      bool HasKeys = *Next++ == '{';
      for (; !std::strchr("]}", *Next); Next += *Next == ',') {
        if (HasKeys) {
          Keys.push_back(readString(Next));
          ++Next;
        }
        Items.emplace_back(Next);
      }
      ++Next;
    } else {
      char *End = nullptr;
      Number = std::strtod(Next, &End);
      Next = End;
    }
  }

  /// An escape is left as it is, so a name that needs one is not found.
  static std::string readString(const char *&Next) {
    const char *Start = ++Next;
    for (; *Next != '"'; ++Next)
      Next += *Next == '\\';
    return {Start, Next++};
  }

  const Json &operator[](const char *Key) const {
    return Items.at(std::ranges::find(Keys, Key) - Keys.begin());
  }
  uint64_t integer() const { return static_cast<uint64_t>(Number); }
  Bytes bytes() const {
    auto Digit = [&](size_t At) {
      return (Text[At] & 15) + (Text[At] > '9') * 9;
    };
    Bytes Decoded(Text.size() / 2);
    for (size_t Index = 0; Index < Decoded.size(); ++Index)
      Decoded[Index] = Digit(2 * Index) << 4 | Digit(2 * Index + 1);
    return Decoded;
  }

  double Number = 0;
  std::string Text;
  std::vector<std::string> Keys;
  std::vector<Json> Items;
};
} // namespace

/// With a question mark for whatever would need an escape.
static std::string quoted(std::string Text) {
  std::ranges::replace_if(
      Text, [](char C) { return C < ' ' || C > '~' || C == '"' || C == '\\'; },
      '?');
  return '"' + Text + '"';
}

static std::string load(Board &Machine, const Json &Request) {
  std::vector<Bytes> Objects;
  for (const Json &Object : Request["load"].Items)
    Objects.push_back(Object.bytes());
  Addresses Externals;
  const Json &Given = Request["externals"];
  for (size_t Index = 0; Index < Given.Keys.size(); ++Index)
    Externals[Given.Keys[Index]] = Given.Items[Index].integer();
  std::string Listed;
  for (const auto &[Name, Address] : Machine.load(Objects, Externals))
    if (quoted(Name) == '"' + Name + '"')
      Listed += (Listed.empty() ? "" : ",") + quoted(Name) + ":" +
                std::to_string(Address);
  return "{\"symbols\":{" + Listed + "}}";
}

static std::string call(Board &Machine, const Json &Request) {
  // The stack is where a reproducer has it.
  constexpr uint64_t Top = Arena.Stack + Arena.StackSize - 256;
  Machine.reset();
  for (const Json &Region : Request["write"].Items)
    Machine.put(Region["address"].integer(), Region["bytes"].bytes());
  Machine.call(Request["call"].integer(), Arena.Arguments, Arena.Result, Top,
               Request["seconds"].Number);
  std::string Listed;
  for (const Json &Range : Request["read"].Items) {
    Listed += Listed.empty() ? "\"" : ",\"";
    for (uint8_t Byte :
         Machine.get(Range["address"].integer(), Range["size"].integer()))
      for (int Digit : {Byte >> 4, Byte & 15})
        Listed += "0123456789abcdef"[Digit];
    Listed += '"';
  }
  return "{\"returned\":[" + Listed +
         "],\"misused\":" + quoted(Machine.misused()) + "}";
}

static std::string answer(Board &Machine, const Json &Request) {
  try {
    return std::ranges::count(Request.Keys, "load") ? load(Machine, Request)
                                                    : call(Machine, Request);
  } catch (const Mishap &Caught) {
    const char *Keys[] = {"fault", "timeout", "unsupported"};
    return "{" + quoted(Keys[Caught.What]) + ":" + quoted(Caught.Why) + "}";
  }
}

} // namespace iselfuzz::board

int main(int Count, char **Arguments) try {
  using namespace iselfuzz::board;
  std::ios::sync_with_stdio(false);
  Board Machine(std::vector<std::string>(Arguments + 1, Arguments + Count));
  std::cout << "{\"iselfuzz-runner\":1}\n" << std::flush;
  for (std::string Line; std::getline(std::cin, Line);) {
    const char *Next = Line.c_str();
    std::cout << answer(Machine, Json(Next)) + "\n" << std::flush;
  }
  return 0;
} catch (const std::exception &Caught) {
  std::cerr << Caught.what() << '\n';
  return 1;
}
