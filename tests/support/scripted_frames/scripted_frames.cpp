#include "tests/support/scripted_frames/scripted_frames.hpp"

#include "shared/arena/arena.hpp"

namespace fivefold::test {
namespace {

constexpr Vec2 spawn_area_half_size{1950, 1080};
constexpr std::array<Vec2, 4> player_offsets{{{0, 0}, {-690, 410}, {870, 280}, {-540, 480}}};
constexpr Vec2 boss_offset{940, -380};
constexpr EntityId boss_id = 1;
constexpr float min_spawn_distance = 330;

Element get_cyclic_element(std::size_t index) {
  return static_cast<Element>(index % element_count);
}

}  // namespace

ScriptedFrameGenerator::ScriptedFrameGenerator(std::shared_ptr<const Rules> rules,
                                               std::shared_ptr<const Arena> arena, int enemy_count,
                                               std::uint64_t seed)
    : random_(seed), frame_{.rules = std::move(rules), .arena = std::move(arena)} {
  const Rules& frame_rules = *frame_.rules;
  frame_.match.phase = MatchPhase::in_progress;
  frame_.camera_target = frame_.arena->get_definition().player_starts.front();
  frame_.local_player.id = frame_.local_player.spectated_player_id = 0;
  constexpr std::array names{"You", "Mira", "Оскар", "준호"};
  for (std::size_t player_index = 0; player_index < player_offsets.size(); ++player_index) {
    const auto id = static_cast<PlayerId>(player_index);
    const auto weapon_index =
        static_cast<DefinitionIndex>(player_index * 2 % frame_rules.weapons.size());
    const CharacterState state = player_index == 3 ? CharacterState::dead : CharacterState::alive;
    frame_.players.push_back({{.id = id,
                               .state = state,
                               .position = frame_.camera_target + player_offsets[player_index],
                               .revive_progress = 0.66F,
                               .weapon_index = weapon_index}});
    PlayerProfile& profile =
        frame_.profiles.emplace_back(PlayerProfile{.id = id, .name = names[player_index]});
    profile.inventory.card_levels.fill(1);
    for (std::size_t ability_index = 0; ability_index < max_ability_count; ++ability_index) {
      profile.inventory.ability_elements[ability_index] =
          get_cyclic_element(1 + player_index + ability_index);
    }
    frame_.players.back().health =
        0.7F * compute_loadout(profile.inventory, frame_rules).stats.max_health;
  }
  for (int slot = 0; slot < enemy_count; ++slot) {
    const auto definition_index =
        static_cast<DefinitionIndex>(slot % 100 == 0 ? slot / 100 % frame_rules.enemies.size()
                                                     : frame_rules.horde.default_enemy_index);
    frame_.horde.push_back({.slot = static_cast<EnemySlot>(slot),
                            .definition_index = definition_index,
                            .quantized_health = EnemyState::max_quantized_health,
                            .position = choose_spawn_position()});
  }
  for (int i = 0; i < 200; ++i) {
    frame_.drops.push_back({next_id_++, static_cast<DropKind>(i % 10 < 8 ? 0 : i % 3),
                            static_cast<std::uint8_t>(i % 9 == 0 ? i % 4 : 0),
                            frame_.camera_target + random_.next_point_in_disc(1400)});
  }
  frame_.crates.push_back({next_id_++, frame_.camera_target + Vec2(-1400, -420), 0, true});
}

Vec2 ScriptedFrameGenerator::choose_spawn_position() {
  Vec2 offset{};
  for (int attempt = 0; attempt < 20; ++attempt) {
    offset = random_.next_point_in_rect(Rect::from_center({}, spawn_area_half_size));
    const auto is_near = [&](Vec2 other_offset) {
      return is_within_distance(offset, other_offset, min_spawn_distance);
    };
    if (std::ranges::none_of(player_offsets, is_near) && !is_near(boss_offset) &&
        !frame_.arena->is_blocked(frame_.camera_target + offset, 20))
      break;
  }
  return frame_.camera_target + offset;
}

const Frame& ScriptedFrameGenerator::generate_next_frame() {
  frame_.events.clear();
  frame_.match.world_tick = ++current_tick_;
  frame_.world_tick = frame_.render_world_tick = current_tick_;
  update_players();
  move_horde();
  update_actors();
  spawn_enemy_attacks();
  emit_combat_events();
  update_projectiles();
  return frame_;
}

void ScriptedFrameGenerator::update_players() {
  for (PlayerRenderState& player : frame_.players) {
    if (player.state == CharacterState::dead) continue;
    const Tick staggered_tick = current_tick_ + 50 * player.id;
    player.facing_angle = player.aim_angle =
        to_angle(player_offsets[player.id]) +
        0.5F * std::sin(static_cast<float>(staggered_tick) / 40);
    player.velocity = to_direction(static_cast<float>(staggered_tick) / 20) * 300.0F;
    player.roll_direction = static_cast<RollDirection>(staggered_tick / 150 % 8);
    player.is_dashing = player.is_shielded = staggered_tick % 150 >= 135;
    player.is_reloading = staggered_tick % 450 >= 390;
    if (!player.is_dashing && !player.is_reloading) fire_abilities(player);
  }
  if (is_interval_tick(200))
    frame_.events.push_back(
        {.kind = EventKind::player_damaged, .player_id = 0, .position = frame_.camera_target});
}

void ScriptedFrameGenerator::fire_abilities(const PlayerRenderState& player) {
  const Rules& rules = *frame_.rules;
  const WeaponDefinition& weapon = rules.weapons[player.weapon_index];
  for (std::size_t ability_index = 0; ability_index < rules.abilities.size(); ++ability_index) {
    const AbilityDefinition& ability = rules.abilities[ability_index];
    const bool uses_weapon = ability.delivery == AbilityDelivery::weapon;
    const Seconds cooldown =
        std::min(uses_weapon ? weapon.fire_interval_seconds : ability.cooldown_seconds, 3.0);
    if (!is_interval_tick(std::max(to_ticks(cooldown), 1), 37 * player.id)) continue;

    const ProjectileDefinition& projectile = uses_weapon ? weapon.projectile : ability.projectile;
    GameEvent event{.kind = EventKind::ability_used,
                    .player_id = player.id,
                    .definition_index = static_cast<DefinitionIndex>(ability_index),
                    .element = frame_.profiles[player.id].inventory.ability_elements[ability_index],
                    .amount = projectile.blast_radius,
                    .position = player.position,
                    .end_position = player.position + to_direction(player.aim_angle) * 560.0F};
    frame_.events.push_back(event);
    if (projectile.speed > 0) {
      frame_.projectiles.push_back(
          {{next_id_++, player.id, event.definition_index, player.weapon_index, event.element,
            projectile.radius, event.position, event.end_position, current_tick_,
            current_tick_ + 26}});
    } else {
      event.kind = uses_weapon ? EventKind::hitscan_fired : EventKind::explosion;
      frame_.events.push_back(event);
    }
  }
}

void ScriptedFrameGenerator::move_horde() {
  for (EnemyState& enemy : frame_.horde) {
    enemy.velocity = normalize_or(frame_.camera_target - enemy.position) * 290.0F;
    enemy.position += enemy.velocity * (current_tick_ / 20 % 2 == 0 ? tick_seconds : -tick_seconds);
  }
}

void ScriptedFrameGenerator::update_actors() {
  constexpr std::array poses{ActorPose::walk,  ActorPose::hold, ActorPose::volley, ActorPose::rush,
                             ActorPose::swing, ActorPose::slam, ActorPose::dead};
  constexpr Tick pose_ticks = 70;
  const ActorPose pose = poses[current_tick_ / pose_ticks % poses.size()];
  const Tick pose_start_tick = current_tick_ - current_tick_ % pose_ticks;
  const Vec2 boss_position = frame_.camera_target + boss_offset;
  const float orbit_angle = static_cast<float>(current_tick_) / 120;
  auto& actors = frame_.actors;
  actors = {{.id = boss_id,
             .kind = ActorKind::boss,
             .position = boss_position,
             .health_fraction = 0.7F,
             .pose = pose,
             .pose_start_tick = pose_start_tick,
             .is_shielded = true}};
  const auto add_actor = [&](ActorKind kind, int variant, Vec2 position, float facing_angle,
                             ActorPose actor_pose) {
    actors.push_back({static_cast<EntityId>(actors.size() + 1),
                      kind,
                      static_cast<std::uint8_t>(variant),
                      boss_id,
                      position,
                      facing_angle,
                      0.6F,
                      {},
                      actor_pose,
                      pose_start_tick});
  };
  for (int i = 0; i < 3; ++i) {
    const Vec2 radial_direction = to_direction(orbit_angle + two_pi * static_cast<float>(i) / 3);
    add_actor(ActorKind::orb, i,
              boss_position + radial_direction * frame_.rules->boss.orb_orbit_radius, 0,
              i == 2 ? ActorPose::dead : ActorPose::idle);
    add_actor(
        ActorKind::sentry, i,
        frame_.camera_target + Vec2(-1200 - 250 * i, -350 + 380 * i) + radial_direction * 40.0F, 0,
        i == 0 ? ActorPose::walk : pose);
  }
  for (int i = -2; i <= 2; ++i) {
    add_actor(
        ActorKind::flyer, 0,
        frame_.camera_target + Vec2(-950 + 110 * i, -700 - 80 * std::abs(i) + current_tick_ % 100),
        1.4F, ActorPose::walk);
  }
  const bool is_slam = pose == ActorPose::slam;
  const MeleeDefinition& melee = is_slam ? frame_.rules->boss.slam : frame_.rules->boss.swing;
  if ((is_slam || pose == ActorPose::swing) &&
      current_tick_ - pose_start_tick == to_ticks(melee.windup_seconds)) {
    frame_.events.push_back({.kind = EventKind::actor_attacked,
                             .definition_index = static_cast<DefinitionIndex>(pose),
                             .subject_id = boss_id,
                             .amount = melee.range,
                             .position = boss_position});
  }
}

void ScriptedFrameGenerator::spawn_enemy_attacks() {
  if (is_interval_tick(14)) {
    const Vec2 from = frame_.camera_target + boss_offset;
    frame_.projectiles.push_back({{.id = next_id_++,
                                   .radius = 22,
                                   .from = from,
                                   .to = from + random_.next_direction() * 1400.0F,
                                   .fire_tick = current_tick_,
                                   .end_tick = current_tick_ + 140}});
  }
  if (is_interval_tick(20)) {
    const Vec2 from = choose_spawn_position();
    const bool is_strip = is_interval_tick(80);
    const Vec2 to = is_strip ? from + normalize_or(frame_.camera_target - from) * 900.0F : from;
    frame_.zones.push_back({next_id_++,
                            invalid_player_id,
                            {},
                            from,
                            to,
                            is_strip ? 48.0F : 130.0F,
                            current_tick_,
                            current_tick_ + 42,
                            current_tick_ + 130});
  }
  std::erase_if(frame_.zones,
                [&](const ZoneState& zone) { return zone.end_tick <= current_tick_; });
}

void ScriptedFrameGenerator::emit_combat_events() {
  if (frame_.horde.empty()) return;
  const auto choose_random_enemy = [&]() -> EnemyState& {
    return frame_.horde[random_.next_int(0, static_cast<int>(frame_.horde.size()) - 1)];
  };
  const auto player_id = static_cast<PlayerId>(current_tick_ % 3);
  for (int i = 0; i < 4; ++i) {
    EnemyState& enemy = choose_random_enemy();
    frame_.events.push_back({.kind = EventKind::enemy_died,
                             .player_id = player_id,
                             .definition_index = enemy.definition_index,
                             .element = get_cyclic_element(current_tick_),
                             .subject_id = enemy.slot,
                             .position = enemy.position});
    enemy = {enemy.slot,
             static_cast<std::uint8_t>(enemy.generation + 1),
             enemy.definition_index,
             EnemyState::max_quantized_health,
             {},
             choose_spawn_position()};
  }
  for (int i = 0; i < 2; ++i) {
    EnemyState& enemy = choose_random_enemy();
    enemy.aura = get_cyclic_element(random_.next_int(1, 3));
    frame_.events.push_back({.kind = EventKind::damage_dealt,
                             .player_id = player_id,
                             .element = enemy.aura,
                             .count = static_cast<std::uint32_t>(random_.next_int(1, 4)),
                             .amount = compute_square(random_.next_float(3, 22)),
                             .position = enemy.position});
  }
  if (const std::size_t reaction_count = frame_.rules->reactions.size();
      reaction_count > 0 && is_interval_tick(5)) {
    frame_.events.push_back(
        {.kind = EventKind::reaction_triggered,
         .player_id = player_id,
         .definition_index = static_cast<DefinitionIndex>(random_.next_uint64() % reaction_count),
         .element = Element::fire,
         .count = 1,
         .position = choose_random_enemy().position});
  }
}

void ScriptedFrameGenerator::update_projectiles() {
  for (ProjectileRenderState& projectile : frame_.projectiles) {
    projectile.progress = projectile.get_progress(current_tick_);
    projectile.render_position = projectile.get_position(current_tick_);
    if (projectile.end_tick > current_tick_ || projectile.owner_id == invalid_player_id) continue;
    const AbilityDefinition& ability = frame_.rules->abilities[projectile.ability_index];
    frame_.events.push_back({.kind = ability.projectile.blast_radius > 0
                                         ? EventKind::explosion
                                         : EventKind::projectile_ended,
                             .player_id = projectile.owner_id,
                             .definition_index = projectile.ability_index,
                             .element = projectile.element,
                             .amount = ability.projectile.blast_radius,
                             .position = projectile.to});
    if (ability.delivery != AbilityDelivery::bomb) continue;
    frame_.zones.push_back({next_id_++, projectile.owner_id, projectile.element, projectile.to,
                            projectile.to, ability.zone.radius, current_tick_, current_tick_,
                            current_tick_ + 150});
  }
  std::erase_if(frame_.projectiles, [&](const ProjectileRenderState& projectile) {
    return projectile.end_tick <= current_tick_;
  });
}

}  // namespace fivefold::test
