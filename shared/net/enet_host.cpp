#include "shared/net/enet_host.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <utility>

namespace fivefold::net {
namespace {

thread_local enet_uint32 enet_time_ms = 0;
thread_local bool has_enet_read_time = false;

/// ENet passes only a socket descriptor to its porting layer, so this maps it to its host.
class EnetHostRegistry {
 public:
  void add_host(ENetSocket socket, EnetHost* host) {
    const std::scoped_lock lock(mutex_);
    hosts_[socket] = host;
  }
  EnetHost& get_host(ENetSocket socket) {
    const std::scoped_lock lock(mutex_);
    return *hosts_.at(socket);
  }

 private:
  std::mutex mutex_;
  std::map<ENetSocket, EnetHost*> hosts_;
};

EnetHostRegistry host_registry;

}  // namespace

EnetHost::EnetHost(std::optional<SocketAddress> listen_address, std::size_t peer_count,
                   std::size_t channel_count)
    : socket_(listen_address.value_or(SocketAddress{})),
      is_server_(listen_address.has_value()),
      peer_count_(peer_count),
      host_(enet_host_create(nullptr, peer_count, channel_count, 0, 0)),
      // Twice the peer count, so that each release_unused_paths() frees at least half.
      paths_(2 * peer_count) {
  if (host_ == nullptr) throw std::runtime_error("cannot create an ENet host");
  has_enet_read_time = false;
  enet_host_flush(host_);
  if (!has_enet_read_time) {
    enet_host_destroy(host_);
    throw std::runtime_error(
        "this libenet does not allow its socket layer to be replaced; use one that was linked "
        "without -Bsymbolic-functions, such as Debian's");
  }
  enet_socket_destroy(std::exchange(host_->socket, socket_.get_descriptor()));
  host_registry.add_host(host_->socket, this);
}

EnetHost::~EnetHost() {
  host_->socket = ENET_SOCKET_NULL;
  enet_host_destroy(host_);
}

void EnetHost::set_time(Time now) {
  enet_time_ms = static_cast<enet_uint32>(now.time_since_epoch() / std::chrono::milliseconds(1));
}

ENetAddress EnetHost::to_enet_address(const UdpPath& path) {
  if (const auto it = path_indices_.find(path); it != path_indices_.end())
    return {it->second, path.remote_address.port};
  if (free_indices_.empty()) release_unused_paths();
  const enet_uint32 index = free_indices_.back();
  free_indices_.pop_back();
  paths_[index] = path;
  path_indices_.emplace(path, index);
  return {index, path.remote_address.port};
}

void EnetHost::release_unused_paths() {
  std::vector<bool> is_used(paths_.size());
  for (const ENetPeer& peer : std::span(host_->peers, peer_count_)) {
    if (peer.state != ENET_PEER_STATE_DISCONNECTED) is_used[peer.address.host] = true;
  }
  std::erase_if(path_indices_, [&](const auto& entry) { return !is_used[entry.second]; });
  for (enet_uint32 index = 0; index < paths_.size(); ++index) {
    if (!is_used[index]) free_indices_.push_back(index);
  }
}

std::size_t EnetHost::receive_datagram(ENetAddress& source_address,
                                       std::span<std::uint8_t> buffer) {
  std::optional<UdpPath> path = socket_.receive_into(buffer);
  if (!path) return 0;
  if (!is_server_) path->local_ip = {};
  source_address = to_enet_address(*path);
  // To ENet, 0 means that no datagram is waiting. It discards one of 1 byte as too short.
  return std::max<std::size_t>(buffer.size(), 1);
}

}  // namespace fivefold::net

enet_uint32 enet_time_get() {
  fivefold::net::has_enet_read_time = true;
  return fivefold::net::enet_time_ms;
}

// Never reports an error, after which ENet would skip the remaining peers.
int enet_socket_send(ENetSocket socket, const ENetAddress* address, const ENetBuffer* buffers,
                     size_t buffer_count) {
  thread_local fivefold::Bytes datagram;
  datagram.clear();
  for (const ENetBuffer& buffer : std::span(buffers, buffer_count))
    datagram.append_range(std::span(static_cast<std::uint8_t*>(buffer.data), buffer.dataLength));
  const fivefold::net::EnetHost& host = fivefold::net::host_registry.get_host(socket);
  host.get_socket().send_datagram(host.get_path(*address), datagram);
  return static_cast<int>(datagram.size());
}

int enet_socket_receive(ENetSocket socket, ENetAddress* address, ENetBuffer* buffers,
                        size_t /*buffer_count*/) {
  return static_cast<int>(fivefold::net::host_registry.get_host(socket).receive_datagram(
      *address, {static_cast<std::uint8_t*>(buffers->data), buffers->dataLength}));
}
