// Tests of UdpSocket, and of ENet running on it.
#include <thread>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "shared/net/enet_host.hpp"
#include "shared/net/enet_transport.hpp"
#include "shared/net/rate_limiter.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::net {
namespace {

using namespace std::chrono_literals;

struct TransportPair {
  explicit TransportPair(IpAddress bind_ip) : server(open_server_transport({bind_ip, 0})) {}

  /// Returns the client's address as the server sees it, or std::nullopt if it cannot connect.
  std::optional<IpAddress> connect_through(IpAddress dialed_ip) {
    peer = client->connect_to_server({dialed_ip, server->get_port()}, now);
    run_for(1s);
    return server_events.empty() ? std::nullopt : std::optional(server_events.back().address.ip);
  }

  void run_for(Duration duration) {
    for (const Time end_time = now + duration; now < end_time; now += 50ms) {
      client->poll_events(now);
      server_events.append_range(server->poll_events(now));
    }
  }

  std::unique_ptr<UdpTransport> server;
  std::unique_ptr<UdpTransport> client = open_client_transport();
  PeerId peer = 0;
  Time now{1h};
  std::vector<TransportEvent> server_events;
};

/// Makes socket(AF_INET6) fail on the calling thread, as it does on a kernel without IPv6.
bool disable_ipv6_on_this_thread() {
  std::array<sock_filter, 6> instructions{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{instructions.size(), instructions.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace

TEST_CASE("A server on :: accepts IPv4 and IPv6 on one port, and one on 0.0.0.0 only IPv4") {
  TransportPair dual_stack(IpAddress{});
  CHECK(dual_stack.connect_through(loopback_ip) == loopback_ip);
  CHECK(dual_stack.connect_through(ipv6_loopback_ip) == ipv6_loopback_ip);
  TransportPair ipv4_only(any_ipv4);
  CHECK_FALSE(ipv4_only.connect_through(ipv6_loopback_ip));
  CHECK(ipv4_only.connect_through(loopback_ip) == loopback_ip);
}

TEST_CASE("A server replies from the address that was dialed") {
  TransportPair transports(GENERATE(IpAddress{}, any_ipv4));
  CHECK(transports.connect_through(parse_ip("127.0.1.1").value()));
}

TEST_CASE("On a machine without IPv6, the default address serves IPv4") {
  bool is_ipv6_disabled = false;
  std::optional<IpAddress> bound_ip;
  std::optional<IpAddress> ipv6_client_ip;
  std::optional<IpAddress> ipv4_client_ip;
  std::jthread([&] {
    is_ipv6_disabled = disable_ipv6_on_this_thread();
    TransportPair transports(IpAddress{});
    bound_ip = transports.server->get_address().ip;
    ipv6_client_ip = transports.connect_through(ipv6_loopback_ip);
    ipv4_client_ip = transports.connect_through(loopback_ip);
  }).join();
  REQUIRE(is_ipv6_disabled);
  CHECK(bound_ip == any_ipv4);
  CHECK_FALSE(ipv6_client_ip);
  CHECK(ipv4_client_ip == loopback_ip);
}

TEST_CASE("A step of the wall clock does not disconnect a peer with unacknowledged packets") {
  TransportPair transports(loopback_ip);
  REQUIRE(transports.connect_through(loopback_ip));
  const PeerId client_peer = transports.server_events.back().peer;
  transports.server->send_packet(client_peer, TransportChannel::reliable, Bytes(100));
  transports.server->flush_packets();
  // To the library's own clock, this is the same as the wall clock stepping forward.
  enet_time_set(enet_time_get() + 3'600'000);
  transports.server_events = transports.server->poll_events(transports.now);
  transports.run_for(1s);
  CHECK(transports.server_events.empty());
  CHECK(transports.server->get_backlog_bytes(client_peer) == 0);
}

TEST_CASE("The address table is bounded, and keeps the address of a connected peer") {
  EnetHost host(std::nullopt, 4, 2);
  const UdpPath peer_path{{ipv6_loopback_ip, 9}};
  const ENetAddress peer_address = host.to_enet_address(peer_path);
  REQUIRE(enet_host_connect(host.get(), &peer_address, 2, 0) != nullptr);
  for (std::uint32_t index = 0; index < 1000; ++index) {
    const UdpPath path{{IpAddress::from_ipv4(0x7F000000 + index), 9}};
    REQUIRE(host.get_path(host.to_enet_address(path)) == path);
  }
  CHECK(host.get_path_count() == 8);
  CHECK(host.get_path(peer_address) == peer_path);
}

TEST_CASE("PerIpRateLimiter shares a limit within an IPv6 /64") {
  PerIpRateLimiter limiter({1, 10s});
  const auto try_acquire = [&](const char* ip) {
    return limiter[parse_ip(ip).value()].try_acquire(Time(1h));
  };
  CHECK(try_acquire("2001:db8:1:2::1"));
  CHECK_FALSE(try_acquire("2001:db8:1:2:ffff::2"));
  CHECK(try_acquire("2001:db8:1:3::1"));
  CHECK(try_acquire("192.0.2.1"));
  CHECK(try_acquire("192.0.2.2"));
}

}  // namespace fivefold::net
