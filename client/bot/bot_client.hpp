// Drives a ClientSession with a BotController.
#pragma once

#include <string>

#include "client/prediction/client_session.hpp"
#include "shared/bot_ai/bot_controller.hpp"

namespace fivefold::bot {

struct BotReport {
  std::string name;
  bool has_joined = false;
  int disconnect_count = 0;
  int snapshot_count = 0;
  Duration max_snapshot_interval{};
  double mean_visible_enemy_count = 0;
  std::uint32_t level = 0;  ///< From the latest player profile, as is `kill_count`.
  std::uint32_t kill_count = 0;
};

class BotClient {
 public:
  BotClient(const JoinOptions& join_options, BotSkill skill, NavmeshCache& navmesh_cache);

  /// Updates the session and runs a decision step if one is due. Call at 30 Hz or more.
  void update_bot(Time now);

  const ClientSession& get_session() const { return session_; }
  BotReport make_report() const;

 private:
  void run_decision_step(const Frame& frame);

  ClientSession session_;
  BotController controller_;
  InputState input_state_;
  Time next_decision_time_{};
  BotReport report_;
  int decision_count_ = 0;
};

}  // namespace fivefold::bot
