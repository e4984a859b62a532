#include "client/connection/connection_error.hpp"

#include <format>

#include "shared/core/text.hpp"

namespace fivefold {

ConnectionError ConnectionError::from_user_error(ConnectionErrorKind kind, const UserError& error) {
  const auto to_sentence = [](std::string_view text) {
    return text.empty() ? std::string() : capitalize_first(text) + ".";
  };
  return {kind, to_sentence(error.get_cause()), to_sentence(error.get_hint())};
}

ConnectionError ConnectionError::from_disconnect_message(
    const protocol::DisconnectMessage& disconnect_message) {
  using protocol::DisconnectReason;
  const std::string text = sanitize_text(disconnect_message.text, protocol::max_reason_length);
  const auto append_reason = [&](const std::string& summary) {
    const std::string sentence = text.empty() ? summary : summary + ": " + text;
    return std::string_view(".!?").contains(sentence.back()) ? sentence : sentence + ".";
  };
  switch (disconnect_message.reason) {
    case DisconnectReason::wrong_password:
      return {ConnectionErrorKind::wrong_password, text,
              "Ask the host for the password. It is case-sensitive."};
    case DisconnectReason::invite_required:
      return {ConnectionErrorKind::invite_required, text,
              "Ask the host for a new invite, and paste it instead of the address."};
    case DisconnectReason::too_many_attempts:
      return {ConnectionErrorKind::wrong_password, text, "Wait ten seconds, then try again."};
    case DisconnectReason::server_full:
      return {ConnectionErrorKind::server_full, text, "Try again after a player has left."};
    case DisconnectReason::banned:
      return {ConnectionErrorKind::banned, append_reason("You are banned from this server"),
              "Only the host can remove the ban."};
    case DisconnectReason::kicked:
      return {ConnectionErrorKind::kicked, append_reason("The host removed you from the game"),
              "You may join again."};
    case DisconnectReason::session_replaced:
      return {ConnectionErrorKind::session_replaced,
              "You joined from another window, which now controls your character.",
              "To play in two windows, use a different player name in each."};
    case DisconnectReason::server_shutdown:
      return {ConnectionErrorKind::server_stopped, "The server has stopped.",
              "Join again after it has restarted."};
    default:
      return {ConnectionErrorKind::rejected, append_reason("The server disconnected this client"),
              "Check that the game and the server are the same version."};
  }
}

ConnectionError ConnectionError::make_no_response(const net::ServerTarget& server) {
  return {
      ConnectionErrorKind::no_response, std::format("No response from {}.", net::to_string(server)),
      server.invite
          ? "Check that the host's game is still running. From outside the host's network, ask "
            "them whether it is open to the internet."
          : std::format("Check the address, that the server is running, and that UDP port {} (not "
                        "TCP) is open and forwarded to it.",
                        server.addresses.front().port)};
}

ConnectionError ConnectionError::make_connection_lost(const net::ServerTarget& server) {
  return {ConnectionErrorKind::connection_lost,
          std::format("The connection to {} was lost.", net::to_string(server)),
          "Check your network, then join again."};
}

ConnectionError ConnectionError::make_version_mismatch(const net::PeerVersion& server_version,
                                                       const net::PeerVersion& local_version) {
  return {ConnectionErrorKind::version_mismatch,
          std::format("The server runs Fivefold {} (protocol {}), and you run {} (protocol {}).",
                      server_version.release, server_version.protocol, local_version.release,
                      local_version.protocol),
          server_version.protocol > local_version.protocol ? "Update your game."
                                                           : "Ask the host to update."};
}

ConnectionError ConnectionError::make_key_changed(const net::ServerTarget& server,
                                                  const net::CryptoKey& known_key,
                                                  const net::CryptoKey& offered_key) {
  return {ConnectionErrorKind::key_changed,
          std::format("The key of {} has changed from {} to {}. Your password was not sent.",
                      net::to_string(server), net::format_fingerprint(known_key),
                      net::format_fingerprint(offered_key)),
          "The server was reinstalled, or another machine is impersonating it. Trust the new key "
          "only if the host confirms it."};
}

ConnectionError ConnectionError::make_invite_key_mismatch(net::SocketAddress address) {
  return {ConnectionErrorKind::server_not_authentic,
          std::format(
              "The server at {} has a different key than the invite, so nothing was sent to it.",
              net::to_string(address)),
          "Ask the host for a new invite."};
}

ConnectionError ConnectionError::make_missing_server_proof(const net::ServerTarget& server) {
  return {ConnectionErrorKind::server_not_authentic,
          std::format("The server at {} did not prove that it knows the {}.",
                      net::to_string(server), server.invite ? "invite" : "password"),
          "Another machine may be impersonating it. Ask the host for an invite."};
}

ConnectionError ConnectionError::make_protocol_violation(std::string_view description) {
  return {ConnectionErrorKind::protocol_violation,
          std::format("The server sent {}.", sanitize_text(description, 400)),
          "Check the address, and that the game and the server are the same version."};
}

}  // namespace fivefold
