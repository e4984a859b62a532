// Invites: fivefold:// links that locate a server, pin its key and admit their holder. The format
// is described in docs/security.md.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/net/address.hpp"
#include "shared/net/identity.hpp"

namespace fivefold::net {

inline constexpr std::size_t max_invite_address_count = 8;
/// The maximum length of an invite's link, and of the pasted text that contains it.
inline constexpr std::size_t max_invite_length = 4608;

using InviteToken = std::array<std::uint8_t, 16>;

struct Invite {
  CryptoKey server_key{};
  InviteToken token{};  ///< Secret: it admits its holder.
  std::vector<HostAndPort> addresses;
  bool operator==(const Invite&) const = default;
};

/// `invite` must have 1 to `max_invite_address_count` addresses.
std::string format_invite(const Invite& invite);

/// Returns true if `text` contains an invite or a recognizable part of one. Such text must not be
/// logged.
bool contains_invite(std::string_view text);

/// Parses the invite in `text`, ignoring letter case, line breaks and surrounding text. Throws a
/// UserError, which does not quote `text`, if the invite is truncated, damaged or too new.
Invite parse_invite(std::string_view text);

/// The server that a user specified, by an address or by an invite.
struct ServerTarget {
  std::vector<HostAndPort> addresses;
  std::optional<Invite> invite;
};

/// Throws a UserError if `text` is neither a valid address nor a valid invite.
ServerTarget parse_server_target(std::string_view text);

/// Returns the addresses of `target`, separated by commas. Contains no secret.
std::string to_string(const ServerTarget& target);

}  // namespace fivefold::net
