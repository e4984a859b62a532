#include "server/port_mapping/router_client.hpp"

namespace fivefold::server {

protocol::PortMappingStatus make_unmapped_status(std::string protocol_name,
                                                 std::optional<net::IpAddress> external_ip) {
  // Some routers report no address, or 0.0.0.0, instead of a private one.
  const bool is_known = external_ip && external_ip->is_ipv4() && !external_ip->is_unspecified();
  return {is_known && external_ip->is_public() ? protocol::PortMappingState::refused
                                               : protocol::PortMappingState::shared_address,
          std::move(protocol_name), is_known ? net::format_ip(*external_ip) : ""};
}

}  // namespace fivefold::server
