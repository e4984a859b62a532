#include "shared/net/invite.hpp"

#include <cctype>

#include "shared/core/error.hpp"
#include "shared/core/random.hpp"
#include "shared/core/redaction.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::net {
namespace {

const Invite sample_invite{
    {1, 2, 3}, {4, 5, 6}, {{"203.0.113.9", 4000}, {"2001:db8::9"}, {"game.test", 1}}};

std::string get_parse_error(std::string_view text) {
  try {
    parse_server_target(text);
  } catch (const UserError& error) {
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE("The invite format is stable") {
  CHECK(format_invite({{1, 2, 3}, {4, 5, 6}, {{"192.0.2.1"}}}) ==
        "fivefold://join/010037"
        "0102030000000000000000000000000000000000000000000000000000000000"
        "04050600000000000000000000000000"
        "04c00002016ba3"
        "fc109728");
}

TEST_CASE("Random invites round-trip, up to the largest") {
  Random random(1);
  const std::vector<std::string> hosts{"192.0.2.1", "2001:db8::1", "a",
                                       std::string(max_host_name_length, 'x')};
  for (int i = 0; i < 200; ++i) {
    Invite invite{test::make_test_identity(std::to_string(i)).public_key};
    for (std::uint8_t& byte : invite.token) byte = static_cast<std::uint8_t>(random.next_uint64());
    invite.addresses.resize(random.next_int(1, max_invite_address_count));
    for (HostAndPort& address : invite.addresses)
      address = {random.choose_item(hosts), static_cast<std::uint16_t>(random.next_int(1, 65535))};
    if (i == 0) invite.addresses.assign(max_invite_address_count, {hosts.back()});
    REQUIRE(parse_server_target(format_invite(invite)).invite == invite);
  }
}

TEST_CASE("An invite is read as mail and chat programs deliver it") {
  const std::string link = format_invite(sample_invite);
  std::string uppercase_link = link;
  for (char& character : uppercase_link) character = static_cast<char>(std::toupper(character));
  const std::string text = GENERATE_COPY(
      "  " + link + "\r\n", "<" + link + ">", "Join me: " + link + ". See you!", link + " added",
      "`" + link + "`", link + "/", uppercase_link, link.substr(0, 72) + "\r\n " + link.substr(72),
      link.substr(0, 40) + "\u200B\u00AD" + link.substr(40));
  CHECK(parse_server_target(text).invite == sample_invite);
}

TEST_CASE("Every truncation of an invite is named as such, without quoting it") {
  const std::string link = format_invite(sample_invite);
  for (std::size_t length = std::string_view("fivefold:/").size(); length < link.size(); ++length)
    REQUIRE_THAT(get_parse_error(link.substr(0, length)), contains_text("the invite is truncated"));
  for (std::size_t offset = 1; offset + 64 <= link.size(); ++offset)
    REQUIRE_THAT(get_parse_error(link.substr(offset)), contains_text("the invite is truncated"));
}

TEST_CASE("Every changed character of an invite is detected") {
  const std::string link = format_invite(sample_invite);
  for (std::size_t index = 0; index < link.size(); ++index) {
    for (const char character : {link[index] == '7' ? '8' : '7', 'z'}) {
      std::string damaged_link = link;
      damaged_link[index] = character;
      REQUIRE_THAT(get_parse_error(damaged_link),
                   contains_text("damaged") || contains_text("the invite is truncated"));
    }
  }
}

TEST_CASE("A host named fivefold is an address, not an invite") {
  CHECK(to_string(parse_server_target("fivefold:4000")) == "fivefold:4000");
}

TEST_CASE("An invite's text for logs has only its addresses") {
  const std::string link = format_invite(sample_invite);
  CHECK(to_string(parse_server_target(link)) ==
        "203.0.113.9:4000, [2001:db8::9]:27555, game.test:1");
  CHECK(redact_invites("got '" + link + "' and " + link) ==
        "got 'fivefold://(hidden)' and fivefold://(hidden)");
  CHECK(redact_invites(link.substr(11) + " " + link.substr(70)) == "join/(hidden) (hidden)");
  CHECK(redact_invites("/data/" + std::string(64, 'a')) == "/data/" + std::string(64, 'a'));
}

}  // namespace fivefold::net
