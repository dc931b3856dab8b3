#include "support/Codec.h"
#include "tests/unit/TestSupport.h"

namespace iselfuzz {
namespace {

enum class Colour : uint8_t { Red, Green };

struct Inner {
  std::string Text = "default";
  std::optional<int> Number = 1;
  bool operator==(const Inner &) const = default;
};

struct Outer {
  Inner First;
  std::optional<Inner> Second;
  std::vector<std::pair<Colour, Inner>> Rest;
  SmallVector<APInt, 1> Wide;
  double Ratio = 0;
  bool operator==(const Outer &) const = default;
};

TEST(Codec, CarriesEveryFieldOfAnAggregate) {
  const Outer Sent{{"", std::nullopt},
                   Inner{std::string("a\0b", 3), -7},
                   {{Colour::Green, {}}, {Colour::Red, {"red", 0}}},
                   {APInt::getSignedMinValue(129), APInt(1, 1)},
                   0.1};
  EXPECT_TRUE(fromBytes<Outer>(toBytes(Sent)) == Sent);
  EXPECT_DEATH(fromBytes<Outer>(StringRef(toBytes(Sent)).drop_back()),
               "cut short");
}

struct Partial {
  int Kept = 0;
  const char *LeftBehind = nullptr;
};
auto carriedFields(Partial &Item) { return std::tie(Item.Kept); }

std::vector<int> Arrived;
void onArrival(const Partial &Item) { Arrived.push_back(Item.Kept); }

TEST(Codec, ATypeChoosesWhatTravelsAndHearsOfItsArrival) {
  auto Got = fromBytes<std::vector<Partial>>(
      toBytes(std::vector<Partial>{{3, "three"}, {4, "four"}}));
  EXPECT_THAT(Arrived, testing::ElementsAre(3, 4));
  EXPECT_EQ(Got.back().LeftBehind, nullptr);
}

} // namespace
} // namespace iselfuzz
