// The client's connection to a server: joining, automatic reconnection and message exchange.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/connection/connection_error.hpp"
#include "client/connection/credential_prover.hpp"
#include "client/connection/server_dialer.hpp"
#include "shared/arena/arena.hpp"
#include "shared/net/secure_endpoint.hpp"
#include "shared/protocol/messages.hpp"
#include "shared/protocol/snapshot_receiver.hpp"

namespace fivefold {

struct JoinOptions {
  std::string address;  ///< HOST[:PORT] or an invite; unparsed user input.
  std::string name;
  std::string password;  ///< Unparsed user input. Not used with an invite.
  net::Identity identity;
  /// The file of pinned server keys. If empty, the first key received is trusted and is not saved.
  /// An invite carries its own key, and does not use the file.
  std::filesystem::path known_servers_file;
};

enum class ConnectionState : std::uint8_t { joining, joined, reconnecting, ended };

/// The state created from a JoinAcceptedMessage. Each reconnection and each change of mode or map
/// creates a new instance.
struct JoinedMatch {
  /// Throws a UserError if the rules or the arena in `match_description` are invalid.
  JoinedMatch(protocol::JoinAcceptedMessage message, protocol::MatchDescription match_description);

  protocol::JoinAcceptedMessage join_accepted;
  protocol::MatchDescription description;
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const Arena> arena;
  protocol::SnapshotReceiver receiver;
};

struct ConnectionStatistics {
  Duration round_trip_time{};
  float packet_loss = 0;     ///< Recent downstream loss fraction, 0 to 1.
  float downstream_bps = 0;  ///< UDP payload in bits per second, averaged over 1 s.
  float upstream_bps = 0;
  Duration time_since_last_packet{};  ///< Since the last packet from the server.
  int outage_count = 0;               ///< The number of connection losses after joining.
};

/// Never blocks. Errors caused by the address or the server are reported by get_error(), not
/// thrown.
class ServerConnection {
 public:
  /// Connects over UDP.
  explicit ServerConnection(JoinOptions options);
  ServerConnection(JoinOptions options, std::unique_ptr<net::Transport> transport);
  ServerConnection(const ServerConnection&) = delete;
  ServerConnection& operator=(const ServerConnection&) = delete;
  /// Calls leave_server().
  ~ServerConnection();

  /// Processes network events and passes snapshots to the joined match's `receiver`. Call it every
  /// frame, including while loading: the server times out a client after `net::server_idle_timeout`
  /// (8 s).
  void update_connection(Time now);

  ConnectionState get_state() const { return state_; }
  /// Returns the reason for the disconnection. Valid once the state is `ended`.
  const ConnectionError& get_error() const { return error_; }
  /// Saves the offered key and joins again. Call it only after a `key_changed` error.
  void trust_new_key();
  /// Asks the server to release the player slot immediately, and ends the connection.
  void leave_server();

  /// Returns the most recently joined match, even while reconnecting or after the connection has
  /// ended. Returns nullptr before the first join.
  JoinedMatch* get_joined_match() { return joined_match_.get(); }
  /// Returns the number of accepted joins. A change indicates a new JoinedMatch.
  int get_join_count() const { return join_count_; }

  /// While the rules and the arena are downloading, returns the fraction received, from 0 to 1.
  std::optional<float> get_download_progress() const;

  /// Both functions send immediately, and do nothing unless the state is `joined`.
  void send_message(const protocol::ClientMessage& message);
  void send_datagram(ByteSpan bytes);

  /// Both functions return what was received since their previous call.
  std::vector<protocol::ChatMessage> take_chat_messages();
  std::optional<protocol::MatchResultsMessage> take_match_results();

  ConnectionStatistics get_statistics() const;

 private:
  struct DescriptionDownload {
    protocol::JoinAcceptedMessage join_accepted;
    Bytes bytes;
  };

  void start_joining();
  void attempt_connection();
  ConnectionError make_dial_error();
  void handle_connection_event(const net::ConnectionEvent& event);
  void send_join_request(const net::ConnectionEvent& established_event);
  void pin_offered_key();
  void handle_message(ByteSpan bytes);
  void handle_join_accepted(protocol::JoinAcceptedMessage join_accepted);
  void handle_description_chunk(ByteSpan chunk);
  void add_chat_message(protocol::ChatMessage chat_message);
  void handle_connection_loss();
  void close_connection();
  void end_with_error(ConnectionError error);
  void measure_bandwidth();

  JoinOptions options_;
  std::unique_ptr<net::Transport> transport_;
  net::SecureEndpoint endpoint_;
  ConnectionState state_{};
  ConnectionError error_;
  Time now_{};

  net::ServerTarget target_;
  std::optional<ServerDialer> dialer_;
  std::optional<CredentialProver> prover_;
  std::optional<net::CryptoKey> trusted_key_;
  net::CryptoKey offered_key_{};
  std::optional<net::PeerId> peer_;  ///< The established connection, if any.
  /// The start of the current join or reconnection, or its latest progress.
  std::optional<Time> last_progress_time_;
  bool has_server_responded_ = false;

  std::optional<DescriptionDownload> download_;
  /// The most bytes that any download has reached since the last one completed. A download that
  /// restarts makes no progress until it exceeds this.
  std::size_t max_downloaded_bytes_ = 0;
  std::unique_ptr<JoinedMatch> joined_match_;
  int join_count_ = 0;
  /// Bounds the CPU time that a server can make the client spend on parsing rules and arenas.
  net::RateLimiter join_accepted_limiter_{16, std::chrono::milliseconds(250)};
  std::vector<protocol::ChatMessage> unread_chat_messages_;
  std::optional<protocol::MatchResultsMessage> match_results_;

  ConnectionStatistics statistics_;
  Time last_measurement_time_{};
  net::TrafficCounters last_measured_traffic_;
};

}  // namespace fivefold
