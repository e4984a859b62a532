// The client's side of proving a password or an invite, without revealing it.
#pragma once

#include <optional>
#include <string>

#include "shared/net/cpace.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold {

class CredentialProver {
 public:
  /// An impostor can test one guess with each proof that it receives and does not confirm, so the
  /// client stops reconnecting after this many in a row.
  static constexpr int max_unconfirmed_proof_count = 3;

  CredentialProver(protocol::CredentialKind kind, ByteSpan secret)
      : kind_(kind), secret_(std::from_range, secret) {}

  protocol::CredentialKind get_kind() const { return kind_; }

  /// Starts an exchange on the connection that `handshake_hash` identifies.
  protocol::JoinRequestMessage make_join_request(std::string name,
                                                 const net::CryptoKey& handshake_hash);
  /// Returns std::nullopt if `challenge` is invalid or unexpected.
  std::optional<protocol::CredentialProofMessage> compute_proof(
      const protocol::CredentialChallengeMessage& challenge);
  /// Returns true if `proof` shows that the server has the same secret.
  bool verify_server(const protocol::CredentialProofMessage& proof);

  /// Returns true between compute_proof() and a successful verify_server().
  bool is_awaiting_server_proof() const { return result_.has_value(); }
  bool has_verified_server() const { return has_verified_server_; }
  /// Returns true if a server that has never proved itself has left too many proofs unconfirmed.
  bool has_reached_proof_limit() const {
    return !has_verified_server_ && proof_count_ >= max_unconfirmed_proof_count;
  }

 private:
  protocol::CredentialKind kind_;
  Bytes secret_;
  std::optional<net::CpaceExchange> exchange_;
  std::optional<net::CpaceResult> result_;
  int proof_count_ = 0;
  bool has_verified_server_ = false;
};

}  // namespace fivefold
