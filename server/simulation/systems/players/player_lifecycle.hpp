// Player lifecycle: spawning, damage, death, revival and spectating.
#pragma once

#include <vector>

#include "server/simulation/components/combat_requests.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/player_spawn_points.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Spawns a character for each loaded player who has none.
void spawn_characters(SimulationContext& context, PlayerRegistry& registry,
                      const PlayerSpawnPoints& spawn_points);

/// Applies `player_damage_requests`, and clears the vector. If `are_players_invulnerable` is true,
/// hits still emit `player_damaged` events but remove no health.
void apply_player_damage(SimulationContext& context, PlayerRegistry& registry,
                         std::vector<PlayerDamageRequest>& player_damage_requests,
                         bool are_players_invulnerable);

/// Kills `player`. `killer_id` is the player credited with the elimination, or `invalid_player_id`.
void kill_player(SimulationContext& context, PlayerRegistry& registry, Player& player,
                 PlayerId killer_id);

/// Updates health regeneration, revives, respawns and the spectating targets of dead players.
void update_player_recovery(SimulationContext& context, PlayerRegistry& registry,
                            const PlayerSpawnPoints& spawn_points);

void spectate_next_player(const PlayerRegistry& registry, Player& player);

}  // namespace fivefold::simulation
