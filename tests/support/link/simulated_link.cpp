#include "tests/support/link/simulated_link.hpp"

namespace fivefold::test {

void SimulatedLink::send_datagram(const Bytes& bytes, Time now) {
  const std::size_t size = bytes.size() + datagram_overhead_bytes;
  bytes_sent += size;
  if (bits_per_second > 0) {
    if (transmit_end_time_ - now > std::chrono::milliseconds(500)) return;
    const std::chrono::duration<double> transmit_duration(static_cast<double>(size * 8) /
                                                          bits_per_second);
    now = transmit_end_time_ =
        std::max(transmit_end_time_, now) + std::chrono::duration_cast<Duration>(transmit_duration);
  }
  for (const Time arrival_time : impairment_model_.sample_arrival_times(impairments, size, now))
    in_flight_datagrams_.emplace(arrival_time, bytes);
}

std::vector<Bytes> SimulatedLink::receive_datagrams(Time now) {
  std::vector<Bytes> datagrams;
  while (!in_flight_datagrams_.empty() && in_flight_datagrams_.begin()->first <= now) {
    datagrams.push_back(
        std::move(in_flight_datagrams_.extract(in_flight_datagrams_.begin()).mapped()));
  }
  return datagrams;
}

}  // namespace fivefold::test
