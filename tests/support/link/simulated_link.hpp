// One direction of an impaired link, for testing replication without a transport or encryption.
#pragma once

#include <map>

#include "shared/net/transport.hpp"
#include "tests/support/network/impairments.hpp"

namespace fivefold::test {

/// Maximum overhead per datagram of ENet headers and encryption.
inline constexpr std::size_t datagram_overhead_bytes = 30;

/// Returns the time of `tick` on a server that runs at the nominal tick rate.
inline Time tick_to_time(double tick) {
  return Time{} + std::chrono::duration_cast<Duration>(
                      std::chrono::duration<double>(tick / ticks_per_second));
}

class SimulatedLink {
 public:
  SimulatedLink(const LinkImpairments& initial_impairments, std::uint64_t seed)
      : impairments(initial_impairments), impairment_model_(Random(seed)) {}

  void send_datagram(const Bytes& bytes, Time now);
  /// Returns the datagrams that have arrived by `now`, in order of arrival.
  std::vector<Bytes> receive_datagrams(Time now);

  LinkImpairments impairments;
  /// Bandwidth limit; 0 is unlimited. Datagrams are dropped above 500 ms of queueing delay.
  double bits_per_second = 0;
  std::size_t bytes_sent = 0;  ///< Includes overhead and lost datagrams.

 private:
  ImpairmentModel impairment_model_;
  Time transmit_end_time_{};
  std::multimap<Time, Bytes> in_flight_datagrams_;
};

}  // namespace fivefold::test
