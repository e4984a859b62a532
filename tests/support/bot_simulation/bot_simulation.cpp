#include "tests/support/bot_simulation/bot_simulation.hpp"

#include <cmath>
#include <string>

#include "server/replication/snapshot_builder.hpp"

namespace fivefold::test {
namespace {

void quantize_input(const InputState& input_state, InputFrame& input) {
  const Vec2 movement = input_state.movement * float{InputFrame::max_move_axis};
  const Vec2 aim_offset = clamp_length(input_state.aim_offset, InputFrame::max_aim_offset);
  input.move_x = static_cast<std::int8_t>(std::lround(movement.x));
  input.move_y = static_cast<std::int8_t>(std::lround(movement.y));
  input.aim_x = static_cast<std::int16_t>(std::lround(aim_offset.x));
  input.aim_y = static_cast<std::int16_t>(std::lround(aim_offset.y));
  input.buttons = input_state.buttons;
}

}  // namespace

BotSimulation::BotSimulation(const simulation::MatchConfig& config, int bot_count,
                             bot::BotSkill skill)
    : simulation_(config), frame_{.rules = config.rules, .arena = config.arena} {
  for (int bot_number = 1; bot_number <= bot_count; ++bot_number) {
    const PlayerId player_id =
        simulation_.add_player("", "Bot " + std::to_string(bot_number)).value();
    simulation_.execute_command(player_id, command::SetReady{});
    controllers_.emplace_back(skill, navmesh_cache_);
    inputs_.push_back({player_id});
  }
  while (simulation_.get_match().phase < MatchPhase::in_progress) simulation_.run_tick({});
}

void BotSimulation::update_bots() {
  for (auto& [player_id, input] : inputs_) {
    ++input.sequence;
    input.render_tick = simulation_.get_tick() + 1;
    bot::BotController& controller = controllers_[player_id];
    if ((simulation_.get_tick() + player_id) % controller.get_decision_interval_ticks() != 0)
      continue;
    const bot::BotDecision decision = controller.compute_decision(build_frame(player_id));
    quantize_input(decision.input_state, input);
    if (decision.command) simulation_.execute_command(player_id, *decision.command);
  }
}

void BotSimulation::run_for(Seconds duration) {
  for (Tick remaining_ticks = to_ticks(duration); remaining_ticks > 0 && !is_finished();
       --remaining_ticks) {
    update_bots();
    step_simulation();
  }
}

const Frame& BotSimulation::build_frame(PlayerId player_id) {
  const simulation::SimulationState& state = simulation_.get_state();
  build_snapshot(state, player_id, snapshot_);
  collect_horde_in_area(state, compute_interest_area(state, player_id), frame_.horde);
  frame_.match = snapshot_.match;
  frame_.render_tick = snapshot_.tick;
  frame_.world_tick = frame_.render_world_tick = snapshot_.match.world_tick;
  frame_.local_player = snapshot_.local_player;
  frame_.loadout = compute_loadout(frame_.local_player.inventory, *frame_.rules);
  frame_.minimap_grid = snapshot_.minimap_grid;
  frame_.profiles.swap(snapshot_.profiles);
  frame_.actors.swap(snapshot_.actors);
  frame_.zones.swap(snapshot_.zones);
  frame_.drops.swap(snapshot_.drops);
  frame_.crates.swap(snapshot_.crates);

  frame_.players.clear();
  for (const PlayerState& player_state : snapshot_.players) {
    const Vec2 walk_velocity =
        inputs_[player_state.id].input.get_movement() * frame_.rules->player.stats.walk_speed;
    frame_.players.push_back({player_state, walk_velocity});
  }
  frame_.projectiles.clear();
  for (const ProjectileState& projectile : snapshot_.projectiles) {
    frame_.projectiles.push_back({projectile, projectile.get_progress(frame_.world_tick),
                                  projectile.get_position(frame_.world_tick)});
  }
  return frame_;
}

}  // namespace fivefold::test
