// Area damage from many Overload reactions in one tick, which the server resolves in clusters.
#include <algorithm>

#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

constexpr float blast_damage = 12;  // Overload's 20 damage after 40% resistance.

/// 300 enemies with a fire aura. Every third enemy has a pending lightning hit from one of two
/// players.
struct FireAuraCrowdFixture {
  explicit FireAuraCrowdFixture(float health, std::uint64_t seed) {
    Random random(seed);
    for (int enemy_index = 0; enemy_index < 300; ++enemy_index) {
      const HitTarget target = targets.emplace_back(
          fixture.spawn_dummy(offset_from_center(0, -1500) + random.next_point_in_disc(900)));
      fixture.get_health(target) = simulation::HealthComponent::make_full(health);
      apply_hit(fixture.get_health(target), {fixture.to_simulation_id(0), Element::fire, 0},
                fixture.match.world_tick, fixture.rules);
      if (enemy_index % 3 != 0) continue;
      blast_positions.push_back(fixture.get_position(target));
      fixture.state.buffers.damage_requests.push_back(
          {.hit = {fixture.to_simulation_id(enemy_index % 2), Element::lightning, 0},
           .position = blast_positions.back(),
           .target = target});
    }
  }

  /// The range is the blast radius of 300 plus the enemy radius of 10.
  int count_blasts_in_range(HitTarget target) {
    return static_cast<int>(std::ranges::count_if(blast_positions, [&](Vec2 blast_position) {
      return is_within_distance(blast_position, fixture.get_position(target), 300 + 10);
    }));
  }
  double get_total_damage_dealt() {
    return fixture.get_player(0).statistics.damage + fixture.get_player(1).statistics.damage;
  }

  SimulationFixture fixture{{.rules = "enemies.dummy.body.radius = 10", .player_count = 2}};
  std::vector<HitTarget> targets;
  std::vector<Vec2> blast_positions;
};

TEST_CASE("each enemy takes damage from every simultaneous Overload in range") {
  FireAuraCrowdFixture scenario(full_health, GENERATE(1, 2, 3));
  scenario.fixture.run_tick();
  double expected_total_damage = 0;
  for (const HitTarget target : scenario.targets) {
    const double expected_damage = blast_damage * scenario.count_blasts_in_range(target);
    REQUIRE(scenario.fixture.get_damage_taken(target) == approx_health(expected_damage));
    expected_total_damage += expected_damage;
  }
  CHECK(expected_total_damage > 300 * 5 * blast_damage);
  CHECK(scenario.get_total_damage_dealt() == Approx(expected_total_damage));
}

TEST_CASE("Overloads after the lethal one add no damage, and each kill is counted once") {
  constexpr int lethal_blast_count = 5;
  FireAuraCrowdFixture scenario((lethal_blast_count - 0.5F) * blast_damage, GENERATE(1, 2, 3));
  double expected_total_damage = 0;
  unsigned expected_kill_count = 0;
  for (const HitTarget target : scenario.targets) {
    expected_total_damage +=
        blast_damage * std::min(scenario.count_blasts_in_range(target), lethal_blast_count);
    expected_kill_count += scenario.count_blasts_in_range(target) >= lethal_blast_count ? 1 : 0;
  }
  scenario.fixture.run_tick();
  CHECK(scenario.get_total_damage_dealt() == Approx(expected_total_damage));
  CHECK(scenario.fixture.get_player(0).statistics.kill_count +
            scenario.fixture.get_player(1).statistics.kill_count ==
        expected_kill_count);
}

}  // namespace
}  // namespace fivefold::test
