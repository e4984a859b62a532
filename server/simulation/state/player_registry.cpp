#include "server/simulation/state/player_registry.hpp"

#include <algorithm>

namespace fivefold::simulation {
namespace {

/// Bounds the memory that repeated joining and leaving can consume during one run.
constexpr std::size_t max_former_player_count = 256;

PlayerId find_lowest_free_id(const PlayerRegistry& registry) {
  PlayerId id = 0;
  while (registry.find(id) != nullptr) ++id;
  return id;
}

}  // namespace

const Player* PlayerRegistry::find_active_player(PlayerId id) const {
  const Player* player = find(id);
  return player != nullptr && player->is_active() ? player : nullptr;
}

int PlayerRegistry::count_teammates() const {
  const auto spawned_count = std::ranges::count_if(
      players, [](const Player& player) { return player.is_loaded && player.is_spawned(); });
  return std::max(static_cast<int>(spawned_count) - 1, 0);
}

std::optional<PlayerId> acquire_player_slot(PlayerRegistry& registry,
                                            const std::string& identity_key,
                                            const std::string& name, int player_capacity,
                                            Tick server_tick) {
  const auto has_same_identity = [&](const Player& player) {
    return player.identity_key == identity_key && player.name == name;
  };
  auto slot = std::ranges::find_if(registry.players, has_same_identity);
  if (slot == registry.players.end()) {
    if (std::ssize(registry.players) >= std::min(player_capacity, max_player_count))
      return std::nullopt;
    Player player;
    player.absence_start_tick = server_tick;
    if (const auto former_player = std::ranges::find_if(registry.former_players, has_same_identity);
        former_player != registry.former_players.end()) {
      player = *former_player;
      registry.former_players.erase(former_player);
    }
    player.id = find_lowest_free_id(registry);
    player.identity_key = identity_key;
    player.name = name;
    slot = registry.players.insert(registry.players.begin() + player.id, player);
  }
  // Clear the state of any previous connection.
  reserve_player_slot(*slot, server_tick);
  slot->is_connected = true;
  if (!slot->reconnect_tick) slot->reconnect_tick = server_tick;
  slot->input = {};
  return slot->id;
}

void reserve_player_slot(Player& player, Tick server_tick) {
  if (player.is_loaded) {
    player.absence_start_tick = server_tick;
    player.reconnect_tick.reset();
  }
  player.is_connected = false;
  player.is_loaded = false;
  player.has_voted = false;
  player.has_requested_pause = false;
  player.input.buttons = {};
}

void release_player_slot(PlayerRegistry& registry, PlayerId id) {
  const auto slot = std::ranges::find(registry.players, id, &Player::id);
  if (slot == registry.players.end()) return;
  if (slot->is_spawned()) {
    if (registry.former_players.size() == max_former_player_count)
      registry.former_players.erase(registry.former_players.begin());
    registry.former_players.push_back(*slot);
    registry.former_players.back().id = invalid_player_id;
    registry.former_players.back().reconnect_tick.reset();
  }
  registry.players.erase(slot);
}

std::optional<PlayerId> find_expired_player_slot(const PlayerRegistry& registry, Tick server_tick,
                                                 Seconds reconnect_timeout) {
  for (const Player& player : registry.players) {
    if (!player.is_connected && player.has_timed_out(server_tick, reconnect_timeout))
      return player.id;
  }
  return std::nullopt;
}

void reset_for_new_run(PlayerRegistry& registry) {
  registry.former_players.clear();
  registry.team_progress = {};
  for (Player& player : registry.players) {
    static_cast<Character&>(player) = {};
    player.has_voted = false;
  }
}

void reset_unloaded_characters(PlayerRegistry& registry) {
  registry.former_players.clear();
  for (Player& player : registry.players) {
    if (!player.is_loaded) static_cast<Character&>(player) = {};
  }
}

}  // namespace fivefold::simulation
