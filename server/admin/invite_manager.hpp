// Issues the server's invite, and keeps the addresses in it up to date.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/admin/server_settings.hpp"
#include "server/port_mapping/port_mapper.hpp"
#include "shared/net/invite.hpp"

namespace fivefold::server {

class InviteManager {
 public:
  using InviteCallback = std::function<void(const std::string& invite)>;

  /// Loads or creates the invite key in the data directory; a server that the client started, or
  /// that has no fixed port, uses a new key each time instead. Throws a UserError on failure.
  InviteManager(const ServerSettings& settings, const net::CryptoKey& server_key,
                std::string password, net::SocketAddress server_address);

  /// Each port has its own file, because servers can share a data directory.
  static std::filesystem::path get_key_path(const ServerSettings& settings);

  /// The token depends on the invite key and the password, and reveals neither.
  net::InviteToken get_token() const;
  /// Replaces the invite key, which changes the token. Throws a UserError on failure.
  void replace_key();

  protocol::HostingStatus get_status() const;
  /// Calls `on_invite` as soon as the first attempt to map the port has finished.
  void fetch_invite(InviteCallback on_invite);
  /// Drives the port mapping and logs its changes. Call it periodically.
  void update_port_mapping(Time now);
  /// Blocks until the router has removed the mapping, or for at most 5 s.
  void remove_port_mapping() { port_mapper_.reset(); }

 private:
  std::vector<net::IpAddress> list_local_addresses() const;
  void dispatch_invite_callbacks();

  std::filesystem::path key_path_;  ///< Empty if the key is not stored.
  net::Identity invite_key_;
  net::CryptoKey server_key_;
  std::string password_;
  net::SocketAddress server_address_;
  std::string public_address_;
  AccessMode access_mode_;
  std::optional<PortMapper> port_mapper_;
  protocol::PortMappingStatus port_mapping_;
  std::vector<InviteCallback> invite_callbacks_;
};

}  // namespace fivefold::server
