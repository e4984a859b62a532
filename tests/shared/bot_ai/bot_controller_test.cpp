// Tests single BotController decisions on manually constructed frames.
#include "shared/bot_ai/bot_controller.hpp"

#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

constexpr Vec2 player_origin{4000, 4000};

/// A player with full health at the center of a square arena. Positions are relative to
/// `player_origin`.
struct BotControllerFixture {
  explicit BotControllerFixture(const std::string& rules_overlay = "",
                                std::string_view mode = "survival") {
    frame.rules = std::make_shared<Rules>(load_test_rules(rules_overlay, mode));
    frame.arena = std::make_shared<Arena>(make_empty_arena(2 * player_origin.x));
    frame.match.phase = MatchPhase::in_progress;
    frame.loadout = compute_loadout({}, get_rules());
    frame.local_player = {.id = 0,
                          .motion = {.position = player_origin,
                                     .weapon_index = get_rules().player.default_weapon_index}};
    add_player({});
  }

  const Rules& get_rules() const { return *frame.rules; }
  bot::BotDecision compute_decision() { return controller.compute_decision(frame); }
  InputState compute_input_state() { return compute_decision().input_state; }

  PlayerRenderState& add_player(Vec2 offset, CharacterState state = CharacterState::alive) {
    frame.players.push_back({{.id = static_cast<PlayerId>(frame.players.size()),
                              .state = state,
                              .position = player_origin + offset,
                              .health = frame.loadout.stats.max_health}});
    return frame.players.back();
  }
  void add_chaser(Vec2 offset, Vec2 velocity = {}) {
    frame.horde.push_back({.definition_index = get_rules().horde.default_enemy_index,
                           .position = player_origin + offset,
                           .velocity = velocity});
  }
  ActorState& add_actor(ActorKind kind, Vec2 offset) {
    const auto id = static_cast<EntityId>(frame.actors.size() + 1);
    frame.actors.push_back(
        {.id = id, .kind = kind, .position = player_origin + offset, .health_fraction = 1});
    return frame.actors.back();
  }
  void add_wall(Vec2 from, Vec2 to) {
    ArenaDefinition arena_definition = frame.arena->get_definition();
    arena_definition.walls.push_back(
        make_bar_outline(player_origin + from, player_origin + to, 60));
    frame.arena = std::make_shared<Arena>(arena_definition);
  }
  OfferedCard make_offered_card(std::string_view name, Element element = {}) const {
    return {get_definition_index(get_rules().cards, name), element};
  }
  void grant_card(std::string_view name, Element element) {
    const DefinitionIndex card_index = make_offered_card(name).card_index;
    ++frame.local_player.inventory.card_levels[card_index];
    frame.local_player.inventory.ability_elements[*get_rules().cards[card_index].ability_index] =
        element;
    frame.loadout = compute_loadout(frame.local_player.inventory, get_rules());
  }
  int compute_picked_index(std::vector<OfferedCard> cards) {
    frame.local_player.offer = {static_cast<std::uint16_t>(frame.local_player.offer.id + 1),
                                std::move(cards)};
    return std::get<command::PickCard>(compute_decision().command.value()).choice_index;
  }

  Frame frame;
  bot::NavmeshCache navmesh_cache;
  bot::BotController controller{bot::BotSkill::good, navmesh_cache};
};

bool is_aligned_with(Vec2 vector, Vec2 direction) {
  return dot(normalize_or(vector, {}), normalize_or(direction)) > 0.9F;
}

TEST_CASE("An idle bot produces no input and no command") {
  BotControllerFixture fixture;
  fixture.add_chaser({100, 0});
  fixture.add_player({300, 0}).has_voted = true;
  fixture.frame.local_player.offer = {1, {fixture.make_offered_card("attack")}};
  const bot::BotDecision decision = bot::BotController(bot::BotSkill::idle, fixture.navmesh_cache)
                                        .compute_decision(fixture.frame);
  CHECK(decision.input_state.movement == Vec2{});
  CHECK(decision.input_state.buttons == InputButtons{});
  CHECK_FALSE(decision.command);
}

TEST_CASE("A bot votes to start only after another player has voted") {
  BotControllerFixture fixture;
  fixture.frame.match.phase = GENERATE(MatchPhase::warmup, MatchPhase::cooldown);
  PlayerRenderState& human_player = fixture.add_player({300, 0});
  CHECK_FALSE(fixture.compute_decision().command);
  human_player.has_voted = true;
  CHECK(fixture.compute_decision().command == PlayerCommand{command::VoteToStart{}});
}

TEST_CASE("A bot moves away from an approaching enemy while firing at it") {
  const Vec2 enemy_direction = to_direction(to_radians(GENERATE(0.0F, 70.0F, 160.0F, 250.0F)));
  BotControllerFixture fixture;
  fixture.add_chaser(enemy_direction * 150.0F, enemy_direction * -300.0F);
  const InputState input_state = fixture.compute_input_state();
  CHECK(dot(input_state.movement, enemy_direction) < 0);
  CHECK(input_state.buttons.fire);
  CHECK(is_aligned_with(input_state.aim_offset, enemy_direction));
}

TEST_CASE("A bot moves away from an adjacent teammate") {
  BotControllerFixture fixture;
  fixture.add_player({60, 0});
  CHECK(fixture.compute_input_state().movement.x < 0);
}

TEST_CASE("A bot far from the spawn point moves toward it while enemies are visible") {
  BotControllerFixture fixture;
  fixture.frame.local_player.motion.position = fixture.frame.players[0].position =
      player_origin + Vec2(3000, 0);
  fixture.add_chaser({3000, 1200});
  CHECK(is_aligned_with(fixture.compute_input_state().movement, {-1, 0}));
}

TEST_CASE("A bot aims at the intercept point of a moving enemy") {
  BotControllerFixture fixture;
  fixture.add_chaser({900, 0}, {0, 300});
  const Vec2 aim_offset = fixture.compute_input_state().aim_offset;
  const float flight_seconds =
      length(aim_offset) / get_definition(fixture.get_rules().weapons, "rifle").projectile.speed;
  CHECK(distance(aim_offset, Vec2(900, 300 * flight_seconds)) < 10);
}

TEST_CASE("A bot reloads instead of firing when a wall blocks its line of sight") {
  BotControllerFixture fixture;
  fixture.add_wall({300, -400}, {300, 400});
  fixture.add_chaser({600, 0});
  const InputButtons buttons = fixture.compute_input_state().buttons;
  CHECK_FALSE(buttons.fire);
  CHECK(buttons.reload);
}

TEST_CASE("A bot moves out of the path of an enemy projectile") {
  BotControllerFixture fixture;
  const ProjectileState projectile{.radius = 20,
                                   .from = player_origin + Vec2(350, 0),
                                   .to = player_origin - Vec2(950, 0),
                                   .end_tick = 120};
  fixture.frame.projectiles.push_back({projectile, 0, projectile.from});
  CHECK(std::abs(fixture.compute_input_state().movement.y) > 0.3F);
}

TEST_CASE("A bot exits an enemy strip zone laterally and ignores a teammate's zone") {
  BotControllerFixture fixture;
  ZoneState& zone = fixture.frame.zones.emplace_back(ZoneState{.owner_id = 1,
                                                               .from = player_origin - Vec2(600, 0),
                                                               .to = player_origin + Vec2(600, 0),
                                                               .radius = 50,
                                                               .activation_tick = 15,
                                                               .end_tick = 90});
  CHECK(fixture.compute_input_state().movement == Vec2{});
  zone.owner_id = invalid_player_id;
  CHECK(std::abs(fixture.compute_input_state().movement.y) > 0.5F);
}

TEST_CASE("A bot dashes away from a boss slam 0.3 s before the impact") {
  BotControllerFixture fixture;
  fixture.add_actor(ActorKind::boss, {220, 0}).pose = ActorPose::slam;
  fixture.frame.world_tick = to_ticks(fixture.get_rules().boss.slam.windup_seconds - 0.3);
  const InputState input_state = fixture.compute_input_state();
  CHECK(input_state.buttons.dash);
  CHECK(input_state.movement.x < 0);
}

TEST_CASE("A bot retreats along a wall instead of into it") {
  BotControllerFixture fixture;
  fixture.add_wall({-120, -1500}, {-120, 1500});
  for (int row = -2; row <= 2; ++row) fixture.add_chaser({260, 60 * row}, {-300, 0});
  CHECK(std::abs(fixture.compute_input_state().movement.y) > 0.7F);
}

TEST_CASE("A bot moves toward the nearer end of a wall that blocks its path to a drop") {
  BotControllerFixture fixture;
  fixture.frame.drops.push_back({.id = 1, .position = player_origin + Vec2(900, 0)});
  CHECK(is_aligned_with(fixture.compute_input_state().movement, {1, 0}));
  fixture.add_wall({400, -400}, {400, 2000});
  CHECK(is_aligned_with(fixture.compute_input_state().movement, {1, -1}));
}

TEST_CASE("A bot uses the Q ability on a cluster and not on a single enemy") {
  BotControllerFixture fixture;
  fixture.grant_card("q", Element::fire);
  fixture.add_chaser({-500, 0});
  CHECK_FALSE(fixture.compute_input_state().buttons.ability_q);
  for (int i = 0; i < 9; ++i) fixture.add_chaser({20 * i, 800});
  const InputState input_state = fixture.compute_input_state();
  CHECK(input_state.buttons.ability_q);
  CHECK(distance(input_state.aim_offset, Vec2(80, 800)) < 100);
}

TEST_CASE("A bot targets an orb while the boss is shielded, and the boss otherwise") {
  BotControllerFixture fixture;
  fixture.grant_card("e", Element::ice);
  fixture.add_actor(ActorKind::boss, {800, 0}).is_shielded = true;
  fixture.add_actor(ActorKind::orb, {800, 340}).boss_id = 1;
  CHECK(fixture.compute_input_state().aim_offset == Vec2(800, 340));
  fixture.frame.actors[0].is_shielded = false;
  fixture.frame.actors[1].pose = ActorPose::dead;
  CHECK(fixture.compute_input_state().aim_offset == Vec2(800, 0));
  CHECK(fixture.compute_input_state().buttons.ability_e);
}

TEST_CASE("A bot moves to a dead teammate and stays within the revive radius") {
  BotControllerFixture fixture;
  fixture.frame.drops.push_back({.id = 1, .position = player_origin + Vec2(500, 0)});
  PlayerRenderState& dead_teammate = fixture.add_player({0, -900}, CharacterState::dead);
  CHECK(is_aligned_with(fixture.compute_input_state().movement, {0, -1}));
  dead_teammate.position = player_origin + Vec2(0, -60);
  const Vec2 next_position = player_origin + fixture.compute_input_state().movement * 100.0F;
  CHECK(is_within_distance(next_position, dead_teammate.position,
                           fixture.get_rules().match.revive_radius));
}

TEST_CASE("A bot opens a crate only if it has enough gold") {
  BotControllerFixture fixture;
  fixture.frame.crates.push_back(
      {.id = 1, .position = player_origin + Vec2(100, 0), .is_stocked = true});
  CHECK_FALSE(fixture.compute_input_state().buttons.interact);
  fixture.frame.local_player.gold = fixture.get_rules().crates.cost;
  CHECK(fixture.compute_input_state().buttons.interact);
}

TEST_CASE("A bot with no visible enemy moves toward an occupied minimap cell") {
  BotControllerFixture fixture;
  fixture.frame.minimap_grid[16] = 1;
  CHECK(is_aligned_with(fixture.compute_input_state().movement, {-1, 0}));
}

TEST_CASE("A bot approaches a distant player, and fires at that player only in versus mode") {
  const bool is_versus = GENERATE(false, true);
  BotControllerFixture fixture("", is_versus ? "versus" : "survival");
  fixture.add_player({1600, 0});
  const InputState input_state = fixture.compute_input_state();
  CHECK(is_aligned_with(input_state.movement, {1, 0}));
  CHECK(input_state.buttons.fire == is_versus);
}

TEST_CASE("A bot prefers a card that enables a reaction, and picks 'food' only at low health") {
  BotControllerFixture fixture;
  fixture.grant_card("attack", Element::fire);
  CHECK(fixture.compute_picked_index({fixture.make_offered_card("e", Element::physical),
                                      fixture.make_offered_card("q", Element::ice),
                                      fixture.make_offered_card("tesla", Element::fire)}) == 1);
  const std::vector offer{fixture.make_offered_card("haha"), fixture.make_offered_card("food"),
                          fixture.make_offered_card("run")};
  CHECK(fixture.compute_picked_index(offer) == 2);
  fixture.frame.players[0].health /= 4;
  CHECK(fixture.compute_picked_index(offer) == 1);
}

TEST_CASE("A bot scores a custom card by its effects") {
  BotControllerFixture fixture(R"([cards.fury]
title = "Fury"
text = "Double damage"
icon = "attack"
max_level = 1
per_level = { damage = 1 })");
  CHECK(fixture.compute_picked_index(
            {fixture.make_offered_card("attack"), fixture.make_offered_card("fury")}) == 1);
}

TEST_CASE("A bot rerolls a low-scoring offer and resends the command once per second") {
  BotControllerFixture fixture;
  fixture.frame.local_player.gold = 1000;
  fixture.frame.local_player.offer = {
      7, {fixture.make_offered_card("haha"), fixture.make_offered_card("money")}};
  int reroll_command_count = 0;
  for (Tick tick = 0; tick < 2 * ticks_per_second;
       tick += fixture.controller.get_decision_interval_ticks()) {
    if (fixture.compute_decision().command == PlayerCommand{command::RerollOffer{7}})
      ++reroll_command_count;
  }
  CHECK(reroll_command_count == 2);
}

TEST_CASE("A bot produces a movement of at most unit length and a finite aim for random frames") {
  Random random(5);
  BotControllerFixture fixture;
  fixture.grant_card("q", Element::fire);
  fixture.add_wall({200, -300}, {500, 300});
  for (int iteration = 0; iteration < 200; ++iteration) {
    // A radius of 0 tests the degenerate case in which every entity is at the player's position.
    const float spawn_radius = iteration % 4 == 0 ? 0 : random.next_float(0, 2500);
    fixture.frame.horde.clear();
    fixture.frame.actors.clear();
    for (int remaining_count = random.next_int(0, 80); remaining_count > 0; --remaining_count) {
      fixture.add_chaser(random.next_point_in_disc(spawn_radius),
                         random.next_point_in_disc(spawn_radius / 3));
    }
    fixture
        .add_actor(static_cast<ActorKind>(random.next_int(0, 3)),
                   random.next_point_in_disc(spawn_radius))
        .pose = static_cast<ActorPose>(random.next_int(0, 7));
    const InputState input_state = fixture.compute_input_state();
    REQUIRE(length(input_state.movement) <= 1.001F);
    REQUIRE(std::isfinite(length(input_state.aim_offset)));
  }
}

}  // namespace
}  // namespace fivefold::test
