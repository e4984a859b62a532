#include "client/connection/server_connection.hpp"

#include <cassert>
#include <format>
#include <utility>

#include <spdlog/spdlog.h>

#include "client/connection/known_servers.hpp"
#include "shared/core/error.hpp"
#include "shared/core/overloaded.hpp"
#include "shared/net/enet_transport.hpp"
#include "shared/platform/program_entry.hpp"
#include "shared/protocol/password.hpp"

namespace fivefold {
namespace {

using namespace std::chrono_literals;

/// Applies until the server first responds.
constexpr Duration connect_timeout = 10s;
/// Applies from then until the first join completes. Like `reconnect_timeout`, it restarts whenever
/// the download progresses.
constexpr Duration join_progress_timeout = 60s;
/// Equals the time for which the bundled rules reserve a player slot.
constexpr Duration reconnect_timeout = 120s;
constexpr std::size_t max_unread_chat_count = 256;

net::PeerVersion get_local_version() {
  return {protocol::protocol_version, std::string(get_version())};
}

}  // namespace

JoinedMatch::JoinedMatch(protocol::JoinAcceptedMessage message,
                         protocol::MatchDescription match_description)
    : join_accepted(std::move(message)),
      description(std::move(match_description)),
      rules(std::make_shared<const Rules>(parse_rules(description.rules_layers))),
      arena(std::make_shared<const Arena>(description.arena)),
      receiver(rules, join_accepted.epoch) {}

ServerConnection::ServerConnection(JoinOptions options)
    : ServerConnection(std::move(options), net::open_client_transport()) {}

ServerConnection::ServerConnection(JoinOptions options, std::unique_ptr<net::Transport> transport)
    : options_(std::move(options)),
      transport_(std::move(transport)),
      endpoint_(*transport_, net::EndpointRole::client, options_.identity, get_local_version()) {
  start_joining();
}

ServerConnection::~ServerConnection() { leave_server(); }

void ServerConnection::start_joining() {
  state_ = ConnectionState::joining;
  last_progress_time_.reset();
  ConnectionErrorKind error_kind = ConnectionErrorKind::invalid_address;
  try {
    target_ = net::parse_server_target(options_.address);
    if (target_.invite) {
      trusted_key_ = target_.invite->server_key;
      prover_.emplace(protocol::CredentialKind::invite, target_.invite->token);
    } else {
      error_kind = ConnectionErrorKind::wrong_password;
      const std::string password = protocol::parse_password(options_.password);
      prover_.emplace(
          password.empty() ? protocol::CredentialKind::none : protocol::CredentialKind::password,
          as_byte_span(password));
    }
    error_kind = ConnectionErrorKind::invalid_known_servers_file;
    if (!trusted_key_ && !options_.known_servers_file.empty())
      trusted_key_ = find_known_key(options_.known_servers_file, target_.addresses.front());
    dialer_.emplace(endpoint_, target_.addresses);
  } catch (const UserError& error) {
    end_with_error(ConnectionError::from_user_error(error_kind, error));
  }
}

void ServerConnection::update_connection(Time now) {
  const Duration time_since_last_update = now - std::exchange(now_, now);
  if (time_since_last_update > net::server_idle_timeout) {
    // This process was suspended for so long that the server has timed out the connection. Packets
    // still queued in the socket would delay the local timeout, so close the connection now. The
    // suspension does not count toward a timeout.
    if (last_progress_time_) *last_progress_time_ += time_since_last_update;
    if (peer_) handle_connection_loss();
  }
  for (const net::ConnectionEvent& event : endpoint_.poll_events(now)) {
    if (event.peer == peer_) {
      handle_connection_event(event);
    } else if (dialer_ && dialer_->handle_event(event)) {
      send_join_request(event);
    }
  }
  if (state_ == ConnectionState::joining || state_ == ConnectionState::reconnecting) {
    attempt_connection();
  }
  transport_->flush_packets();
  measure_bandwidth();
}

void ServerConnection::attempt_connection() {
  if (!last_progress_time_) last_progress_time_ = now_;
  if (!peer_) {
    if (prover_->has_reached_proof_limit())
      return end_with_error(ConnectionError::make_missing_server_proof(target_));
    dialer_->update_attempts(now_, trusted_key_);
    if (dialer_->has_failed()) return end_with_error(make_dial_error());
  }
  // A response from an address that was then rejected does not extend the timeout.
  has_server_responded_ = peer_ || (!dialer_->get_rejection() &&
                                    (has_server_responded_ || dialer_->is_server_responding()));
  const Duration initial_timeout = has_server_responded_ ? join_progress_timeout : connect_timeout;
  if (now_ - *last_progress_time_ >
      (state_ == ConnectionState::joining ? initial_timeout : reconnect_timeout))
    end_with_error(make_dial_error());
}

ConnectionError ServerConnection::make_dial_error() {
  const std::optional<net::ConnectionEvent>& rejection = dialer_->get_rejection();
  if (!rejection && dialer_->has_failed()) {
    return ConnectionError::from_user_error(ConnectionErrorKind::invalid_address,
                                            dialer_->get_lookup_error().value());
  }
  // Another key at only some of an invite's addresses indicates an unrelated server.
  if (!rejection || (target_.invite && !dialer_->has_failed() &&
                     rejection->kind == net::ConnectionEventKind::key_mismatch)) {
    return state_ == ConnectionState::joining ? ConnectionError::make_no_response(target_)
                                              : ConnectionError::make_connection_lost(target_);
  }
  if (rejection->kind == net::ConnectionEventKind::version_mismatch)
    return ConnectionError::make_version_mismatch(rejection->version, get_local_version());
  if (rejection->kind != net::ConnectionEventKind::key_mismatch)
    return ConnectionError::make_protocol_violation("an invalid handshake");
  if (target_.invite) return ConnectionError::make_invite_key_mismatch(rejection->address);
  offered_key_ = rejection->public_key;
  return ConnectionError::make_key_changed(target_, trusted_key_.value(), offered_key_);
}

void ServerConnection::handle_connection_event(const net::ConnectionEvent& event) {
  if (event.kind != net::ConnectionEventKind::received) return handle_connection_loss();
  if (event.channel == net::TransportChannel::reliable) return handle_message(event.bytes);
  if (state_ == ConnectionState::joined &&
      joined_match_->receiver.receive_packet(event.bytes) == protocol::ReceiveResult::malformed)
    end_with_error(ConnectionError::make_protocol_violation("a malformed snapshot"));
}

void ServerConnection::send_join_request(const net::ConnectionEvent& established_event) {
  peer_ = established_event.peer;
  offered_key_ = established_event.public_key;
  endpoint_.send_packet(*peer_, net::TransportChannel::reliable,
                        protocol::encode_message(prover_->make_join_request(
                            options_.name, established_event.handshake_hash)));
}

void ServerConnection::pin_offered_key() {
  trusted_key_ = offered_key_;
  if (options_.known_servers_file.empty()) return;
  try {
    save_known_key(options_.known_servers_file, target_.addresses.front(), offered_key_);
  } catch (const UserError& error) {
    spdlog::warn("Cannot save the server's key: {}", error.what());
  }
}

void ServerConnection::trust_new_key() {
  assert(state_ == ConnectionState::ended && error_.kind == ConnectionErrorKind::key_changed);
  pin_offered_key();
  start_joining();
}

void ServerConnection::handle_message(ByteSpan bytes) {
  auto message = protocol::decode_server_message(bytes);
  if (!message)
    return end_with_error(ConnectionError::make_protocol_violation("a malformed message"));
  const Overloaded message_handler{
      [&](protocol::JoinAcceptedMessage& join_accepted) {
        handle_join_accepted(std::move(join_accepted));
      },
      [&](protocol::DescriptionChunkMessage& chunk) { handle_description_chunk(chunk.bytes); },
      [&](protocol::CredentialChallengeMessage& challenge) {
        const auto proof = prover_->compute_proof(challenge);
        if (!proof)
          return end_with_error(ConnectionError::make_protocol_violation("an invalid challenge"));
        endpoint_.send_packet(*peer_, net::TransportChannel::reliable,
                              protocol::encode_message(protocol::ClientMessage(*proof)));
      },
      [&](protocol::CredentialProofMessage& proof) {
        if (!prover_->verify_server(proof))
          return end_with_error(ConnectionError::make_missing_server_proof(target_));
        if (!trusted_key_) pin_offered_key();
      },
      [&](protocol::ChatMessage& chat_message) { add_chat_message(std::move(chat_message)); },
      [&](protocol::MatchResultsMessage& match_results) {
        match_results_ = std::move(match_results);
      },
      [&](protocol::DisconnectMessage& disconnect_message) {
        if (disconnect_message.reason == protocol::DisconnectReason::backlog_overflow)
          return handle_connection_loss();
        end_with_error(ConnectionError::from_disconnect_message(disconnect_message));
      },
  };
  std::visit(message_handler, *message);
}

void ServerConnection::handle_join_accepted(protocol::JoinAcceptedMessage join_accepted) {
  if (!join_accepted_limiter_.try_acquire(now_))
    return end_with_error(
        ConnectionError::make_protocol_violation("too many match changes in a short time"));
  if (prover_->is_awaiting_server_proof())
    return end_with_error(ConnectionError::make_missing_server_proof(target_));
  // Save the key only of a server that proved the password or was given none, so that an impostor
  // is not remembered.
  const bool is_password_unused =
      prover_->get_kind() == protocol::CredentialKind::password && !prover_->has_verified_server();
  if (!trusted_key_ && !is_password_unused) pin_offered_key();
  trusted_key_ = offered_key_;
  if (is_password_unused && join_count_ == 0) {
    spdlog::warn("{} did not ask for the password", net::to_string(target_));
    add_chat_message(
        {.name = "Fivefold", .text = "This server has no password, so yours was not used."});
  }
  download_ = {std::move(join_accepted)};
}

void ServerConnection::handle_description_chunk(ByteSpan chunk) {
  if (!download_ ||
      download_->bytes.size() + chunk.size() > download_->join_accepted.description_bytes)
    return end_with_error(ConnectionError::make_protocol_violation("an unexpected chunk"));
  download_->bytes.append_range(chunk);
  if (download_->bytes.size() > max_downloaded_bytes_) {
    max_downloaded_bytes_ = download_->bytes.size();
    if (state_ != ConnectionState::joined) last_progress_time_ = now_;
  }
  if (download_->bytes.size() < download_->join_accepted.description_bytes) return;

  auto description = protocol::decompress_match_description(download_->bytes);
  if (!description)
    return end_with_error(
        ConnectionError::make_protocol_violation("a malformed match description"));
  try {
    joined_match_ =
        std::make_unique<JoinedMatch>(download_->join_accepted, std::move(*description));
  } catch (const UserError& error) {
    return end_with_error(ConnectionError::make_protocol_violation(
        std::format("invalid rules or an invalid arena ({})", error.what())));
  }
  ++join_count_;
  state_ = ConnectionState::joined;
  last_progress_time_.reset();
  download_.reset();
  max_downloaded_bytes_ = 0;
}

std::optional<float> ServerConnection::get_download_progress() const {
  return download_.transform([](const DescriptionDownload& download) {
    return static_cast<float>(download.bytes.size()) /
           static_cast<float>(download.join_accepted.description_bytes);
  });
}

void ServerConnection::add_chat_message(protocol::ChatMessage chat_message) {
  if (unread_chat_messages_.size() == max_unread_chat_count)
    unread_chat_messages_.erase(unread_chat_messages_.begin());
  unread_chat_messages_.push_back(std::move(chat_message));
}

void ServerConnection::handle_connection_loss() {
  close_connection();
  if (state_ != ConnectionState::joined) return;
  state_ = ConnectionState::reconnecting;
  ++statistics_.outage_count;
}

void ServerConnection::close_connection() {
  download_.reset();
  if (peer_) endpoint_.close_connection(*std::exchange(peer_, std::nullopt));
}

void ServerConnection::end_with_error(ConnectionError error) {
  close_connection();
  dialer_.reset();
  state_ = ConnectionState::ended;
  error_ = std::move(error);
}

void ServerConnection::leave_server() {
  if (state_ == ConnectionState::ended) return;
  // The server allocates a player slot on the join request, so send QuitMessage even if
  // JoinAcceptedMessage has not arrived.
  if (peer_)
    endpoint_.send_packet(*peer_, net::TransportChannel::reliable,
                          protocol::encode_message(protocol::QuitMessage{}));
  end_with_error({ConnectionErrorKind::user_quit, "You left the game."});
  transport_->flush_packets();
}

void ServerConnection::send_message(const protocol::ClientMessage& message) {
  if (state_ != ConnectionState::joined) return;
  endpoint_.send_packet(*peer_, net::TransportChannel::reliable, protocol::encode_message(message));
  transport_->flush_packets();
}

void ServerConnection::send_datagram(ByteSpan bytes) {
  if (state_ != ConnectionState::joined) return;
  endpoint_.send_packet(*peer_, net::TransportChannel::unreliable, bytes);
  transport_->flush_packets();
}

std::vector<protocol::ChatMessage> ServerConnection::take_chat_messages() {
  return std::exchange(unread_chat_messages_, {});
}

std::optional<protocol::MatchResultsMessage> ServerConnection::take_match_results() {
  return std::exchange(match_results_, std::nullopt);
}

void ServerConnection::measure_bandwidth() {
  if (now_ - last_measurement_time_ < 1s) return;
  const float elapsed_seconds =
      std::chrono::duration<float>(now_ - std::exchange(last_measurement_time_, now_)).count();
  const net::TrafficCounters total_traffic = transport_->get_traffic();
  statistics_.downstream_bps =
      8 * static_cast<float>(total_traffic.received_bytes - last_measured_traffic_.received_bytes) /
      elapsed_seconds;
  statistics_.upstream_bps =
      8 * static_cast<float>(total_traffic.sent_bytes - last_measured_traffic_.sent_bytes) /
      elapsed_seconds;
  last_measured_traffic_ = total_traffic;
}

ConnectionStatistics ServerConnection::get_statistics() const {
  ConnectionStatistics statistics = statistics_;
  if (joined_match_) statistics.packet_loss = joined_match_->receiver.get_loss_fraction();
  if (!peer_) return statistics;
  const net::ConnectionQuality quality = endpoint_.get_quality(*peer_);
  statistics.round_trip_time = quality.round_trip_time;
  statistics.time_since_last_packet = quality.idle_duration;
  return statistics;
}

}  // namespace fivefold
