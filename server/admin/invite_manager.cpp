#include "server/admin/invite_manager.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include <spdlog/spdlog.h>

#include "shared/net/network_interfaces.hpp"

namespace fivefold::server {

using protocol::PortMappingState;

InviteManager::InviteManager(const ServerSettings& settings, const net::CryptoKey& server_key,
                             std::string password, net::SocketAddress server_address)
    : key_path_(settings.has_parent_client || settings.is_solo || settings.port == 0
                    ? ""
                    : get_key_path(settings)),
      invite_key_(key_path_.empty() ? net::Identity::generate_random()
                                    : net::Identity::load_or_create(key_path_)),
      server_key_(server_key),
      password_(std::move(password)),
      server_address_(server_address),
      public_address_(settings.public_address),
      access_mode_(settings.access_mode) {
  if (!settings.should_map_port) return;
  port_mapper_.emplace(server_address);
  port_mapping_.state = PortMappingState::pending;
}

std::filesystem::path InviteManager::get_key_path(const ServerSettings& settings) {
  return settings.data_directory / std::format("invite-{}.key", settings.port);
}

net::InviteToken InviteManager::get_token() const {
  const net::CryptoKey secret = invite_key_.derive_secret("invite " + password_);
  net::InviteToken token{};
  std::copy_n(secret.begin(), token.size(), token.begin());
  return token;
}

void InviteManager::replace_key() {
  const net::Identity key = net::Identity::generate_random();
  if (!key_path_.empty()) key.save_to_file(key_path_);
  invite_key_ = key;
}

std::vector<net::IpAddress> InviteManager::list_local_addresses() const {
  if (!server_address_.ip.is_unspecified()) return {server_address_.ip};
  constexpr std::size_t max_address_count = 4;
  std::vector<net::IpAddress> addresses;
  for (const net::IpAddress ip : net::list_reachable_addresses()) {
    const bool is_bound = ip.is_ipv4() || !server_address_.ip.is_ipv4();
    // A machine often has several temporary addresses in one IPv6 network.
    const bool is_new_prefix = !std::ranges::contains(addresses, net::get_subscriber_prefix(ip),
                                                      net::get_subscriber_prefix);
    if (is_bound && is_new_prefix && addresses.size() < max_address_count) addresses.push_back(ip);
  }
  return addresses;
}

protocol::HostingStatus InviteManager::get_status() const {
  const std::uint16_t port = server_address_.port;
  protocol::HostingStatus status{.port = port, .port_mapping = port_mapping_};
  net::Invite invite{server_key_, get_token()};
  if (!public_address_.empty())
    invite.addresses.push_back(net::parse_host_and_port(public_address_, port));
  // If the router refused, the host may still forward the same port manually.
  if (const auto ip = net::parse_ip(port_mapping_.external_ip); ip && ip->is_public()) {
    const bool is_mapped = port_mapping_.state == PortMappingState::mapped;
    invite.addresses.push_back(
        {net::format_ip(*ip), is_mapped ? port_mapping_.external_port : port});
  }
  for (const net::IpAddress ip : list_local_addresses()) {
    invite.addresses.push_back({net::format_ip(ip), port});
    const std::string address = net::to_string(invite.addresses.back());
    if (status.lan_address.empty()) status.lan_address = address;
    if (status.ipv6_address.empty() && !ip.is_ipv4() && ip.is_public() &&
        access_mode_ != AccessMode::lan)
      status.ipv6_address = address;
  }
  if (invite.addresses.empty())
    invite.addresses.push_back({net::format_ip(net::loopback_ip), port});
  status.invite = net::format_invite(invite);
  return status;
}

void InviteManager::fetch_invite(InviteCallback on_invite) {
  invite_callbacks_.push_back(std::move(on_invite));
  dispatch_invite_callbacks();
}

void InviteManager::dispatch_invite_callbacks() {
  if (port_mapping_.state == PortMappingState::pending) return;
  for (const InviteCallback& on_invite : std::exchange(invite_callbacks_, {}))
    on_invite(get_status().invite);
}

void InviteManager::update_port_mapping(Time now) {
  if (!port_mapper_) return;
  const protocol::PortMappingStatus& status = port_mapper_->poll_status(now);
  if (status == port_mapping_) return;
  port_mapping_ = status;
  const auto [message, hint] = protocol::describe_port_mapping(get_status());
  if (hint.empty()) {
    spdlog::info("{}", message);
  } else {
    spdlog::warn("{} {}", message, hint);
  }
  dispatch_invite_callbacks();
}

}  // namespace fivefold::server
