// Health checks, Prometheus metrics and Agones integration.

#include <algorithm>
#include <atomic>
#include <csignal>
#include <future>
#include <list>

#include <httplib.h>

#include "server/monitoring/agones.hpp"
#include "server/monitoring/monitoring_server.hpp"
#include "shared/platform/request_loop.hpp"
#include "tests/end_to_end/hosting/idle_client.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;
using namespace fivefold::test;

namespace {

int get_http_port(const ServerProcess& server) {
  const std::string url_prefix = "http://127.0.0.1:";
  REQUIRE(server.wait_for_log(url_prefix));
  const std::string log = server.read_log();
  return std::stoi(log.substr(log.find(url_prefix) + url_prefix.size()));
}

httplib::Response fetch_http_response(int port, const std::string& path) {
  httplib::Response response;
  REQUIRE(wait_until([&] {
    const auto result = httplib::Client("127.0.0.1", port).Get(path);
    if (result) response = *result;
    return static_cast<bool>(result);
  }));
  return response;
}

double fetch_metric_value(int port, const std::string& name) {
  const std::string text = fetch_http_response(port, "/metrics").body;
  const std::size_t line_offset = text.find("\n" + name + " ");
  REQUIRE(line_offset != std::string::npos);
  return std::stod(text.substr(line_offset + name.size() + 2));
}

/// A raw TCP connection to a loopback port.
class TcpConnection {
 public:
  explicit TcpConnection(std::uint16_t port) {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    REQUIRE(connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  }
  TcpConnection(const TcpConnection&) = delete;
  TcpConnection& operator=(const TcpConnection&) = delete;
  ~TcpConnection() { close(descriptor_); }

  void send_text(std::string_view text) const {
    send(descriptor_, text.data(), text.size(), MSG_NOSIGNAL);
  }
  /// Returns the bytes received until the server closes the connection.
  std::string receive_text() const {
    std::string text(1 << 16, '\0');
    text.resize(std::max<ssize_t>(recv(descriptor_, text.data(), text.size(), MSG_WAITALL), 0));
    return text;
  }
  bool is_readable() const { return wait_until_readable(descriptor_, {}); }

 private:
  int descriptor_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

/// Records requests to the Agones SDK REST endpoints that a game server uses, as "PATH BODY".
class FakeAgonesSidecar {
 public:
  explicit FakeAgonesSidecar(int port = 0, bool has_player_counter = true) : port_(port) {
    const auto record_request = [this](const httplib::Request& request,
                                       httplib::Response& response) {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(request.path + " " + request.body);
      response.set_content("{}", "application/json");
    };
    http_server_.Post("/(ready|health|allocate|shutdown)", record_request);
    http_server_.Get("/gameserver", [this](const httplib::Request&, httplib::Response& response) {
      const std::scoped_lock lock(mutex_);
      ++state_request_count_;
      response.set_content(R"({"status":{"state":")" + state_ + R"("}})", "application/json");
    });
    if (has_player_counter) http_server_.Patch("/v1beta1/counters/players", record_request);
    if (port == 0) port_ = http_server_.bind_to_any_port("127.0.0.1");
    if (port != 0) REQUIRE(http_server_.bind_to_port("127.0.0.1", port));
    listener_task_ = std::async([this] { http_server_.listen_after_bind(); });
    wait_until([&] { return http_server_.is_running(); });
  }
  ~FakeAgonesSidecar() { http_server_.stop(); }

  int get_port() const { return port_; }
  StringList get_requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }
  auto count_requests(const std::string& request) const {
    return std::ranges::count(get_requests(), request);
  }
  bool wait_for_request(const std::string& request, int min_request_count = 1) const {
    return wait_until([&] { return count_requests(request) >= min_request_count; });
  }
  int get_state_request_count() const { return state_request_count_; }
  void set_state(const std::string& state) {
    const std::scoped_lock lock(mutex_);
    state_ = state;
  }

 private:
  int port_;
  mutable std::mutex mutex_;
  StringList requests_;
  std::string state_ = "Ready";
  std::atomic<int> state_request_count_ = 0;
  httplib::Server http_server_;
  std::future<void> listener_task_;
};

ServerProcessOptions make_agones_options(int sidecar_port) {
  return {.environment = {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar_port)}};
}

std::string format_counter_request(int player_count) {
  return R"(/v1beta1/counters/players {"count":")" + std::to_string(player_count) +
         R"(","capacity":"16"})";
}

}  // namespace

TEST_CASE("The health subcommand fails for a wrong port and for a suspended or killed server") {
  const TemporaryDirectory directory;
  ServerProcess server;
  const auto config_file =
      directory.write_file("a.toml", "data_dir = '" + server.get_data_directory().string() + "'");
  const auto run_health_check = [&](int port) {
    return run_process(
               get_program_path("fivefold-server"), {"health"},
               {"FIVEFOLD_CONFIG=" + config_file.string(), "FIVEFOLD_PORT=" + std::to_string(port)})
        .exit_code;
  };
  CHECK(wait_until([&] { return run_health_check(server.get_port()) == 0; }));
  CHECK(run_health_check(server.get_port() ^ 1) == 1);

  server.get_process().send_signal(SIGSTOP);
  CHECK(run_health_check(server.get_port()) == 1);
  server.get_process().send_signal(SIGCONT);
  CHECK(wait_until([&] { return run_health_check(server.get_port()) == 0; }));

  server.get_process().send_signal(SIGKILL);
  server.get_process().wait_for_exit();
  CHECK(run_health_check(server.get_port()) == 1);
}

TEST_CASE("/healthz returns 503 and Agones health reports stop while the heartbeat is stale") {
  server::SharedServerMetrics metrics;
  metrics.publish_metrics({.heartbeat_time = Clock::now() - server::heartbeat_timeout,
                           .status = {.max_player_count = 16}});
  const server::MonitoringServer monitoring_server({"127.0.0.1", 0}, metrics);
  const FakeAgonesSidecar sidecar;
  const server::AgonesReporter agones_reporter(sidecar.get_port(), metrics);
  REQUIRE(sidecar.wait_for_request(format_counter_request(0)));
  CHECK(fetch_http_response(monitoring_server.get_port(), "/healthz").status == 503);
  CHECK(sidecar.count_requests("/health {}") == 0);

  CHECK(wait_until([&] {
    metrics.publish_metrics({.heartbeat_time = Clock::now()});
    return fetch_http_response(monitoring_server.get_port(), "/healthz").status == 200 &&
           sidecar.count_requests("/health {}") > 0;
  }));
}

TEST_CASE("The HTTP server exposes match metrics and is read-only") {
  ServerProcess server(
      {.arguments = {"--http=127.0.0.1:0", "--warmup=0", "--hold-enemies=50", "--invulnerable"}});
  const int port = get_http_port(server);
  const IdleClient player(server.get_address(), "Ada");
  REQUIRE(wait_until([&] { return fetch_metric_value(port, "fivefold_enemies") >= 50; }));
  CHECK(fetch_metric_value(port, "fivefold_players") == 1);
  CHECK(fetch_metric_value(port, "fivefold_tick_seconds_count") > 0);
  CHECK(fetch_metric_value(port, "fivefold_sent_bytes_total") > 0);
  CHECK(fetch_http_response(port, "/stop").status == 404);
  CHECK(httplib::Client("127.0.0.1", port).Post("/metrics")->status == 405);
  CHECK_THROWS_WITH(ServerProcess({.arguments = {"--http=127.0.0.1:" + std::to_string(port)}}),
                    contains_text("--http: cannot listen"));
  CHECK(server.get_process().terminate_process() == 0);
}

TEST_CASE("/metrics responds while idle and slow connections are still open") {
  const ServerProcess server({.arguments = {"--http=127.0.0.1:0"}});
  const int port = get_http_port(server);
  std::list<TcpConnection> connections;
  for (int index = 0; index < 300; ++index) {
    connections.emplace_back(port).send_text(index % 2 == 0 ? "" : "GET /healthz HTTP/1.1\r\n");
    REQUIRE_FALSE(connections.front().is_readable());
  }
  CHECK(fetch_metric_value(port, "fivefold_players") == 0);
  CHECK(std::ranges::none_of(connections, &TcpConnection::is_readable));
  connections.back().send_text("\r\n");
  CHECK(connections.back().receive_text().starts_with("HTTP/1.1 200"));

  while (connections.size() < max_http_connection_count + 10) connections.emplace_back(port);
  CHECK(fetch_metric_value(port, "fivefold_players") == 0);
  CHECK(connections.front().is_readable());
  CHECK_FALSE(connections.back().is_readable());
}

TEST_CASE("The HTTP server bounds the size of a request head and of a response") {
  const server::SharedServerMetrics metrics;
  const server::MonitoringServer monitoring_server({"127.0.0.1", 0}, metrics);
  const auto send_header = [&](const std::string& header) {
    const TcpConnection connection(monitoring_server.get_port());
    connection.send_text("GET /metrics HTTP/1.1\r\n" + header + "\r\n\r\n");
    return connection.receive_text();
  };
  const std::string long_header = "X: " + std::string(max_request_head_bytes / 2, 'x');
  CHECK(send_header(long_header + "\r\n" + long_header).starts_with("HTTP/1.1 400"));
  CHECK(send_header("Range: bytes=0-,0-,0-").starts_with("HTTP/1.1 200"));
}

TEST_CASE("The HTTP server listens on an IPv6 host, and its error prints the host in brackets") {
  if (httplib::Server().bind_to_any_port("::1") < 0) return;  // No IPv6 loopback.
  const server::SharedServerMetrics metrics;
  const server::MonitoringServer monitoring_server({"::1", 0}, metrics);
  const auto result = httplib::Client("::1", monitoring_server.get_port()).Get("/metrics");
  REQUIRE(result);
  CHECK(result->status == 200);
  CHECK_THROWS_WITH(server::MonitoringServer({"::1", monitoring_server.get_port()}, metrics),
                    contains_text("cannot listen on [::1]:"));
}

TEST_CASE(
    "The server reports Ready, Allocated on the first join, and Shutdown after the last player "
    "leaves") {
  const FakeAgonesSidecar sidecar;
  ServerProcess server(make_agones_options(sidecar.get_port()));
  // An empty server runs no ticks, but still reports health.
  REQUIRE(sidecar.wait_for_request("/health {}", 3));
  CHECK(sidecar.get_requests().front() == "/ready {}");
  CHECK(sidecar.count_requests("/allocate {}") == 0);
  {
    const IdleClient first_player(server.get_address(), "Ada");
    REQUIRE(sidecar.wait_for_request(format_counter_request(1)));
    {
      const IdleClient second_player(server.get_address(), "Bo");
      REQUIRE(sidecar.wait_for_request(format_counter_request(2)));
    }
    REQUIRE(sidecar.wait_for_request(format_counter_request(1), 2));
    CHECK(sidecar.count_requests("/shutdown {}") == 0);
  }
  CHECK(server.get_process().wait_for_exit().exit_code == 0);
  for (const char* request : {"/ready {}", "/allocate {}", "/shutdown {}"}) {
    CHECK(sidecar.count_requests(request) == 1);
  }
  CHECK(sidecar.get_requests().back() == "/shutdown {}");
}

TEST_CASE("A sidecar that starts late and has no player counter receives every lifecycle request") {
  // Bind and release a port, so that the server starts with no sidecar listening on it.
  const int port = FakeAgonesSidecar().get_port();
  ServerProcess server(make_agones_options(port));
  REQUIRE(server.wait_for_log("Agones request /ready failed"));
  const IdleClient player(server.get_address(), "Ada");
  REQUIRE(player.wait_for_join());

  const FakeAgonesSidecar sidecar(port, false);
  CHECK(sidecar.wait_for_request("/allocate {}"));
  CHECK(sidecar.wait_for_request("/health {}"));
  CHECK(sidecar.get_requests().front() == "/ready {}");
  CHECK(server.wait_for_log("counters/players failed (status 404)"));
  CHECK(server.get_process().terminate_process() == 0);
  CHECK(sidecar.wait_for_request("/shutdown {}"));
}

TEST_CASE("An allocated server shuts down if no player joins within the timeout") {
  FakeAgonesSidecar sidecar;
  server::SharedServerMetrics metrics;
  std::atomic<Time> now{};
  const server::AgonesReporter reporter(sidecar.get_port(), metrics, [&] { return now.load(); });
  REQUIRE(wait_until([&] { return sidecar.get_state_request_count() == 1; }));
  const auto advance_time = [&](Duration duration) {
    const int previous_request_count = sidecar.get_state_request_count();
    now = now.load() + duration;
    REQUIRE(wait_until([&] { return sidecar.get_state_request_count() > previous_request_count; }));
  };
  advance_time(std::chrono::hours(24));
  sidecar.set_state("Allocated");
  advance_time(std::chrono::hours(24));
  advance_time(server::first_join_timeout - std::chrono::seconds(10));

  SECTION("No player joins") {
    advance_time(std::chrono::seconds(10));
    CHECK(wait_until([&] { return reporter.is_shutdown_accepted(); }));
    CHECK(sidecar.count_requests("/shutdown {}") == 1);
  }
  SECTION("A player joins") {
    server::ServerMetrics occupied_metrics{.heartbeat_time = now.load() + std::chrono::hours(1),
                                           .status = {.max_player_count = 16}};
    occupied_metrics.counters.join_count = 1;
    for (const int player_count : {1, 2, 3}) {
      occupied_metrics.players.resize(player_count);
      metrics.publish_metrics(occupied_metrics);
      REQUIRE(sidecar.wait_for_request(format_counter_request(player_count)));
      now = now.load() + server::first_join_timeout;
    }
    CHECK(sidecar.count_requests("/shutdown {}") == 0);
  }
}
