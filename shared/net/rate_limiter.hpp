// Token bucket rate limiters. The caller supplies the current time.
#pragma once

#include <algorithm>
#include <array>

#include "shared/core/time.hpp"
#include "shared/net/ip_address.hpp"

namespace fivefold::net {

/// Token bucket that holds `burst_size` tokens and gains one every `refill_interval`. Implemented
/// as the generic cell rate algorithm (GCRA).
class RateLimiter {
 public:
  RateLimiter() = default;
  RateLimiter(int burst_size, Duration refill_interval)
      : burst_tolerance_((burst_size - 1) * refill_interval), refill_interval_(refill_interval) {}

  bool can_acquire(Time now) const { return bucket_full_time_ <= now + burst_tolerance_; }

  /// Consumes one token. Returns false if none is available.
  bool try_acquire(Time now) {
    if (!can_acquire(now)) return false;
    bucket_full_time_ = std::max(bucket_full_time_, now) + refill_interval_;
    return true;
  }

 private:
  Duration burst_tolerance_{};
  Duration refill_interval_{};
  Time bucket_full_time_{};
};

/// Rate limiting in constant memory for each get_subscriber_prefix(). Prefixes with the same hash
/// share a RateLimiter.
class PerIpRateLimiter {
 public:
  explicit PerIpRateLimiter(RateLimiter prototype) { limiters_.fill(prototype); }

  RateLimiter& operator[](IpAddress ip) {
    constexpr std::uint64_t fibonacci_hash_multiplier = 0x9E3779B97F4A7C15;
    std::uint64_t hash = 0;
    for (const std::uint8_t byte : get_subscriber_prefix(ip).bytes)
      hash = (hash + byte) * fibonacci_hash_multiplier;
    return limiters_[hash >> (64 - hash_bits)];
  }

 private:
  static constexpr int hash_bits = 10;
  std::array<RateLimiter, 1 << hash_bits> limiters_;
};

}  // namespace fivefold::net
