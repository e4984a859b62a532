#include "shared/net/invite.hpp"

#include <algorithm>
#include <cassert>
#include <cctype>
#include <ranges>

#include "shared/core/bytes.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/net/sodium_init.hpp"

namespace fivefold::net {
namespace {

constexpr std::string_view invite_scheme = "fivefold:/";
constexpr std::string_view invite_prefix = "fivefold://join/";
constexpr std::uint8_t invite_format_version = 1;
/// The format version, and the size of the body in 2 bytes.
constexpr std::size_t invite_header_bytes = 3;
constexpr std::size_t checksum_bytes = 4;

enum class InviteHostKind : std::uint8_t { name = 0, ipv4 = 4, ipv6 = 6 };

UserError make_invite_error(std::string_view cause) {
  return UserError("the invite is {}", cause)
      .with_hint("copy the whole link again, or ask the host to resend it");
}

bool is_hex_digit(unsigned char character) { return std::isxdigit(character) != 0; }

Bytes compute_checksum(ByteSpan bytes) {
  CryptoKey digest{};
  crypto_hash_sha256(digest.data(), bytes.data(), bytes.size());
  return {digest.begin(), digest.begin() + checksum_bytes};
}

void append_uint16(Bytes& bytes, std::size_t value) {
  bytes.push_back(static_cast<std::uint8_t>(value >> 8));
  bytes.push_back(static_cast<std::uint8_t>(value));
}

void append_address(Bytes& bytes, const HostAndPort& address) {
  if (const auto ip = parse_ip(address.host)) {
    bytes.push_back(
        std::to_underlying(ip->is_ipv4() ? InviteHostKind::ipv4 : InviteHostKind::ipv6));
    bytes.append_range(ByteSpan(ip->bytes).subspan(ip->is_ipv4() ? IpAddress::ipv4_offset : 0));
  } else {
    bytes.push_back(std::to_underlying(InviteHostKind::name));
    bytes.push_back(static_cast<std::uint8_t>(address.host.size()));
    bytes.append_range(as_byte_span(address.host));
  }
  append_uint16(bytes, address.port);
}

/// Reads the fields of an invite. Throws a UserError if one is missing or invalid.
class InviteReader {
 public:
  explicit InviteReader(ByteSpan bytes) : bytes_(bytes) {}

  bool is_at_end() const { return bytes_.empty(); }

  ByteSpan read_bytes(std::size_t count) {
    if (count > bytes_.size()) throw make_invite_error("damaged");
    return std::exchange(bytes_, bytes_.subspan(count)).first(count);
  }

  std::uint16_t read_uint16() {
    const ByteSpan field = read_bytes(2);
    return static_cast<std::uint16_t>(field[0] << 8 | field[1]);
  }

  HostAndPort read_address() {
    const std::string host = read_host();
    const HostAndPort address{host, read_uint16()};
    try {
      return parse_host_and_port(to_string(address));
    } catch (const UserError&) {
      throw make_invite_error("damaged");
    }
  }

 private:
  std::string read_host() {
    IpAddress ip = any_ipv4;
    switch (static_cast<InviteHostKind>(read_bytes(1)[0])) {
      case InviteHostKind::name:
        return {std::from_range, read_bytes(read_bytes(1)[0])};
      case InviteHostKind::ipv4:
        std::ranges::copy(read_bytes(4), &ip.bytes[IpAddress::ipv4_offset]);
        return format_ip(ip);
      case InviteHostKind::ipv6:
        std::ranges::copy(read_bytes(ip.bytes.size()), ip.bytes.begin());
        return format_ip(ip);
    }
    throw make_invite_error("damaged");
  }

  ByteSpan bytes_;
};

/// Returns `text` in lower case, without whitespace and invisible or non-ASCII characters, which
/// mail and chat programs insert into long links.
std::string normalize_link_text(std::string_view text) {
  std::string link = to_lowercase(text.substr(0, max_invite_length));
  std::erase_if(link, [](unsigned char character) { return character <= ' ' || character > '~'; });
  return link;
}

}  // namespace

std::string format_invite(const Invite& invite) {
  assert(!invite.addresses.empty() && invite.addresses.size() <= max_invite_address_count);
  Bytes body(std::from_range, invite.server_key);
  body.append_range(invite.token);
  for (const HostAndPort& address : invite.addresses) append_address(body, address);

  Bytes bytes{invite_format_version};
  append_uint16(bytes, body.size());
  bytes.append_range(body);
  bytes.append_range(compute_checksum(bytes));
  std::string hex(2 * bytes.size() + 1, '\0');
  return std::string(invite_prefix) +
         sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
}

bool contains_invite(std::string_view text) {
  // A label of a host name has at most 63 characters.
  constexpr int min_hex_digit_count = 64;
  const std::string link = normalize_link_text(text);
  return link.contains(invite_scheme) ||
         !std::ranges::search_n(link, min_hex_digit_count, true, {}, is_hex_digit).empty();
}

Invite parse_invite(std::string_view text) {
  const std::string link = normalize_link_text(text);
  const std::size_t prefix_index = link.find(invite_prefix);
  if (prefix_index == std::string::npos) throw make_invite_error("truncated or damaged");
  const std::string hex = link.substr(prefix_index + invite_prefix.size());
  Bytes bytes(hex.size() / 2 + 1);
  std::size_t byte_count = 0;
  const auto digit_count = std::ranges::find_if_not(hex, is_hex_digit) - hex.begin();
  sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), digit_count / 2 * 2, nullptr, &byte_count,
                 nullptr);

  const std::size_t checksum_offset =
      invite_header_bytes + (byte_count < invite_header_bytes ? 0 : bytes[1] << 8 | bytes[2]);
  if (byte_count < checksum_offset + checksum_bytes)
    throw make_invite_error(digit_count == std::ssize(hex) ? "truncated" : "truncated or damaged");
  const ByteSpan content = ByteSpan(bytes).first(checksum_offset);
  if (!std::ranges::equal(compute_checksum(content),
                          ByteSpan(bytes).subspan(checksum_offset, checksum_bytes)))
    throw make_invite_error("damaged");
  if (content[0] != invite_format_version)
    throw UserError("the invite is from a newer Fivefold").with_hint("update your game");

  InviteReader reader(content.subspan(invite_header_bytes));
  Invite invite;
  std::ranges::copy(reader.read_bytes(invite.server_key.size()), invite.server_key.begin());
  std::ranges::copy(reader.read_bytes(invite.token.size()), invite.token.begin());
  do {
    invite.addresses.push_back(reader.read_address());
  } while (!reader.is_at_end() && invite.addresses.size() < max_invite_address_count);
  if (!reader.is_at_end()) throw make_invite_error("damaged");
  return invite;
}

ServerTarget parse_server_target(std::string_view text) {
  if (!contains_invite(text)) return {{parse_host_and_port(text)}};
  const Invite invite = parse_invite(text);
  return {invite.addresses, invite};
}

std::string to_string(const ServerTarget& target) {
  return join_strings(target.addresses | std::views::transform([](const HostAndPort& address) {
                        return to_string(address);
                      }),
                      ", ");
}

}  // namespace fivefold::net
