// Bot AI: maps the same Frame that the renderer receives to an input state and a command.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "shared/bot_ai/bot_path_follower.hpp"

namespace fivefold::bot {

/// `casual` uses the same planners as `good`, with a longer decision interval and random aim error.
enum class BotSkill : std::uint8_t { idle, casual, good };
inline constexpr std::array<std::string_view, 3> skill_names{"idle", "casual", "good"};

/// Throws a UserError if `name` is not in `skill_names`.
BotSkill parse_skill(std::string_view name);

struct BotDecision {
  InputState input_state;  ///< Applies until the next decision.
  std::optional<PlayerCommand> command;
};

class BotController {
 public:
  BotController(BotSkill skill, NavmeshCache& navmesh_cache)
      : skill_(skill), path_follower_(navmesh_cache) {}

  /// Returns the interval at which to call compute_decision().
  Tick get_decision_interval_ticks() const { return skill_ == BotSkill::casual ? 18 : 4; }

  /// Returns the decision for `frame`. Deterministic for a given sequence of frames.
  BotDecision compute_decision(const Frame& frame);

 private:
  InputState compute_combat_input(const Frame& frame);
  /// Returns the command to send now, or std::nullopt if there is none or it was sent recently.
  std::optional<PlayerCommand> poll_command(const Frame& frame,
                                            const PlayerRenderState& local_player);

  BotSkill skill_;
  BotPathFollower path_follower_;
  Random aim_error_random_{0};
  Vec2 previous_move_direction_{};
  std::vector<PerceivedActor> previous_actors_;  ///< Used to estimate actor velocities.
  double previous_actors_tick_ = 0;
  std::optional<PlayerCommand> last_command_;
  int decisions_since_command_ = 0;
};

}  // namespace fivefold::bot
