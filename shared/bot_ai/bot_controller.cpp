#include "shared/bot_ai/bot_controller.hpp"

#include <algorithm>

#include "shared/bot_ai/attack_planner.hpp"
#include "shared/bot_ai/card_evaluation.hpp"
#include "shared/bot_ai/movement_planner.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold::bot {
namespace {

std::optional<PlayerCommand> select_command(const Frame& frame,
                                            const PlayerRenderState& local_player) {
  if (frame.match.phase == MatchPhase::in_progress && !frame.local_player.offer.cards.empty()) {
    return choose_offer_response(frame, local_player.health / frame.loadout.stats.max_health);
  }
  // Vote only after another player has, so that bots neither force nor delay the start.
  if (!local_player.has_voted &&
      std::ranges::any_of(frame.players, &PlayerRenderState::has_voted)) {
    return command::VoteToStart{};
  }
  return std::nullopt;
}

}  // namespace

BotSkill parse_skill(std::string_view name) {
  const auto* it = std::ranges::find(skill_names, name);
  if (it == skill_names.end()) {
    throw UserError("--skill: expected one of {}, got '{}'", join_strings(skill_names, ", "), name);
  }
  return static_cast<BotSkill>(it - skill_names.begin());
}

BotDecision BotController::compute_decision(const Frame& frame) {
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (skill_ == BotSkill::idle || local_player == nullptr) return {};
  const bool is_active =
      frame.match.phase == MatchPhase::in_progress && local_player->state == CharacterState::alive;
  return {is_active ? compute_combat_input(frame) : InputState{},
          poll_command(frame, *local_player)};
}

InputState BotController::compute_combat_input(const Frame& frame) {
  const auto elapsed_seconds =
      static_cast<float>(frame.render_world_tick - previous_actors_tick_) * tick_seconds;
  const Perception perception(frame, previous_actors_, elapsed_seconds);
  previous_actors_ = perception.actors;
  previous_actors_tick_ = frame.render_world_tick;

  const MovementGoal goal = select_goal(perception);
  const MovementDecision movement =
      plan_movement(perception, goal, path_follower_.compute_direction(perception, goal.position),
                    previous_move_direction_);
  previous_move_direction_ = movement.direction;

  InputState input_state = plan_attack(perception);
  if (skill_ == BotSkill::casual)
    input_state.aim_offset =
        rotate_vector(input_state.aim_offset, to_radians(aim_error_random_.next_float(-10, 10)));
  input_state.movement = movement.direction;
  input_state.buttons.dash = movement.should_dash;
  input_state.buttons.interact = should_open_crate(perception);
  return input_state;
}

std::optional<PlayerCommand> BotController::poll_command(const Frame& frame,
                                                         const PlayerRenderState& local_player) {
  // Resend an unchanged command once per second: its effect takes a round trip to appear, and a
  // command sent during a network outage is lost.
  const int decisions_per_retry = ticks_per_second / get_decision_interval_ticks();
  const std::optional<PlayerCommand> desired_command = select_command(frame, local_player);
  if (desired_command && desired_command == last_command_ &&
      ++decisions_since_command_ < decisions_per_retry)
    return std::nullopt;
  last_command_ = desired_command;
  decisions_since_command_ = 0;
  return desired_command;
}

}  // namespace fivefold::bot
