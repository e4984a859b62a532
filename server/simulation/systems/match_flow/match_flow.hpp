// The match phase state machine, including the conditions that pause and end a run.
#pragma once

#include "server/simulation/state/match_config.hpp"
#include "server/simulation/state/match_flow_state.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"
#include "shared/game_state/match.hpp"

namespace fivefold::simulation {

/// Enters `phase` and emits a `phase_changed` event. For `MatchPhase::entering_map`, the caller
/// must also call begin_run().
void enter_match_phase(SimulationContext& context, MatchFlowState& match_flow,
                       PlayerRegistry& registry, MatchPhase phase);

/// Advances the current phase by one server tick, and enters the next phase if it has ended.
void advance_match_phase(SimulationContext& context, MatchFlowState& match_flow,
                         PlayerRegistry& registry, const RunStatistics& run_statistics,
                         const MatchConfig& config, Tick server_tick);

/// Returns true if the world must not advance in this tick.
bool is_paused(const MatchFlowState& match_flow, const PlayerRegistry& registry,
               const MatchConfig& config);

}  // namespace fivefold::simulation
