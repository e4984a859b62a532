#include "server/session/access_control.hpp"

namespace fivefold {
namespace {

using protocol::CredentialKind;
using protocol::DisconnectMessage;
using protocol::DisconnectReason;

DisconnectMessage make_expired_invite_rejection() {
  return {DisconnectReason::invite_required, "The invite is no longer valid."};
}

}  // namespace

std::variant<NoCredentialRequired, CredentialChallenge, DisconnectMessage>
AccessControl::check_request(const protocol::JoinRequestMessage& request,
                             const net::CryptoKey& handshake_hash) const {
  if (policy.password.empty() && !policy.is_invite_only) return NoCredentialRequired{};
  ByteSpan secret = as_byte_span(policy.password);
  if (request.credential == CredentialKind::invite) {
    if (!policy.invite_token) return make_expired_invite_rejection();
    secret = *policy.invite_token;
  } else if (policy.password.empty()) {
    return DisconnectMessage{DisconnectReason::invite_required, "This game requires an invite."};
  } else if (request.credential == CredentialKind::none) {
    return DisconnectMessage{DisconnectReason::wrong_password, "This server requires a password."};
  }

  const net::CpaceExchange exchange(
      net::EndpointRole::server,
      {secret, protocol::get_channel_id(request.credential), handshake_hash});
  const auto result = exchange.compute_result(request.share);
  if (!result)
    return DisconnectMessage{DisconnectReason::malformed_message, "Invalid key exchange share."};
  return CredentialChallenge{request.credential, exchange.get_share(), *result};
}

std::optional<DisconnectMessage> AccessControl::check_proof(
    const CredentialChallenge& challenge, const protocol::CredentialProofMessage& proof,
    net::IpAddress source_ip, Time now) {
  const bool is_valid = challenge.result.is_peer_tag_valid(proof.tag);
  // An invite's token is too long to guess, so it needs no rate limit.
  if (challenge.kind == CredentialKind::invite)
    return is_valid ? std::nullopt : std::optional(make_expired_invite_rejection());
  // Reject the correct password too; otherwise the rate limit would not slow brute-force attempts.
  if (!password_attempt_limiters_[source_ip].can_acquire(now)) {
    return {{DisconnectReason::too_many_attempts,
             "Too many wrong passwords were sent from your address."}};
  }
  if (is_valid) return std::nullopt;
  password_attempt_limiters_[source_ip].try_acquire(now);
  return {{DisconnectReason::wrong_password, "The password is wrong."}};
}

}  // namespace fivefold
