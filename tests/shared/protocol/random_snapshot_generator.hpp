// Randomly changing synthetic match state, for testing replication without a simulation.
#pragma once

#include <memory>

#include "shared/core/random.hpp"
#include "shared/game_state/event.hpp"
#include "shared/game_state/snapshot.hpp"

namespace fivefold::test {

const std::shared_ptr<const Rules>& get_bundled_rules();

PlayerProfile make_random_profile(Random& random, PlayerId id);
/// Returns an event of a random replicated kind, positioned near `origin`.
GameEvent make_random_event(Random& random, Vec2 origin);

/// Approximate number of entities of each type.
struct EntityCounts {
  int player_count = 4;
  int actor_count = 10;
  int projectile_count = 30;
  int zone_count = 10;
  int drop_count = 100;
  int enemy_count = 300;
  int max_events_per_tick = 3;
};

/// Generates values that quantization does not change, except for angles and the horde's motion.
class RandomSnapshotGenerator {
 public:
  static constexpr Vec2 center{8000, 8000};

  RandomSnapshotGenerator(const EntityCounts& counts, std::uint64_t seed);

  /// Advances one tick, randomly moving, adding and removing entities.
  void advance_randomly();
  /// Advances `snapshot.tick` without changing any entity.
  void advance_idle();

  Snapshot snapshot;
  std::vector<EnemyState> horde;  ///< Unsorted.
  std::vector<GameEvent> events;  ///< Events of the last tick.

 private:
  Vec2 pick_random_position();
  void mutate_players();
  void mutate_actors();
  void mutate_change_set_items();
  void mutate_horde();

  EntityCounts counts_;
  Random random_;
  EntityId next_id_ = 1;
  std::vector<std::uint8_t> generations_ = std::vector<std::uint8_t>(max_enemy_slot_count);
  std::vector<EnemySlot> free_slots_;
};

}  // namespace fivefold::test
