#include "tests/scenarios/simulation_fixture.hpp"

#include <exception>
#include <limits>
#include <ranges>
#include <stdexcept>

#include "server/replication/snapshot_builder.hpp"
#include "server/simulation/systems/enemy_ai/boss.hpp"
#include "server/simulation/systems/enemy_ai/flyer.hpp"
#include "server/simulation/systems/enemy_ai/sentry.hpp"
#include "server/simulation/systems/loot/drops.hpp"
#include "server/simulation/systems/players/player_lifecycle.hpp"
#include "server/simulation/systems/progression/card_offers.hpp"
#include "shared/gameplay/player_movement.hpp"

namespace fivefold::test {
namespace {

/// Applied if `ScenarioConfig::should_apply_fixture_rules` is set. Base damage and resistances are
/// not overridden, so the tests verify the bundled ones.
constexpr std::string_view fixture_rules = R"(
match.spawn_safety = 0
player.stats = { max_health = 10000, pickup_radius = 100 }
progression = { first_level = 1e9, need_per_teammate = 0, gold_chance = 0 }
crates.ammo_chance = 0
waves = { schedule.first = 1e6, opening_pack = 0 }
boss = { schedule.first = 1e6, health_per_teammate = 0 }
weapons.rifle.scatter_radius = 0
enemies.dummy.body = { radius = 30, health = 10000, experience = 1 }

[horde]
speed_spread = 0
health_per_minute = 0
health_growth = 1
damage_per_minute = 0
damage_growth = 1
speed_per_minute = 0
)";

Rules load_scenario_rules(const ScenarioConfig& config) {
  auto layers = read_rules_layers(config.mode);
  if (config.should_apply_fixture_rules) {
    static const auto formations = load_test_rules().formations;
    std::string disabled_formation_rules;
    for (const FormationDefinition& formation : formations) {
      disabled_formation_rules += "formations." + formation.name + ".count = 0\n";
    }
    layers.push_back({"fixture", disabled_formation_rules + std::string(fixture_rules)});
  }
  layers.push_back({"scenario", config.rules});
  layers.push_back({"overrides", config.rule_overrides});
  return parse_rules(layers);
}

ArenaDefinition make_scenario_arena(const ScenarioConfig& config) {
  constexpr float spawner_offset = 2800;
  constexpr float outer_waypoint_offset = 3500;
  return {
      .name = "Scenario",
      .size = arena_center * 2.0F,
      .walls = config.walls,
      .player_starts = {arena_center},
      .spawners = {offset_from_center(-spawner_offset, -spawner_offset),
                   offset_from_center(spawner_offset, -spawner_offset),
                   offset_from_center(-spawner_offset, spawner_offset),
                   offset_from_center(spawner_offset, spawner_offset),
                   offset_from_center(-spawner_offset, 0), offset_from_center(spawner_offset, 0),
                   offset_from_center(0, spawner_offset)},
      .boss_gates = {offset_from_center(0, -2500)},
      .crates = config.crate_positions,
      .waypoints = {{offset_from_center(-1000, -1000), WaypointGroup::inner},
                    {offset_from_center(0, -1000), WaypointGroup::inner},
                    {offset_from_center(1000, -1000), WaypointGroup::inner},
                    {offset_from_center(500, 1500), WaypointGroup::inner},
                    {offset_from_center(-outer_waypoint_offset, -1000), WaypointGroup::left},
                    {offset_from_center(outer_waypoint_offset, -1000), WaypointGroup::right},
                    {offset_from_center(1000, -outer_waypoint_offset), WaypointGroup::top},
                    {offset_from_center(1000, outer_waypoint_offset), WaypointGroup::bottom}}};
}

constexpr std::array extra_player_mode_descriptions{
    "without an extra player", "with an extra player who stays connected",
    "with an extra player who quits halfway", "with an extra player who disconnects halfway"};

/// Duration of the current test, measured under ExtraPlayerMode::stays as the minimum over its
/// sections and generated values. In the `quits` and `disconnects` modes, which run later, the
/// extra player leaves the match after half of this duration.
Tick test_duration_ticks = 0;

}  // namespace

LeaveMode generate_quit_or_disconnect() { return GENERATE(LeaveMode::quit, LeaveMode::disconnect); }
LeaveMode generate_leave_mode() {
  return GENERATE(LeaveMode::quit, LeaveMode::disconnect, LeaveMode::quit_and_replace);
}

Polygon make_wall_at(float x, float half_length) {
  return {offset_from_center(x, -half_length), offset_from_center(x + 40, -half_length),
          offset_from_center(x + 40, half_length), offset_from_center(x, half_length)};
}

SimulationFixture::SimulationFixture(const ScenarioConfig& config)
    : simulation({.rules = std::make_shared<Rules>(load_scenario_rules(config)),
                  .arena = std::make_shared<Arena>(make_scenario_arena(config)),
                  .seed = config.seed,
                  .warmup_seconds = config.warmup_seconds,
                  .player_capacity = config.player_capacity,
                  .is_private_solo = config.is_private_solo,
                  .practice = config.practice}),
      extra_player_mode_(generate_extra_player_mode(config)),
      extra_player_id_(static_cast<PlayerId>(config.player_count)),
      extra_player_message_(
          Catch::MessageBuilder("INFO", {__FILE__, __LINE__}, Catch::ResultWas::Info)
          << extra_player_mode_descriptions.at(static_cast<std::size_t>(extra_player_mode_))) {
  if (config.player_count == 0) return;
  const int total_player_count =
      config.player_count + (extra_player_mode_ == ExtraPlayerMode::absent ? 0 : 1);
  for (int id = 0; id < total_player_count; ++id)
    join_player(make_player_name(to_simulation_id(id)));
  wait_for_phase(config.warmup_seconds > 0 ? MatchPhase::warmup : MatchPhase::in_progress);
  for (int id = 0; id < config.player_count; ++id)
    teleport_player(id, offset_from_center(0, 400.0F * (id % 7)));
  if (extra_player_mode_ != ExtraPlayerMode::absent)
    teleport_player(extra_player_id_, *config.extra_player_position);
  run_tick();
  start_tick_ = simulation.get_tick();
}

SimulationFixture::~SimulationFixture() {
  if (extra_player_mode_ == ExtraPlayerMode::absent) {
    test_duration_ticks = std::numeric_limits<Tick>::max();
  } else if (extra_player_mode_ == ExtraPlayerMode::stays) {
    test_duration_ticks = std::min(test_duration_ticks, simulation.get_tick() - *start_tick_);
  } else if (std::uncaught_exceptions() == 0) {
    CHECK(has_extra_player_left_);
  }
}

ExtraPlayerMode SimulationFixture::generate_extra_player_mode(const ScenarioConfig& config) {
  if (!config.extra_player_position || config.player_count == 0 || config.is_private_solo)
    return ExtraPlayerMode::absent;
  return GENERATE(ExtraPlayerMode::absent, ExtraPlayerMode::stays, ExtraPlayerMode::quits,
                  ExtraPlayerMode::disconnects);
}

void SimulationFixture::update_extra_player() {
  if (extra_player_mode_ < ExtraPlayerMode::quits || !start_tick_ ||
      simulation.get_tick() - *start_tick_ != test_duration_ticks / 2)
    return;
  leave_match(extra_player_id_, extra_player_mode_ == ExtraPlayerMode::quits
                                    ? LeaveMode::quit
                                    : LeaveMode::disconnect);
  has_extra_player_left_ = true;
}

void SimulationFixture::run_tick() {
  update_extra_player();
  std::vector<simulation::PlayerInput> inputs;
  for (const simulation::Player& player : state.player_registry.players) {
    if (!player.is_connected) continue;
    InputFrame& input = inputs_[player.id];
    input.sequence = player.input.sequence + 1;
    input.render_tick = simulation.get_tick() + 1 - render_delay_ticks;
    inputs.push_back({player.id, input});
  }
  simulation.run_tick(inputs);
  for (const GameEvent& event : simulation.get_events()) {
    event_log_.push_back({event, get_match_clock_seconds()});
    event_log_.back().player_id = to_simulation_id(event.player_id);
  }
}

void SimulationFixture::run_for(Seconds duration) {
  for (Tick remaining_ticks = to_ticks(duration); remaining_ticks > 0; --remaining_ticks)
    run_tick();
}

void SimulationFixture::run_with_observer(Seconds duration, const std::function<void()>& on_tick) {
  for (Tick remaining_ticks = to_ticks(duration); remaining_ticks > 0; --remaining_ticks) {
    run_tick();
    on_tick();
  }
}

Seconds SimulationFixture::wait_until(const std::function<bool()>& condition, Seconds timeout) {
  Tick elapsed_ticks = 0;
  for (; !condition(); ++elapsed_ticks) {
    if (elapsed_ticks > to_ticks(timeout))
      FAIL("condition is still false after the timeout of " << timeout << " s");
    run_tick();
  }
  return to_seconds(elapsed_ticks);
}

Seconds SimulationFixture::wait_for_phase(MatchPhase phase, Seconds timeout) {
  INFO("waiting for match phase " << fivefold::get_name(phase));
  return wait_until([&] { return match.phase == phase; }, timeout);
}

RecordedEvent SimulationFixture::wait_for_event(EventKind kind, Seconds timeout) {
  INFO("waiting for EventKind " << static_cast<int>(kind));
  std::size_t next_index = event_log_.size();
  wait_until(
      [&] {
        while (next_index < event_log_.size() && event_log_[next_index].kind != kind) ++next_index;
        return next_index < event_log_.size();
      },
      timeout);
  return event_log_[next_index];
}

std::vector<RecordedEvent> SimulationFixture::get_events(EventKind kind) const {
  return event_log_ |
         std::views::filter([&](const GameEvent& event) { return event.kind == kind; }) |
         std::ranges::to<std::vector>();
}

PlayerId SimulationFixture::to_simulation_id(PlayerId id) const {
  if (extra_player_mode_ < ExtraPlayerMode::quits) return id;
  if (id == 0) return extra_player_id_;
  return id == extra_player_id_ ? 0 : id;
}

PlayerId SimulationFixture::connect_player(const std::string& name) {
  const PlayerId id = to_simulation_id(simulation.add_player("key", name).value());
  get_input(id) = {.aim_x = 500};
  return id;
}

PlayerId SimulationFixture::join_player(const std::string& name) {
  const PlayerId id = connect_player(name);
  send_command(command::SetReady{}, id);
  return id;
}

void SimulationFixture::leave_match(PlayerId id, LeaveMode leave_mode) {
  if (leave_mode == LeaveMode::disconnect)
    return simulation.disconnect_player(to_simulation_id(id));
  simulation.remove_player(to_simulation_id(id));
  if (leave_mode == LeaveMode::quit) return;
  REQUIRE(join_player("Replacement") == id);
  simulation::spawn_characters(state.context, state.player_registry, state.spawn_points);
  teleport_player(id, idle_player_position);
}

simulation::Player& SimulationFixture::get_player(PlayerId id) {
  simulation::Player* const player = state.player_registry.find(to_simulation_id(id));
  if (player == nullptr) throw std::out_of_range("no player with ID " + std::to_string(id));
  return *player;
}

Snapshot SimulationFixture::get_snapshot(PlayerId id) const {
  Snapshot snapshot;
  build_snapshot(state, to_simulation_id(id), snapshot);
  return snapshot;
}

PlayerState SimulationFixture::get_replicated_player(PlayerId id, PlayerId viewer) const {
  const std::vector<PlayerState> players = get_snapshot(viewer).players;
  return players.at(std::ranges::find(players, to_simulation_id(id), &PlayerState::id) -
                    players.begin());
}

void SimulationFixture::teleport_player(PlayerId id, Vec2 position) {
  get_player(id).motion.position = position;
}

void SimulationFixture::aim_at(Vec2 point, PlayerId id) {
  const Vec2 offset = point - get_player(id).get_position();
  get_input(id).aim_x = static_cast<std::int16_t>(offset.x);
  get_input(id).aim_y = static_cast<std::int16_t>(offset.y);
}

void SimulationFixture::press_buttons(InputButtons buttons, PlayerId id) {
  get_input(id).buttons = buttons;
  run_tick();
  get_input(id).buttons = {};
}

void SimulationFixture::grant_card(std::string_view card_name, int level_count, Element element,
                                   PlayerId id) {
  for (int level = 0; level < level_count; ++level) {
    simulation::grant_card(state.context, get_player(id),
                           {get_definition_index(rules.cards, card_name), element});
  }
}

void SimulationFixture::equip_weapon(std::string_view weapon_name, PlayerId id) {
  fivefold::equip_weapon(get_player(id).motion, get_definition_index(rules.weapons, weapon_name),
                         rules);
}

void SimulationFixture::collect_drop(float value, PlayerId id, DropKind kind) {
  simulation::add_drop(state.context, run.drops, kind, get_player(id).get_position(), value);
  wait_for_event(EventKind::drop_collected, 1);
}

OfferedCard SimulationFixture::pick_card(int choice_index, PlayerId id) {
  const CardOffer offer = get_player(id).offer;
  const OfferedCard card = offer.cards.at(choice_index);
  send_command(command::PickCard{offer.id, static_cast<std::uint8_t>(choice_index)}, id);
  run_tick();
  return card;
}

float SimulationFixture::damage_player(float amount, PlayerId id) {
  const float previous_damage = get_player_damage_taken(id);
  state.buffers.player_damage_requests.push_back(
      {.victim = to_simulation_id(id), .amount = amount});
  run_tick();
  return get_player_damage_taken(id) - previous_damage;
}

std::size_t SimulationFixture::count_player_hits(PlayerId id) const {
  return std::ranges::count(get_events(EventKind::player_damaged), id, &GameEvent::player_id);
}

HitTarget SimulationFixture::spawn_enemy(std::string_view kind, Vec2 position) {
  return {HitTargetKind::enemy,
          state.enemies.spawn_enemy(state.context,
                                    {get_definition_index(rules.enemies, kind), position})};
}

HitTarget SimulationFixture::spawn_boss(Vec2 position) {
  run.bosses.push_back(simulation::spawn_boss(state.context, run.actors, position, {}));
  return {HitTargetKind::actor, run.bosses.back().actor_id};
}

HitTarget SimulationFixture::spawn_sentry(Vec2 position, float facing_angle) {
  run.sentries.push_back(
      simulation::spawn_sentry(state.context, run.actors, position, position, {}));
  const HitTarget sentry{HitTargetKind::actor, run.sentries.back().actor_id};
  get_actor(sentry).facing_angle = facing_angle;
  return sentry;
}

bool SimulationFixture::has_entity(HitTarget target) const {
  if (target.kind == HitTargetKind::enemy) return state.enemies.crowd.is_alive(target.id);
  return std::ranges::contains(run.actors.entries, target.id, &simulation::Actor::id);
}

Vec2 SimulationFixture::get_position(HitTarget target) {
  if (target.kind == HitTargetKind::enemy) return state.enemies.crowd.get_position(target.id);
  return target.kind == HitTargetKind::actor ? get_actor(target).position
                                             : get_player(target.id).get_position();
}

simulation::HealthComponent& SimulationFixture::get_health(HitTarget target) {
  if (target.kind == HitTargetKind::enemy) return state.enemies.health[target.id];
  return target.kind == HitTargetKind::actor ? get_actor(target).health
                                             : get_player(target.id).health;
}

void SimulationFixture::apply_hit(HitTarget target, const simulation::Hit& hit) {
  const Vec2 target_position = get_position(target);
  if (target.kind == HitTargetKind::player) target.id = to_simulation_id(target.id);
  state.buffers.damage_requests.push_back({hit, target_position, 0, target});
  run_tick();
}

float SimulationFixture::hit_target(HitTarget target, Element element, float amount,
                                    PlayerId attacker) {
  const float previous_damage = get_damage_taken(target);
  apply_hit(target, {to_simulation_id(attacker), element, amount});
  return get_damage_taken(target) - previous_damage;
}

void SimulationFixture::kill_target(HitTarget target, PlayerId attacker) {
  apply_hit(target, {to_simulation_id(attacker), Element::physical, 1e9});
}

float SimulationFixture::sum_drop_values(DropKind kind) const {
  float total_value = 0;
  for (const simulation::Drop& drop : run.drops) total_value += drop.kind == kind ? drop.value : 0;
  return total_value;
}

}  // namespace fivefold::test
