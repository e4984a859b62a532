// NAT-PMP (RFC 6886), through libnatpmp.
#include <expected>
#include <tuple>
#include <utility>

#include <natpmp.h>

#include "server/port_mapping/router_client.hpp"
#include "shared/net/socket_address_posix.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::server {
namespace {

using protocol::PortMappingState;

/// One request on its own socket, so that a late response cannot answer another request.
class NatPmpRequest {
 public:
  explicit NatPmpRequest(net::IpAddress gateway) {
    initnatpmp(&state_, 1, net::to_native_ipv4(gateway).s_addr);
  }
  NatPmpRequest(const NatPmpRequest&) = delete;
  NatPmpRequest& operator=(const NatPmpRequest&) = delete;
  ~NatPmpRequest() { closenatpmp(&state_); }

  natpmp_t* get_state() { return &state_; }

  /// Returns the response, or libnatpmp's error code.
  std::expected<natpmpresp_t, int> wait_for_response(std::uint16_t expected_type) {
    // libnatpmp sends the request again after 250 ms and after 750 ms.
    constexpr auto timeout = std::chrono::seconds(1);
    natpmpresp_t response{};
    int result = NATPMP_TRYAGAIN;
    for (const Time deadline = Clock::now() + timeout;
         result == NATPMP_TRYAGAIN && Clock::now() < deadline;) {
      wait_until_readable(state_.s, std::chrono::milliseconds(50));
      result = readnatpmpresponseorretry(&state_, &response);
    }
    if (result == 0 && response.type == expected_type) return response;
    return std::unexpected(result);
  }

 private:
  natpmp_t state_{};
};

class NatPmpClient final : public RouterClient {
 public:
  NatPmpClient(net::IpAddress gateway, std::uint16_t port)
      : gateway_(gateway), internal_port_(port), external_port_(port) {}

  RouterResponse request_mapping() override {
    NatPmpRequest address_request(gateway_);
    sendpublicaddressrequest(address_request.get_state());
    const auto address = address_request.wait_for_response(NATPMP_RESPTYPE_PUBLICADDRESS);
    if (!address) {
      if (address.error() == NATPMP_ERR_NETWORKFAILURE)
        return {make_unmapped_status(protocol_name, std::nullopt)};
      if (address.error() == NATPMP_ERR_NOTAUTHORIZED)
        return {{PortMappingState::refused, protocol_name}};
      return {{PortMappingState::no_response}};
    }
    RouterResponse response{
        make_unmapped_status(protocol_name, net::from_native_ip(address->pnu.publicaddress.addr))};
    if (response.status.state == PortMappingState::shared_address || is_stop_requested())
      return response;

    // Set before the response, because the router may grant a request whose response is lost.
    has_requested_mapping_ = true;
    const auto mapping = send_mapping_request(external_port_, requested_lease);
    if (!mapping) return response;
    const auto& [internal_port, external_port, lifetime] = mapping->pnu.newportmapping;
    if (internal_port != internal_port_ || external_port == 0 || lifetime == 0) return response;
    response.status.state = PortMappingState::mapped;
    response.status.external_port = external_port_ = external_port;
    response.lease = std::chrono::seconds(lifetime);
    return response;
  }

  void remove_mapping() override {
    if (std::exchange(has_requested_mapping_, false)) std::ignore = send_mapping_request(0, {});
  }

 private:
  static constexpr const char* protocol_name = "NAT-PMP";

  std::expected<natpmpresp_t, int> send_mapping_request(std::uint16_t external_port,
                                                        std::chrono::seconds lease) const {
    NatPmpRequest request(gateway_);
    sendnewportmappingrequest(request.get_state(), NATPMP_PROTOCOL_UDP, internal_port_,
                              external_port, static_cast<std::uint32_t>(lease.count()));
    return request.wait_for_response(NATPMP_RESPTYPE_UDPPORTMAPPING);
  }

  net::IpAddress gateway_;
  std::uint16_t internal_port_;
  std::uint16_t external_port_;
  bool has_requested_mapping_ = false;
};

}  // namespace

std::optional<net::IpAddress> find_default_gateway() {
  natpmp_t state{};
  const int result = initnatpmp(&state, 0, 0);
  closenatpmp(&state);
  if (result != 0 || state.gateway == 0) return std::nullopt;
  return net::from_native_ip(in_addr{state.gateway});
}

std::unique_ptr<RouterClient> make_nat_pmp_client(net::IpAddress gateway,
                                                  net::SocketAddress local_address) {
  return std::make_unique<NatPmpClient>(gateway, local_address.port);
}

}  // namespace fivefold::server
