// The `arsenal` subcommand: damage per second of each weapon and element against a crowd and
// against the boss. The targets are stationary and never die; the player is stationary and holds
// every attack button.
#include <algorithm>
#include <format>
#include <print>

#include "server/simulation/simulation.hpp"
#include "server/simulation/state/simulation_state.hpp"
#include "shared/gameplay/player_movement.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/support/arenas/arena_generator.hpp"

namespace fivefold::bench {
namespace {

constexpr Seconds trial_seconds = 30;
constexpr float target_health = 1e9F;
constexpr float crowd_radius = 400;
constexpr float crowd_spacing = 75;

struct DamageBenchmarkOptions {
  int target_distance = 700;
  int level = 3;
  std::string rules_path;
};

struct TrialEquipment {
  DefinitionIndex weapon_index = 0;
  CardInventory inventory;
};

struct DamageRate {
  double damage_per_second = 0;
  double hits_per_second = 0;
};

using TargetSpawnFunction = void (&)(simulation::SimulationState&, Vec2);

/// Returns `config` with an empty arena, and with spawning, enemy movement and knockback disabled.
simulation::MatchConfig make_trial_config(simulation::MatchConfig config) {
  auto rules = std::make_shared<Rules>(*config.rules);
  rules->horde.max_alive_count = 0;
  rules->boss.is_enabled = false;
  rules->formations.clear();
  for (EnemyDefinition& enemy_definition : rules->enemies) enemy_definition.body.speed = 0;
  for (AbilityDefinition& ability : rules->abilities) ability.knockback_speed = 0;
  config.rules = rules;
  config.arena = std::make_shared<Arena>(test::make_empty_arena(5000));
  config.practice.is_invulnerable = true;
  return config;
}

void spawn_crowd_targets(simulation::SimulationState& state, Vec2 center) {
  const int grid_radius = static_cast<int>(crowd_radius / crowd_spacing);
  for (int row = -grid_radius; row <= grid_radius; ++row) {
    for (int column = -grid_radius; column <= grid_radius; ++column) {
      const Vec2 offset = Vec2(column, row) * crowd_spacing;
      if (length(offset) > crowd_radius) continue;
      state.enemies.spawn_enemy(
          state.context,
          {state.context.rules.horde.default_enemy_index, center + offset, {target_health}});
    }
  }
}

/// Spawns the boss without orbs, so that it is not shielded.
void spawn_boss_target(simulation::SimulationState& state, Vec2 center) {
  state.run.actors.add_actor(state.context, ActorKind::boss, state.context.rules.boss.body, center,
                             {target_health});
}

class DamageTrialRunner {
 public:
  DamageTrialRunner(const CommonBenchmarkOptions& common_options,
                    const DamageBenchmarkOptions& options)
      : simulation_(make_trial_config(make_match_config(common_options, options.rules_path))),
        target_distance_(options.target_distance) {
    simulation_.execute_command(simulation_.add_player("", "Bot").value(), command::SetReady{});
    while (simulation_.get_match().phase != MatchPhase::in_progress) simulation_.run_tick({});
  }

  const Rules& get_rules() const { return simulation_.get_state().context.rules; }

  DamageRate measure_damage_rate(const TrialEquipment& equipment,
                                 TargetSpawnFunction spawn_targets) {
    simulation::SimulationState& state = simulation_.get_state();
    state.enemies.clear();
    state.run.actors = {};
    state.run.player_projectiles = {};
    simulation::Player& player = state.player_registry.players.front();
    player.statistics = {};
    player.next_activation_ticks = {};
    player.motion = {.position = player.get_position()};
    player.inventory = equipment.inventory;
    player.loadout = compute_loadout(equipment.inventory, get_rules());
    equip_weapon(player.motion, equipment.weapon_index, get_rules());
    spawn_targets(state, player.get_position() + Vec2(target_distance_, 0));

    simulation::PlayerInput player_input{
        player.id,
        {.aim_x = static_cast<std::int16_t>(target_distance_),
         .buttons = {.fire = true, .ability_e = true, .ability_q = true}}};
    double hit_count = 0;
    for (Tick tick = 0; tick < to_ticks(trial_seconds); ++tick) {
      ++player_input.input.sequence;
      player_input.input.render_tick = simulation_.get_tick() + 1;
      player.motion.reserve_ammo = get_rules().weapons[equipment.weapon_index].reserve_ammo;
      simulation_.run_tick({&player_input, 1});
      for (const GameEvent& event : simulation_.get_events()) {
        if (event.kind == EventKind::damage_dealt) hit_count += event.count;
      }
    }
    return {player.statistics.damage / trial_seconds, hit_count / trial_seconds};
  }

 private:
  simulation::Simulation simulation_;
  int target_distance_;
};

void add_ability_cards(CardInventory& inventory, const Rules& rules, AbilityDelivery delivery,
                       Element element, int level) {
  for (std::size_t card_index = 0; card_index < rules.cards.size(); ++card_index) {
    const std::optional<DefinitionIndex> ability_index = rules.cards[card_index].ability_index;
    if (!ability_index || rules.abilities[*ability_index].delivery != delivery) continue;
    inventory.card_levels[card_index] = static_cast<std::uint8_t>(level);
    inventory.ability_elements[*ability_index] = element;
  }
}

void print_weapon_results(DamageTrialRunner& runner, int level) {
  const Rules& rules = runner.get_rules();
  for (std::size_t weapon_index = 0; weapon_index < rules.weapons.size(); ++weapon_index) {
    TrialEquipment equipment{static_cast<DefinitionIndex>(weapon_index)};
    add_ability_cards(equipment.inventory, rules, AbilityDelivery::weapon, Element::physical,
                      level);
    const DamageRate crowd_rate = runner.measure_damage_rate(equipment, spawn_crowd_targets);
    std::println(R"({{"weapon": "{}", "crowd": {:.0f}, "crowd_hits": {:.1f}, "boss": {:.0f}}})",
                 rules.weapons[weapon_index].name, crowd_rate.damage_per_second,
                 crowd_rate.hits_per_second,
                 runner.measure_damage_rate(equipment, spawn_boss_target).damage_per_second);
  }
}

/// Measures the weapon ability with `element`, combined with every pair of drone and bomb elements,
/// because elements differ only through reactions. Returns a JSON object with the mean and maximum
/// damage per second and the best pair.
std::string measure_element_combinations(DamageTrialRunner& runner, Element element, int level,
                                         TargetSpawnFunction spawn_targets) {
  constexpr int pair_count = element_count * element_count;
  const Rules& rules = runner.get_rules();
  double damage_rate_sum = 0;
  double max_damage_rate = -1;
  std::string best_pair_json;
  for (int pair_index = 0; pair_index < pair_count; ++pair_index) {
    const auto drone_element = static_cast<Element>(pair_index / element_count);
    const auto bomb_element = static_cast<Element>(pair_index % element_count);
    TrialEquipment equipment{rules.player.default_weapon_index};
    add_ability_cards(equipment.inventory, rules, AbilityDelivery::weapon, element, level);
    add_ability_cards(equipment.inventory, rules, AbilityDelivery::drone, drone_element, level);
    add_ability_cards(equipment.inventory, rules, AbilityDelivery::bomb, bomb_element, level);
    const double damage_rate =
        runner.measure_damage_rate(equipment, spawn_targets).damage_per_second;
    damage_rate_sum += damage_rate;
    if (damage_rate <= max_damage_rate) continue;
    max_damage_rate = damage_rate;
    best_pair_json = std::format(R"("drone": "{}", "bomb": "{}")", get_name(drone_element),
                                 get_name(bomb_element));
  }
  return std::format(R"({{"mean": {:.0f}, "best": {:.0f}, {}}})", damage_rate_sum / pair_count,
                     max_damage_rate, best_pair_json);
}

void print_element_result(DamageTrialRunner& runner, Element element, int level) {
  const std::string crowd_json =
      measure_element_combinations(runner, element, level, spawn_crowd_targets);
  const std::string boss_json =
      measure_element_combinations(runner, element, level, spawn_boss_target);
  std::println(R"({{"element": "{}", "crowd": {}, "boss": {}}})", get_name(element), crowd_json,
               boss_json);
}

void run_damage_benchmark(const CommonBenchmarkOptions& common_options,
                          const DamageBenchmarkOptions& options) {
  DamageTrialRunner runner(common_options, options);
  print_weapon_results(runner, options.level);
  for (int element_index = 0; element_index < element_count; ++element_index) {
    print_element_result(runner, static_cast<Element>(element_index), options.level);
  }
}

}  // namespace

BenchmarkSubcommand make_damage_subcommand() {
  auto options = std::make_shared<DamageBenchmarkOptions>();
  return {"arsenal",
          "Measure damage per second of each weapon and element against a crowd and the boss",
          {{"--range", "Distance to the center of the target, in world units",
            &options->target_distance, 200, 2000},
           {"--level", "Level of each ability used", &options->level, 1, 100},
           {"--rules", "TOML file that overrides the mode's rules", &options->rules_path}},
          [options](const CommonBenchmarkOptions& common_options) {
            run_damage_benchmark(common_options, *options);
          }};
}

}  // namespace fivefold::bench
