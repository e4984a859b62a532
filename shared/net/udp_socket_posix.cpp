#include <array>
#include <cerrno>
#include <cstring>

#include <unistd.h>

#include "shared/core/error.hpp"
#include "shared/net/address.hpp"
#include "shared/net/socket_address_posix.hpp"
#include "shared/net/udp_socket.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::net {
namespace {

constexpr int socket_type = SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
constexpr int socket_buffer_bytes = 256 * 1024;

/// An IPv4 datagram on a dual-stack socket carries the packet information of both families.
struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE(sizeof(in_pktinfo)) + CMSG_SPACE(sizeof(in6_pktinfo))> bytes;
};

UserError make_bind_error(SocketAddress address, int error_number) {
  const char* hint = "choose another port";
  if (error_number == EADDRINUSE)
    hint = "stop the program that uses the port, or choose another port";
  if (error_number == EADDRNOTAVAIL || error_number == EAFNOSUPPORT || error_number == EINVAL)
    hint = "choose a bind address that belongs to this machine";
  return UserError(
             "cannot listen on UDP {} ({})",
             address.ip == IpAddress{} ? std::format("port {}", address.port) : to_string(address),
             std::strerror(error_number))
      .with_hint("{}", hint);
}

template <class PacketInfo>
void write_control_message(msghdr& message, int level, int type, const PacketInfo& packet_info) {
  message.msg_controllen = CMSG_SPACE(sizeof packet_info);
  auto* header = static_cast<cmsghdr*>(message.msg_control);
  header->cmsg_len = CMSG_LEN(sizeof packet_info);
  header->cmsg_level = level;
  header->cmsg_type = type;
  std::memcpy(CMSG_DATA(header), &packet_info, sizeof packet_info);
}

template <class PacketInfo>
PacketInfo read_control_message(msghdr& message, int level, int type) {
  PacketInfo packet_info{};
  for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr;
       header = CMSG_NXTHDR(&message, header)) {
    if (header->cmsg_level == level && header->cmsg_type == type)
      std::memcpy(&packet_info, CMSG_DATA(header), sizeof packet_info);
  }
  return packet_info;
}

}  // namespace

UdpSocket::UdpSocket(SocketAddress local_address, AddressSharing sharing)
    : family_(local_address.ip.is_ipv4() ? AF_INET : AF_INET6),
      descriptor_(socket(family_, socket_type, 0)) {
  if (descriptor_ < 0 && local_address.ip == IpAddress{}) {
    family_ = AF_INET;
    descriptor_ = socket(family_, socket_type, 0);
  }
  if (descriptor_ < 0) throw make_bind_error(local_address, errno);

  const auto set_option = [&](int level, int name, int value) {
    setsockopt(descriptor_, level, name, &value, sizeof value);
  };
  set_option(SOL_SOCKET, SO_REUSEADDR, sharing == AddressSharing::shared ? 1 : 0);
  set_option(SOL_SOCKET, SO_BROADCAST, 1);
  set_option(SOL_SOCKET, SO_RCVBUF, socket_buffer_bytes);
  set_option(SOL_SOCKET, SO_SNDBUF, socket_buffer_bytes);
  set_option(IPPROTO_IP, IP_PKTINFO, 1);
  if (family_ == AF_INET6) {
    set_option(IPPROTO_IPV6, IPV6_V6ONLY, 0);
    set_option(IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
  }
  const NativeAddress address = to_native_address(local_address, family_);
  if (bind(descriptor_, &address.generic, sizeof address) != 0) {
    const int error_number = errno;
    close(descriptor_);
    throw make_bind_error(local_address, error_number);
  }
}

UdpSocket::~UdpSocket() { close(descriptor_); }

SocketAddress UdpSocket::get_address() const {
  NativeAddress address{};
  socklen_t address_size = sizeof address;
  getsockname(descriptor_, &address.generic, &address_size);
  return from_native_address(address.generic);
}

void UdpSocket::send_datagram(const UdpPath& path, ByteSpan bytes) const {
  if (family_ == AF_INET && !path.remote_address.ip.is_ipv4()) return;
  NativeAddress address = to_native_address(path.remote_address, family_);
  iovec payload{const_cast<std::uint8_t*>(bytes.data()), bytes.size()};
  ControlBuffer control{};
  msghdr message{&address, sizeof address, &payload, 1, &control};
  if (path.local_ip.is_ipv4()) {
    write_control_message(message, IPPROTO_IP, IP_PKTINFO,
                          in_pktinfo{.ipi_spec_dst = to_native_ipv4(path.local_ip)});
  } else if (!path.local_ip.is_unspecified()) {
    write_control_message(message, IPPROTO_IPV6, IPV6_PKTINFO,
                          in6_pktinfo{.ipi6_addr = to_native_ipv6(path.local_ip)});
  }
  sendmsg(descriptor_, &message, 0);
}

std::optional<UdpPath> UdpSocket::receive_into(std::span<std::uint8_t>& buffer) const {
  NativeAddress address{};
  iovec payload{buffer.data(), buffer.size()};
  ControlBuffer control{};
  msghdr message{&address, sizeof address, &payload, 1, &control, sizeof control};
  const ssize_t byte_count = recvmsg(descriptor_, &message, 0);
  if (byte_count < 0) return std::nullopt;
  buffer = buffer.first(byte_count);
  const SocketAddress remote_address = from_native_address(address.generic);
  // For a broadcast, `ipi_spec_dst` is this machine's address on that subnet.
  return UdpPath{
      remote_address,
      remote_address.ip.is_ipv4()
          ? from_native_ip(
                read_control_message<in_pktinfo>(message, IPPROTO_IP, IP_PKTINFO).ipi_spec_dst)
          : from_native_ip(
                read_control_message<in6_pktinfo>(message, IPPROTO_IPV6, IPV6_PKTINFO).ipi6_addr)};
}

std::optional<UdpDatagram> UdpSocket::receive_datagram(Duration timeout) const {
  if (!wait_until_readable(descriptor_, timeout)) return std::nullopt;
  std::array<std::uint8_t, 4096> storage{};
  std::span<std::uint8_t> buffer(storage);
  return receive_into(buffer).transform(
      [&](const UdpPath& path) { return UdpDatagram{path, {buffer.begin(), buffer.end()}}; });
}

}  // namespace fivefold::net
