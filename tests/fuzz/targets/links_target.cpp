#include <cassert>

#include <sodium.h>

#include "shared/core/error.hpp"
#include "shared/core/redaction.hpp"
#include "shared/net/invite.hpp"
#include "shared/protocol/hosting_status.hpp"
#include "shared/protocol/password.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace fivefold::fuzz {
namespace {

/// Wraps `body` in a valid header and checksum, which a fuzzer would not find by mutation.
std::string make_link_from_body(ByteSpan body) {
  Bytes bytes{1, static_cast<std::uint8_t>(body.size() >> 8),
              static_cast<std::uint8_t>(body.size())};
  bytes.append_range(body);
  net::CryptoKey digest{};
  crypto_hash_sha256(digest.data(), bytes.data(), bytes.size());
  bytes.append_range(ByteSpan(digest).first(4));
  std::string hex(2 * bytes.size() + 1, '\0');
  return std::string("fivefold://join/") +
         sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
}

/// Asserts that whatever parses also survives formatting and parsing again.
void check_server_target(const std::string& text) {
  const net::ServerTarget target = net::parse_server_target(text);
  assert(!target.addresses.empty());
  for (const net::HostAndPort& address : target.addresses)
    assert(net::parse_host_and_port(net::to_string(address)) == address);
  if (target.invite) assert(net::parse_invite(net::format_invite(*target.invite)) == target.invite);
}

/// The first byte of `input` selects the parser for the remaining bytes: 'a' for an address or an
/// invite, 'b' for the body of an invite, 'p' for a password, 'r' for a process report.
bool run_links_target(ByteSpan input) {
  if (input.empty()) return false;
  const std::string text(input.begin() + 1, input.end());
  try {
    switch (input[0]) {
      case 'a':
        redact_invites(text);
        check_server_target(text);
        return true;
      case 'b':
        check_server_target(make_link_from_body(input.subspan(1)));
        return true;
      case 'p':
        return !protocol::parse_password(text).empty();
      case 'r':
        return protocol::decode_report(input.subspan(1)).has_value();
      default:
        return false;
    }
  } catch (const UserError&) {
    return false;
  }
}

std::vector<Bytes> make_links_seeds() {
  using namespace std::string_literals;
  const net::Invite invite{{1}, {2}, {{"192.0.2.1"}, {"2001:db8::1"}, {"game.test"}}};
  const std::string key_and_token(48, 'k');
  const Bytes report = protocol::encode_report(protocol::HostingStatus{
      27555, "link", "192.0.2.1:27555", "", {protocol::PortMappingState::mapped, "UPnP"}});
  std::vector<Bytes> seeds;
  for (const std::string& text :
       {"a game.test:4000"s, "audp://192.168.001.010/"s, "a[fe80::1%eth0]:4000"s,
        "aJoin <" + net::format_invite(invite) + ">",
        "b" + key_and_token + "\4abcdpp\6abcdefghijklmnoppp\0\4hostpp"s, "p sésame "s,
        "r" + std::string(std::from_range, report)}) {
    seeds.emplace_back(std::from_range, text);
  }
  return seeds;
}

}  // namespace

const FuzzTarget links_target{"links", run_links_target, make_links_seeds};

}  // namespace fivefold::fuzz
