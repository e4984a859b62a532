#include "client/bot/bot_client.hpp"

namespace fivefold::bot {

BotClient::BotClient(const JoinOptions& join_options, BotSkill skill, NavmeshCache& navmesh_cache)
    : session_(join_options),
      controller_(skill, navmesh_cache),
      report_{.name = join_options.name} {
  session_.send_command(command::SetReady{});
}

void BotClient::update_bot(Time now) {
  const auto decision_interval =
      Duration(std::chrono::seconds(controller_.get_decision_interval_ticks())) / ticks_per_second;
  session_.update_session(now, input_state_);
  const Frame* frame = session_.get_frame();
  if (frame == nullptr || session_.get_state() != ConnectionState::joined ||
      now < next_decision_time_)
    return;
  next_decision_time_ = std::max(next_decision_time_ + decision_interval, now);
  run_decision_step(*frame);
}

void BotClient::run_decision_step(const Frame& frame) {
  const BotDecision decision = controller_.compute_decision(frame);
  input_state_ = decision.input_state;
  if (decision.command) session_.send_command(*decision.command);

  const auto visible_enemy_count = static_cast<double>(frame.horde.size());
  report_.mean_visible_enemy_count +=
      (visible_enemy_count - report_.mean_visible_enemy_count) / ++decision_count_;
  if (const PlayerProfile* profile = find_by_id(frame.profiles, frame.local_player.id)) {
    report_.level = profile->level;
    report_.kill_count = profile->kill_count;
  }
}

BotReport BotClient::make_report() const {
  BotReport report = report_;
  report.has_joined = session_.get_join_count() > 0;
  report.disconnect_count = session_.get_statistics().outage_count;
  if (report.has_joined && session_.get_state() == ConnectionState::ended) {
    report.disconnect_count = std::max(report.disconnect_count, 1);
  }
  report.snapshot_count = session_.get_frame_statistics().snapshot_count;
  report.max_snapshot_interval = session_.get_frame_statistics().max_snapshot_interval;
  return report;
}

}  // namespace fivefold::bot
