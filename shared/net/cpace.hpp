// CPace, the password-authenticated key exchange of draft-irtf-cfrg-cpace-21, with the cipher suite
// CPACE-RISTR255-SHA512 and explicit key confirmation. Each party can test one password guess per
// exchange, and none from a recorded exchange.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "shared/net/noise_handshake.hpp"

namespace fivefold::net {

/// The exchange succeeds only if both parties have equal inputs.
struct CpaceInputs {
  ByteSpan secret;              ///< The password: the draft's PRS.
  std::string_view channel_id;  ///< CI.
  ByteSpan session_id;          ///< sid.
  /// ADa and ADb. They must differ, or a party could return the other's share and tag as its own.
  std::string_view client_associated_data = "client";
  std::string_view server_associated_data = "server";
};

struct CpaceResult {
  /// Returns true if `tag` proves that the other party has the same inputs. Takes constant time.
  bool is_peer_tag_valid(const CryptoKey& tag) const;

  std::array<std::uint8_t, 64> intermediate_session_key{};
  CryptoKey local_tag{};  ///< The confirmation tag to send.
  CryptoKey expected_peer_tag{};
};

/// Returns a uniformly random ristretto255 scalar.
CryptoKey generate_cpace_scalar();

/// One party of an exchange. The client is the initiator.
class CpaceExchange {
 public:
  /// `secret_scalar` must not be reused in another exchange.
  CpaceExchange(EndpointRole role, const CpaceInputs& inputs,
                const CryptoKey& secret_scalar = generate_cpace_scalar());
  CpaceExchange(const CpaceExchange&) = delete;
  CpaceExchange& operator=(const CpaceExchange&) = delete;
  ~CpaceExchange();

  /// Returns the public share to send.
  const CryptoKey& get_share() const { return share_; }
  /// Returns std::nullopt if `peer_share` is not a valid group element or is the neutral element.
  std::optional<CpaceResult> compute_result(const CryptoKey& peer_share) const;

 private:
  EndpointRole role_;
  Bytes session_id_;
  std::string client_associated_data_;
  std::string server_associated_data_;
  CryptoKey secret_scalar_;
  CryptoKey share_{};
};

}  // namespace fivefold::net
