#include "shared/net/noise_handshake.hpp"

#include <algorithm>
#include <cassert>
#include <initializer_list>
#include <utility>

#include "shared/net/sodium_init.hpp"

namespace fivefold::net {
namespace {

/// Has exactly the length of a hash, so Noise uses it unhashed as the initial handshake hash.
constexpr std::string_view noise_protocol_name = "Noise_XX_25519_ChaChaPoly_SHA256";
static_assert(noise_protocol_name.size() == sizeof(CryptoKey));

std::array<std::uint8_t, 12> encode_nonce(std::uint64_t nonce) {
  std::array<std::uint8_t, 12> bytes{};
  for (int i = 0; i < 8; ++i) bytes[4 + i] = static_cast<std::uint8_t>(nonce >> 8 * i);
  return bytes;
}

CryptoKey compute_hmac(const CryptoKey& key, std::initializer_list<ByteSpan> parts) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  for (const ByteSpan part : parts) crypto_auth_hmacsha256_update(&state, part.data(), part.size());
  CryptoKey result{};
  crypto_auth_hmacsha256_final(&state, result.data());
  return result;
}

std::pair<CryptoKey, CryptoKey> compute_hkdf(const CryptoKey& chaining_key,
                                             ByteSpan input_key_material) {
  const CryptoKey pseudorandom_key = compute_hmac(chaining_key, {input_key_material});
  const CryptoKey first_key = compute_hmac(pseudorandom_key, {std::array<std::uint8_t, 1>{1}});
  return {first_key, compute_hmac(pseudorandom_key, {first_key, std::array<std::uint8_t, 1>{2}})};
}

/// Removes and returns the first `size` bytes of `bytes`, or all of them if there are fewer.
ByteSpan take_prefix(ByteSpan& bytes, std::size_t size) {
  const ByteSpan prefix = bytes.first(std::min(size, bytes.size()));
  bytes = bytes.subspan(prefix.size());
  return prefix;
}

}  // namespace

void encrypt_aead(const CryptoKey& key, std::uint64_t nonce, ByteSpan associated_data,
                  ByteSpan plaintext, Bytes& output) {
  const std::size_t start_offset = output.size();
  output.resize(start_offset + plaintext.size() + auth_tag_bytes);
  crypto_aead_chacha20poly1305_ietf_encrypt(
      &output[start_offset], nullptr, plaintext.data(), plaintext.size(), associated_data.data(),
      associated_data.size(), nullptr, encode_nonce(nonce).data(), key.data());
}

std::optional<Bytes> decrypt_aead(const CryptoKey& key, std::uint64_t nonce,
                                  ByteSpan associated_data, ByteSpan ciphertext) {
  if (ciphertext.size() < auth_tag_bytes) return std::nullopt;
  Bytes plaintext(ciphertext.size() - auth_tag_bytes);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(plaintext.data(), nullptr, nullptr,
                                                ciphertext.data(), ciphertext.size(),
                                                associated_data.data(), associated_data.size(),
                                                encode_nonce(nonce).data(), key.data()) != 0) {
    return std::nullopt;
  }
  return plaintext;
}

NoiseHandshake::NoiseHandshake(EndpointRole role, const Identity& static_key,
                               const Identity& ephemeral_key, ByteSpan prologue)
    : role_(role), static_key_(static_key), ephemeral_key_(ephemeral_key) {
  std::ranges::copy(noise_protocol_name, handshake_hash_.begin());
  chaining_key_ = handshake_hash_;
  mix_hash(prologue);
}

NoiseHandshake::~NoiseHandshake() {
  for (CryptoKey* secret : {&ephemeral_key_.secret_key, &chaining_key_, &cipher_key_}) {
    sodium_memzero(secret->data(), secret->size());
  }
}

std::optional<Bytes> NoiseHandshake::write_message(ByteSpan payload) {
  assert(!is_complete() && (message_count_ == 1) == (role_ == EndpointRole::server));
  Bytes message;
  if (message_count_ < 2) {
    message.assign(ephemeral_key_.public_key.begin(), ephemeral_key_.public_key.end());
    mix_hash(message);
  }
  if (message_count_ == 1 && !mix_shared_secret(ephemeral_key_, remote_ephemeral_key_))
    return std::nullopt;
  if (message_count_ > 0) {
    encrypt_and_hash(static_key_.public_key, message);
    if (!mix_shared_secret(static_key_, remote_ephemeral_key_)) return std::nullopt;
  }
  encrypt_and_hash(payload, message);
  ++message_count_;
  return message;
}

std::optional<Bytes> NoiseHandshake::read_message(ByteSpan message) {
  assert(!is_complete() && (message_count_ == 1) == (role_ == EndpointRole::client));
  if (message_count_ < 2) {
    if (message.size() < sizeof(CryptoKey)) return std::nullopt;
    std::ranges::copy(take_prefix(message, sizeof(CryptoKey)), remote_ephemeral_key_.begin());
    mix_hash(remote_ephemeral_key_);
  }
  if (message_count_ == 1 && !mix_shared_secret(ephemeral_key_, remote_ephemeral_key_))
    return std::nullopt;
  if (message_count_ > 0) {
    const auto key = decrypt_and_hash(take_prefix(message, sizeof(CryptoKey) + auth_tag_bytes));
    if (!key || key->size() != sizeof(CryptoKey)) return std::nullopt;
    std::ranges::copy(*key, remote_static_key_.begin());
    if (!mix_shared_secret(ephemeral_key_, remote_static_key_)) return std::nullopt;
  }
  auto payload = decrypt_and_hash(message);
  if (payload) ++message_count_;
  return payload;
}

SessionKeys NoiseHandshake::derive_session_keys() const {
  assert(is_complete());
  const auto [upstream_key, downstream_key] = compute_hkdf(chaining_key_, {});
  return role_ == EndpointRole::client ? SessionKeys{upstream_key, downstream_key}
                                       : SessionKeys{downstream_key, upstream_key};
}

void NoiseHandshake::mix_hash(ByteSpan bytes) {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  crypto_hash_sha256_update(&state, handshake_hash_.data(), handshake_hash_.size());
  crypto_hash_sha256_update(&state, bytes.data(), bytes.size());
  crypto_hash_sha256_final(&state, handshake_hash_.data());
}

bool NoiseHandshake::mix_shared_secret(const Identity& local_key, const CryptoKey& remote_key) {
  CryptoKey shared_secret{};
  if (crypto_scalarmult(shared_secret.data(), local_key.secret_key.data(), remote_key.data()) != 0)
    return false;
  std::tie(chaining_key_, cipher_key_) = compute_hkdf(chaining_key_, shared_secret);
  nonce_ = 0;
  return true;
}

// The first handshake message precedes any cipher key, so its payload is not encrypted.

void NoiseHandshake::encrypt_and_hash(ByteSpan plaintext, Bytes& output) {
  const std::size_t start_offset = output.size();
  if (message_count_ == 0) {
    output.append_range(plaintext);
  } else {
    encrypt_aead(cipher_key_, nonce_++, handshake_hash_, plaintext, output);
  }
  mix_hash(ByteSpan(output).subspan(start_offset));
}

std::optional<Bytes> NoiseHandshake::decrypt_and_hash(ByteSpan ciphertext) {
  auto plaintext = message_count_ == 0
                       ? std::optional(Bytes(ciphertext.begin(), ciphertext.end()))
                       : decrypt_aead(cipher_key_, nonce_++, handshake_hash_, ciphertext);
  mix_hash(ciphertext);
  return plaintext;
}

}  // namespace fivefold::net
