// Property tests: invariants that hold for any player input and any rules that the loader accepts.
#include <format>
#include <regex>
#include <set>

#include "shared/core/error.hpp"
#include "shared/rules/schema.hpp"
#include "tests/scenarios/simulation_fixture.hpp"
#include "tests/support/rules/random_input.hpp"

namespace fivefold::test {
namespace {

/// Rules under which every simulation system is active within the first minute.
constexpr const char* accelerated_rules = R"(
match = { results_time = 1, seat_time = 5, corpse_time = 2 }
player.stats = { max_health = 400, pickup_radius = 3000 }
weapons.rifle.shot = { damage = 200, radius = 60 }
enemies.chaser.body = { health = 10, speed = 500, contact_damage = 6, experience = 2 }
progression = { first_level = 2, gold_chance = 0.3, max_drops = 40 }
crates = { cost = 1, reach = 2000, restock = 5 }
waves = { schedule.first = 2, pack = 4, pack_per_minute = 0, pack_per_minute_squared = 0 }
horde.max_alive = 150
boss = { schedule = { first = 8, min_gap = 8 }, max_alive = 2, orb_health = 20, body.health = 50 }
)";

ScenarioConfig make_accelerated_scenario(std::uint64_t seed, const std::string& mode) {
  std::string rules = accelerated_rules;
  for (const FormationDefinition& formation : load_test_rules().formations) {
    rules += "formations." + formation.name + " = { first = 3, every = 25, count = 2 }\n";
  }
  return {.rules = rules,
          .player_count = 3,
          .extra_player_position = no_extra_player,
          .mode = mode,
          .should_apply_fixture_rules = false,
          .walls = {make_wall_at(600), make_wall_at(-900, 1500)},
          .crate_positions = {offset_from_center(1500, 1500)},
          .seed = seed,
          .player_capacity = 4,
          .practice = {.start_seconds = 400}};
}

PlayerCommand make_random_command(Random& random, std::uint16_t offer_id) {
  if (random.next_bool(0.2F)) offer_id = static_cast<std::uint16_t>(random.next_uint64());
  const std::array<PlayerCommand, 7> commands{
      command::SetReady{},
      command::VoteToStart{},
      command::PickCard{offer_id, static_cast<std::uint8_t>(random.next_int(0, 2))},
      command::PickCard{offer_id, static_cast<std::uint8_t>(random.next_uint64())},
      command::RerollOffer{offer_id},
      command::SetPaused{random.next_bool(0.5F)},
      command::SpectateNext{}};
  return random.choose_item(commands);
}

/// Runs one tick with random inputs, commands, joins, quits, disconnects and aborts.
void run_random_tick(SimulationFixture& fixture, Random& random) {
  const auto id = static_cast<PlayerId>(random.next_int(0, 3));
  if (random.next_bool(0.004F))
    fixture.simulation.add_player("key",
                                  SimulationFixture::make_player_name(random.next_int(0, 5)));
  if (fixture.simulation.has_player(id) && fixture.get_player(id).is_connected) {
    if (random.next_bool(0.2F)) fixture.get_input(id) = make_random_input(random);
    if (random.next_bool(0.3F))
      fixture.simulation.execute_command(
          id, make_random_command(random, fixture.get_player(id).offer.id));
    if (random.next_bool(0.002F))
      fixture.leave_match(id, random.next_bool(0.5F) ? LeaveMode::quit : LeaveMode::disconnect);
  }
  if (random.next_bool(0.0001F)) fixture.simulation.abort_run();
  fixture.run_tick();
}

void require_invariant(bool is_satisfied, const char* description) {
  if (!is_satisfied) FAIL("invariant violated: " << description);
}

bool is_finite(Vec2 point) { return std::isfinite(point.x) && std::isfinite(point.y); }

template <class Item>
bool is_sorted_by_id(const std::vector<Item>& items) {
  return std::ranges::adjacent_find(items, std::greater_equal{}, &Item::id) == items.end();
}

void check_player(const SimulationFixture& fixture, const simulation::Player& player) {
  const simulation::HealthComponent& health = player.health;
  require_invariant(player.used_pick_count < player.progress.level, "used_pick_count < level");
  require_invariant(player.progress.experience >= 0, "experience >= 0");
  require_invariant(player.offer.cards.empty() || player.get_pending_pick_count() > 0,
                    "a player with an offer has a pending pick");
  for (std::size_t card_index = 0; card_index < fixture.rules.cards.size(); ++card_index) {
    require_invariant(
        player.inventory.card_levels[card_index] <= fixture.rules.cards[card_index].max_level,
        "card level <= max_level");
  }
  if (!player.is_spawned()) return;
  require_invariant(health.hit_points >= 0 && health.hit_points <= health.max_hit_points,
                    "0 <= hit_points <= max_hit_points");
  require_invariant(player.is_dead() != health.is_alive(),
                    "a player is dead if and only if hit_points is 0");
  require_invariant(!fixture.state.context.arena.is_blocked(player.get_position(), 0),
                    "no player is inside a wall");
}

/// Checks for dangling player IDs, which would refer to the next player to occupy the slot.
void check_player_references(const SimulationFixture& fixture) {
  const auto require_valid_player = [&](PlayerId id) {
    require_invariant(id == invalid_player_id || fixture.simulation.has_player(id),
                      "no player ID refers to a free player slot");
  };
  for (const auto& projectile : fixture.run.player_projectiles.shots)
    require_valid_player(projectile.owner_id);
  for (const auto& zone : fixture.run.player_projectiles.zones) require_valid_player(zone.owner_id);
  for (const simulation::Boss& boss : fixture.run.bosses) require_valid_player(boss.target);
  for (const simulation::Sentry& sentry : fixture.run.sentries) require_valid_player(sentry.target);
  for (const simulation::Actor& actor : fixture.run.actors.entries) {
    require_valid_player(actor.health.aura_owner);
    require_valid_player(actor.last_attacker);
  }
  fixture.state.enemies.crowd.for_each_agent([&](EnemySlot slot, Vec2) {
    require_valid_player(fixture.state.enemies.health[slot].aura_owner);
  });
  for (const simulation::Player& player : fixture.state.player_registry.players) {
    require_valid_player(player.health.aura_owner);
    require_valid_player(player.spectated_player_id);
  }
}

void check_invariants(SimulationFixture& fixture) {
  check_player_references(fixture);
  for (const simulation::Player& player : fixture.state.player_registry.players)
    check_player(fixture, player);
  const Rules& rules = fixture.rules;
  require_invariant(fixture.simulation.get_player_count() <= 4, "player count <= player capacity");
  require_invariant(fixture.state.enemies.crowd.size() <= rules.horde.max_alive_count,
                    "enemy count <= horde.max_alive_count");
  require_invariant(std::ssize(fixture.run.drops) <= rules.progression.max_drop_count,
                    "drop count <= progression.max_drop_count");
  require_invariant(std::ssize(fixture.run.flyers) <= rules.flyer.max_alive_count,
                    "flyer count <= flyer.max_alive_count");
  fixture.state.enemies.crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
    const simulation::HealthComponent& health = fixture.state.enemies.health[slot];
    require_invariant(health.is_alive() && std::isfinite(health.hit_points),
                      "enemy hit_points is positive and finite");
    require_invariant(!fixture.state.context.arena.is_blocked(position, 0),
                      "no enemy is inside a wall");
  });
  for (const simulation::Actor& actor : fixture.run.actors.entries) {
    require_invariant(
        is_finite(actor.position) && std::isfinite(actor.facing_angle + actor.health.hit_points),
        "actor position, facing and hit_points are finite");
  }
  for (const GameEvent& event : fixture.simulation.get_events()) {
    require_invariant(is_finite(event.position + event.end_position) && std::isfinite(event.amount),
                      "event positions and amount are finite");
    if (event.kind == EventKind::player_damaged || event.kind == EventKind::ability_used ||
        event.kind == EventKind::drop_collected) {
      require_invariant(fixture.get_player(event.player_id).is_loaded,
                        "only loaded players use abilities, collect drops or take damage");
    }
  }
  if (fixture.simulation.get_player_count() == 0) return;
  const Snapshot snapshot = fixture.get_snapshot(fixture.state.player_registry.players[0].id);
  require_invariant(is_sorted_by_id(snapshot.players) && is_sorted_by_id(snapshot.actors) &&
                        is_sorted_by_id(snapshot.projectiles) && is_sorted_by_id(snapshot.zones) &&
                        is_sorted_by_id(snapshot.drops),
                    "snapshot lists are sorted by unique ID");
  for (const ProjectileState& projectile : snapshot.projectiles) {
    require_invariant(
        projectile.end_tick > projectile.fire_tick && is_finite(projectile.from + projectile.to),
        "a projectile has a positive flight time and finite endpoints");
  }
}

void check_random_play(SimulationFixture& fixture, std::uint64_t seed, Seconds duration) {
  Random random(seed);
  for (Tick tick = 0; tick < to_ticks(duration); ++tick) {
    run_random_tick(fixture, random);
    if (tick % 7 == 0) check_invariants(fixture);
  }
}

std::vector<std::uint64_t> compute_state_hashes(const ScenarioConfig& config,
                                                std::uint64_t input_seed) {
  SimulationFixture fixture(config);
  Random random(input_seed);
  std::vector<std::uint64_t> hashes;
  for (int tick = 1; tick <= 1800; ++tick) {
    run_random_tick(fixture, random);
    if (tick % 60 == 0) hashes.push_back(fixture.simulation.compute_state_hash());
  }
  return hashes;
}

/// Returns a TOML line "table.key = value" for the minimum and the maximum of each numeric key.
std::vector<std::string> make_boundary_settings() {
  rules_file::MergedDocument document(read_rules_layers("survival"));
  rules_file::SchemaReadState read_state(document);
  rules_file::deserialize_rules(rules_file::TableReader(read_state));
  const std::regex range_pattern(R"((?:number|integer) from (\S+) to (\S+))");
  std::vector<std::string> settings;
  for (const auto& [table, keys] : read_state.get_keys_by_table()) {
    for (const auto& [key, constraint] : keys) {
      std::smatch range_match;
      if (!std::regex_search(constraint, range_match, range_pattern)) continue;
      for (const std::string& boundary_value : {range_match.str(1), range_match.str(2)}) {
        settings.push_back(std::format("{}.{} = {}\n", table, key, boundary_value));
      }
    }
  }
  REQUIRE_FALSE(settings.empty());
  return settings;
}

/// For each seed, sets random numeric keys to their minimum or maximum, then checks the invariants
/// under random input.
void check_boundary_rules(int first_seed, int last_seed) {
  const auto settings = make_boundary_settings();
  for (int seed = first_seed; seed <= last_seed; ++seed) {
    Random random(seed);
    ScenarioConfig config = make_accelerated_scenario(seed, seed % 3 == 0 ? "versus" : "survival");
    auto layers = read_rules_layers(config.mode);
    layers.push_back({"accelerated", config.rules});
    layers.emplace_back();
    for (int attempt = 0; attempt < 120; ++attempt) {
      layers.back().text = config.rule_overrides + random.choose_item(settings);
      try {
        // Skip valid rules that would make the test slow.
        const Rules rules = parse_rules(layers);
        if (rules.horde.max_alive_count > 150 || rules.match.transition_seconds > 1) continue;
        config.rule_overrides = layers.back().text;
      } catch (const UserError&) {
        continue;
      }
    }
    CAPTURE(seed, config.rule_overrides);
    SimulationFixture fixture(config);
    for (const CardDefinition& card : fixture.rules.cards) {
      fixture.grant_card(card.name, card.max_level, Element(random.next_int(0, 4)));
    }
    check_random_play(fixture, seed, 25);
    CHECK(fixture.match.world_tick > 0);
  }
}

}  // namespace

TEST_CASE("the state hash is deterministic and depends on both the seed and the inputs") {
  const std::string mode = GENERATE("survival", "versus");
  const auto hashes = compute_state_hashes(make_accelerated_scenario(1, mode), 1);
  CHECK(std::set(hashes.begin(), hashes.end()).size() == hashes.size());
  CHECK(hashes == compute_state_hashes(make_accelerated_scenario(1, mode), 1));
  CHECK(hashes.back() != compute_state_hashes(make_accelerated_scenario(2, mode), 1).back());
  CHECK(hashes.back() != compute_state_hashes(make_accelerated_scenario(1, mode), 2).back());
}

TEST_CASE("the invariants hold under random inputs, commands, joins, quits and disconnects") {
  const std::string mode = GENERATE("survival", "classic", "versus");
  const int seed = GENERATE(1, 2);
  SimulationFixture fixture(make_accelerated_scenario(seed, mode));
  check_random_play(fixture, seed, 120);
  for (const EventKind kind :
       {EventKind::enemy_died, EventKind::card_picked, EventKind::player_damaged}) {
    CHECK(fixture.count_events(kind) > 0);
  }
}

TEST_CASE("the invariants hold in long random play", "[.soak]") {
  const int seed = GENERATE(range(1, 31));
  SimulationFixture fixture(make_accelerated_scenario(seed, list_bundled_modes()[seed % 3]));
  check_random_play(fixture, seed, 600);
  CHECK(fixture.count_events(EventKind::player_died) > 0);
}

TEST_CASE("the invariants hold with boundary values in the rules") { check_boundary_rules(1, 3); }
TEST_CASE("the invariants hold with boundary values in the rules for many seeds", "[.soak]") {
  check_boundary_rules(4, 200);
}

}  // namespace fivefold::test
