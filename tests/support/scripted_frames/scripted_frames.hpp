// Generates synthetic combat frames with every entity type, for rendering without a server.
#pragma once

#include "shared/core/random.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::test {

/// Three living players fire every ability into a horde that is entirely in view, a fourth player
/// is dead, and a boss cycles through its poses. Emits about 240 kill, 120 hit and 12 reaction
/// events per second.
class ScriptedFrameGenerator {
 public:
  ScriptedFrameGenerator(std::shared_ptr<const Rules> rules, std::shared_ptr<const Arena> arena,
                         int enemy_count, std::uint64_t seed);

  /// Advances one tick and returns its frame.
  const Frame& generate_next_frame();

 private:
  /// Returns a random position in view. Makes up to 20 attempts to avoid the walls, the players and
  /// the boss.
  Vec2 choose_spawn_position();
  void update_players();
  void move_horde();
  void update_actors();
  void update_projectiles();
  void fire_abilities(const PlayerRenderState& player);
  void spawn_enemy_attacks();
  void emit_combat_events();
  /// Returns true once every `interval` ticks.
  bool is_interval_tick(Tick interval, Tick offset = 0) const {
    return (current_tick_ + offset) % interval == 0;
  }

  Random random_;
  Frame frame_;
  Tick current_tick_ = 0;
  EntityId next_id_ = 100;
};

}  // namespace fivefold::test
