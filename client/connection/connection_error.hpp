// The reason that a connection ended, with a message and a hint for the player.
#pragma once

#include <cstdint>
#include <string>

#include "shared/core/error.hpp"
#include "shared/net/invite.hpp"
#include "shared/net/secure_endpoint.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold {

enum class ConnectionErrorKind : std::uint8_t {
  user_quit,
  invalid_address,
  no_response,
  connection_lost,
  version_mismatch,
  key_changed,
  server_not_authentic,  ///< It has another key than the invite, or does not know the credential.
  invalid_known_servers_file,
  protocol_violation,
  wrong_password,
  invite_required,
  server_full,
  banned,
  kicked,
  session_replaced,
  server_stopped,
  rejected,
};

struct ConnectionError {
  ConnectionErrorKind kind{};
  std::string message;  ///< The cause: one or two sentences on one line.
  std::string hint;     ///< The suggested fix; may be empty.

  /// Formats the cause and the hint of `error` as sentences.
  static ConnectionError from_user_error(ConnectionErrorKind kind, const UserError& error);
  static ConnectionError from_disconnect_message(
      const protocol::DisconnectMessage& disconnect_message);
  static ConnectionError make_no_response(const net::ServerTarget& server);
  static ConnectionError make_connection_lost(const net::ServerTarget& server);
  static ConnectionError make_version_mismatch(const net::PeerVersion& server_version,
                                               const net::PeerVersion& local_version);
  static ConnectionError make_key_changed(const net::ServerTarget& server,
                                          const net::CryptoKey& known_key,
                                          const net::CryptoKey& offered_key);
  static ConnectionError make_invite_key_mismatch(net::SocketAddress address);
  static ConnectionError make_missing_server_proof(const net::ServerTarget& server);
  /// `description` completes the sentence "The server sent ...".
  static ConnectionError make_protocol_violation(std::string_view description);
};

}  // namespace fivefold
