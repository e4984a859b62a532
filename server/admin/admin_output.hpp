// Formats the responses of admin commands. Multi-line output is stripped of control characters.
#pragma once

#include <string>
#include <vector>

#include "server/session/game_server.hpp"
#include "server/storage/database.hpp"

namespace fivefold::server {

std::string format_status(const protocol::ServerStatusMessage& status, bool is_paused);
std::string format_player_list(const std::vector<PlayerSlotStatus>& players);
std::string format_leaderboard(const LeaderboardKey& leaderboard,
                               const std::vector<RunRecord>& runs);

/// Lists the bans whose line contains `filter`. Omits the oldest if the list would exceed half of
/// LocalSocket::max_message_bytes.
std::string format_ban_list(const std::vector<Ban>& bans, const std::string& filter);
/// Returns "Ada at 192.0.2.7", or only the address for an address-only ban.
std::string format_ban_target(const Ban& ban);

}  // namespace fivefold::server
