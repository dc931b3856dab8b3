// The lines are "blocks NUMBERING", "others NUMBERING", and then for each
// witness "NAME BYTES FEATURE FEATURE ..", with the features in hexadecimal.

#include "fuzzers/campaign/Witnesses.h"

#include "fuzzers/campaign/Reached.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

void Witnesses::offer(const SharedProgram &Rival, Feature Reached) {
  SharedProgram &Holder = ByFeature[Reached];
  if (!Holder || *Rival < *Holder)
    Holder = Rival;
}

void Witnesses::offer(StringRef Name, uint64_t Bytes,
                      ArrayRef<Feature> Reached) {
  auto Rival = std::make_shared<const Program>(Program{Bytes, Name.str()});
  for (Feature Each : Reached)
    offer(Rival, Each);
}

void Witnesses::add(const Witnesses &More) {
  for (const auto &[Reached, Rival] : More.ByFeature)
    offer(Rival, Reached);
}

void Witnesses::forget(function_ref<bool(StringRef)> Gone,
                       const Witnesses &Rivals) {
  Coverage Lost;
  for (const auto &[Reached, Holder] : ByFeature)
    if (Gone(Holder->Name))
      if (SharedProgram Rival = Rivals.ByFeature.lookup(Reached);
          !Rival || *Rival == *Holder)
        Lost.push_back(Reached);
  for (Feature Each : Lost)
    ByFeature.erase(Each);
}

StringMap<uint64_t> Witnesses::worths() const {
  StringMap<uint64_t> Worths;
  for (const auto &[Reached, Holder] : ByFeature)
    Worths[Holder->Name] += worthOfFeature(Reached);
  return Worths;
}

static std::string blocksLine() { return "blocks " + numberingOf(""); }
static std::string othersLine() { return "others " + numberingOf("any"); }

std::string Witnesses::encode() const {
  std::map<Program, Coverage> ByProgram;
  for (const auto &[Reached, Holder] : ByFeature)
    ByProgram[*Holder].push_back(Reached);
  std::string Text = blocksLine() + '\n' + othersLine() + '\n';
  for (auto &[Holder, Reached] : ByProgram) {
    sort(Reached);
    Text += Holder.Name + ' ' + utostr(Holder.Bytes);
    for (Feature Each : Reached)
      Text += ' ' + utohexstr(Each);
    Text += '\n';
  }
  return Text;
}

std::optional<Witnesses> Witnesses::decode(StringRef Encoded) {
  SmallVector<StringRef> Lines;
  Encoded.split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  if (Lines.size() < 2 || !Lines[0].starts_with("blocks ") ||
      !Lines[1].starts_with("others "))
    return std::nullopt;
  bool BlocksAgree = Lines[0] == blocksLine();
  bool OthersAgree = Lines[1] == othersLine();
  Witnesses Decoded;
  for (StringRef Line : drop_begin(Lines, 2)) {
    auto [Name, Rest] = Line.split(' ');
    uint64_t Bytes = 0;
    if (Rest.consumeInteger(10, Bytes))
      return std::nullopt;
    Coverage Reached;
    for (Feature Each = 0; Rest.consume_front(" ");) {
      if (Rest.consumeInteger(16, Each) ||
          to_underlying(kindOf(Each)) >= std::size(FeatureKindNames))
        return std::nullopt;
      if (kindOf(Each) == FeatureKind::Block ? BlocksAgree : OthersAgree)
        Reached.push_back(Each);
    }
    if (!Rest.empty())
      return std::nullopt;
    Decoded.offer(Name, Bytes, Reached);
  }
  return Decoded;
}

} // namespace iselfuzz
