#include "shared/net/address.hpp"

#include "shared/core/error.hpp"
#include "shared/core/random.hpp"
#include "shared/net/address_resolver.hpp"
#include "shared/net/network_interfaces.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::net {
namespace {

IpAddress make_ip(std::string_view text) { return parse_ip(text).value(); }

}  // namespace

TEST_CASE("parse_host_and_port ignores case, whitespace, invisible characters and udp://") {
  CHECK(parse_host_and_port("example.test") == HostAndPort{"example.test", 27555});
  const std::string text = GENERATE("game.test:4000", "  game.test:4000\r\n", "Game.TEST : 4000",
                                    "\u00A0game.test:4000\u200B", "\uFEFFgame.test:4000\t",
                                    "udp://game.test:4000", "UDP://game.test:4000/");
  CHECK(parse_host_and_port(text) == HostAndPort{"game.test", 4000});
}

TEST_CASE("Leading zeros in an IPv4 address are decimal") {
  CHECK(parse_host_and_port("192.168.001.010").host == "192.168.1.10");
  CHECK(make_ip("127.000.000.009") == IpAddress::from_ipv4(0x7F000009));
  for (const char* text : {"1.2.3", "1.2.3.4.5", "1.2.3.256", "1..3.4", "1.2.3.-4", "0x7f.0.0.1"})
    CHECK_FALSE(parse_ip(text));
}

TEST_CASE("parse_host_and_port accepts IPv6 with and without brackets, in canonical form") {
  CHECK(parse_host_and_port("[2001:DB8:0::01]:4000") == HostAndPort{"2001:db8::1", 4000});
  CHECK(parse_host_and_port("udp://[::1]:4000") == HostAndPort{"::1", 4000});
  CHECK(parse_host_and_port("[::1]") == HostAndPort{"::1"});
  CHECK(parse_host_and_port("2001:db8::1:4000") == HostAndPort{"2001:db8::1:4000"});
  CHECK(parse_host_and_port("[::ffff:192.0.2.1]:9") == HostAndPort{"192.0.2.1", 9});
  CHECK(to_string(parse_host_and_port("[FE80::1%Eth0]:9")) == "[fe80::1%Eth0]:9");
}

TEST_CASE("parse_host_and_port reports the cause of an invalid address") {
  for (const char* text : {"a:0", "a:65536", "a:-1", "a:", "a:80x", "[::1]:", "[::1]:0"}) {
    CHECK_THROWS_WITH(parse_host_and_port(text), contains_text("1 to 65535"));
  }
  for (const char* text :
       {"", " ", ":4000", "two words", "http://a", "udp://", "a:1:2", "[::1", "[]", "::1%"}) {
    CHECK_THROWS_WITH(parse_host_and_port(text), contains_text("HOST:PORT"));
  }
  CHECK_THROWS_AS(parse_host_and_port(std::string(100'000, 'a')), UserError);
}

TEST_CASE("Every socket address round-trips through its text") {
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    SocketAddress address{.port = static_cast<std::uint16_t>(random.next_int(1, 65535))};
    for (std::uint8_t& byte : address.ip.bytes)
      byte = random.next_bool(0.6F) ? 0 : static_cast<std::uint8_t>(random.next_uint64());
    if (i % 2 == 0)
      address.ip = IpAddress::from_ipv4(static_cast<std::uint32_t>(random.next_uint64()));
    const HostAndPort parsed_address = parse_host_and_port(to_string(address));
    REQUIRE(parse_ip(parsed_address.host) == address.ip);
    REQUIRE(parsed_address.port == address.port);
  }
}

TEST_CASE("AddressResolver returns distinct addresses, and rejects an incomplete IPv4 address") {
  AddressResolver resolver({{"localhost", 9}, {"127.0.0.1", 9}, {"::1", 9}, {"192.168.1", 9}});
  while (resolver.has_pending_lookup()) resolver.poll_addresses();
  std::vector<SocketAddress> addresses = resolver.poll_addresses();
  std::ranges::sort(addresses);
  CHECK((addresses == std::vector<SocketAddress>{{ipv6_loopback_ip, 9}, {loopback_ip, 9}}));
  CHECK_THAT(resolver.get_error().value().what(), contains_text("four numbers"));
}

TEST_CASE("The subscriber prefix is a whole IPv4 address or an IPv6 /64") {
  CHECK(format_subscriber_prefix(make_ip("192.0.2.7")) == "192.0.2.7");
  CHECK(format_subscriber_prefix(make_ip("2001:db8:1:2:a:b:c:d")) == "2001:db8:1:2::/64");
  CHECK(format_subscriber_prefix(ipv6_loopback_ip) == "::1");
}

TEST_CASE("is_public is false for private, shared, link-local and multicast addresses") {
  for (const char* text : {"0.0.0.0", "10.1.2.3", "100.64.0.1", "100.127.255.255", "127.0.1.1",
                           "169.254.1.1", "172.31.0.1", "192.0.0.2", "192.168.1.1", "224.0.0.1",
                           "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "ff02::1"}) {
    INFO(text);
    CHECK_FALSE(make_ip(text).is_public());
  }
  for (const char* text :
       {"100.63.255.255", "100.128.0.0", "172.32.0.1", "203.0.113.1", "2001:db8::1"}) {
    INFO(text);
    CHECK(make_ip(text).is_public());
  }
}

TEST_CASE("The local network includes the /64 of an address that is assigned as a /128") {
  const std::vector<InterfaceAddress> interfaces{{{make_ip("2001:db8:1:2::5"), 128}}};
  CHECK(is_on_local_network(make_ip("2001:db8:1:2::6"), interfaces));
  CHECK(is_on_local_network(make_ip("fe80::6"), interfaces));
  CHECK_FALSE(is_on_local_network(make_ip("2001:db8:1:3::5"), interfaces));
}

}  // namespace fivefold::net
