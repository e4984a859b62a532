// Damage system: resolves players' damage requests into damage, elemental reactions and deaths.
#pragma once

#include <vector>

#include "server/simulation/state/match_flow_state.hpp"
#include "server/simulation/systems/combat/hit_query.hpp"

namespace fivefold::simulation {

/// Resolves `damage_requests` and the reaction blasts that they trigger, and clears the vector. If
/// `are_players_invulnerable` is true, players lose no health.
void resolve_damage_requests(SimulationContext& context,
                             std::vector<DamageRequest>& damage_requests, const HitQuery& hit_query,
                             bool are_players_invulnerable, RunStatistics& run_statistics,
                             std::vector<DeathRecord>& deaths);

/// Kills or removes each target in `deaths`, credits the killer, requests loot, and clears
/// `deaths`.
void resolve_deaths(SimulationContext& context, std::vector<DeathRecord>& deaths,
                    const HitQuery& hit_query, RunStatistics& run_statistics,
                    std::vector<LootRequest>& loot_requests);

}  // namespace fivefold::simulation
