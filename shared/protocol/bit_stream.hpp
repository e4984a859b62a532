// Bit-level serialization. One function defines each message for both writing and reading (the
// stream selects the direction), so the encoder and decoder cannot diverge.
#pragma once

#include <cassert>
#include <expected>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "shared/protocol/decode_error.hpp"
#include "shared/protocol/packet_limits.hpp"

namespace fivefold::protocol {

/// Packs bits least significant first.
///
/// A reader's first error is sticky: later reads return the minimum of their range, so callers
/// check only get_read_result() at the end.
///
/// A writer asserts that integers are in range. It clamps and quantizes floats and sanitizes text
/// in place, so after writing, the message equals what the reader will decode.
class BitStream {
 public:
  /// Constructs a writer.
  BitStream() = default;
  /// Constructs a reader of `source`.
  explicit BitStream(ByteSpan source) : source_(source), is_reading_(true) {}

  bool is_reading() const { return is_reading_; }
  /// Records `error` if `condition` is false and no error is recorded yet. A writer asserts
  /// `condition`.
  void validate_condition(bool condition, DecodeError error = DecodeError::out_of_range) {
    assert(condition || is_reading_);
    if (!condition && !error_) error_ = error;
  }

  void serialize_bool(bool& value) { value = serialize_bits(value ? 1 : 0, 1) != 0; }
  /// Writes and returns `condition`. A reader ignores `condition` and returns the bit read.
  bool serialize_condition(bool condition) {
    serialize_bool(condition);
    return condition;
  }

  /// Serializes `value` in the fewest bits that represent `min_value` to `max_value` inclusive.
  template <class Integer>
  void serialize_ranged(Integer& value, std::int64_t min_value, std::int64_t max_value) {
    value = static_cast<Integer>(
        serialize_ranged_int64(static_cast<std::int64_t>(value), min_value, max_value));
  }
  template <class Integer>
  void serialize_fixed_width(Integer& value) {
    serialize_ranged(value, std::numeric_limits<Integer>::min(),
                     std::numeric_limits<Integer>::max());
  }
  template <class Enum>
  void serialize_enum(Enum& value, Enum last_enumerator) {
    serialize_ranged(value, 0, std::to_underlying(last_enumerator));
  }
  /// Serializes an index below `count`. Fails if `count` is 0.
  template <class Integer>
  void serialize_index(Integer& value, std::size_t count) {
    validate_condition(count > 0);
    serialize_ranged(value, 0, count > 0 ? static_cast<std::int64_t>(count) - 1 : 0);
  }

  /// Serializes `value` (0 to `max_value`) as an exponential Golomb code of order `order`; smaller
  /// values take fewer bits.
  template <class Integer>
  void serialize_golomb(Integer& value, int order, std::uint64_t max_value = type_max<Integer>) {
    value = static_cast<Integer>(
        serialize_golomb_uint64(static_cast<std::uint64_t>(value), order, max_value));
  }
  /// Serializes `value - baseline` as a zigzag-encoded exponential Golomb code. `value` is from
  /// `min_value` to `max_value`.
  template <class Integer>
  void serialize_delta(Integer& value, std::int64_t baseline, int order, std::int64_t min_value = 0,
                       std::int64_t max_value = type_max<Integer>) {
    value =
        static_cast<Integer>(serialize_delta_int64(value, baseline, order, min_value, max_value));
  }

  /// Serializes all 32 bits of `value`, without quantization.
  void serialize_float(float& value, float min_value, float max_value);
  /// Serializes `value` rounded to a multiple of `step`.
  void serialize_quantized(float& value, float step, float min_value, float max_value);
  /// Serializes `value` rounded to a multiple of `step`, as a delta from `baseline`.
  void serialize_quantized_delta(float& value, float baseline, int order, float step,
                                 float min_value, float max_value);

  /// Serializes one line of UTF-8. Both the writer and the reader sanitize it.
  void serialize_text(std::string& value, std::size_t max_characters);
  /// Serializes a length-prefixed byte string.
  void serialize_bytes(std::string& value, std::size_t max_bytes);
  void serialize_bytes(Bytes& value, std::size_t max_bytes);
  /// Like serialize_bytes(), but calls align_to_byte() after the length.
  void serialize_aligned_bytes(std::string& value, std::size_t max_bytes);
  /// Pads with zero bits to the next byte boundary.
  void align_to_byte();

  /// Serializes the item count, then each item. A reader appends one item at a time, so a corrupt
  /// count cannot cause a large allocation.
  template <class Item, class Serializer>
  void serialize_list(std::vector<Item>& items, std::size_t max_count, Serializer serialize_item) {
    std::size_t count = items.size();
    serialize_golomb(count, 2, max_count);
    if (is_reading_) items.clear();
    for (std::size_t i = 0; i < count && !error_; ++i) {
      serialize_item(is_reading_ ? items.emplace_back() : items[i]);
    }
  }

  /// Serializes the index of the active alternative as one byte, then that alternative.
  template <class... Alternatives, class Serializer>
  void serialize_variant(std::variant<Alternatives...>& value, Serializer serialize_alternative) {
    auto tag = static_cast<std::uint8_t>(value.index());
    serialize_fixed_width(tag);
    validate_condition(tag < sizeof...(Alternatives));
    if (is_reading_ && !error_)
      value = std::vector<std::variant<Alternatives...>>{Alternatives{}...}[tag];
    std::visit(serialize_alternative, value);
  }

  std::size_t get_bit_count() const { return bit_position_; }
  /// Resets a writer, keeping its allocated capacity.
  void clear() {
    words_.clear();
    partial_word_ = 0;
    bit_position_ = 0;
  }
  /// Returns the bits written, zero-padded to a byte boundary.
  Bytes to_bytes() const;
  /// Returns a reader's first error, or `trailing_data` if anything other than the last byte's zero
  /// padding is unread.
  std::expected<void, DecodeError> get_read_result() const;

 private:
  static constexpr int bits_per_word = 64;
  template <class Integer>
  static constexpr auto type_max = std::numeric_limits<Integer>::max();

  /// `bit_count` must be less than 64.
  std::uint64_t serialize_bits(std::uint64_t value, int bit_count) {
    return is_reading_ ? read_bits(bit_count) : write_bits(value, bit_count);
  }
  std::uint64_t read_bits(int bit_count);
  std::uint64_t write_bits(std::uint64_t value, int bit_count) {
    const std::uint64_t masked_value = value & ((std::uint64_t{1} << bit_count) - 1);
    const auto bit_offset = static_cast<int>(bit_position_ % bits_per_word);
    partial_word_ |= masked_value << bit_offset;
    bit_position_ += bit_count;
    if (bit_offset + bit_count >= bits_per_word) {
      words_.push_back(std::exchange(partial_word_, masked_value >> (bits_per_word - bit_offset)));
    }
    return value;
  }
  std::int64_t serialize_ranged_int64(std::int64_t value, std::int64_t min_value,
                                      std::int64_t max_value);
  std::uint64_t serialize_golomb_uint64(std::uint64_t value, int order, std::uint64_t max_value);
  std::int64_t serialize_delta_int64(std::int64_t value, std::int64_t baseline, int order,
                                     std::int64_t min_value, std::int64_t max_value);
  template <class Buffer>
  void serialize_buffer(Buffer& value, std::size_t max_bytes, bool is_aligned = false);

  std::vector<std::uint64_t> words_;  ///< A writer's completed words.
  std::uint64_t partial_word_ = 0;    ///< The bits written after `words_`.
  ByteSpan source_;
  std::size_t bit_position_ = 0;
  bool is_reading_ = false;
  std::optional<DecodeError> error_;
};

/// Encodes `message` by calling `serializer(stream, message)`.
template <class Message, class Serializer>
Bytes write_message(Message& message, Serializer serializer) {
  BitStream writer;
  serializer(writer, message);
  return writer.to_bytes();
}

/// Decodes a message of at most `max_bytes` that occupies all of `bytes`.
template <class Message, class Serializer>
std::expected<Message, DecodeError> read_message(ByteSpan bytes, std::size_t max_bytes,
                                                 Serializer serializer) {
  if (bytes.size() > max_bytes) return std::unexpected(DecodeError::too_large);
  BitStream reader(bytes);
  Message message;
  serializer(reader, message);
  return reader.get_read_result().transform([&] { return std::move(message); });
}

}  // namespace fivefold::protocol
