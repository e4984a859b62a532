#include "tests/shared/protocol/random_snapshot_generator.hpp"

#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

template <class Value>
Value pick_random_below(Random& random, std::size_t limit) {
  return static_cast<Value>(random.next_int(0, static_cast<int>(limit) - 1));
}

Element pick_random_element(Random& random) {
  return pick_random_below<Element>(random, element_count);
}

Vec2 pick_random_offset(Random& random, int max_offset) {
  return {random.next_int(-max_offset, max_offset), random.next_int(-max_offset, max_offset)};
}

CardInventory make_random_inventory(Random& random) {
  CardInventory inventory;
  for (std::size_t card_index = 0; card_index < get_bundled_rules()->cards.size(); ++card_index) {
    inventory.card_levels[card_index] = pick_random_below<std::uint8_t>(random, 6);
  }
  for (Element& element : inventory.ability_elements) element = pick_random_element(random);
  return inventory;
}

/// Removes a random item with probability 0.3, then appends new items until there are `count`.
template <class Item, class Factory>
void replace_random_items(std::vector<Item>& items, int count, Random& random, Factory make_item) {
  if (!items.empty() && random.next_bool(0.3F)) {
    items.erase(items.begin() + pick_random_below<int>(random, items.size()));
  }
  while (std::ssize(items) < count) items.push_back(make_item());
}

}  // namespace

const std::shared_ptr<const Rules>& get_bundled_rules() {
  static const auto rules = std::make_shared<const Rules>(load_test_rules());
  return rules;
}

PlayerProfile make_random_profile(Random& random, PlayerId id) {
  const std::array<std::string, 4> names{"Ada", "Жанна", "하늘", "sixteen letters!"};
  return {id,
          random.choose_item(names),
          make_random_inventory(random),
          pick_random_below<std::uint32_t>(random, 200),
          static_cast<std::uint32_t>(random.next_uint64()),
          pick_random_below<std::uint32_t>(random, 50),
          pick_random_below<std::uint32_t>(random, 50)};
}

GameEvent make_random_event(Random& random, Vec2 origin) {
  return {
      .kind = pick_random_below<EventKind>(random, static_cast<int>(EventKind::drop_collected) + 1),
      .player_id = pick_random_below<PlayerId>(random, 4),
      .definition_index = pick_random_below<DefinitionIndex>(random, 3),
      .element = pick_random_element(random),
      .subject_id = pick_random_below<std::uint32_t>(random, 5),
      .count = pick_random_below<std::uint32_t>(random, 1000),
      .amount = pick_random_below<float>(random, 500),
      .position = origin + pick_random_offset(random, 500) * 2.0F,
      .end_position = origin + pick_random_offset(random, 500) * 2.0F};
}

RandomSnapshotGenerator::RandomSnapshotGenerator(const EntityCounts& counts, std::uint64_t seed)
    : counts_(counts), random_(seed) {
  snapshot.local_player.id = snapshot.local_player.spectated_player_id = 0;
  snapshot.local_player.motion.position = center;
  for (PlayerId id = 0; id < static_cast<PlayerId>(counts.player_count); ++id) {
    snapshot.players.push_back({.id = id, .position = pick_random_position()});
    snapshot.profiles.push_back(make_random_profile(random_, id));
  }
  for (int i = 0; i < 4; ++i) snapshot.crates.push_back({next_id_++, pick_random_position()});
  // Spread the slots over the entire slot range, including the first and last slot.
  const int slot_stride = (max_enemy_slot_count - 1) / std::max(counts.enemy_count * 5 / 4, 1);
  for (int slot = 0; slot < max_enemy_slot_count - 1; slot += std::max(slot_stride, 1)) {
    free_slots_.push_back(static_cast<EnemySlot>(slot));
  }
  free_slots_.push_back(max_enemy_slot_count - 1);
}

Vec2 RandomSnapshotGenerator::pick_random_position() {
  return center + pick_random_offset(random_, 350) * 4.0F;
}

void RandomSnapshotGenerator::advance_idle() {
  ++snapshot.tick;
  events.clear();
}

void RandomSnapshotGenerator::advance_randomly() {
  advance_idle();
  MatchState& match = snapshot.match;
  ++match.world_tick;
  ++match.elapsed_ticks;
  match.enemy_count = static_cast<std::uint32_t>(horde.size());
  if (random_.next_bool(0.02F))
    match.phase = pick_random_below<MatchPhase>(random_, match_phase_names.size());
  if (random_.next_bool(0.05F)) match.countdown_ticks = random_.next_int(0, 900);
  snapshot.minimap_grid[pick_random_below<int>(random_, 32)] =
      static_cast<std::uint32_t>(random_.next_uint64());
  mutate_players();
  mutate_actors();
  mutate_change_set_items();
  mutate_horde();
  for (int count = random_.next_int(-2, counts_.max_events_per_tick); count > 0; --count) {
    events.push_back(make_random_event(random_, center));
  }
}

void RandomSnapshotGenerator::mutate_players() {
  const Rules& rules = *get_bundled_rules();
  LocalPlayerState& local_player = snapshot.local_player;
  ++local_player.last_applied_input_sequence;
  local_player.motion.position += random_.next_point_in_disc(10);
  local_player.motion.facing_angle = random_.next_float(-pi, pi);
  for (Tick& cooldown : local_player.motion.ability_cooldown_ticks) {
    cooldown = random_.next_bool(0.02F) ? random_.next_int(0, 36000) : std::max(cooldown - 1, 0);
  }
  if (random_.next_bool(0.05F)) {
    local_player.motion.dash_direction = random_.next_direction();
    local_player.motion.magazine_ammo = random_.next_int(0, 1000);
    local_player.motion.weapon_index =
        pick_random_below<DefinitionIndex>(random_, rules.weapons.size());
    local_player.inventory = make_random_inventory(random_);
    local_player.gold = static_cast<std::uint32_t>(random_.next_uint64());
    local_player.level_progress = pick_random_below<float>(random_, 257) / 256;
    local_player.offer = {pick_random_below<std::uint16_t>(random_, 65536),
                          {pick_random_below<std::size_t>(random_, 4),
                           {pick_random_below<DefinitionIndex>(random_, rules.cards.size()),
                            pick_random_element(random_)}}};
  }
  for (PlayerState& player : snapshot.players) {
    player.position += pick_random_offset(random_, 10);
    player.aim_angle = random_.next_float(-pi, pi);
    if (!random_.next_bool(0.05F)) continue;
    player.health = pick_random_below<float>(random_, 1000);
    player.state = pick_random_below<CharacterState>(random_, 4);
    player.is_firing = random_.next_bool(0.5F);
    player.has_voted = random_.next_bool(0.5F);
    if (random_.next_bool(0.2F))
      snapshot.profiles[player.id] = make_random_profile(random_, player.id);
  }
}

void RandomSnapshotGenerator::mutate_actors() {
  replace_random_items(snapshot.actors, counts_.actor_count, random_, [&] {
    return ActorState{.id = next_id_++,
                      .kind = pick_random_below<ActorKind>(random_, 4),
                      .boss_id = pick_random_below<EntityId>(random_, 9),
                      .position = pick_random_position()};
  });
  for (ActorState& actor : snapshot.actors) {
    actor.position += pick_random_offset(random_, 12);
    if (!random_.next_bool(0.05F)) continue;
    actor.facing_angle = random_.next_float(-pi, pi);
    actor.health_fraction = pick_random_below<float>(random_, 257) / 256;
    actor.pose = pick_random_below<ActorPose>(random_, 8);
    actor.pose_start_tick = snapshot.match.world_tick;
  }
}

void RandomSnapshotGenerator::mutate_change_set_items() {
  const Tick now = snapshot.match.world_tick;
  const auto pick_owner = [&] { return random_.next_bool(0.5F) ? invalid_player_id : PlayerId{1}; };
  std::erase_if(snapshot.projectiles,
                [&](const ProjectileState& projectile) { return projectile.end_tick <= now; });
  std::erase_if(snapshot.zones, [&](const ZoneState& zone) { return zone.end_tick <= now; });
  replace_random_items(snapshot.projectiles, counts_.projectile_count, random_, [&] {
    return ProjectileState{next_id_++,
                           pick_owner(),
                           1,
                           0,
                           pick_random_element(random_),
                           12.5F,
                           pick_random_position(),
                           pick_random_position(),
                           now,
                           now + random_.next_int(1, 300)};
  });
  replace_random_items(snapshot.zones, counts_.zone_count, random_, [&] {
    return ZoneState{next_id_++,
                     pick_owner(),
                     pick_random_element(random_),
                     pick_random_position(),
                     pick_random_position(),
                     150,
                     now,
                     now + 42,
                     now + random_.next_int(43, 300)};
  });
  replace_random_items(snapshot.drops, counts_.drop_count, random_, [&] {
    return DropState{next_id_++, pick_random_below<DropKind>(random_, 3), 0,
                     pick_random_position()};
  });
  if (!snapshot.drops.empty()) {
    snapshot.drops[pick_random_below<int>(random_, snapshot.drops.size())].size_tier =
        pick_random_below<std::uint8_t>(random_, 4);
  }
  snapshot.crates[pick_random_below<int>(random_, snapshot.crates.size())].is_stocked =
      random_.next_bool(0.5F);
}

void RandomSnapshotGenerator::mutate_horde() {
  for (int death_count = random_.next_int(0, 2); death_count > 0 && !horde.empty(); --death_count) {
    std::swap(horde[pick_random_below<int>(random_, horde.size())], horde.back());
    free_slots_.push_back(horde.back().slot);
    horde.pop_back();
  }
  while (std::ssize(horde) < counts_.enemy_count) {
    std::swap(free_slots_[pick_random_below<int>(random_, free_slots_.size())], free_slots_.back());
    const EnemySlot slot = free_slots_.back();
    free_slots_.pop_back();
    horde.push_back(
        {slot, ++generations_[slot],
         pick_random_below<DefinitionIndex>(random_, get_bundled_rules()->enemies.size()),
         EnemyState::max_quantized_health, Element::physical, pick_random_position()});
  }
  for (EnemyState& enemy : horde) enemy.position += enemy.velocity * tick_seconds;
  for (std::size_t change_count = horde.size() / 30; change_count > 0; --change_count) {
    EnemyState& enemy = horde[pick_random_below<int>(random_, horde.size())];
    enemy.velocity = random_.next_point_in_disc(300);
    enemy.quantized_health =
        static_cast<std::uint8_t>(random_.next_int(1, EnemyState::max_quantized_health));
    enemy.aura = pick_random_element(random_);
  }
}

}  // namespace fivefold::test
