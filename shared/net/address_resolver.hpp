// Resolves a server's addresses without blocking.
#pragma once

#include <expected>
#include <future>
#include <optional>
#include <vector>

#include "shared/core/error.hpp"
#include "shared/net/address.hpp"

namespace fivefold::net {

/// The maximum number of addresses at which a client tries to reach one server.
inline constexpr std::size_t max_candidate_count = 16;

class AddressResolver {
 public:
  /// Calls start_lookups().
  explicit AddressResolver(const std::vector<HostAndPort>& hosts);

  /// Resolves each host again, unless its lookup is in progress. A name resolves on a detached
  /// thread, so that destroying the resolver does not block; an IP address resolves immediately.
  void start_lookups();
  /// Returns the distinct IPv4 and IPv6 addresses from each host's most recent successful lookup,
  /// at most `max_candidate_count`.
  std::vector<SocketAddress> poll_addresses();
  /// Returns true if poll_addresses() has not yet received the result of some lookup.
  bool has_pending_lookup() const;
  /// Returns the error of the most recent lookup that failed.
  const std::optional<UserError>& get_error() const { return error_; }

 private:
  using LookupResult = std::expected<std::vector<SocketAddress>, UserError>;

  struct HostLookup {
    HostAndPort host;
    std::future<LookupResult> pending_result;
    std::vector<SocketAddress> addresses;
  };

  /// Can block for seconds.
  static LookupResult resolve_host(const HostAndPort& host_and_port);

  std::vector<HostLookup> lookups_;
  std::optional<UserError> error_;
};

}  // namespace fivefold::net
