// POSIX (Linux) implementation of request_loop.hpp.
#include <algorithm>
#include <array>
#include <cerrno>
#include <list>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "shared/core/time.hpp"
#include "shared/platform/request_loop.hpp"

namespace fivefold {
namespace {

class HttpConnection {
 public:
  explicit HttpConnection(int descriptor) : descriptor_(descriptor) {}
  HttpConnection(const HttpConnection&) = delete;
  HttpConnection& operator=(const HttpConnection&) = delete;
  ~HttpConnection() { close(descriptor_); }

  Time get_deadline() const { return deadline_; }
  pollfd get_poll_descriptor() const {
    return {.fd = descriptor_,
            .events = static_cast<short>(unsent_response_.empty() ? POLLIN : POLLOUT)};
  }

  /// Returns false if the connection has ended.
  bool transfer_data(const RequestHandler& handle_request) {
    if (unsent_response_.empty() && !receive_request(handle_request)) return false;
    return unsent_response_.empty() || send_response();
  }

 private:
  bool receive_request(const RequestHandler& handle_request) {
    std::array<char, max_request_head_bytes> bytes{};
    const ssize_t byte_count =
        recv(descriptor_, bytes.data(), bytes.size() - request_head_.size(), 0);
    if (byte_count <= 0) return byte_count < 0 && errno == EAGAIN;
    // Discard further input until the peer closes: close() with unread input resets the connection,
    // which may discard the response.
    if (is_request_handled_) return true;
    request_head_.append(bytes.data(), byte_count);
    is_request_handled_ = request_head_.contains("\n\r\n") || request_head_.contains("\n\n") ||
                          request_head_.size() == max_request_head_bytes;
    if (is_request_handled_) {
      unsent_response_ = handle_request(request_head_);
      request_head_.clear();
    }
    return true;
  }

  bool send_response() {
    const ssize_t byte_count =
        send(descriptor_, unsent_response_.data(), unsent_response_.size(), MSG_NOSIGNAL);
    if (byte_count < 0) return errno == EAGAIN;
    unsent_response_.erase(0, byte_count);
    if (unsent_response_.empty()) shutdown(descriptor_, SHUT_WR);
    return true;
  }

  int descriptor_;
  Time deadline_ = Clock::now() + http_connection_timeout;
  std::string request_head_;
  std::string unsent_response_;
  bool is_request_handled_ = false;
};

/// Ordered by deadline.
using ConnectionList = std::list<HttpConnection>;

/// Leaves half of the process's descriptors for the database and the admin socket.
std::size_t get_connection_limit() {
  rlimit descriptor_limit{};
  getrlimit(RLIMIT_NOFILE, &descriptor_limit);
  return std::min<std::size_t>(max_http_connection_count, descriptor_limit.rlim_cur / 2);
}

int get_poll_timeout_ms(const ConnectionList& connections) {
  if (connections.empty()) return -1;
  const Duration timeout =
      std::max(connections.front().get_deadline() - Clock::now(), Duration::zero());
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count());
}

void accept_connection(int listener_descriptor, ConnectionList& connections) {
  const int descriptor =
      accept4(listener_descriptor, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (descriptor >= 0) {
    connections.emplace_back(descriptor);
    if (connections.size() > get_connection_limit()) connections.pop_front();
  } else if (errno != EAGAIN) {
    // The listener stays readable after an error such as EMFILE, so avoid a busy loop.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void serve_connections(int listener_descriptor, const RequestHandler& handle_request,
                       const std::stop_token& stop_token) {
  // shutdown() wakes poll().
  const std::stop_callback wake_on_stop(stop_token,
                                        [=] { shutdown(listener_descriptor, SHUT_RDWR); });
  ConnectionList connections;
  std::vector<pollfd> poll_descriptors;
  while (!stop_token.stop_requested()) {
    poll_descriptors.clear();
    for (const HttpConnection& connection : connections)
      poll_descriptors.push_back(connection.get_poll_descriptor());
    poll_descriptors.push_back({.fd = listener_descriptor, .events = POLLIN});
    poll(poll_descriptors.data(), poll_descriptors.size(), get_poll_timeout_ms(connections));

    const Time now = Clock::now();
    auto connection = connections.begin();
    for (std::size_t index = 0; connection != connections.end(); ++index) {
      const bool is_open =
          poll_descriptors[index].revents == 0 || connection->transfer_data(handle_request);
      connection = is_open && now < connection->get_deadline() ? std::next(connection)
                                                               : connections.erase(connection);
    }
    if (poll_descriptors.back().revents != 0) accept_connection(listener_descriptor, connections);
  }
}

}  // namespace

void run_request_loop(int listener_descriptor, const RequestHandler& handle_request,
                      const std::stop_token& stop_token) {
  fcntl(listener_descriptor, F_SETFL, O_NONBLOCK);
  listen(listener_descriptor, SOMAXCONN);
  serve_connections(listener_descriptor, handle_request, stop_token);
  close(listener_descriptor);
}

}  // namespace fivefold
