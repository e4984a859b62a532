// The UPnP Internet Gateway Device protocol, through miniupnpc.
#include <array>
#include <format>
#include <string>
#include <utility>

#include <miniupnpc/miniupnpc.h>
#include <miniupnpc/upnpcommands.h>

#include "server/port_mapping/router_client.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::server {
namespace {

/// Identifies this program's entries in the router's table.
constexpr const char* mapping_description = "Fivefold";
constexpr int conflicting_entry_error = 718;
constexpr int permanent_leases_only_error = 725;

enum class EntryOwner : std::uint8_t {
  none,
  this_client,
  static_entry,  ///< The entry forwards to the server, but another program or a person made it.
  other_address,
};

class UpnpClient final : public RouterClient {
 public:
  UpnpClient(net::IpAddress gateway, net::SocketAddress local_address)
      : gateway_(net::format_ip(gateway)),
        internal_ip_(net::format_ip(local_address.ip)),
        internal_port_(local_address.port) {}

  RouterResponse request_mapping() override {
    // A router that has restarted may use another URL.
    std::optional<std::string> external_ip = read_external_ip();
    if (!external_ip && discover_service()) external_ip = read_external_ip();
    if (!external_ip) return {{protocol::PortMappingState::no_response}};
    RouterResponse response{make_unmapped_status("UPnP", net::parse_ip(*external_ip))};
    if (response.status.state == protocol::PortMappingState::shared_address) return response;

    constexpr int max_port_count = 16;
    const int first_port = mapped_port_.value_or(internal_port_);
    for (int port = first_port; port < std::min(first_port + max_port_count, 65536); ++port) {
      if (is_stop_requested()) break;
      const int result = map_port(static_cast<std::uint16_t>(port));
      if (result == conflicting_entry_error) continue;
      if (result == UPNPCOMMAND_SUCCESS) {
        response.status.state = protocol::PortMappingState::mapped;
        response.status.external_port = static_cast<std::uint16_t>(port);
      }
      break;
    }
    return response;
  }

  void remove_mapping() override {
    const std::optional<std::uint16_t> port = std::exchange(mapped_port_, std::nullopt);
    // The router may have restarted, and assigned the port to another computer.
    if (!port || find_entry_owner(*port) == EntryOwner::other_address) return;
    UPNP_DeletePortMapping(control_url_.c_str(), service_type_.c_str(),
                           std::to_string(*port).c_str(), "UDP", nullptr);
  }

 private:
  /// Any device on the network can answer a search, and name any host in its URLs.
  bool is_gateway_url(std::string_view url) const {
    return url.starts_with(std::format("http://{}:", gateway_)) ||
           url.starts_with(std::format("http://{}/", gateway_));
  }

  bool discover_service() {
    constexpr int search_timeout_ms = 2000;
    constexpr std::array<const char*, 4> search_targets{
        "urn:schemas-upnp-org:device:InternetGatewayDevice:1",
        "urn:schemas-upnp-org:service:WANIPConnection:1",
        "urn:schemas-upnp-org:service:WANPPPConnection:1", nullptr};
    const std::unique_ptr<UPNPDev, void (*)(UPNPDev*)> devices(
        upnpDiscoverDevices(search_targets.data(), search_timeout_ms, internal_ip_.c_str(),
                            /*minissdpdsock=*/"", UPNP_LOCAL_PORT_ANY, /*ipv6=*/0, /*ttl=*/2,
                            /*error=*/nullptr, /*searchalltypes=*/1),
        freeUPNPDevlist);
    for (const UPNPDev* device = devices.get(); device != nullptr; device = device->pNext) {
      if (is_gateway_url(device->descURL) && load_service(device->descURL)) return true;
    }
    return false;
  }

  /// Selects a connection service from a device description. A router can list both an IP and a PPP
  /// service, of which only one is connected.
  bool load_service(const char* description_url) {
    UPNPUrls urls{};
    IGDdatas description{};
    if (UPNP_GetIGDFromUrl(description_url, &urls, &description, nullptr, 0) != 1) return false;
    FreeUPNPUrls(&urls);
    bool has_service = false;
    for (const IGDdatas_service& service : {description.second, description.first}) {
      description.first = service;
      GetUPNPUrls(&urls, &description, description_url, 0);
      const std::unique_ptr<UPNPUrls, void (*)(UPNPUrls*)> urls_guard(&urls, FreeUPNPUrls);
      if (service.servicetype[0] == '\0' || urls.controlURL == nullptr ||
          !is_gateway_url(urls.controlURL))
        continue;
      control_url_ = urls.controlURL;
      service_type_ = service.servicetype;
      has_service = true;
      if (UPNPIGD_IsConnected(&urls, &description) != 0) break;
    }
    return has_service;
  }

  /// Returns std::nullopt if the router does not respond, and an empty string if it has no address.
  std::optional<std::string> read_external_ip() const {
    if (control_url_.empty()) return std::nullopt;
    std::array<char, 40> text{};
    const int result =
        UPNP_GetExternalIPAddress(control_url_.c_str(), service_type_.c_str(), text.data());
    return result < 0 ? std::nullopt : std::optional<std::string>(text.data());
  }

  EntryOwner find_entry_owner(std::uint16_t external_port) const {
    std::array<char, 16> ip{};
    std::array<char, 6> port{};
    std::array<char, 80> description{};
    if (UPNP_GetSpecificPortMappingEntry(control_url_.c_str(), service_type_.c_str(),
                                         std::to_string(external_port).c_str(), "UDP", nullptr,
                                         ip.data(), port.data(), description.data(), nullptr,
                                         nullptr) != UPNPCOMMAND_SUCCESS)
      return EntryOwner::none;
    if (ip.data() != internal_ip_ || port.data() != std::to_string(internal_port_))
      return EntryOwner::other_address;
    return description.data() == std::string(mapping_description) ? EntryOwner::this_client
                                                                  : EntryOwner::static_entry;
  }

  /// Returns a UPnP error code, or UPNPCOMMAND_SUCCESS.
  int map_port(std::uint16_t port) {
    const EntryOwner owner = find_entry_owner(port);
    if (owner == EntryOwner::other_address) return conflicting_entry_error;
    if (owner == EntryOwner::static_entry && mapped_port_ != port) return UPNPCOMMAND_SUCCESS;
    const auto add_entry = [&](std::chrono::seconds lease) {
      return UPNP_AddPortMapping(
          control_url_.c_str(), service_type_.c_str(), std::to_string(port).c_str(),
          std::to_string(internal_port_).c_str(), internal_ip_.c_str(), mapping_description, "UDP",
          nullptr, std::to_string(lease.count()).c_str());
    };
    int result = add_entry(requested_lease);
    if (result == permanent_leases_only_error) result = add_entry({});
    if (result == UPNPCOMMAND_SUCCESS) mapped_port_ = port;
    return result;
  }

  std::string gateway_;
  std::string internal_ip_;
  std::uint16_t internal_port_;
  std::string control_url_;
  std::string service_type_;
  std::optional<std::uint16_t> mapped_port_;  ///< The external port of this client's entry.
};

}  // namespace

std::unique_ptr<RouterClient> make_upnp_client(net::IpAddress gateway,
                                               net::SocketAddress local_address) {
  return std::make_unique<UpnpClient>(gateway, local_address);
}

}  // namespace fivefold::server
