// Clients for the protocols with which a home router forwards a UDP port. Every call blocks, and
// the libraries bound neither the size nor the duration of a response, so only the port mapper
// process uses them.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "shared/net/ip_address.hpp"
#include "shared/protocol/hosting_status.hpp"

namespace fivefold::server {

/// The lease to request. It limits how long a mapping outlives a power failure.
inline constexpr std::chrono::seconds requested_lease{600};

struct RouterResponse {
  protocol::PortMappingStatus status;
  std::chrono::seconds lease = requested_lease;  ///< The granted lease, if the port is mapped.
};

class RouterClient {
 public:
  RouterClient() = default;
  RouterClient(const RouterClient&) = delete;
  RouterClient& operator=(const RouterClient&) = delete;
  virtual ~RouterClient() = default;

  /// Creates or renews the mapping, unless the router has no public address. The router may grant
  /// another external port than the internal one.
  virtual RouterResponse request_mapping() = 0;
  /// Removes the mapping that request_mapping() created, if any.
  virtual void remove_mapping() = 0;
};

/// Returns the gateway of the IPv4 default route.
std::optional<net::IpAddress> find_default_gateway();

/// Each client contacts only `gateway`, and asks it to forward to `local_address`.
std::unique_ptr<RouterClient> make_nat_pmp_client(net::IpAddress gateway,
                                                  net::SocketAddress local_address);
std::unique_ptr<RouterClient> make_upnp_client(net::IpAddress gateway,
                                               net::SocketAddress local_address);

/// Returns the status of a router that reports `external_ip`: `shared_address` unless that is a
/// public IPv4 address, otherwise `refused` until the caller has mapped the port.
protocol::PortMappingStatus make_unmapped_status(std::string protocol_name,
                                                 std::optional<net::IpAddress> external_ip);

}  // namespace fivefold::server
