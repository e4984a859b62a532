#include "shared/core/error.hpp"

#include <format>
#include <string>

#include "shared/core/random.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;

namespace {

/// Returns non-empty text that often contains "; ", ": " and format braces.
std::string make_random_text(Random& random) {
  constexpr std::string_view alphabet = "a;: {}";
  std::string text(random.next_int(1, 20), ' ');
  for (char& character : text) character = random.choose_item(alphabet);
  return text;
}

}  // namespace

TEST_CASE("UserError without a hint treats a message that contains the separator as the cause") {
  const UserError error("invalid value '{}'", "a; b");
  CHECK(std::string(error.what()) == "invalid value 'a; b'");
  CHECK(std::string(error.get_cause()) == "invalid value 'a; b'");
  CHECK(error.get_hint().empty());
}

TEST_CASE("UserError::with_hint returns a copy and preserves a cause that contains the separator") {
  const UserError original_error("invalid value '{}'", "a; b");
  const UserError error = original_error.with_hint("use 1 to {}", 9);
  CHECK(std::string(error.what()) == "invalid value 'a; b'; use 1 to 9");
  CHECK(std::string(error.get_cause()) == "invalid value 'a; b'");
  CHECK(std::string(error.get_hint()) == "use 1 to 9");
  CHECK(original_error.get_hint().empty());
}

TEST_CASE("UserError::with_hint replaces an existing hint, and an empty hint removes it") {
  const UserError error = UserError("cause").with_hint("first hint");
  CHECK(std::string(error.with_hint("second hint").what()) == "cause; second hint");
  CHECK(std::string(error.with_hint("").what()) == "cause");
}

TEST_CASE("UserError::with_location prefixes the cause and preserves the hint") {
  const UserError error("a; b");
  CHECK(std::string(error.with_location("file:3").what()) == "file:3: a; b");
  CHECK(error.with_location("file:3").get_hint().empty());
  CHECK(std::string(error.with_hint("hint").with_location("file:3").what()) ==
        "file:3: a; b; hint");
}

TEST_CASE("UserError keeps a random cause and hint separate through with_hint and with_location") {
  Random random(1);
  for (int iteration = 0; iteration < 2000; ++iteration) {
    const std::string cause = make_random_text(random);
    const std::string hint = make_random_text(random);
    const std::string location = make_random_text(random);
    CAPTURE(cause, hint, location);
    const UserError error = UserError("{}", cause).with_hint("{}", hint).with_location(location);
    REQUIRE(std::string(error.get_cause()) == std::format("{}: {}", location, cause));
    REQUIRE(std::string(error.get_hint()) == hint);
    REQUIRE(error.what() == std::format("{}: {}; {}", location, cause, hint));
  }
}
