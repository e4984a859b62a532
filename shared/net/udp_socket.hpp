// Non-blocking UDP socket for IPv4 and IPv6.
#pragma once

#include <optional>
#include <span>

#include "shared/core/bytes.hpp"
#include "shared/core/time.hpp"
#include "shared/net/ip_address.hpp"

namespace fivefold::net {

/// The two ends of a datagram, as seen from this machine.
struct UdpPath {
  SocketAddress remote_address;
  /// The address that the remote end dialed, and from which it expects a reply. If unspecified, the
  /// routing table selects the source address.
  IpAddress local_ip;
  auto operator<=>(const UdpPath&) const = default;
};

struct UdpDatagram {
  UdpPath path;
  Bytes bytes;
};

enum class AddressSharing : std::uint8_t { exclusive, shared };

class UdpSocket {
 public:
  /// Binds to `local_address`; port 0 selects an ephemeral port. `::` binds every IPv4 and IPv6
  /// address, or every IPv4 address on a machine without IPv6. Throws UserError on failure.
  explicit UdpSocket(SocketAddress local_address = {},
                     AddressSharing sharing = AddressSharing::exclusive);
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  SocketAddress get_address() const;
  int get_descriptor() const { return descriptor_; }

  /// Sends one datagram. A send error is ignored, like packet loss.
  void send_datagram(const UdpPath& path, ByteSpan bytes) const;
  void send_to(SocketAddress destination_address, ByteSpan bytes) const {
    send_datagram({destination_address}, bytes);
  }

  /// Reads one datagram, if one is waiting, and shrinks `buffer` to it. A datagram that is larger
  /// than `buffer` is truncated.
  std::optional<UdpPath> receive_into(std::span<std::uint8_t>& buffer) const;
  std::optional<UdpDatagram> receive_datagram(Duration timeout = {}) const;

 private:
  int family_;
  int descriptor_;
};

}  // namespace fivefold::net
