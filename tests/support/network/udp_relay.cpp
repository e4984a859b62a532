#include "tests/support/network/udp_relay.hpp"

#include "shared/net/enet_transport.hpp"
#include "tests/support/network/test_network.hpp"

namespace fivefold::test {
namespace {

std::unique_ptr<net::UdpSocket> make_loopback_socket() {
  return std::make_unique<net::UdpSocket>(net::SocketAddress{net::loopback_ip, 0});
}

class SocketNetwork final : public TestNetwork {
 public:
  explicit SocketNetwork(std::uint64_t seed)
      : relay_({net::loopback_ip, server_transport_->get_port()}, seed) {}

  net::Transport& get_server_transport() override { return *server_transport_; }
  net::SocketAddress get_server_address() const override { return relay_.get_address(); }
  std::unique_ptr<net::Transport> create_client_transport() override {
    return net::open_client_transport();
  }
  void advance_time(Time now) override { relay_.forward_datagrams(impairments, now); }
  void change_client_addresses() override { relay_.change_client_addresses(); }

 private:
  std::unique_ptr<net::UdpTransport> server_transport_ =
      net::open_server_transport({net::loopback_ip, 0});
  UdpRelay relay_;
};

}  // namespace

void UdpRelay::forward_datagrams(const LinkImpairments& impairments, Time now) {
  while (auto datagram = listen_socket_.receive_datagram()) {
    schedule_datagram(get_or_create_route(datagram->path.remote_address).upstream_model,
                      {datagram->path.remote_address, true, datagram->bytes}, impairments, now);
  }
  for (auto& [client_address, route] : routes_) {
    while (auto datagram = route.upstream_socket->receive_datagram()) {
      schedule_datagram(route.downstream_model, {client_address, false, datagram->bytes},
                        impairments, now);
    }
  }
  while (!delayed_datagrams_.empty() && delayed_datagrams_.begin()->first <= now) {
    const DelayedDatagram due_datagram =
        std::move(delayed_datagrams_.extract(delayed_datagrams_.begin()).mapped());
    if (due_datagram.is_upstream) {
      get_or_create_route(due_datagram.client_address)
          .upstream_socket->send_to(server_address_, due_datagram.bytes);
    } else {
      listen_socket_.send_to(due_datagram.client_address, due_datagram.bytes);
    }
  }
}

void UdpRelay::change_client_addresses() {
  for (auto& [client_address, route] : routes_) route.upstream_socket = make_loopback_socket();
}

UdpRelay::RelayRoute& UdpRelay::get_or_create_route(net::SocketAddress client_address) {
  if (!routes_.contains(client_address)) {
    routes_.emplace(client_address, RelayRoute{make_loopback_socket(),
                                               ImpairmentModel(Random(random_.next_uint64())),
                                               ImpairmentModel(Random(random_.next_uint64()))});
  }
  return routes_.at(client_address);
}

void UdpRelay::schedule_datagram(ImpairmentModel& model, const DelayedDatagram& datagram,
                                 const LinkImpairments& impairments, Time now) {
  for (const Time arrival_time :
       model.sample_arrival_times(impairments, datagram.bytes.size(), now)) {
    delayed_datagrams_.emplace(arrival_time, datagram);
  }
}

std::unique_ptr<TestNetwork> make_socket_network(std::uint64_t seed) {
  return std::make_unique<SocketNetwork>(seed);
}

}  // namespace fivefold::test
