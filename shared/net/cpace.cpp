#include "shared/net/cpace.hpp"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

#include "shared/net/sodium_init.hpp"

namespace fivefold::net {
namespace {

using Sha512Digest = std::array<std::uint8_t, crypto_hash_sha512_BYTES>;

constexpr std::string_view generator_domain = "CPaceRistretto255";
constexpr std::string_view session_key_domain = "CPaceRistretto255_ISK";
constexpr std::string_view confirmation_domain = "CPaceMac";

/// The draft's lv_cat: each of `parts`, preceded by its length in LEB128.
Bytes concatenate_with_lengths(std::initializer_list<ByteSpan> parts) {
  Bytes bytes;
  for (const ByteSpan part : parts) {
    std::size_t length = part.size();
    for (; length >= 0x80; length >>= 7) bytes.push_back(static_cast<std::uint8_t>(length | 0x80));
    bytes.push_back(static_cast<std::uint8_t>(length));
    bytes.append_range(part);
  }
  return bytes;
}

Sha512Digest compute_sha512(std::initializer_list<ByteSpan> parts) {
  crypto_hash_sha512_state state;
  crypto_hash_sha512_init(&state);
  for (const ByteSpan part : parts) crypto_hash_sha512_update(&state, part.data(), part.size());
  Sha512Digest digest{};
  crypto_hash_sha512_final(&state, digest.data());
  return digest;
}

CryptoKey compute_generator(const CpaceInputs& inputs) {
  // The padding fills the hash function's first block, so that only it depends on the password.
  constexpr std::size_t hash_block_bytes = 128;
  const ByteSpan domain = as_byte_span(generator_domain);
  const std::size_t used_bytes = concatenate_with_lengths({domain, inputs.secret, {}}).size();
  const Bytes padding(hash_block_bytes - std::min(used_bytes, hash_block_bytes));
  const Sha512Digest digest = compute_sha512({concatenate_with_lengths(
      {domain, inputs.secret, padding, as_byte_span(inputs.channel_id), inputs.session_id})});
  CryptoKey generator{};
  crypto_core_ristretto255_from_hash(generator.data(), digest.data());
  return generator;
}

CryptoKey compute_confirmation_tag(const Sha512Digest& key, ByteSpan message) {
  crypto_auth_hmacsha512256_state state;
  crypto_auth_hmacsha512256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha512256_update(&state, message.data(), message.size());
  CryptoKey tag{};
  crypto_auth_hmacsha512256_final(&state, tag.data());
  return tag;
}

}  // namespace

bool CpaceResult::is_peer_tag_valid(const CryptoKey& tag) const {
  return crypto_verify_32(tag.data(), expected_peer_tag.data()) == 0;
}

CryptoKey generate_cpace_scalar() {
  initialize_sodium();
  CryptoKey scalar{};
  crypto_core_ristretto255_scalar_random(scalar.data());
  return scalar;
}

CpaceExchange::CpaceExchange(EndpointRole role, const CpaceInputs& inputs,
                             const CryptoKey& secret_scalar)
    : role_(role),
      session_id_(std::from_range, inputs.session_id),
      client_associated_data_(inputs.client_associated_data),
      server_associated_data_(inputs.server_associated_data),
      secret_scalar_(secret_scalar) {
  if (crypto_scalarmult_ristretto255(share_.data(), secret_scalar_.data(),
                                     compute_generator(inputs).data()) != 0)
    throw std::invalid_argument("the CPace scalar is zero");
}

CpaceExchange::~CpaceExchange() { sodium_memzero(secret_scalar_.data(), secret_scalar_.size()); }

std::optional<CpaceResult> CpaceExchange::compute_result(const CryptoKey& peer_share) const {
  CryptoKey shared_point{};
  if (crypto_scalarmult_ristretto255(shared_point.data(), secret_scalar_.data(),
                                     peer_share.data()) != 0)
    return std::nullopt;
  const bool is_client = role_ == EndpointRole::client;
  const Bytes client_message = concatenate_with_lengths(
      {is_client ? share_ : peer_share, as_byte_span(client_associated_data_)});
  const Bytes server_message = concatenate_with_lengths(
      {is_client ? peer_share : share_, as_byte_span(server_associated_data_)});
  const Sha512Digest session_key = compute_sha512(
      {concatenate_with_lengths({as_byte_span(session_key_domain), session_id_, shared_point}),
       client_message, server_message});
  const Sha512Digest confirmation_key =
      compute_sha512({as_byte_span(confirmation_domain), session_id_, session_key});
  return CpaceResult{
      session_key,
      compute_confirmation_tag(confirmation_key, is_client ? client_message : server_message),
      compute_confirmation_tag(confirmation_key, is_client ? server_message : client_message)};
}

}  // namespace fivefold::net
