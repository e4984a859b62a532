// Decides whether a client may join: with no credential, or after proving a password or an invite.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "shared/net/cpace.hpp"
#include "shared/net/invite.hpp"
#include "shared/net/rate_limiter.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold {

struct AccessPolicy {
  std::string password;  ///< If set, a client needs it or the invite.
  std::optional<net::InviteToken> invite_token;
  bool is_invite_only = false;  ///< If set, a client needs the invite or the password.
};

/// The server's side of a CPace exchange that awaits the client's proof.
struct CredentialChallenge {
  protocol::CredentialKind kind{};
  net::CryptoKey share{};
  net::CpaceResult result;
};

struct NoCredentialRequired {};

class AccessControl {
 public:
  /// The token bucket for wrong passwords from one subscriber: its capacity and refill interval.
  static constexpr int password_attempt_burst = 5;
  static constexpr Duration password_attempt_interval = std::chrono::seconds(10);

  explicit AccessControl(AccessPolicy access_policy) : policy(std::move(access_policy)) {}

  /// `handshake_hash` binds the exchange to the connection, so that it cannot be relayed.
  std::variant<NoCredentialRequired, CredentialChallenge, protocol::DisconnectMessage>
  check_request(const protocol::JoinRequestMessage& request,
                const net::CryptoKey& handshake_hash) const;

  /// Returns the rejection to send, or std::nullopt if `proof` is valid for `challenge`.
  std::optional<protocol::DisconnectMessage> check_proof(
      const CredentialChallenge& challenge, const protocol::CredentialProofMessage& proof,
      net::IpAddress source_ip, Time now);

  AccessPolicy policy;

 private:
  net::PerIpRateLimiter password_attempt_limiters_{
      {password_attempt_burst, password_attempt_interval}};
};

}  // namespace fivefold
