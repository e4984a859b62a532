// Loads the rules and the arena that the server's settings specify.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/admin/server_settings.hpp"
#include "server/session/game_server.hpp"
#include "shared/arena/tmx_loader.hpp"

namespace fivefold::server {

struct MatchFiles {
  std::vector<RulesLayer> layers;
  Rules rules;
  LoadedArena arena;
};

/// Reads and parses the rules and the arena. Throws a UserError if either is invalid.
MatchFiles read_match_files(const ServerSettings& settings);

/// Returns one-line warnings for the authors of the rules and the arena. Throws a UserError if the
/// arena is unplayable under the rules.
std::vector<std::string> validate_match_files(const MatchFiles& files);

struct LoadedMatch {
  HostedMatch hosted_match;
  std::vector<std::string> warnings;
};

/// Reads the files, validates them unless they are all bundled, and builds the simulation with its
/// navmesh, which may take seconds. Throws a UserError if a file is invalid.
LoadedMatch load_match(const ServerSettings& settings);

}  // namespace fivefold::server
