// Wire format of the horde, at a few bits per enemy. Both endpoints extrapolate each enemy linearly
// (dead reckoning), and the server sends only the range-coded prediction error.
#pragma once

#include <expected>

#include "shared/protocol/baseline_history.hpp"
#include "shared/protocol/decode_error.hpp"
#include "shared/protocol/entity_codec.hpp"
#include "shared/protocol/range_coder.hpp"

namespace fivefold::protocol {

/// Interval between horde updates (150 ms).
inline constexpr Tick horde_interval_ticks = 9;

/// At congestion level n, the update interval and quantization step of far enemies are multiplied
/// by 1 + n.
inline constexpr int max_congestion_level = 3;

/// Quantization parameters of one level of detail.
struct PrecisionTier {
  int quantization_step = 0;  ///< In world units.
  int velocity_gain = 0;      ///< Fraction of a correction attributed to velocity, in eighths.
};
inline constexpr std::array<PrecisionTier, 2> precision_tiers{{{6, 6}, {18, 3}}};
inline constexpr int near_tier = 0;
inline constexpr int far_tier = 1;
/// Radius of the near tier around the view center in units, by congestion level. The radius at
/// level 0 is 800 units plus a margin for the distance by which the client's predicted player
/// position leads the server's.
inline constexpr std::array<int, max_congestion_level + 1> near_radius_by_congestion{1100, 850, 700,
                                                                                     550};
/// Fraction of a step from which a correction is rounded away from zero. Exceeds 0.5 (a dead zone)
/// because a zero correction takes the fewest bits.
inline constexpr float correction_rounding_threshold = 0.62F;

/// Dead-reckoning state of one enemy. Fixed-point arithmetic keeps it bit-identical on both
/// endpoints, on any platform.
struct HordeRecord {
  static constexpr int fixed_point_scale = 64;
  /// `fixed_position` is the predicted position this many ticks after the packet's world tick.
  static constexpr Tick lookahead_ticks = 5;

  std::array<std::int32_t, 2> fixed_position{};  ///< In 1/64 units.
  std::array<std::int16_t, 2> fixed_velocity{};  ///< In 1/64 units per tick.
  std::array<std::int8_t, 2> correction_sign{};  ///< Sign of the previous correction.
  EnemySlot slot = 0;
  DefinitionIndex kind = 0;
  std::uint8_t health = 0;  ///< Quantized, like `EnemyState::quantized_health`.
  Element aura{};
  std::uint8_t generation = 0;  ///< Detects slot reuse on the server. Not sent; 0 on the client.

  Vec2 get_position() const {
    return Vec2(fixed_position[0], fixed_position[1]) / float{fixed_point_scale};
  }
  Vec2 get_velocity_per_tick() const {
    return Vec2(fixed_velocity[0], fixed_velocity[1]) / float{fixed_point_scale};
  }
  bool operator==(const HordeRecord&) const = default;
};

/// Consecutive enemy slots that share one baseline. Starts at the end of the previous range.
struct HordeSlotRange {
  int end_slot = max_enemy_slot_count;  ///< Exclusive.
  PacketSequence baseline_sequence = 0;
  bool operator==(const HordeSlotRange&) const = default;
};

/// The encoded part of the horde that one packet carries.
struct HordeChunk {
  static constexpr std::size_t max_range_count = 6;
  /// Upper bound on the serialized size of a chunk, excluding the contents of `body`.
  static constexpr std::size_t max_header_bytes = 8 + 5 * max_range_count;

  bool is_near_only = false;  ///< Far enemies are omitted, not removed.
  int congestion_level = 0;
  int first_slot = 0;
  std::vector<HordeSlotRange> slot_ranges;
  Bytes body;
  bool operator==(const HordeChunk&) const = default;
};

/// Adaptive context models of the range coder. A chunk starts from the final models of its first
/// slot range's baseline.
struct HordeProbabilityModel {
  BitModel is_new;
  std::array<BitModel, 3> is_retained;  ///< By near, far or predicted off-screen.
  /// Whether the health or aura changed. By precision tier and presence of an aura.
  std::array<BitModel, 4> has_status_changed;
  IntegerModel slot_delta;
  IntegerModel kind;
  std::array<IntegerModel, 2> health_loss;  ///< For a new enemy, then a baseline enemy.
  std::array<IntegerModel, 2> aura;         ///< Indexed like `health_loss`.
  BitModel is_near;
  BitModel is_side_edge;                     ///< The nearest view edge is the left or right one.
  std::array<BitModel, 2> is_negative_edge;  ///< By axis.
  IntegerModel edge_distance;
  std::array<IntegerModel, 2> edge_offset;  ///< By axis.
  std::array<IntegerModel, 2> velocity;     ///< Normal to the view edge, then tangential.
  /// By precision tier (2), speed class (3), sign of the previous correction (3) and magnitude of
  /// the other axis's correction (4).
  std::array<IntegerModel, 2 * 3 * 3 * 4> correction;
  bool operator==(const HordeProbabilityModel&) const = default;
};

/// A decoded chunk: the enemies in view with slots in [`first_slot`, `end_slot`).
struct HordeSnapshot {
  static constexpr std::size_t max_record_count = 4096;

  PacketSequence sequence = 0;
  PacketOrigin origin;
  bool is_near_only = false;
  int first_slot = 0;
  int end_slot = 0;
  std::vector<HordeRecord> records;  ///< Sorted by slot.
  HordeProbabilityModel model;
  bool operator==(const HordeSnapshot&) const = default;
};

/// Encodes `enemies`, which are sorted by slot, into `chunk.body`. Truncates `chunk.slot_ranges` if
/// the body would exceed `max_bytes`. Returns the snapshot that the client will decode.
HordeSnapshot encode_horde_chunk(HordeChunk& chunk, std::span<const EnemyState> enemies,
                                 std::size_t max_bytes,
                                 const BaselineHistory<HordeSnapshot>& history,
                                 const CodecContext& context);

/// Decodes `chunk.body`. `history` must contain every baseline that `chunk` references.
std::expected<HordeSnapshot, DecodeError> decode_horde_chunk(
    const HordeChunk& chunk, const BaselineHistory<HordeSnapshot>& history,
    const CodecContext& context);

}  // namespace fivefold::protocol
