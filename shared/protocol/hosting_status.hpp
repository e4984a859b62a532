// How other players can reach a server. A server reports it to the client that started it.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <variant>

#include "shared/core/bytes.hpp"
#include "shared/protocol/decode_error.hpp"

namespace fivefold::protocol {

enum class PortMappingState : std::uint8_t {
  off,
  pending,
  no_router,         ///< There is no IPv4 default route from the server's address.
  no_response,       ///< The router answers neither UPnP nor NAT-PMP.
  invalid_response,  ///< Its response was too slow, too large or malformed.
  refused,
  shared_address,  ///< The router has no public IPv4 address.
  mapped,
};

struct PortMappingStatus {
  PortMappingState state = PortMappingState::off;
  std::string protocol_name;  ///< "UPnP" or "NAT-PMP", if the router answered.
  std::string external_ip;    ///< The router's address on the provider's side, if it is known.
  std::uint16_t external_port = 0;  ///< Set if `state` is `mapped`.
  bool operator==(const PortMappingStatus&) const = default;
};

struct HostingStatus {
  std::uint16_t port = 0;
  std::string invite;
  std::string lan_address;   ///< IP:PORT; empty if this machine is on no network.
  std::string ipv6_address;  ///< [IP]:PORT; empty unless it admits players from the internet.
  PortMappingStatus port_mapping;
  std::string storage_warning;  ///< Empty unless a damaged database was renamed.
  bool operator==(const HostingStatus&) const = default;
};

/// The cause and the hint of the UserError with which a server exits.
struct StartupFailure {
  std::string cause;
  std::string hint;
  bool operator==(const StartupFailure&) const = default;
};

/// A message from a child process to its parent.
using ProcessReport = std::variant<HostingStatus, PortMappingStatus, StartupFailure>;

Bytes encode_report(ProcessReport report);
std::expected<ProcessReport, DecodeError> decode_report(ByteSpan bytes);

/// Complete sentences, for the log and for the host's screen.
struct PortMappingDescription {
  std::string message;
  std::string hint;  ///< What to do next; empty if nothing is needed.
};

PortMappingDescription describe_port_mapping(const HostingStatus& status);

}  // namespace fivefold::protocol
