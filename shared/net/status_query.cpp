#include "shared/net/status_query.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "shared/net/sodium_init.hpp"

namespace fivefold::net {
namespace {

// The header is an 8-byte magic followed by a random token, which the response echoes. To ENet, the
// first two bytes set the "compressed" flag, which the datagrams of a connection never have.
using StatusMagic = std::array<std::uint8_t, 8>;
constexpr StatusMagic request_magic{0xFF, 0xFF, 'F', 'I', 'V', 'E', 1, '?'};
constexpr StatusMagic response_magic{0xFF, 0xFF, 'F', 'I', 'V', 'E', 1, '!'};

bool has_prefix(ByteSpan bytes, ByteSpan prefix) {
  return bytes.size() >= prefix.size() && std::ranges::equal(bytes.first(prefix.size()), prefix);
}

}  // namespace

bool is_status_request(ByteSpan datagram) {
  return datagram.size() >= status_request_bytes && has_prefix(datagram, request_magic);
}

Bytes make_status_response(ByteSpan request, ByteSpan payload) {
  assert(is_status_request(request) && payload.size() <= max_status_payload_bytes);
  Bytes response(request.begin(), request.begin() + status_header_bytes + payload.size());
  std::ranges::copy(response_magic, response.begin());
  std::ranges::copy(payload, response.begin() + status_header_bytes);
  return response;
}

StatusQuery::StatusQuery() : request_(status_request_bytes) {
  initialize_sodium();
  randombytes_buf(request_.data(), status_header_bytes);
  std::ranges::copy(request_magic, request_.begin());
}

void StatusQuery::send_request(SocketAddress server_address) {
  socket_.send_to(server_address, request_);
}

std::vector<StatusResponse> StatusQuery::receive_responses(Duration timeout) {
  constexpr int max_datagram_count = 256;
  const Bytes header = make_status_response(request_, {});
  std::vector<StatusResponse> responses;
  for (int count = 0; count < max_datagram_count; ++count) {
    const auto datagram = socket_.receive_datagram(count == 0 ? timeout : Duration{});
    if (!datagram) break;
    if (!has_prefix(datagram->bytes, header)) continue;
    responses.push_back({datagram->path.remote_address,
                         {datagram->bytes.begin() + status_header_bytes, datagram->bytes.end()}});
  }
  return responses;
}

std::optional<Bytes> query_server_status(AddressResolver resolver, Duration timeout) {
  constexpr Duration retry_interval = std::chrono::milliseconds(400);
  constexpr Duration poll_interval = std::chrono::milliseconds(5);
  StatusQuery query;
  std::map<SocketAddress, Time> next_request_times;
  for (Time now = Clock::now(), deadline = now + timeout; now < deadline; now = Clock::now()) {
    if (resolver.has_pending_lookup()) deadline = now + timeout;
    for (const SocketAddress& address : resolver.poll_addresses()) {
      if (now < next_request_times[address]) continue;
      query.send_request(address);
      next_request_times[address] = now + retry_interval;
    }
    if (next_request_times.empty() && !resolver.has_pending_lookup())
      throw UserError(resolver.get_error().value());
    auto responses = query.receive_responses(poll_interval);
    if (!responses.empty()) return std::move(responses.front().payload);
  }
  return std::nullopt;
}

}  // namespace fivefold::net
