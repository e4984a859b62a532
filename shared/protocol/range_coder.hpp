// Adaptive binary range coder. The encoder and decoder have the same interface (each call takes the
// value to write and returns the value read), so one function can define a format.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <expected>
#include <utility>

#include "shared/protocol/decode_error.hpp"
#include "shared/protocol/packet_limits.hpp"

namespace fivefold::protocol {

/// Adaptive estimate of the probability that a bit is 0.
class BitModel {
 public:
  static constexpr int precision_bits = 15;

  std::uint32_t get_zero_probability() const { return zero_probability_; }

  /// Moves the estimate toward `bit` by 1 / (`sample_count_` + 2) of the difference, which tracks
  /// the observed frequency (a Krichevsky-Trofimov estimator, up to `max_sample_count`).
  void update_probability(bool bit) {
    const int target = (1 << precision_bits) - min_probability -
                       int{bit} * ((1 << precision_bits) - 2 * min_probability);
    zero_probability_ = static_cast<std::uint16_t>(
        zero_probability_ +
        (((target - zero_probability_) * adaptation_rates[sample_count_]) >> 16));
    if (sample_count_ < max_sample_count) ++sample_count_;
  }
  bool operator==(const BitModel&) const = default;

 private:
  static constexpr int min_probability = 32;
  static constexpr int max_sample_count = 254;
  static constexpr auto adaptation_rates = [] {
    std::array<int, max_sample_count + 1> table{};
    for (int sample_count = 0; sample_count <= max_sample_count; ++sample_count)
      table[sample_count] = 65536 / (sample_count + 2);
    return table;
  }();

  std::uint16_t zero_probability_ = 1 << (precision_bits - 1);
  std::uint16_t sample_count_ = 0;
};

/// Renormalization threshold: one byte is written or read whenever the range falls below it.
inline constexpr std::uint32_t min_range = 1U << 24;

class RangeEncoder {
 public:
  static constexpr bool is_encoder = true;

  bool serialize_bit(BitModel& model, bool value) {
    const std::uint32_t bound = (range_ >> BitModel::precision_bits) * model.get_zero_probability();
    // Branchless, because a bit with high entropy defeats branch prediction.
    const std::uint32_t bit_value = value ? 1 : 0;
    narrow_range(bit_value * bound, bound + bit_value * (range_ - 2 * bound));
    model.update_probability(value);
    return value;
  }

  /// Encodes up to 16 equiprobable bits without a model.
  std::uint32_t serialize_raw_bits(int bit_count, std::uint32_t value) {
    narrow_range(value * (range_ >> bit_count), range_ >> bit_count);
    return value;
  }

  std::size_t size() const { return bytes_.size(); }

  /// Returns the encoded bytes. One final byte identifies a value within the range, because the
  /// decoder pads its input with zeros.
  Bytes finish_encoding() && {
    narrow_range(min_range - 1, min_range - 1);
    return std::move(bytes_);
  }

 private:
  void narrow_range(std::uint32_t offset, std::uint32_t range) {
    low_ += offset;
    if (low_ < offset) {
      auto carry_byte = bytes_.rbegin();
      while (++*carry_byte == 0) ++carry_byte;
    }
    for (range_ = range; range_ < min_range; range_ <<= 8) {
      bytes_.push_back(static_cast<std::uint8_t>(low_ >> 24));
      low_ <<= 8;
    }
  }

  Bytes bytes_;
  std::uint32_t low_ = 0;
  std::uint32_t range_ = ~0U;
};

/// Every byte sequence decodes to some symbols, so the caller must validate the decoded values.
class RangeDecoder {
 public:
  static constexpr bool is_encoder = false;

  explicit RangeDecoder(ByteSpan bytes) : bytes_(bytes) {
    for (int i = 0; i < 4; ++i) read_next_byte();
  }

  bool serialize_bit(BitModel& model, bool /*value*/) {
    const std::uint32_t bound = (range_ >> BitModel::precision_bits) * model.get_zero_probability();
    const bool value = code_ >= bound;
    narrow_range(value ? bound : 0, value ? range_ - bound : bound);
    model.update_probability(value);
    return value;
  }

  std::uint32_t serialize_raw_bits(int bit_count, std::uint32_t /*value*/) {
    const std::uint32_t range = range_ >> bit_count;
    const std::uint32_t value = std::min(code_ / range, (1U << bit_count) - 1);
    narrow_range(value * range, range);
    return value;
  }

  /// Returns an error if the input size differs from what an encoder produces for the symbols
  /// decoded so far.
  std::expected<void, DecodeError> get_read_result() const {
    const std::size_t encoded_bytes = read_byte_count_ - 3;  // `code_` reads 3 bytes ahead.
    if (bytes_.size() < encoded_bytes) return std::unexpected(DecodeError::truncated);
    if (bytes_.size() > encoded_bytes) return std::unexpected(DecodeError::trailing_data);
    return {};
  }

 private:
  void narrow_range(std::uint32_t offset, std::uint32_t range) {
    code_ -= offset;
    for (range_ = range; range_ < min_range; range_ <<= 8) read_next_byte();
  }
  void read_next_byte() {
    code_ = code_ << 8 | (read_byte_count_ < bytes_.size() ? bytes_[read_byte_count_] : 0U);
    ++read_byte_count_;
  }

  ByteSpan bytes_;
  std::size_t read_byte_count_ = 0;
  std::uint32_t code_ = 0;
  std::uint32_t range_ = ~0U;
};

/// Models an integer of magnitude below 2^16 as an adaptive Elias gamma code: a nonzero flag, the
/// bit width in unary, the raw bits below the leading one, and a sign.
struct IntegerModel {
  static constexpr int max_bit_width = 16;
  static constexpr int max_magnitude = (1 << max_bit_width) - 1;

  BitModel is_nonzero;
  std::array<BitModel, max_bit_width> is_wider;  ///< Element n: the bit width exceeds n.
  BitModel is_negative;
  bool operator==(const IntegerModel&) const = default;
};

template <class Coder>
int serialize_unsigned(Coder& coder, IntegerModel& model, int value) {
  if (!coder.serialize_bit(model.is_nonzero, value != 0)) return 0;
  int width = 1;
  while (width < IntegerModel::max_bit_width &&
         coder.serialize_bit(model.is_wider[width], value >> width != 0))
    ++width;
  const int leading_bit = 1 << (width - 1);
  return width == 1
             ? 1
             : leading_bit +
                   static_cast<int>(coder.serialize_raw_bits(width - 1, value - leading_bit));
}

template <class Coder>
int serialize_signed(Coder& coder, IntegerModel& model, int value) {
  const int magnitude = serialize_unsigned(coder, model, std::abs(value));
  return magnitude != 0 && coder.serialize_bit(model.is_negative, value < 0) ? -magnitude
                                                                             : magnitude;
}

}  // namespace fivefold::protocol
