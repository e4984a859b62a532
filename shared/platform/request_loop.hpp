// A single-threaded TCP server for one HTTP request per connection.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

namespace fivefold {

/// A connection beyond this limit, or beyond half of RLIMIT_NOFILE, closes the oldest one.
inline constexpr std::size_t max_http_connection_count = 512;
/// A longer request head is truncated before it is passed to the handler.
inline constexpr std::size_t max_request_head_bytes = 8192;
/// Every connection is closed this long after it was accepted.
inline constexpr std::chrono::seconds http_connection_timeout{5};

/// Maps a request line and its headers to the complete response.
using RequestHandler = std::function<std::string(const std::string& request_head)>;

/// Takes ownership of `listener_descriptor`, a bound TCP socket, and serves its connections until
/// `stop_token` is signaled. Never blocks on one connection.
void run_request_loop(int listener_descriptor, const RequestHandler& handle_request,
                      const std::stop_token& stop_token);

}  // namespace fivefold
