#include "server/monitoring/json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace fivefold::server {

std::string to_json(const std::string& text) { return nlohmann::ordered_json(text).dump(); }

std::string to_json(const protocol::ServerStatusMessage& status) {
  return nlohmann::ordered_json{
      {"name", status.name},
      {"version", status.release},
      {"mode", status.mode},
      {"map", status.map},
      {"state", get_name(status.phase)},
      {"players", status.player_count},
      {"max_players", status.max_player_count},
      {"password", status.has_password},
      {"clock_s", std::round(to_seconds(status.elapsed_ticks) * 100) / 100},
      {"enemies", status.enemy_count}}
      .dump();
}

std::optional<std::string> parse_agones_state(const std::string& json) {
  try {
    return nlohmann::ordered_json::parse(json).at("status").at("state").get<std::string>();
  } catch (const nlohmann::ordered_json::exception&) {
    return std::nullopt;
  }
}

}  // namespace fivefold::server
