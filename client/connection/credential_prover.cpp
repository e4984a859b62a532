#include "client/connection/credential_prover.hpp"

namespace fivefold {

protocol::JoinRequestMessage CredentialProver::make_join_request(
    std::string name, const net::CryptoKey& handshake_hash) {
  result_.reset();
  if (kind_ == protocol::CredentialKind::none) return {std::move(name)};
  exchange_.emplace(net::EndpointRole::client,
                    net::CpaceInputs{secret_, protocol::get_channel_id(kind_), handshake_hash});
  return {std::move(name), kind_, exchange_->get_share()};
}

std::optional<protocol::CredentialProofMessage> CredentialProver::compute_proof(
    const protocol::CredentialChallengeMessage& challenge) {
  if (!exchange_) return std::nullopt;
  result_ = exchange_->compute_result(challenge.share);
  // A second challenge on this connection would allow a second guess.
  exchange_.reset();
  if (!result_) return std::nullopt;
  ++proof_count_;
  return protocol::CredentialProofMessage{result_->local_tag};
}

bool CredentialProver::verify_server(const protocol::CredentialProofMessage& proof) {
  if (!result_ || !result_->is_peer_tag_valid(proof.tag)) return false;
  result_.reset();
  has_verified_server_ = true;
  return true;
}

}  // namespace fivefold
