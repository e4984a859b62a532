#include "tests/bench/zstd_encoders.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <zstd.h>

#include "shared/protocol/horde_codec.hpp"

namespace fivefold::bench {
namespace {

/// A columnar layout groups similar values, which improves zstd's compression ratio.
enum PositionDeltaColumn {
  presence_flags,
  delta_x,
  delta_y,
  status_delta,
  added_enemies,
  position_delta_column_count
};

void append_zigzag_varint(Bytes& column, int value) {
  auto remaining_bits = static_cast<unsigned>(value < 0 ? -2 * value - 1 : 2 * value);
  for (; remaining_bits >= 0x80; remaining_bits >>= 7)
    column.push_back(static_cast<std::uint8_t>(remaining_bits | 0x80));
  column.push_back(static_cast<std::uint8_t>(remaining_bits));
}

int quantize_coordinate(float coordinate) { return static_cast<int>(std::lround(coordinate / 4)); }

/// Packs an enemy's status, which is its health and aura, into one integer.
int pack_status(const EnemyState& enemy) {
  return enemy.quantized_health | get_index(enemy.aura) << 3;
}

const EnemyState* find_enemy(const std::vector<EnemyState>& sorted_enemies,
                             const EnemyState& enemy) {
  const auto it = std::ranges::lower_bound(sorted_enemies, enemy.slot, {}, &EnemyState::slot);
  const bool is_same_enemy =
      it != sorted_enemies.end() && it->slot == enemy.slot && it->generation == enemy.generation;
  return is_same_enemy ? &*it : nullptr;
}

std::size_t compute_compressed_size(std::span<const Bytes> columns) {
  const Bytes input = columns | std::views::join | std::ranges::to<Bytes>();
  Bytes output(ZSTD_compressBound(input.size()));
  return ZSTD_compress(output.data(), output.size(), input.data(), input.size(),
                       ZSTD_CLEVEL_DEFAULT);
}

enum DeadReckoningColumn {
  status_changes,
  near_corrections,
  far_corrections,
  large_corrections,
  added_slots,
  added_positions,
  added_velocities,
  added_statuses,
  dead_reckoning_column_count
};

int get_precision_tier(Vec2 position, Vec2 view_center) {
  constexpr auto near_radius = static_cast<float>(protocol::near_radius_by_congestion[0]);
  return is_within_distance(position, view_center, near_radius) ? protocol::near_tier
                                                                : protocol::far_tier;
}

/// Appends the quantized dead reckoning error of `enemy`, and replaces its position and velocity
/// with the client's reconstruction.
void encode_correction(EnemyState& enemy, const EnemyState& previous_state, float elapsed_seconds,
                       Vec2 view_center, std::span<Bytes> columns) {
  const Vec2 predicted_position =
      previous_state.position + previous_state.velocity * elapsed_seconds;
  const int tier_index = get_precision_tier(predicted_position, view_center);
  const protocol::PrecisionTier& tier = protocol::precision_tiers[tier_index];
  const auto step = static_cast<float>(tier.quantization_step);
  const Vec2 error = (enemy.position - predicted_position) / step;
  const Vec2 correction =
      sign(error) * floor(abs(error) + (1 - protocol::correction_rounding_threshold));

  // Both axes share one byte, because zstd's Huffman coder spends at least one bit per byte.
  constexpr int escape_magnitude = 7;
  int packed_correction = 0;
  for (const int axis : {0, 1}) {
    const auto step_count = static_cast<int>(correction[axis]);
    packed_correction = packed_correction << 4 |
                        (std::clamp(step_count, -escape_magnitude, escape_magnitude) & 0xF);
    if (std::abs(step_count) >= escape_magnitude)
      append_zigzag_varint(columns[large_corrections], step_count);
  }
  columns[tier_index == protocol::near_tier ? near_corrections : far_corrections].push_back(
      static_cast<std::uint8_t>(packed_correction));

  enemy.position = predicted_position + correction * step;
  enemy.velocity =
      previous_state.velocity +
      correction * (step * static_cast<float>(tier.velocity_gain) / (8 * elapsed_seconds));
}

/// Appends the state of an enemy that is not in the baseline, and replaces its position and
/// velocity with the client's reconstruction.
void encode_added_enemy(EnemyState& enemy, Vec2 view_center, std::span<Bytes> columns) {
  const int tier_index = get_precision_tier(enemy.position, view_center);
  const auto step = static_cast<float>(protocol::precision_tiers[tier_index].quantization_step);
  const Vec2 offset = round((enemy.position - view_center) / step);
  const Vec2 velocity_per_tick = round(enemy.velocity * tick_seconds);
  for (const int axis : {0, 1}) {
    append_zigzag_varint(columns[added_positions], static_cast<int>(offset[axis]));
    append_zigzag_varint(columns[added_velocities], static_cast<int>(velocity_per_tick[axis]));
  }
  append_zigzag_varint(columns[added_statuses], enemy.definition_index << 1 | tier_index);
  append_zigzag_varint(columns[added_statuses], pack_status(enemy));
  enemy.position = view_center + offset * step;
  enemy.velocity = velocity_per_tick / tick_seconds;
}

}  // namespace

std::size_t ZstdPositionDeltaEncoder::encode_snapshot(std::vector<EnemyState> enemies) {
  std::ranges::sort(enemies, {}, &EnemyState::slot);
  const std::vector<EnemyState>& baseline = sent_snapshots_.back();

  std::array<Bytes, position_delta_column_count> columns;
  for (const EnemyState& previous_state : baseline) {
    const EnemyState* current_state = find_enemy(enemies, previous_state);
    append_zigzag_varint(columns[presence_flags], current_state ? 1 : 0);
    if (!current_state) continue;
    append_zigzag_varint(columns[delta_x], quantize_coordinate(current_state->position.x) -
                                               quantize_coordinate(previous_state.position.x));
    append_zigzag_varint(columns[delta_y], quantize_coordinate(current_state->position.y) -
                                               quantize_coordinate(previous_state.position.y));
    append_zigzag_varint(columns[status_delta],
                         pack_status(*current_state) ^ pack_status(previous_state));
  }
  int previous_slot = 0;
  for (const EnemyState& enemy : enemies) {
    if (find_enemy(baseline, enemy)) continue;
    for (const int value :
         {enemy.slot - previous_slot, quantize_coordinate(enemy.position.x),
          quantize_coordinate(enemy.position.y), int{enemy.definition_index}, pack_status(enemy)}) {
      append_zigzag_varint(columns[added_enemies], value);
    }
    previous_slot = enemy.slot;
  }
  sent_snapshots_.pop_back();
  sent_snapshots_.push_front(std::move(enemies));
  return compute_compressed_size(columns);
}

std::size_t ZstdDeadReckoningEncoder::encode_update(std::vector<EnemyState> enemies,
                                                    Vec2 view_center) {
  std::ranges::sort(enemies, {}, &EnemyState::slot);
  const std::vector<EnemyState>& baseline = sent_updates_.back();
  const float elapsed_seconds =
      static_cast<float>(sent_updates_.size() * protocol::horde_interval_ticks) * tick_seconds;

  std::array<Bytes, dead_reckoning_column_count> columns;
  for (const EnemyState& previous_state : baseline) {
    // One symbol for removal and status keeps this column almost constant.
    const EnemyState* current_state = find_enemy(enemies, previous_state);
    append_zigzag_varint(
        columns[status_changes],
        current_state ? pack_status(*current_state) ^ pack_status(previous_state) : -1);
  }
  int previous_slot = 0;
  for (EnemyState& enemy : enemies) {
    enemy.position += enemy.velocity * (protocol::HordeRecord::lookahead_ticks * tick_seconds);
    if (const EnemyState* previous_state = find_enemy(baseline, enemy)) {
      encode_correction(enemy, *previous_state, elapsed_seconds, view_center, columns);
    } else {
      append_zigzag_varint(columns[added_slots],
                           enemy.slot - std::exchange(previous_slot, enemy.slot));
      encode_added_enemy(enemy, view_center, columns);
    }
  }
  sent_updates_.pop_back();
  sent_updates_.push_front(std::move(enemies));
  return compute_compressed_size(columns);
}

}  // namespace fivefold::bench
