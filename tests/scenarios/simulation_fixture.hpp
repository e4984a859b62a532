// Test fixture that runs a real Simulation in a small arena, with setup and inspection helpers.
//
// By default, a test that constructs a SimulationFixture runs four times, once per ExtraPlayerMode:
// as written, with an idle extra player, and with an extra player who quits or disconnects halfway
// through. The test therefore also verifies that another player's presence, quit or disconnect does
// not change its result.
#pragma once

#include <functional>
#include <optional>

#include "server/simulation/simulation.hpp"
#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/combat/hit_query.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {

using simulation::HitTarget;
using simulation::HitTargetKind;

/// Center of the square test arena, which has a spawner or the boss gate at each corner and side.
inline constexpr Vec2 arena_center{3000, 3000};
/// Maximum health of a player and of the `dummy` enemy, which neither moves nor deals damage.
inline constexpr float full_health = 10'000;

/// Returns the world position at offset (`x`, `y`) from the arena center.
inline Vec2 offset_from_center(float x, float y = 0) { return arena_center + Vec2{x, y}; }
/// Returns a wall parallel to the y axis, 40 units thick and 2 * `half_length` long, whose left
/// face is `x` units to the right of the arena center.
Polygon make_wall_at(float x, float half_length = 600);
/// Matches a duration within two ticks, which allows one tick of rounding at each end.
inline Approx approx_seconds(Seconds expected_seconds) {
  return Approx(expected_seconds).margin(2.01 * tick_seconds);
}

/// Matches a health difference within the rounding error of a float near `full_health`.
inline Approx approx_health(double expected_health) { return Approx(expected_health).margin(0.01); }

/// Default position of the extra player: far from the center and between two spawners.
inline const Vec2 idle_player_position = offset_from_center(-1400, 2900);
/// Disables the extra player, for a test that calls leave_match() itself or does not involve
/// players.
inline constexpr std::nullopt_t no_extra_player = std::nullopt;

enum class LeaveMode {
  disconnect,
  quit,
  quit_and_replace,  ///< A new player immediately takes the slot, at `idle_player_position`.
};
/// Catch2 generator: repeats the test for LeaveMode::quit and LeaveMode::disconnect.
LeaveMode generate_quit_or_disconnect();
/// Catch2 generator: repeats the test for every LeaveMode.
LeaveMode generate_leave_mode();

struct ScenarioConfig {
  std::string rules;           ///< TOML that overrides the rules of `mode`.
  std::string rule_overrides;  ///< TOML that overrides `rules`.
  /// Number of initial players, excluding the extra player. Player `id` starts at
  /// `offset_from_center(0, 400 * (id % 7))`.
  int player_count = 1;
  /// There is no extra player if this is std::nullopt, `player_count` is 0 or `is_private_solo` is
  /// set.
  std::optional<Vec2> extra_player_position = idle_player_position;
  std::string mode = "survival";
  /// Applies `fixture_rules`, which disable waves, bosses, formations, difficulty scaling and
  /// level-ups, set player health to `full_health` and define the `dummy` enemy. `rules` can
  /// override them.
  bool should_apply_fixture_rules = true;
  std::vector<Polygon> walls;
  std::vector<Vec2> crate_positions;
  std::uint64_t seed = 1;
  /// If this is 0 and `player_count` is positive, the test starts in MatchPhase::in_progress.
  Seconds warmup_seconds = 0;
  int player_capacity = max_player_count;
  bool is_private_solo = false;
  simulation::PracticeConfig practice;
};

struct RecordedEvent : GameEvent {
  Seconds time = 0;  ///< The match clock at the event.
};

enum class ExtraPlayerMode { absent, stays, quits, disconnects };

/// Member functions and recorded events use test player IDs, which start at 0. An extra player who
/// will leave swaps player slots with player 0, so that the vacated slot is the first one.
/// to_simulation_id() converts between test IDs and simulation IDs.
class SimulationFixture {
 public:
  explicit SimulationFixture(const ScenarioConfig& config = {});
  ~SimulationFixture();

  simulation::Simulation simulation;
  simulation::SimulationState& state = simulation.get_state();
  simulation::RunState& run = state.run;
  const Rules& rules = state.context.rules;
  const MatchState& match = simulation.get_match();

  Tick render_delay_ticks = 0;  ///< Server tick minus each input's `render_tick`.

  // Time. Every tick submits get_input() for each connected player.
  void run_tick();
  void run_for(Seconds duration);
  /// Runs for `duration` and calls `on_tick` after each tick.
  void run_with_observer(Seconds duration, const std::function<void()>& on_tick);
  /// Runs until `condition` is true and returns the elapsed time. Fails the test after `timeout`.
  Seconds wait_until(const std::function<bool()>& condition, Seconds timeout = 60);
  Seconds wait_for_phase(MatchPhase phase, Seconds timeout = 60);
  /// Runs until the next event of type `kind` and returns it. Fails the test after `timeout`.
  RecordedEvent wait_for_event(EventKind kind, Seconds timeout = 60);
  Seconds get_match_clock_seconds() const { return to_seconds(match.elapsed_ticks); }
  /// Returns all events of type `kind` recorded since construction.
  std::vector<RecordedEvent> get_events(EventKind kind) const;
  std::size_t count_events(EventKind kind) const { return get_events(kind).size(); }

  // Players.
  /// Converts a test player ID to a simulation player ID. The mapping is its own inverse.
  PlayerId to_simulation_id(PlayerId id) const;
  /// Adds a player who remains in the loading state.
  PlayerId connect_player(const std::string& name);
  /// Calls connect_player(), then sends SetReady, which ends the loading state.
  PlayerId join_player(const std::string& name);
  /// Calls join_player() with the name of initial player `id`, and returns the assigned ID.
  PlayerId rejoin_player(PlayerId id) { return join_player(make_player_name(id)); }
  static std::string make_player_name(PlayerId id) { return "Player " + std::to_string(id); }
  void leave_match(PlayerId id, LeaveMode leave_mode);
  void send_command(const PlayerCommand& command, PlayerId id = 0) {
    simulation.execute_command(to_simulation_id(id), command);
  }
  simulation::Player& get_player(PlayerId id = 0);
  /// Builds the snapshot for player `id`.
  Snapshot get_snapshot(PlayerId id = 0) const;
  /// Returns the state of player `id` in the snapshot for `viewer`.
  PlayerState get_replicated_player(PlayerId id, PlayerId viewer = 0) const;
  InputFrame& get_input(PlayerId id = 0) { return inputs_[to_simulation_id(id)]; }
  void teleport_player(PlayerId id, Vec2 position);
  void aim_at(Vec2 point, PlayerId id = 0);
  /// Presses `buttons` for one tick.
  void press_buttons(InputButtons buttons, PlayerId id = 0);
  void grant_card(std::string_view card_name, int level_count = 1, Element element = {},
                  PlayerId id = 0);
  void equip_weapon(std::string_view weapon_name, PlayerId id = 0);
  /// Spawns a drop at the position of player `id` and runs until it is collected.
  void collect_drop(float value, PlayerId id = 0, DropKind kind = DropKind::experience);
  /// Picks card `choice_index` from the offer of player `id`, runs one tick and returns the card.
  OfferedCard pick_card(int choice_index = 0, PlayerId id = 0);
  /// Applies an enemy hit to player `id`, runs one tick and returns the health lost.
  float damage_player(float amount, PlayerId id = 0);
  void kill_player(PlayerId id) { damage_player(1e9, id); }
  float get_player_damage_taken(PlayerId id = 0) {
    return get_damage_taken({HitTargetKind::player, id});
  }
  /// Returns the number of `player_damaged` events recorded for `id`.
  std::size_t count_player_hits(PlayerId id) const;

  // Enemies and actors.
  HitTarget spawn_enemy(std::string_view kind, Vec2 position);
  HitTarget spawn_dummy(Vec2 position) { return spawn_enemy("dummy", position); }
  HitTarget spawn_boss(Vec2 position);
  /// Returns the first boss's orb with OrbRole value `orb_role`: 0 for Volley, 1 for Rain, 2 for
  /// Slam.
  HitTarget get_orb(int orb_role) const {
    return {HitTargetKind::actor, run.bosses.at(0).orb_ids.at(orb_role)};
  }
  HitTarget spawn_sentry(Vec2 position, float facing_angle);
  simulation::Actor& get_actor(HitTarget target) { return run.actors[target.id]; }
  /// Returns true if the enemy or actor `target` has not been removed from the simulation.
  bool has_entity(HitTarget target) const;
  Vec2 get_position(HitTarget target);
  simulation::HealthComponent& get_health(HitTarget target);
  /// Returns the maximum health minus the current health, so healing reduces the result.
  float get_damage_taken(HitTarget target) {
    return get_health(target).max_hit_points - get_health(target).hit_points;
  }
  /// Returns Element::physical if `target` has no aura.
  Element get_aura(HitTarget target) { return get_health(target).get_aura(match.world_tick); }
  /// Applies a hit by player `attacker` to `target`, runs one tick and returns the health lost.
  float hit_target(HitTarget target, Element element, float amount = 100, PlayerId attacker = 0);
  void kill_target(HitTarget target, PlayerId attacker = 0);
  /// Returns the total value of the uncollected drops of type `kind`.
  float sum_drop_values(DropKind kind) const;

 private:
  static ExtraPlayerMode generate_extra_player_mode(const ScenarioConfig& config);
  void update_extra_player();
  void apply_hit(HitTarget target, const simulation::Hit& hit);

  const ExtraPlayerMode extra_player_mode_;
  const PlayerId extra_player_id_;
  /// Adds the ExtraPlayerMode to the output of a failed assertion.
  const Catch::ScopedMessage extra_player_message_;
  std::optional<Tick> start_tick_;
  bool has_extra_player_left_ = false;
  std::array<InputFrame, max_player_count> inputs_{};
  std::vector<RecordedEvent> event_log_;
};

}  // namespace fivefold::test
