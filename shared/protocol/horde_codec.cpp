#include "shared/protocol/horde_codec.hpp"

#include "shared/game_state/snapshot.hpp"

namespace fivefold::protocol {
namespace {

using FixedPointPosition = std::array<std::int32_t, 2>;
constexpr int fixed_point_scale = HordeRecord::fixed_point_scale;

/// Index into `is_retained`, after the two tiers, for an enemy predicted to be off-screen.
constexpr int offscreen_context = 2;

/// A velocity component below this magnitude is set to zero if its correction is zero.
constexpr int rest_speed_threshold = fixed_point_scale / 4;
constexpr int fast_speed_threshold = 3 * fixed_point_scale;
constexpr int velocity_step = fixed_point_scale;  // Quantizes the velocity of a new enemy.
/// A chunk is full when this many bytes remain. They suffice to finish the current slot (a baseline
/// enemy's removal and a new enemy) and the range coder's output.
constexpr std::size_t reserved_bytes = 48;

std::int32_t clamp_coordinate(std::int64_t coordinate) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(
      coordinate, std::int64_t{fixed_point_scale} * static_cast<int>(min_coordinate),
      std::int64_t{fixed_point_scale} * static_cast<int>(max_coordinate)));
}

std::int16_t clamp_velocity(std::int64_t velocity) {
  return static_cast<std::int16_t>(std::clamp<std::int64_t>(velocity, -32767, 32767));
}

FixedPointPosition to_fixed_point(Vec2 point) {
  return {clamp_coordinate(static_cast<std::int64_t>(point.x * fixed_point_scale)),
          clamp_coordinate(static_cast<std::int64_t>(point.y * fixed_point_scale))};
}

FixedPointPosition compute_lookahead_position(const EnemyState& enemy) {
  return to_fixed_point(enemy.position +
                        enemy.velocity * (HordeRecord::lookahead_ticks * tick_seconds));
}

int quantize_signed(float amount, int step, float rounding_threshold) {
  const float scaled_magnitude =
      std::abs(amount) / static_cast<float>(step) + (1 - rounding_threshold);
  const auto magnitude =
      static_cast<int>(std::min(scaled_magnitude, float{IntegerModel::max_magnitude}));
  return amount < 0 ? -magnitude : magnitude;
}

/// Encodes or decodes one chunk's body. When decoding, `pending_enemies_` is empty, and the coder
/// ignores the values computed from it.
template <class Coder>
class HordeChunkCodec {
 public:
  HordeChunkCodec(Coder& coder, const HordeChunk& chunk, std::span<const EnemyState> enemies,
                  std::size_t max_bytes, const CodecContext& context)
      : coder_(coder),
        pending_enemies_(enemies),
        max_bytes_(max_bytes),
        congestion_level_(chunk.congestion_level),
        enemy_kind_count_(static_cast<int>(context.rules.enemies.size())),
        view_center_(to_fixed_point(context.origin.view_center)),
        min_new_slot_(chunk.first_slot),
        snapshot_{.origin = context.origin,
                  .is_near_only = chunk.is_near_only,
                  .first_slot = chunk.first_slot,
                  .end_slot = chunk.first_slot} {}

  /// Returns false if the range was not completed: the encoder reached `max_bytes_`, or the decoder
  /// read an invalid value.
  bool serialize_slot_range(const HordeSlotRange& slot_range,
                            const BaselineHistory<HordeSnapshot>& history) {
    begin_slot_range(slot_range, history.find(slot_range.baseline_sequence));
    while (is_valid_) {
      if (snapshot_.is_near_only) skip_far_enemies();
      if constexpr (Coder::is_encoder) truncate_if_full();
      const int next_baseline_slot = get_next_baseline_slot();
      if (coder_.serialize_bit(
              model_.is_new,
              !pending_enemies_.empty() && pending_enemies_.front().slot < next_baseline_slot)) {
        serialize_new_enemy(next_baseline_slot);
      } else if (baseline_records_.empty()) {
        break;
      } else {
        serialize_baseline_enemy();
      }
      is_valid_ = is_valid_ && snapshot_.records.size() <= HordeSnapshot::max_record_count;
    }
    min_new_slot_ = snapshot_.end_slot;
    return is_valid_ && snapshot_.end_slot == slot_range.end_slot;
  }

  bool is_full() const {
    return coder_.size() + reserved_bytes >= max_bytes_ ||
           snapshot_.records.size() + 4 >= HordeSnapshot::max_record_count;
  }
  HordeSnapshot& get_snapshot() { return snapshot_; }

 private:
  void begin_slot_range(const HordeSlotRange& slot_range, const HordeSnapshot* baseline) {
    baseline_records_ = {};
    if (baseline) {
      if (snapshot_.end_slot == snapshot_.first_slot) model_ = baseline->model;
      const auto find_first_record = [&](int slot) {
        return std::ranges::lower_bound(baseline->records, slot, {}, &HordeRecord::slot);
      };
      baseline_records_ = {find_first_record(snapshot_.end_slot),
                           find_first_record(slot_range.end_slot)};
      baseline_age_ticks_ = std::clamp(snapshot_.origin.world_tick - baseline->origin.world_tick, 0,
                                       max_baseline_age_ticks);
    }
    last_serialized_slot_ = snapshot_.end_slot;
    snapshot_.end_slot = slot_range.end_slot;
    snapshot_.records.reserve(snapshot_.records.size() + baseline_records_.size() +
                              baseline_records_.size() / 8);
  }

  int get_tier(FixedPointPosition position) const {
    const std::int64_t x = (position[0] - view_center_[0]) / fixed_point_scale;
    const std::int64_t y = (position[1] - view_center_[1]) / fixed_point_scale;
    return x * x + y * y <= near_radius_by_congestion[congestion_level_] *
                                near_radius_by_congestion[congestion_level_]
               ? near_tier
               : far_tier;
  }

  int get_quantization_step(int tier) const {
    return precision_tiers[tier].quantization_step * fixed_point_scale *
           (tier == near_tier ? 1 : 1 + congestion_level_);
  }

  int get_next_baseline_slot() const {
    return baseline_records_.empty() ? snapshot_.end_slot : baseline_records_.front().slot;
  }

  FixedPointPosition predict_position(const HordeRecord& record) const {
    return {
        clamp_coordinate(record.fixed_position[0] + record.fixed_velocity[0] * baseline_age_ticks_),
        clamp_coordinate(record.fixed_position[1] +
                         record.fixed_velocity[1] * baseline_age_ticks_)};
  }

  void skip_far_enemies() {
    while (!baseline_records_.empty() &&
           get_tier(predict_position(baseline_records_.front())) != near_tier) {
      baseline_records_ = baseline_records_.subspan(1);
    }
    while (!pending_enemies_.empty() && pending_enemies_.front().slot < get_next_baseline_slot() &&
           get_tier(compute_lookahead_position(pending_enemies_.front())) != near_tier) {
      pending_enemies_ = pending_enemies_.subspan(1);
    }
  }

  /// If the chunk is full, ends the slot range before the next slot, unless part of that slot is
  /// already serialized.
  void truncate_if_full() {
    if (!is_full()) return;
    const int next_slot = std::min<int>(
        get_next_baseline_slot(),
        pending_enemies_.empty() ? max_enemy_slot_count : pending_enemies_.front().slot);
    if (next_slot <= last_serialized_slot_) return;
    snapshot_.end_slot = next_slot;
    baseline_records_ = {};
  }

  EnemyState pop_pending_enemy() {
    if (pending_enemies_.empty()) return {};
    const EnemyState enemy = pending_enemies_.front();
    pending_enemies_ = pending_enemies_.subspan(1);
    return enemy;
  }

  /// Serializes the aura, and the health as a decrease from `record.health`.
  void serialize_status(HordeRecord& record, const EnemyState& enemy, bool is_new) {
    const int model_index = is_new ? 0 : 1;
    const int health = record.health - serialize_signed(coder_, model_.health_loss[model_index],
                                                        record.health - enemy.quantized_health);
    const int aura = serialize_unsigned(coder_, model_.aura[model_index], get_index(enemy.aura));
    is_valid_ = is_valid_ && health > 0 && health <= EnemyState::max_quantized_health &&
                aura < element_count;
    record.health = static_cast<std::uint8_t>(health);
    record.aura = static_cast<Element>(aura);
  }

  void serialize_new_enemy(int next_baseline_slot) {
    const EnemyState enemy = pop_pending_enemy();
    const int slot =
        min_new_slot_ + serialize_unsigned(coder_, model_.slot_delta, enemy.slot - min_new_slot_);
    const int kind = serialize_unsigned(coder_, model_.kind, enemy.definition_index);
    is_valid_ = is_valid_ && slot < next_baseline_slot && kind < enemy_kind_count_;
    HordeRecord record{.slot = static_cast<EnemySlot>(slot),
                       .kind = static_cast<DefinitionIndex>(kind),
                       .health = EnemyState::max_quantized_health,
                       .generation = enemy.generation};
    serialize_status(record, enemy, /*is_new=*/true);
    serialize_initial_motion(record, enemy);
    append_record(record);
  }

  /// Serializes the position and velocity of a new enemy. Most enemies enter across a view edge and
  /// move inward, so the position is coded as the nearest edge, the distance from it and the offset
  /// along it, and positive velocity points toward the view center.
  void serialize_initial_motion(HordeRecord& record, const EnemyState& enemy) {
    const FixedPointPosition target_position = compute_lookahead_position(enemy);
    const bool is_near =
        coder_.serialize_bit(model_.is_near, get_tier(target_position) == near_tier);
    const int step = get_quantization_step(is_near ? near_tier : far_tier);
    // The offsets of the enemy and of the view edges from the view center, in quantization steps.
    FixedPointPosition offset{};
    FixedPointPosition edge{};
    for (const int axis : {0, 1}) {
      offset[axis] = quantize_signed(static_cast<float>(target_position[axis] - view_center_[axis]),
                                     step, 0.5F);
      edge[axis] = static_cast<int>(view_half_size[axis]) * fixed_point_scale / step;
    }
    const bool is_side_edge = edge[0] - std::abs(offset[0]) < edge[1] - std::abs(offset[1]);
    const int normal_axis = coder_.serialize_bit(model_.is_side_edge, is_side_edge) ? 0 : 1;
    const int edge_sign =
        coder_.serialize_bit(model_.is_negative_edge[normal_axis], offset[normal_axis] < 0) ? -1
                                                                                            : 1;
    const int edge_distance = serialize_signed(coder_, model_.edge_distance,
                                               edge[normal_axis] - edge_sign * offset[normal_axis]);
    offset[normal_axis] = edge_sign * (edge[normal_axis] - edge_distance);
    offset[1 - normal_axis] =
        serialize_signed(coder_, model_.edge_offset[1 - normal_axis], offset[1 - normal_axis]);

    for (const int axis : {0, 1}) {
      const int inward_sign = offset[axis] > 0 ? -1 : 1;
      const int velocity = serialize_signed(
          coder_, model_.velocity[axis == normal_axis ? 0 : 1],
          inward_sign * quantize_signed(enemy.velocity[axis] * (tick_seconds * fixed_point_scale),
                                        velocity_step, 0.5F));
      record.fixed_position[axis] =
          clamp_coordinate(view_center_[axis] + std::int64_t{step} * offset[axis]);
      record.fixed_velocity[axis] = clamp_velocity(inward_sign * velocity * velocity_step);
    }
  }

  void serialize_baseline_enemy() {
    HordeRecord record = baseline_records_.front();
    baseline_records_ = baseline_records_.subspan(1);
    record.fixed_position = predict_position(record);
    const int tier = get_tier(record.fixed_position);
    const bool is_in_view = std::abs(record.fixed_position[0] - view_center_[0]) <
                                static_cast<int>(view_half_size.x) * fixed_point_scale &&
                            std::abs(record.fixed_position[1] - view_center_[1]) <
                                static_cast<int>(view_half_size.y) * fixed_point_scale;
    const bool is_retained = !pending_enemies_.empty() &&
                             pending_enemies_.front().slot == record.slot &&
                             pending_enemies_.front().generation == record.generation &&
                             pending_enemies_.front().definition_index == record.kind;
    if (!coder_.serialize_bit(model_.is_retained[is_in_view ? tier : offscreen_context],
                              is_retained)) {
      min_new_slot_ = last_serialized_slot_ = record.slot;
      return;
    }
    const EnemyState enemy = pop_pending_enemy();
    if (coder_.serialize_bit(
            model_.has_status_changed[tier * 2 + (record.aura != Element::physical ? 1 : 0)],
            enemy.quantized_health != record.health || enemy.aura != record.aura)) {
      serialize_status(record, enemy, /*is_new=*/false);
    }
    serialize_correction(record, compute_lookahead_position(enemy), tier);
    append_record(record);
  }

  void serialize_correction(HordeRecord& record, FixedPointPosition target_position, int tier) {
    const int step = get_quantization_step(tier);
    int other_axis_context = 0;  // 0 for x; 1 to 3 for y, by the magnitude of the x correction.
    for (const int axis : {0, 1}) {
      const int velocity = record.fixed_velocity[axis];
      // Code the correction relative to the direction of motion, because deceleration and
      // acceleration have different probabilities.
      const int direction_sign = velocity < 0 ? -1 : 1;
      const int speed_class =
          (velocity != 0 ? 1 : 0) + (std::abs(velocity) > fast_speed_threshold ? 1 : 0);
      const int model_index =
          ((tier * 3 + speed_class) * 3 + 1 + direction_sign * record.correction_sign[axis]) * 4 +
          other_axis_context;
      const int desired_steps =
          quantize_signed(static_cast<float>(target_position[axis] - record.fixed_position[axis]),
                          step, correction_rounding_threshold);
      const int correction_steps =
          direction_sign *
          serialize_signed(coder_, model_.correction[model_index], direction_sign * desired_steps);
      record.correction_sign[axis] = static_cast<std::int8_t>(std::clamp(correction_steps, -1, 1));
      const std::int64_t displacement = std::int64_t{correction_steps} * step;
      record.fixed_position[axis] = clamp_coordinate(record.fixed_position[axis] + displacement);
      if (correction_steps == 0) {
        if (std::abs(velocity) < rest_speed_threshold) record.fixed_velocity[axis] = 0;
      } else if (baseline_age_ticks_ > 0) {
        record.fixed_velocity[axis] =
            clamp_velocity(velocity + displacement * precision_tiers[tier].velocity_gain /
                                          (8 * baseline_age_ticks_));
      }
      other_axis_context = 1 + std::min(std::abs(correction_steps), 2);
    }
  }

  void append_record(const HordeRecord& record) {
    snapshot_.records.push_back(record);
    last_serialized_slot_ = record.slot;
    min_new_slot_ = record.slot + 1;
  }

  Coder& coder_;
  std::span<const EnemyState> pending_enemies_;
  std::size_t max_bytes_;
  int congestion_level_;
  int enemy_kind_count_;
  FixedPointPosition view_center_;
  int min_new_slot_;  ///< Lowest slot that the next new enemy can have.
  HordeSnapshot snapshot_;
  std::span<const HordeRecord> baseline_records_;  ///< Unprocessed records of the slot range.
  Tick baseline_age_ticks_ = 0;                    ///< World ticks since the range's baseline.
  int last_serialized_slot_ = 0;
  bool is_valid_ = true;
  HordeProbabilityModel& model_ = snapshot_.model;
};

}  // namespace

// Inlining the entire codec reduces the encoding time by about 8%.
[[gnu::flatten]] HordeSnapshot encode_horde_chunk(HordeChunk& chunk,
                                                  std::span<const EnemyState> enemies,
                                                  std::size_t max_bytes,
                                                  const BaselineHistory<HordeSnapshot>& history,
                                                  const CodecContext& context) {
  const auto first_enemy =
      std::ranges::lower_bound(enemies, chunk.first_slot, {}, &EnemyState::slot);
  RangeEncoder encoder;
  HordeChunkCodec codec(encoder, chunk, {first_enemy, enemies.end()}, max_bytes, context);
  for (std::size_t i = 0; i < chunk.slot_ranges.size(); ++i) {
    if (codec.serialize_slot_range(chunk.slot_ranges[i], history) && !codec.is_full()) continue;
    chunk.slot_ranges.resize(i + 1);
    chunk.slot_ranges.back().end_slot = codec.get_snapshot().end_slot;
  }
  chunk.body = std::move(encoder).finish_encoding();
  return std::move(codec.get_snapshot());
}

std::expected<HordeSnapshot, DecodeError> decode_horde_chunk(
    const HordeChunk& chunk, const BaselineHistory<HordeSnapshot>& history,
    const CodecContext& context) {
  RangeDecoder decoder(chunk.body);
  HordeChunkCodec codec(decoder, chunk, {}, 0, context);
  for (const HordeSlotRange& slot_range : chunk.slot_ranges) {
    if (!codec.serialize_slot_range(slot_range, history))
      return std::unexpected(DecodeError::out_of_range);
  }
  return decoder.get_read_result().transform([&] { return std::move(codec.get_snapshot()); });
}

}  // namespace fivefold::protocol
