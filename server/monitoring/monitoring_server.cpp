#include "server/monitoring/monitoring_server.hpp"

#include <memory>

#include <httplib.h>

#include "shared/core/error.hpp"
#include "shared/platform/request_loop.hpp"

namespace fivefold::server {
namespace {

void handle_request(const SharedServerMetrics& metrics, const httplib::Request& request,
                    httplib::Response& response) {
  const auto set_response = [&](int status, const std::string& text) {
    response.status = status;
    response.set_content(text, "text/plain; version=0.0.4; charset=utf-8");
  };
  if (request.method != "GET" && request.method != "HEAD")
    return set_response(405, "method not allowed; use GET or HEAD\n");
  if (request.path == "/metrics")
    return set_response(200, format_prometheus_metrics(metrics.get_metrics()));
  if (request.path != "/healthz") return set_response(404, "not found; use /healthz or /metrics\n");
  if (metrics.get_metrics().is_healthy(Clock::now())) return set_response(200, "ok\n");
  set_response(503, "the server loop is unresponsive\n");
}

/// httplib binds the socket, parses requests and formats responses. Its own accept loop is unused,
/// because it blocks one thread per connection.
class BufferedHttpServer : public httplib::Server {
 public:
  int get_listener_descriptor() const { return svr_sock_; }

  std::string make_response(const std::string& request_head) {
    httplib::detail::BufferStream stream;
    stream.write(request_head.data(), request_head.size());
    bool is_connection_closed = false;
    // Ignore the Range header, whose repeated ranges would multiply the response size.
    process_request(stream, true, is_connection_closed,
                    [](httplib::Request& request) { request.ranges.clear(); });
    return stream.get_buffer().substr(request_head.size());
  }
};

}  // namespace

MonitoringServer::MonitoringServer(const net::HostAndPort& address,
                                   const SharedServerMetrics& metrics)
    : port_(address.port) {
  auto http_server = std::make_unique<BufferedHttpServer>();
  // Handle requests before routing, so that a request body is never read.
  http_server->set_pre_routing_handler([&metrics](const auto& request, auto& response) {
    handle_request(metrics, request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  // httplib defaults to SO_REUSEPORT, which would let two servers bind one port without an error.
  http_server->set_socket_options([](socket_t socket) {
    const int option_value = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, reinterpret_cast<const char*>(&option_value),
               sizeof option_value);
  });

  if (port_ == 0) {
    port_ = static_cast<std::uint16_t>(std::max(http_server->bind_to_any_port(address.host), 0));
  } else if (!http_server->bind_to_port(address.host, port_)) {
    port_ = 0;
  }
  if (port_ == 0) {
    throw UserError("--http: cannot listen on {}", net::to_string(address))
        .with_hint("specify an unused port and an address of this machine");
  }
  thread_ = std::jthread([http_server = std::move(http_server)](const std::stop_token& stop_token) {
    run_request_loop(http_server->get_listener_descriptor(),
                     std::bind_front(&BufferedHttpServer::make_response, http_server.get()),
                     stop_token);
  });
}

}  // namespace fivefold::server
