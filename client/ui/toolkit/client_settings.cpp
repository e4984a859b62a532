#include "client/ui/toolkit/client_settings.hpp"

#include <optional>

#include "shared/core/error.hpp"
#include "shared/net/invite.hpp"

namespace fivefold::ui {
namespace {

std::optional<net::Invite> find_invite(const std::string& address) {
  try {
    return net::parse_server_target(address).invite;
  } catch (const UserError&) {
    return std::nullopt;
  }
}

}  // namespace

void ClientSettings::add_recent_server(const std::string& address) {
  const std::optional<net::Invite> invite = find_invite(address);
  std::erase_if(recent_servers, [&](const std::string& entry) {
    const std::optional<net::Invite> entry_invite = find_invite(entry);
    return format_server_label(entry) == format_server_label(address) ||
           (invite && entry_invite && invite->server_key == entry_invite->server_key &&
            invite->addresses.back().port == entry_invite->addresses.back().port);
  });
  recent_servers.insert(recent_servers.begin(), invite ? net::format_invite(*invite) : address);
  if (recent_servers.size() > max_recent_server_count) recent_servers.pop_back();
}

std::string format_server_label(const std::string& address) {
  if (!net::contains_invite(address)) return address;
  const std::optional<net::Invite> invite = find_invite(address);
  return invite ? net::to_string(invite->addresses.front()) + " (invite)" : "Damaged invite";
}

}  // namespace fivefold::ui
