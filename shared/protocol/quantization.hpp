// Serializers and quantization steps for value types that several messages share.
#pragma once

#include "shared/arena/arena_definition.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/time.hpp"
#include "shared/protocol/bit_stream.hpp"
#include "shared/rules/element.hpp"

namespace fivefold::protocol {

/// Range of every coordinate: the largest arena plus a margin.
inline constexpr float min_coordinate = -16384;
inline constexpr float max_coordinate = 49151;
static_assert(min_coordinate < -max_out_of_bounds_distance &&
              max_coordinate > max_arena_side_length + max_out_of_bounds_distance);

/// Small enough that the sum of two ticks cannot overflow. A continuously running server reaches it
/// after 207 days.
inline constexpr Tick max_tick = (1 << 30) - 1;

inline void serialize_tick(BitStream& stream, Tick& tick) {
  stream.serialize_golomb(tick, 12, max_tick);
}

/// Serializes `tick` as a delta from `baseline`.
inline void serialize_tick_delta(BitStream& stream, Tick& tick, Tick baseline, int golomb_order) {
  stream.serialize_delta(tick, baseline, golomb_order, -max_tick, max_tick);
}

inline void serialize_player_id(BitStream& stream, PlayerId& player_id) {
  stream.serialize_index(player_id, max_player_count);
}
inline void serialize_optional_player_id(BitStream& stream, PlayerId& player_id) {
  stream.serialize_ranged(player_id, 0, invalid_player_id);
}
inline void serialize_element(BitStream& stream, Element& element) {
  stream.serialize_index(element, element_count);
}

inline void serialize_exact_position(BitStream& stream, Vec2& position) {
  stream.serialize_float(position.x, min_coordinate, max_coordinate);
  stream.serialize_float(position.y, min_coordinate, max_coordinate);
}

/// Serializes `position`, rounded to `step` units, as a delta from `baseline`.
inline void serialize_position_delta(BitStream& stream, Vec2& position, Vec2 baseline,
                                     int golomb_order, float step = 1) {
  stream.serialize_quantized_delta(position.x, baseline.x, golomb_order, step, min_coordinate,
                                   max_coordinate);
  stream.serialize_quantized_delta(position.y, baseline.y, golomb_order, step, min_coordinate,
                                   max_coordinate);
}

/// Serializes `angle` (radians), rounded to 1/256 of a turn, as a delta from `baseline`.
inline void serialize_angle(BitStream& stream, float& angle, float baseline) {
  angle = wrap_angle(angle);
  stream.serialize_quantized_delta(angle, baseline, 1, two_pi / 256, -pi, pi);
}

/// Serializes `fraction` (0 to 1) in steps of 1/256. A positive value never rounds to 0.
inline void serialize_fraction(BitStream& stream, float& fraction, float baseline) {
  constexpr float step = 1.0F / 256;
  if (fraction > 0) fraction = std::max(fraction, step);
  stream.serialize_quantized_delta(fraction, baseline, 0, step, 0, 1);
}

/// Serializes a change flag, and calls `serialize_value` only if `value` differs from `baseline`.
template <class Value, class Serializer>
void serialize_if_changed(BitStream& stream, Value& value, const Value& baseline,
                          Serializer serialize_value) {
  if (stream.serialize_condition(value != baseline)) {
    serialize_value();
  } else {
    value = baseline;
  }
}

}  // namespace fivefold::protocol
