// The server's JSON input and output. nlohmann/json is slow to compile, so only json.cpp includes
// it.
#pragma once

#include <optional>
#include <string>

#include "shared/protocol/messages.hpp"

namespace fivefold::server {

/// Returns `text` as a JSON string literal. `text` must be valid UTF-8.
std::string to_json(const std::string& text);

/// Returns the JSON object that `fivefold-server query` prints.
std::string to_json(const protocol::ServerStatusMessage& status);

/// Returns `status.state` of an Agones GameServer object, or std::nullopt if `json` has no such
/// string.
std::optional<std::string> parse_agones_state(const std::string& json);

}  // namespace fivefold::server
