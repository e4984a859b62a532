#include "server/admin/admin_output.hpp"

#include <chrono>
#include <deque>
#include <format>
#include <ranges>

#include "shared/core/text.hpp"
#include "shared/platform/server_platform.hpp"

namespace fivefold::server {
namespace {

using OutputLines = std::deque<std::string>;

std::string join_sanitized_lines(OutputLines lines) {
  for (std::string& line : lines) line = sanitize_text(line, line.size());
  return join_strings(lines, "\n");
}

std::string format_match_time(Tick elapsed_ticks) {
  const Tick seconds = elapsed_ticks / ticks_per_second;
  return std::format("{}:{:02}", seconds / 60, seconds % 60);
}

std::string format_utc_date(std::int64_t unix_time) {
  using namespace std::chrono;
  const year_month_day date(floor<days>(sys_seconds(seconds(unix_time))));
  return std::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()});
}

std::string format_connection_quality(const PlayerSlotStatus& player) {
  if (player.is_disconnected) return "disconnected";
  const std::chrono::duration<double, std::milli> ping = player.round_trip_time;
  return std::format("{:.0f} ms, {:.0f}% loss", ping.count(), player.packet_loss * 100);
}

}  // namespace

std::string format_status(const protocol::ServerStatusMessage& status, bool is_paused) {
  return join_sanitized_lines(
      {std::format("name     {}", status.name), std::format("version  {}", status.release),
       std::format("game     {} on {}", status.mode, status.map),
       std::format("state    {}{}", get_name(status.phase), is_paused ? ", paused" : ""),
       std::format("clock    {}", format_match_time(status.elapsed_ticks)),
       std::format("players  {} of {}", status.player_count, status.max_player_count),
       std::format("enemies  {}", status.enemy_count)});
}

std::string format_player_list(const std::vector<PlayerSlotStatus>& players) {
  if (players.empty()) return "No players";
  OutputLines lines;
  for (const PlayerSlotStatus& player : players) {
    lines.push_back(std::format("#{:<3}{:<{}}  {:<21}  {}", player.id, player.name,
                                max_player_name_length, net::to_string(player.address),
                                format_connection_quality(player)));
  }
  return join_sanitized_lines(lines);
}

std::string format_leaderboard(const LeaderboardKey& leaderboard,
                               const std::vector<RunRecord>& runs) {
  OutputLines lines{std::format("{} of {} on {}{}{}", runs.empty() ? "No records" : "Best runs",
                                leaderboard.mode, leaderboard.map,
                                leaderboard.rules_file_name.empty() ? "" : " with ",
                                leaderboard.rules_file_name)};
  for (const RunRecord& run : runs) {
    lines.push_back(std::format("{:<3}{:>6}  level {:<3} {:>6} kills  {}  {}", lines.size(),
                                format_match_time(run.duration_ticks), run.level, run.kill_count,
                                format_utc_date(run.end_unix_time),
                                join_strings(run.player_names, ", ")));
  }
  return join_sanitized_lines(lines);
}

std::string format_ban_list(const std::vector<Ban>& bans, const std::string& filter) {
  OutputLines lines;
  std::size_t byte_count = 0;
  for (const Ban& ban : std::views::reverse(bans)) {
    std::string line = std::format("#{:<5} {}  {}  {}", ban.id,
                                   ban.id == 0 ? "not saved " : format_utc_date(ban.creation_time),
                                   format_ban_target(ban), ban.reason);
    if (!line.contains(filter)) continue;
    byte_count += line.size() + 1;
    if (byte_count > LocalSocket::max_message_bytes / 2) {
      lines.emplace_front("Older bans are omitted; filter the list with 'bans TEXT'");
      break;
    }
    lines.push_front(std::move(line));
  }
  if (lines.empty()) return filter.empty() ? "No bans" : "No bans match the filter";
  return join_sanitized_lines(lines);
}

std::string format_ban_target(const Ban& ban) {
  if (ban.address.empty()) return ban.name + " (key only)";
  return ban.key.empty() ? ban.address : std::format("{} at {}", ban.name, ban.address);
}

}  // namespace fivefold::server
