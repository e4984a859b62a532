#include "client/prediction/frame_builder.hpp"

namespace fivefold {
namespace {

/// Maximum age of an inferred death or an `EventAudience::nearby_players` event. Older ones, such
/// as those received after the process was suspended, are discarded.
constexpr Tick max_event_age_ticks = ticks_per_second;
constexpr std::size_t max_deferred_event_count = 4096;
/// Upper bound on how far the predicted world tick leads the latest snapshot.
constexpr double max_lead_ticks = 40;

/// Returns whether `event` belongs to an interpolated entity, and so must be deferred until the
/// render tick reaches the event's tick.
bool should_defer_event(const GameEvent& event) {
  using enum EventKind;
  switch (event.kind) {
    case dash_started:
    case reload_started:
    case ability_used:
    case hitscan_fired:
    case explosion:
    case actor_attacked:
    case actor_died:
    case boss_died:
    case orb_destroyed:
    case orb_respawned:
      return true;
    case projectile_ended:
      return event.player_id != invalid_player_id;
    default:
      return false;
  }
}

/// Returns whether `event` was emitted by a pulse ability (an area attack around the player). The
/// event decoder has checked `event.definition_index` against the size of `rules.abilities`.
bool is_pulse_event(const GameEvent& event, const Rules& rules) {
  return (event.kind == EventKind::ability_used || event.kind == EventKind::explosion) &&
         rules.abilities[event.definition_index].delivery == AbilityDelivery::pulse;
}

}  // namespace

FrameBuilder::FrameBuilder(std::shared_ptr<const Rules> rules, std::shared_ptr<const Arena> arena,
                           protocol::SnapshotReceiver& receiver, FrameBuilderStatistics& statistics)
    : receiver_(receiver),
      statistics_(statistics),
      frame_{.rules = std::move(rules), .arena = std::move(arena)},
      predictor_(*frame_.rules, *frame_.arena) {}

std::optional<Bytes> FrameBuilder::build_frame(Time now, const InputState& input_state) {
  const Snapshot* snapshot = receiver_.get_snapshot();
  if (!snapshot) return std::nullopt;
  const std::chrono::duration<double> elapsed_time = now - last_frame_time_.value_or(now);
  const double elapsed_ticks = elapsed_time.count() * ticks_per_second;

  frame_.events.clear();
  clock_.advance_arrival_tick(elapsed_ticks);
  process_received_updates(*snapshot);
  if (snapshot->tick > last_snapshot_tick_) process_snapshot(*snapshot, now);
  last_frame_time_ = now;

  const bool is_world_advancing = is_world_running(snapshot->match);
  const double lead_ticks = std::min(predictor_.get_lead_ticks() + elapsed_ticks, max_lead_ticks);
  clock_.advance_clocks(elapsed_ticks, snapshot->match.world_tick + lead_ticks, is_world_advancing);
  interpolate_remote_entities(*snapshot);

  const auto steps = predictor_.generate_inputs(elapsed_ticks, input_state, frame_.render_tick);
  add_local_player(*snapshot, input_state);
  dispatch_deferred_events();
  for (const MovementPredictor::PredictedStep& step : steps)
    predicted_abilities_.apply_step(step, frame_);
  predicted_abilities_.update_projectiles(is_world_advancing ? elapsed_ticks : 0, frame_);

  const auto inputs = predictor_.take_inputs_to_send();
  return inputs ? std::optional(receiver_.make_input_packet(*inputs)) : std::nullopt;
}

void FrameBuilder::process_received_updates(const Snapshot& snapshot) {
  const protocol::ReceivedUpdates updates = receiver_.take_updates();
  for (const auto& actor_snapshot : updates.actor_snapshots) {
    actor_buffer_.add_samples(actor_snapshot->origin.tick, actor_snapshot->actors,
                              actor_snapshot->first_actor_id, actor_snapshot->last_actor_id);
    if (!actor_snapshot->is_first_part()) continue;
    player_buffer_.add_samples(actor_snapshot->origin.tick, actor_snapshot->players, 0,
                               max_player_count - 1);
    clock_.record_snapshot(*actor_snapshot);
    predictor_.process_input_queue_report(actor_snapshot->input_report);
    ++statistics_.snapshot_count;
  }
  // Process events before horde snapshots: an `enemy_died` event has a `player_id`, and a death
  // inferred from a horde snapshot does not.
  for (const protocol::TimedEvent& timed_event : updates.events)
    process_event(timed_event, snapshot);

  std::vector<GameEvent> inferred_deaths;
  for (const auto& horde_snapshot : updates.horde_snapshots)
    horde_interpolator_.apply_horde_snapshot(*horde_snapshot, inferred_deaths);
  const bool is_snapshot_gap_short = snapshot.tick - last_snapshot_tick_ < max_event_age_ticks;
  if (is_snapshot_gap_short && snapshot.match.phase == MatchPhase::in_progress) {
    frame_.events.append_range(inferred_deaths);
  }
}

void FrameBuilder::process_event(protocol::TimedEvent timed_event, const Snapshot& snapshot) {
  GameEvent& event = timed_event.event;
  if (event.kind == EventKind::enemy_died &&
      !horde_interpolator_.remove_dead_enemy(event, timed_event.tick))
    return;
  if (get_audience(event.kind) == EventAudience::nearby_players &&
      timed_event.tick < snapshot.tick - max_event_age_ticks) {
    return;
  }
  if (should_defer_event(event) && deferred_events_.size() < max_deferred_event_count) {
    deferred_events_.push_back(timed_event);
  } else {
    frame_.events.push_back(event);
  }
}

void FrameBuilder::process_snapshot(const Snapshot& snapshot, Time now) {
  if (last_frame_time_)
    statistics_.max_snapshot_interval =
        std::max(statistics_.max_snapshot_interval, now - last_snapshot_time_);
  last_snapshot_time_ = now;
  last_snapshot_tick_ = snapshot.tick;
  if (predictor_.reconcile_with_snapshot(snapshot)) ++statistics_.correction_count;
  clock_.synchronize_to_snapshot(snapshot.tick, predictor_.get_lead_ticks());
  remote_projectiles_.apply_snapshot(snapshot);
  if (snapshot.match.run_number != frame_.match.run_number) predicted_abilities_.clear();

  frame_.match = snapshot.match;
  frame_.local_player = snapshot.local_player;
  frame_.loadout = predictor_.get_loadout();
  frame_.profiles = snapshot.profiles;
  frame_.drops = snapshot.drops;
  frame_.crates = snapshot.crates;
  frame_.minimap_grid = snapshot.minimap_grid;
}

void FrameBuilder::interpolate_remote_entities(const Snapshot& snapshot) {
  frame_.render_tick = clock_.get_render_tick();
  frame_.render_world_tick = clock_.get_render_world_tick();
  frame_.world_tick = clock_.get_predicted_world_tick();

  frame_.players.clear();
  player_buffer_.for_each_interpolated(frame_.render_tick,
                                       [&](const PlayerState& player, Vec2 velocity) {
                                         if (player.id != snapshot.local_player.id)
                                           frame_.players.push_back({player, velocity});
                                       });
  frame_.actors.clear();
  actor_buffer_.for_each_interpolated(
      frame_.render_tick,
      [&](const ActorState& actor, Vec2 /*velocity*/) { frame_.actors.push_back(actor); });
  horde_interpolator_.interpolate_enemies(frame_.render_world_tick, frame_.horde);

  frame_.projectiles.clear();
  remote_projectiles_.add_to_frame(frame_);
  frame_.zones = snapshot.zones;
  std::erase_if(frame_.zones,
                [&](const ZoneState& zone) { return zone.end_tick <= frame_.world_tick; });
}

void FrameBuilder::add_local_player(const Snapshot& snapshot, const InputState& input_state) {
  const PlayerState* server_state = find_by_id(snapshot.players, snapshot.local_player.id);
  PlayerRenderState local_player{server_state ? *server_state
                                              : PlayerState{.id = snapshot.local_player.id}};
  predictor_.write_predicted_state(local_player, input_state);
  frame_.local_player.motion = predictor_.get_motion();
  frame_.players.insert(
      std::ranges::lower_bound(frame_.players, local_player.id, {}, &PlayerRenderState::id),
      local_player);

  const PlayerRenderState* spectated_player =
      find_by_id(frame_.players, snapshot.local_player.spectated_player_id);
  frame_.camera_target = spectated_player ? spectated_player->position : local_player.position;
}

void FrameBuilder::dispatch_deferred_events() {
  std::erase_if(deferred_events_, [&](const protocol::TimedEvent& timed_event) {
    const bool is_local_player = timed_event.event.player_id == frame_.local_player.id;
    if (!is_local_player && timed_event.tick > frame_.render_tick) return false;
    GameEvent& event = frame_.events.emplace_back(timed_event.event);
    // A timer-triggered pulse is not predicted, so its event has the player's position on the
    // server. Move it to the rendered position.
    if (is_local_player && is_pulse_event(event, *frame_.rules))
      event.position = frame_.camera_target;
    return true;
  });
}

}  // namespace fivefold
