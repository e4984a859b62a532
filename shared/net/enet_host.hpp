// An ENetHost that runs on a UdpSocket and on the caller's clock.
//
// ENet's own sockets support only IPv4 and reply from the primary address, and its clock is wall
// time. enet_host.cpp therefore defines three functions of ENet's porting layer, which the dynamic
// linker prefers to those of the library: enet_socket_send, enet_socket_receive and enet_time_get.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include <enet/enet.h>

#include "shared/net/udp_socket.hpp"

namespace fivefold::net {

class EnetHost {
 public:
  /// With a `listen_address`, each peer receives datagrams from the address that it dialed. Without
  /// one, the host uses an ephemeral port. Throws UserError if the socket cannot be bound.
  EnetHost(std::optional<SocketAddress> listen_address, std::size_t peer_count,
           std::size_t channel_count);
  EnetHost(const EnetHost&) = delete;
  EnetHost& operator=(const EnetHost&) = delete;
  ~EnetHost();

  /// Sets the time that ENet reads on this thread.
  static void set_time(Time now);

  ENetHost* get() const { return host_; }
  ENetHost* operator->() const { return host_; }
  const UdpSocket& get_socket() const { return socket_; }

  /// Returns the ENetAddress that denotes `path`: its `host` field is an index into a table. The
  /// result stays valid until the next call or received datagram, and then while a peer has it.
  ENetAddress to_enet_address(const UdpPath& path);
  const UdpPath& get_path(const ENetAddress& address) const { return paths_[address.host]; }
  std::size_t get_path_count() const { return paths_.size(); }

  /// Implements enet_socket_receive. Returns the datagram's size, or 0 if none is waiting.
  std::size_t receive_datagram(ENetAddress& source_address, std::span<std::uint8_t> buffer);

 private:
  /// Frees the table entries that no peer has.
  void release_unused_paths();

  UdpSocket socket_;
  bool is_server_;
  std::size_t peer_count_;
  ENetHost* host_;
  std::vector<UdpPath> paths_;
  std::map<UdpPath, enet_uint32> path_indices_;
  std::vector<enet_uint32> free_indices_;
};

}  // namespace fivefold::net
