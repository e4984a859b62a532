#include "client/connection/server_dialer.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace fivefold {

void ServerDialer::update_attempts(Time now, const std::optional<net::CryptoKey>& expected_key) {
  constexpr Duration retry_interval = std::chrono::milliseconds(500);
  constexpr Duration lookup_interval = std::chrono::seconds(2);
  const std::vector<net::SocketAddress> addresses = resolver_.poll_addresses();
  std::erase_if(attempts_, [&](const auto& entry) {
    const auto& [address, attempt] = entry;
    const bool is_obsolete = !std::ranges::contains(addresses, address);
    if (is_obsolete && attempt.peer) endpoint_.close_connection(*attempt.peer);
    return is_obsolete;
  });
  for (const net::SocketAddress& address : addresses) {
    DialAttempt& attempt = attempts_[address];
    if (attempt.is_rejected || attempt.peer || now < attempt.retry_time) continue;
    attempt = {endpoint_.connect_to_server(address, now, expected_key), now + retry_interval};
  }
  has_failed_ = !resolver_.has_pending_lookup() &&
                std::ranges::all_of(attempts_ | std::views::values, &DialAttempt::is_rejected);

  if (!next_lookup_time_) next_lookup_time_ = now + lookup_interval;
  if (now < *next_lookup_time_) return;
  next_lookup_time_ = now + lookup_interval;
  resolver_.start_lookups();
}

bool ServerDialer::handle_event(const net::ConnectionEvent& event) {
  using enum net::ConnectionEventKind;
  const auto it = attempts_.find(event.address);
  if (it == attempts_.end() || it->second.peer != event.peer) return false;
  it->second.peer.reset();
  if (event.kind == established) {
    cancel_attempts();
    rejection_.reset();
  } else if (event.kind != closed && event.kind != timed_out) {
    it->second.is_rejected = true;
    rejection_ = event;
  }
  return event.kind == established;
}

bool ServerDialer::is_server_responding() const {
  return std::ranges::any_of(attempts_ | std::views::values, [&](const DialAttempt& attempt) {
    return attempt.peer && endpoint_.is_handshake_in_progress(*attempt.peer);
  });
}

void ServerDialer::cancel_attempts() {
  for (DialAttempt& attempt : attempts_ | std::views::values) {
    if (attempt.peer) endpoint_.close_connection(*std::exchange(attempt.peer, std::nullopt));
    attempt.is_rejected = false;
  }
}

}  // namespace fivefold
