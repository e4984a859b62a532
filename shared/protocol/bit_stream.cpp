#include "shared/protocol/bit_stream.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "shared/core/text.hpp"

namespace fivefold::protocol {
namespace {

constexpr int max_golomb_bits = 62;
constexpr std::size_t max_bytes_per_character = 4;

/// Clamps `value` to the range and returns it as the nearest number of steps. NaN maps to
/// `min_value`.
std::int64_t quantize_value(float value, float step, float min_value, float max_value) {
  return std::llrint((value >= min_value ? std::min(value, max_value) : min_value) / step);
}

}  // namespace

std::uint64_t BitStream::read_bits(int bit_count) {
  validate_condition(bit_position_ + bit_count <= source_.size() * 8, DecodeError::truncated);
  if (error_) return 0;
  std::uint64_t value = 0;
  for (int read_bit_count = 0; read_bit_count < bit_count;) {
    const auto bit_offset = static_cast<int>(bit_position_ % 8);
    const int chunk_bit_count = std::min(8 - bit_offset, bit_count - read_bit_count);
    const std::uint64_t mask = (1U << chunk_bit_count) - 1;
    value |= ((source_[bit_position_ / 8] >> bit_offset) & mask) << read_bit_count;
    read_bit_count += chunk_bit_count;
    bit_position_ += chunk_bit_count;
  }
  return value;
}

Bytes BitStream::to_bytes() const {
  Bytes bytes((bit_position_ + 7) / 8);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::uint64_t word = i / 8 < words_.size() ? words_[i / 8] : partial_word_;
    bytes[i] = static_cast<std::uint8_t>(word >> (i % 8 * 8));
  }
  return bytes;
}

std::int64_t BitStream::serialize_ranged_int64(std::int64_t value, std::int64_t min_value,
                                               std::int64_t max_value) {
  const auto max_offset = static_cast<std::uint64_t>(max_value - min_value);
  const std::uint64_t offset = serialize_bits(static_cast<std::uint64_t>(value) - min_value,
                                              static_cast<int>(std::bit_width(max_offset)));
  validate_condition(offset <= max_offset);
  return error_ ? min_value : min_value + static_cast<std::int64_t>(offset);
}

std::uint64_t BitStream::serialize_golomb_uint64(std::uint64_t value, int order,
                                                 std::uint64_t max_value) {
  const std::uint64_t bias = std::uint64_t{1} << order;
  const std::uint64_t biased_value = value + bias;
  int width = order;
  while (width < max_golomb_bits && serialize_condition(biased_value >> (width + 1) != 0)) ++width;
  const std::uint64_t leading_bit = std::uint64_t{1} << width;
  value = leading_bit + serialize_bits(biased_value - leading_bit, width) - bias;
  validate_condition(width < max_golomb_bits && value <= max_value);
  return error_ ? 0 : value;
}

std::int64_t BitStream::serialize_delta_int64(std::int64_t value, std::int64_t baseline, int order,
                                              std::int64_t min_value, std::int64_t max_value) {
  // Zigzag encoding maps the deltas 0, -1, 1, -2, 2, ... to 0, 1, 2, 3, 4, ...
  const std::int64_t delta = value - baseline;
  std::int64_t zigzag_delta = delta < 0 ? -2 * delta - 1 : 2 * delta;
  serialize_golomb(zigzag_delta, order);
  value = baseline + (zigzag_delta % 2 == 0 ? zigzag_delta / 2 : -(zigzag_delta / 2) - 1);
  validate_condition(value >= min_value && value <= max_value);
  return error_ ? min_value : value;
}

void BitStream::serialize_float(float& value, float min_value, float max_value) {
  if (!is_reading_) value = value >= min_value ? std::min(value, max_value) : min_value;
  value = std::bit_cast<float>(
      static_cast<std::uint32_t>(serialize_bits(std::bit_cast<std::uint32_t>(value), 32)));
  validate_condition(value >= min_value && value <= max_value);
  if (error_) value = min_value;
}

void BitStream::serialize_quantized(float& value, float step, float min_value, float max_value) {
  const std::int64_t quantized_value =
      serialize_ranged_int64(quantize_value(value, step, min_value, max_value),
                             std::llrint(min_value / step), std::llrint(max_value / step));
  value = static_cast<float>(quantized_value) * step;
}

void BitStream::serialize_quantized_delta(float& value, float baseline, int order, float step,
                                          float min_value, float max_value) {
  const std::int64_t quantized_value =
      serialize_delta_int64(quantize_value(value, step, min_value, max_value),
                            quantize_value(baseline, step, min_value, max_value), order,
                            std::llrint(min_value / step), std::llrint(max_value / step));
  value = static_cast<float>(quantized_value) * step;
}

void BitStream::serialize_text(std::string& value, std::size_t max_characters) {
  if (!is_reading_) value = sanitize_text(value, max_characters);
  serialize_bytes(value, max_characters * max_bytes_per_character);
  // Sanitize instead of rejecting: the result of sanitize_text depends on the Unicode version,
  // which may differ between the endpoints.
  if (is_reading_) value = sanitize_text(value, max_characters);
}

template <class Buffer>
void BitStream::serialize_buffer(Buffer& value, std::size_t max_bytes, bool is_aligned) {
  std::size_t size = value.size();
  serialize_golomb(size, 4, max_bytes);
  if (is_aligned) align_to_byte();
  if (is_reading_) {
    validate_condition(bit_position_ + size * 8 <= source_.size() * 8, DecodeError::truncated);
    value.resize(error_ ? 0 : size);
  }
  for (auto& byte : value) {
    byte = static_cast<typename Buffer::value_type>(
        serialize_bits(static_cast<std::uint8_t>(byte), 8));
  }
}

void BitStream::serialize_bytes(std::string& value, std::size_t max_bytes) {
  serialize_buffer(value, max_bytes);
}
void BitStream::serialize_bytes(Bytes& value, std::size_t max_bytes) {
  serialize_buffer(value, max_bytes);
}

void BitStream::serialize_aligned_bytes(std::string& value, std::size_t max_bytes) {
  serialize_buffer(value, max_bytes, true);
}

void BitStream::align_to_byte() {
  validate_condition(serialize_bits(0, static_cast<int>((8 - bit_position_ % 8) % 8)) == 0);
}

std::expected<void, DecodeError> BitStream::get_read_result() const {
  if (error_) return std::unexpected(*error_);
  const bool has_unread_bytes = (bit_position_ + 7) / 8 != source_.size();
  const bool has_nonzero_padding =
      bit_position_ % 8 != 0 && source_.back() >> (bit_position_ % 8) != 0;
  if (has_unread_bytes || has_nonzero_padding) return std::unexpected(DecodeError::trailing_data);
  return {};
}

}  // namespace fivefold::protocol
