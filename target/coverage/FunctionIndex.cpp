#include "target/coverage/FunctionIndex.h"

#include "target/coverage/Watch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"

namespace iselfuzz {

static std::string without(StringRef Part, StringRef Text) {
  SmallVector<StringRef> Rest;
  Text.split(Rest, Part);
  return join(Rest, "");
}

/// \p Text without the bracketed part that it ends with, if there is one.
static StringRef dropBrackets(StringRef Text, char Open, char Close) {
  int Depth = 0;
  for (StringRef Rest = Text; !Rest.empty();) {
    Depth += (Rest.back() == Close) - (Rest.back() == Open);
    if (Depth <= 0)
      return Rest.size() == Text.size() ? Text : Rest.drop_back();
    Rest = Rest.drop_back();
  }
  return Text;
}

/// The qualified name with which the demangled \p Text ends.
static std::string nameAtEnd(StringRef Text) {
  std::string Name;
  // The brackets of an operator do not pair up.
  if (size_t At = Text.rfind("::operator");
      At != StringRef::npos && Text.size() - At <= strlen("::operator<<=")) {
    Name = Text.substr(At);
    Text = Text.take_front(At);
  }
  for (;;) {
    Text = dropBrackets(dropBrackets(Text, '<', '>'), '[', ']');
    size_t Start = Text.find_last_of(" <(,*&>") + 1;
    Name.insert(0, Text.substr(Start));
    Text = Text.take_front(Start);
    if (!Text.ends_with(">") || dropBrackets(Text, '<', '>') == Text)
      break;
  }
  StringRef Plain = Name;
  Plain.consume_front("llvm::");
  return Plain.str();
}

SymbolOrigin originOf(StringRef Symbol) {
  // A piece has a suffix such as ".cold" or ".part.1".
  std::string Mangled = Symbol.split('.').first.str();
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
    return {Mangled};
  std::unique_ptr<char, decltype(&free)> Printed(
      Parts.getFunctionName(nullptr, nullptr), free);
  std::string Plain = without("(anonymous namespace)::", Printed.get());
  // A lambda is "f(int)::$_0", by itself or among a template's arguments.
  StringRef Name = Plain;
  size_t End = std::min(Name.find(")::"), Name.find(") const::"));
  if (End == StringRef::npos)
    return {nameAtEnd(Name)};
  return {nameAtEnd(dropBrackets(Name.take_front(End + 1), '(', ')')),
          /*IsLambda=*/true};
}

static StringRef lastPart(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

FunctionIndex::FunctionIndex(ArrayRef<CodeFunction> Functions)
    : Functions(Functions) {
  InitializeAllTargetInfos();
  for (auto [Place, Each] : enumerate(Functions)) {
    // The first copies a std::function. Probes in our own code could fire while
    // a probe is handled.
    if (StringRef Symbol = Each.Symbol;
        Symbol.contains("_M_manager") || Symbol.contains("8iselfuzz"))
      continue;
    SymbolOrigin Origin = originOf(Each.Symbol);
    std::vector<Entry> &Namesakes = Entries[lastPart(Origin.Name)];
    Namesakes.push_back({std::move(Origin), Place});
  }
}

/// Whether a name within \p Symbol starts with that of \p Backend.
static bool mentions(StringRef Symbol, StringRef Backend) {
  for (size_t At = 0; (At = Symbol.find(Backend, At + 1)) != StringRef::npos;)
    if (isDigit(Symbol[At - 1]) &&
        Symbol.substr(At + Backend.size()).take_until(isDigit).size() > 3)
      return true;
  return false;
}

/// The backend that \p Near names most, or "" if it hardly names any.
static StringRef backendOf(ArrayRef<CodeFunction> Near) {
  StringRef Best;
  ptrdiff_t Most = 1;
  for (const Target &Each : TargetRegistry::targets()) {
    StringRef Backend = Each.getBackendName();
    ptrdiff_t Count = count_if(Near, [&](const CodeFunction &Neighbour) {
      return mentions(Neighbour.Symbol, Backend) ||
             (Backend == "AMDGPU" && (mentions(Neighbour.Symbol, "SI") ||
                                      mentions(Neighbour.Symbol, "GCN")));
    });
    if (Count > Most) {
      Most = Count;
      Best = Backend;
    }
  }
  return Best;
}

/// Packaged libraries do not say which file a static function is from. But a
/// file's code stays together, and a backend's keeps naming its classes.
bool FunctionIndex::liesIn(StringRef Backend, size_t Place) const {
  constexpr size_t Reach = 40;
  StringRef Before = backendOf(Functions.take_front(Place).take_back(Reach));
  StringRef After = backendOf(Functions.drop_front(Place).take_front(Reach));
  return Before == Backend || After == Backend;
}

FunctionIndex::Match FunctionIndex::find(StringRef Name, StringRef File,
                                         bool IsWholeName) const {
  Name.consume_front("llvm::");
  auto Namesakes = Entries.find(lastPart(Name));
  if (Namesakes == Entries.end())
    return {};
  StringRef Backend = backendOfSource(File);
  // "using namespace" hides a qualifier even from who has the whole file.
  bool MayBeLonger = !IsWholeName || Name.contains("::");
  enum Fit : uint8_t { None, Longer, Exact, SameFile };
  auto FitOf = [&](const Entry &Each) {
    const CodeFunction &Code = Functions[Each.Place];
    bool IsExact = Each.Origin.Name == Name;
    if (!IsExact &&
        !(MayBeLonger &&
          StringRef(Each.Origin.Name).ends_with(("::" + Name).str())))
      return None;
    if (Code.IsLocal && Code.File == sys::path::filename(File))
      return SameFile;
    // Only one file can define a class's member, but any may use a header's.
    bool IsUnique = IsExact && (File.ends_with(".h") || Name.contains("::"));
    if (!IsUnique && !liesIn(Backend, Each.Place))
      return None;
    return IsExact ? Exact : Longer;
  };
  // Bodies and lambdas are ranked apart, since only some are local to a file.
  Match Found;
  Fit Best[2] = {Longer, Longer};
  for (const Entry &Each : Namesakes->second) {
    auto &Chosen = Each.Origin.IsLambda ? Found.Lambdas : Found.Bodies;
    Fit &Needed = Best[Each.Origin.IsLambda], Own = FitOf(Each);
    if (Own > Needed)
      Chosen.clear();
    if (Own >= Needed) {
      Needed = Own;
      Chosen.push_back(&Functions[Each.Place]);
    }
  }
  return Found;
}

} // namespace iselfuzz
