// Messages of the reliable channel, and the response to a status query.
#pragma once

#include <array>
#include <expected>
#include <string>
#include <variant>
#include <vector>

#include "shared/game_state/input.hpp"
#include "shared/game_state/match.hpp"
#include "shared/protocol/decode_error.hpp"
#include "shared/protocol/match_description.hpp"
#include "shared/protocol/packet_limits.hpp"

namespace fivefold::protocol {

/// Increment on any change to the wire format or to the rules keys, which clients also parse. The
/// endpoints compare versions before sending any message.
inline constexpr std::uint16_t protocol_version = 3;

/// Text is sanitized and truncated to these lengths, in code points, when encoded.
inline constexpr int max_release_length = 16;
inline constexpr int max_reason_length = 300;

inline constexpr std::size_t max_best_run_count = 10;
inline constexpr std::size_t max_client_message_bytes = 1024;
inline constexpr std::size_t max_server_message_bytes = 120 * 1024;
/// A DescriptionChunkMessage of this size fits in one datagram.
inline constexpr std::size_t max_chunk_bytes = max_datagram_bytes;

/// A public share or a confirmation tag of the CPace key exchange.
using KeyExchangeValue = std::array<std::uint8_t, 32>;

enum class CredentialKind : std::uint8_t { none, password, invite };

/// Returns the CPace channel identifier for `credential`.
constexpr std::string_view get_channel_id(CredentialKind credential) {
  return credential == CredentialKind::invite ? "fivefold invite" : "fivefold password";
}

/// A client's first message.
struct JoinRequestMessage {
  std::string name;
  CredentialKind credential = CredentialKind::none;
  KeyExchangeValue share{};  ///< Not sent if `credential` is `none`.
  bool operator==(const JoinRequestMessage&) const = default;
};

/// The response to a join request, if the server requires a credential.
struct CredentialChallengeMessage {
  KeyExchangeValue share{};
  bool operator==(const CredentialChallengeMessage&) const = default;
};

/// Proves knowledge of the credential. The client sends it after the challenge; if it is correct,
/// the server sends its own.
struct CredentialProofMessage {
  KeyExchangeValue tag{};
  bool operator==(const CredentialProofMessage&) const = default;
};

struct ChatRequestMessage {
  std::string text;
  bool operator==(const ChatRequestMessage&) const = default;
};

/// Announces a deliberate disconnect, so the server does not reserve the player slot.
struct QuitMessage {
  bool operator==(const QuitMessage&) const = default;
};

using ClientMessage = std::variant<JoinRequestMessage, PlayerCommand, ChatRequestMessage,
                                   QuitMessage, CredentialProofMessage>;

enum class DisconnectReason : std::uint8_t {
  wrong_password,
  invite_required,  ///< The client has no invite, or one that is no longer valid.
  too_many_attempts,
  server_full,
  banned,
  kicked,
  session_replaced,  ///< The same identity joined on another connection.
  server_shutdown,
  malformed_message,
  backlog_overflow,  ///< Too much data was left unacknowledged by the client.
};

/// Rejects a join request or ends a connection.
struct DisconnectMessage {
  DisconnectReason reason{};
  std::string text;
  bool operator==(const DisconnectMessage&) const = default;
};

/// Accepts a join request. Sent again whenever the server changes its rules or arena.
struct JoinAcceptedMessage {
  std::uint8_t epoch = 0;  ///< Differs from the previous epoch, to identify stale packets.
  PlayerId player_id = 0;
  std::string server_name;
  /// The size of the compressed MatchDescription, which follows in DescriptionChunkMessages.
  std::size_t description_bytes = 0;
  bool operator==(const JoinAcceptedMessage&) const = default;
};

struct DescriptionChunkMessage {
  Bytes bytes;
  bool operator==(const DescriptionChunkMessage&) const = default;
};

struct ChatMessage {
  PlayerId player_id = invalid_player_id;  ///< `invalid_player_id` denotes the server.
  std::string name;
  std::string text;
  bool operator==(const ChatMessage&) const = default;
};

/// Sent when a run ends. Lists that exceed their limits are truncated when encoded.
struct MatchResultsMessage {
  MatchResults results;
  std::vector<RunRecord> best_runs;  ///< The server's leaderboard.
  bool operator==(const MatchResultsMessage&) const = default;
};

using ServerMessage =
    std::variant<DisconnectMessage, JoinAcceptedMessage, ChatMessage, MatchResultsMessage,
                 DescriptionChunkMessage, CredentialChallengeMessage, CredentialProofMessage>;

/// Response to a status query. Encodes to at most 624 bytes.
struct ServerStatusMessage {
  std::uint16_t version = protocol::protocol_version;
  std::string release;  ///< Release version of the server program.
  std::string name;
  std::string mode;
  std::string map;
  MatchPhase phase{};
  int player_count = 0;
  int max_player_count = 0;
  bool has_password = false;
  Tick elapsed_ticks = 0;
  std::uint32_t enemy_count = 0;
  bool operator==(const ServerStatusMessage&) const = default;
};

Bytes encode_message(ClientMessage message);
Bytes encode_message(ServerMessage message);
Bytes encode_message(ServerStatusMessage status);

std::expected<ClientMessage, DecodeError> decode_client_message(ByteSpan bytes);
std::expected<ServerMessage, DecodeError> decode_server_message(ByteSpan bytes);
std::expected<ServerStatusMessage, DecodeError> decode_status(ByteSpan bytes);

}  // namespace fivefold::protocol
