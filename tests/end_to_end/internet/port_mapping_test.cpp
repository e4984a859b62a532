// `fivefold-server --port-mapping`, against miniupnpd and against routers that misbehave.
#include <atomic>
#include <csignal>
#include <format>
#include <thread>

#include <httplib.h>

#include "shared/net/invite.hpp"
#include "shared/net/udp_socket.hpp"
#include "tests/end_to_end/internet/home_network.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* upnp_only = "enable_upnp=yes\nenable_natpmp=no";
constexpr const char* nat_pmp_only = "enable_upnp=no\nenable_natpmp=yes";

/// Responds to the datagrams for `port` in the router's namespace, on a background thread.
class MockUdpService {
 public:
  MockUdpService(const HomeNetwork& network, std::uint16_t port,
                 const std::function<Bytes(const Bytes& request)>& make_response)
      : socket_(network.router.call_inside([&] { return net::UdpSocket({net::any_ipv4, port}); })),
        thread_([this, make_response](const std::stop_token& stop_token) {
          while (!stop_token.stop_requested()) {
            if (const auto request = socket_.receive_datagram(20ms))
              socket_.send_to(request->path.remote_address, make_response(request->bytes));
          }
        }) {}

 private:
  net::UdpSocket socket_;
  std::jthread thread_;
};

/// Answers UPnP searches with `description_url`.
MockUdpService start_ssdp_service(const HomeNetwork& network, const std::string& description_url) {
  network.router.run_script("ip addr add 239.255.255.250/32 dev lan autojoin");
  const std::string response = std::format(
      "HTTP/1.1 200 OK\r\nST: urn:schemas-upnp-org:device:InternetGatewayDevice:1\r\n"
      "USN: uuid:1\r\nLOCATION: {}\r\n\r\n",
      description_url);
  return {network, 1900, [response](const Bytes&) { return Bytes(std::from_range, response); }};
}

/// Serves an endless body on port 5000, one block of `block_bytes` per `block_interval`.
class EndlessHttpServer {
 public:
  EndlessHttpServer(const NetworkNamespace& machine, std::size_t block_bytes,
                    Duration block_interval) {
    server_.Get(".*", [=, this](const httplib::Request&, httplib::Response& response) {
      response.set_content_provider("text/xml", [=, this](std::size_t, httplib::DataSink& sink) {
        std::this_thread::sleep_for(block_interval);
        sent_bytes += block_bytes;
        return sink.write(std::string(block_bytes, 'x').data(), block_bytes);
      });
    });
    machine.call_inside([&] { return server_.bind_to_port("0.0.0.0", 5000); });
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    wait_until([&] { return server_.is_running(); });
  }
  EndlessHttpServer(const EndlessHttpServer&) = delete;
  EndlessHttpServer& operator=(const EndlessHttpServer&) = delete;
  ~EndlessHttpServer() { server_.stop(); }

  std::atomic<std::size_t> sent_bytes = 0;

 private:
  httplib::Server server_;
  std::jthread thread_;
};

/// Returns the RFC 6886 response to `request` from a router at `external_ip`, which grants port
/// 4000 for two seconds.
Bytes make_nat_pmp_response(const Bytes& request, const Bytes& external_ip) {
  Bytes response{0, static_cast<std::uint8_t>(128 + request.at(1)), 0, 0, 0, 0, 0, 1};
  response.append_range(
      request[1] == 0 ? external_ip : Bytes{request.at(4), request.at(5), 0x0F, 0xA0, 0, 0, 0, 2});
  return response;
}

}  // namespace

TEST_CASE("Two hosts behind one router get different ports, which kill -9 also releases") {
  HomeNetwork network;
  network.start_miniupnpd(GENERATE(upnp_only, nat_pmp_only));
  network.guest.run_script("ip -6 route del default");
  ServerProcess first_server = network.start_server({"--port-mapping", "--name", "First"});
  const std::string first_invite = first_server.fetch_invite();
  ServerProcess second_server = network.neighbor.call_inside([] {
    return ServerProcess(
        {.arguments = {"--port-mapping", "--name", "Second", "--password", "secret"},
         .port = 27555,
         .bind_address = ""});
  });
  const std::string second_invite = second_server.fetch_invite();
  CHECK_THAT(network.guest.run_program("fivefold-server", {"query", first_invite}).standard_output,
             contains_text("First"));
  CHECK(join_with_bot(network.guest, second_invite).empty());
  CHECK_THAT(second_server.read_log(), contains_text("Bot joined from 11.0.0.2"));

  CHECK(first_server.get_process().terminate_process() == 0);
  CHECK_THAT(network.list_mappings(),
             contains_text("192.168.1.11") && !contains_text("192.168.1.10"));
  second_server.get_process().send_signal(SIGKILL);
  CHECK(wait_until([&] { return network.list_mappings().empty(); }));
}

TEST_CASE("A port that a restarted router has assigned to another host is not removed") {
  HomeNetwork network;
  // Without its secure mode, the router lets any host remove any mapping.
  const std::string settings = std::string(upnp_only) + "\nsecure_mode=no\nhttp_port=5000";
  network.start_miniupnpd(settings);
  ServerProcess first_server = network.start_server({"--port-mapping"});
  REQUIRE(first_server.wait_for_log("The router forwards"));
  network.miniupnpd.reset();
  network.router.run_script(
      "for chain in miniupnpd prerouting_miniupnpd; do nft flush chain inet filter $chain; done");
  network.start_miniupnpd(settings);
  const ServerProcess second_server = network.neighbor.call_inside([] {
    return ServerProcess({.arguments = {"--port-mapping"}, .port = 27555, .bind_address = ""});
  });
  REQUIRE(second_server.wait_for_log("The router forwards 11.0.0.1:27555"));
  CHECK(first_server.get_process().terminate_process() == 0);
  CHECK_THAT(network.list_mappings(), contains_text("192.168.1.11"));
}

TEST_CASE("A router's refusal is logged with the next step, and the invite allows for it") {
  HomeNetwork network;
  // Over NAT-PMP, miniupnpd would try and log each of the 65,535 ports before refusing.
  network.start_miniupnpd(std::string(upnp_only) + "\ndeny 0-65535 192.168.1.10/32 0-65535");
  const ServerProcess server = network.start_server({"--port-mapping"});
  CHECK(net::parse_invite(server.fetch_invite()).addresses.at(0) == net::HostAndPort{"11.0.0.1"});
  CHECK(server.wait_for_log("The router refused"));
  CHECK_THAT(server.read_log(), contains_text("forward UDP port 27555"));
}

TEST_CASE("A router behind carrier-grade NAT is reported as such, and is not asked for a port") {
  HomeNetwork network;
  network.router.run_script("ip -4 addr flush dev wan; ip addr add 100.64.0.7/24 dev wan");
  network.start_miniupnpd(GENERATE(upnp_only, nat_pmp_only));
  const ServerProcess server = network.start_server({"--port-mapping"});
  CHECK(net::parse_invite(server.fetch_invite()).addresses.at(0).host == "192.168.1.10");
  REQUIRE(server.wait_for_log("The router "));
  CHECK_THAT(server.read_log(), contains_text("your provider shares one"));
  CHECK(network.list_mappings().empty());
}

TEST_CASE("A short lease is renewed, and the invite has the port that the router granted") {
  HomeNetwork network;
  std::atomic<int> renewal_count = 0;
  std::atomic<int> removal_count = 0;
  const MockUdpService router(network, 5351, [&](const Bytes& request) {
    // A mapping request ends with the lease, which is 0 for a removal.
    if (request.at(1) != 0)
      ++(request.at(10) + request.at(11) == 0 ? removal_count : renewal_count);
    return make_nat_pmp_response(request, {11, 0, 0, 1});
  });
  ServerProcess server = network.start_server({"--port-mapping"});
  CHECK(net::parse_invite(server.fetch_invite()).addresses.at(0) ==
        net::HostAndPort{"11.0.0.1", 4000});
  CHECK(wait_until([&] { return renewal_count >= 3; }));
  CHECK(server.get_process().terminate_process() == 0);
  CHECK(removal_count == 1);
}

TEST_CASE("An endless response from the router is cut off, and the server keeps responding") {
  HomeNetwork network;
  const bool is_slow = GENERATE(false, true);
  const MockUdpService ssdp_service =
      start_ssdp_service(network, "http://192.168.1.1:5000/root.xml");
  const EndlessHttpServer http_server(network.router, is_slow ? 1 : 65536, is_slow ? 200ms : 0ms);
  const ServerProcess server = network.start_server({"--port-mapping"});
  REQUIRE(wait_until([&] { return http_server.sent_bytes > 0; }));
  CHECK(server.run_admin_command({"status"}).exit_code == 0);
  CHECK(server.wait_for_log("forward UDP port 27555"));
  CHECK(http_server.sent_bytes < 128 << 20);
}

TEST_CASE("A UPnP response that names another host than the router is not followed") {
  HomeNetwork network;
  const MockUdpService ssdp_service =
      start_ssdp_service(network, "http://192.168.1.11:5000/root.xml");
  const EndlessHttpServer http_server(network.neighbor, 1, 200ms);
  const ServerProcess server = network.start_server({"--port-mapping"});
  CHECK(server.wait_for_log("The router did not answer"));
  CHECK(http_server.sent_bytes == 0);
}

}  // namespace fivefold::test
