// Noise_XX_25519_ChaChaPoly_SHA256, from the Noise Protocol Framework.
#pragma once

#include <optional>

#include "shared/net/identity.hpp"
#include "shared/net/transport.hpp"

namespace fivefold::net {

inline constexpr std::size_t auth_tag_bytes = 16;

/// Encrypts with ChaCha20-Poly1305 and appends the ciphertext and tag to `output`. A `nonce` must
/// never be reused with the same `key`.
void encrypt_aead(const CryptoKey& key, std::uint64_t nonce, ByteSpan associated_data,
                  ByteSpan plaintext, Bytes& output);
/// Returns the plaintext, or std::nullopt if authentication fails.
std::optional<Bytes> decrypt_aead(const CryptoKey& key, std::uint64_t nonce,
                                  ByteSpan associated_data, ByteSpan ciphertext);

/// The client is the Noise initiator, and the server is the responder.
enum class EndpointRole : std::uint8_t { client, server };

struct SessionKeys {
  CryptoKey send_key{};
  CryptoKey receive_key{};
};

/// Handshake state for the XX pattern:
///
///     -> e
///     <- e, ee, s, es
///     -> s, se
///
/// The object must be discarded after any failure.
class NoiseHandshake {
 public:
  /// `ephemeral_key` must not be reused in another handshake.
  NoiseHandshake(EndpointRole role, const Identity& static_key, const Identity& ephemeral_key,
                 ByteSpan prologue);
  NoiseHandshake(const NoiseHandshake&) = delete;
  NoiseHandshake& operator=(const NoiseHandshake&) = delete;
  ~NoiseHandshake();

  /// Returns the next handshake message, or std::nullopt if the peer sent a low-order public key.
  std::optional<Bytes> write_message(ByteSpan payload);
  /// Returns the payload of the peer's next message, or std::nullopt if the message is malformed or
  /// not authentic.
  std::optional<Bytes> read_message(ByteSpan message);

  bool is_complete() const { return message_count_ == 3; }
  SessionKeys derive_session_keys() const;
  const CryptoKey& get_remote_static_key() const { return remote_static_key_; }
  /// Once the handshake is complete, returns a value that identifies it, for channel binding.
  const CryptoKey& get_handshake_hash() const { return handshake_hash_; }

 private:
  void mix_hash(ByteSpan bytes);
  bool mix_shared_secret(const Identity& local_key, const CryptoKey& remote_key);
  void encrypt_and_hash(ByteSpan plaintext, Bytes& output);
  std::optional<Bytes> decrypt_and_hash(ByteSpan ciphertext);

  EndpointRole role_;
  Identity static_key_;
  Identity ephemeral_key_;
  CryptoKey remote_static_key_{};
  CryptoKey remote_ephemeral_key_{};
  CryptoKey handshake_hash_{};
  CryptoKey chaining_key_{};
  CryptoKey cipher_key_{};
  std::uint64_t nonce_ = 0;
  int message_count_ = 0;
};

}  // namespace fivefold::net
