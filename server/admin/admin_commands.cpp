#include "server/admin/admin_commands.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <format>
#include <span>

#include <spdlog/spdlog.h>

#include "server/admin/admin_output.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/net/network_interfaces.hpp"

namespace fivefold::server {
namespace {

using ArgumentSpan = std::span<const std::string>;
using protocol::DisconnectReason;

/// Confirmations and error messages are truncated to this many code points.
constexpr std::size_t max_response_length = 4096;

struct AdminCommand {
  std::string_view name;
  std::string_view usage;  ///< "[X]" is optional; "X..." accepts multiple arguments.
  std::string_view help;
  /// Throws a UserError for invalid arguments.
  void (*handler)(const AdminContext&, ArgumentSpan, const ResponseCallback&);

  bool accepts_argument_count(std::size_t argument_count) const {
    if (argument_count == 0) return usage.empty() || usage.starts_with('[');
    return argument_count == 1 ? !usage.empty() : usage.contains("...");
  }
};

std::string join_arguments(ArgumentSpan arguments) {
  return sanitize_text(join_strings(arguments, " "), max_chat_length);
}

FailureCallback make_failure_callback(const ResponseCallback& send_response, std::string message) {
  return [send_response, message = std::move(message)](const std::string& reason) {
    spdlog::error("{}: {}", message, reason);
    send_response({std::format("{}: {}", message, reason), ExitCode::failure});
  };
}

std::function<void()> make_success_callback(const ResponseCallback& send_response,
                                            std::string message) {
  return [send_response, message = std::move(message)] {
    spdlog::info("{}", message);
    send_response({sanitize_text(message, max_response_length)});
  };
}

/// Returns the player or ban that matches `name_or_id`, or std::nullopt. Throws a UserError if
/// several match. "#3" always denotes an id, so a player cannot choose a name that evades a command
/// or redirects it to another player.
template <class Item>
std::optional<Item> find_by_name_or_id(const std::vector<Item>& items,
                                       const std::string& name_or_id) {
  std::optional<Item> matching_item;
  for (const Item& item : items) {
    const std::string id = std::format("{}", item.id);
    if (name_or_id.starts_with('#') ? name_or_id.substr(1) != id
                                    : name_or_id != id && name_or_id != item.name)
      continue;
    if (matching_item) {
      throw UserError("'{}' is ambiguous", name_or_id)
          .with_hint("specify '#{}' or '#{}'", matching_item->id, item.id);
    }
    matching_item = item;
  }
  return matching_item;
}

[[noreturn]] void throw_unknown_player(const std::string& name_or_id) {
  throw UserError("no player matches '{}'", name_or_id)
      .with_hint("see 'players', and quote a name that contains spaces");
}

void execute_say(const AdminContext& context, ArgumentSpan arguments,
                 const ResponseCallback& send_response) {
  const std::string text = join_arguments(arguments);
  if (text.empty()) throw UserError("say: TEXT contains no printable characters");
  context.server.broadcast_chat(text);
  make_success_callback(send_response, "Sent: " + text)();
}

void execute_kick(const AdminContext& context, ArgumentSpan arguments,
                  const ResponseCallback& send_response) {
  const auto player = find_by_name_or_id(context.server.get_players(), arguments[0]);
  if (!player) throw_unknown_player(arguments[0]);
  context.server.remove_player(player->id, DisconnectReason::kicked,
                               join_arguments(arguments.subspan(1)));
  send_response({"Kicked " + player->name});
}

/// Returns `text` as a ban stores it, if it is an IP address or an IPv6 /64.
std::optional<std::string> parse_ban_address(std::string_view text) {
  if (text.contains(':') && text.ends_with("/64")) text.remove_suffix(3);
  return net::parse_ip(net::remove_brackets(text)).transform(net::format_subscriber_prefix);
}

Ban make_ban(const GameServer& server, const std::string& target) {
  // Parse `target` as an address first, because a player's name may look like an address.
  if (const auto address = parse_ban_address(target))
    return {.address = *address, .name = *address};
  const std::vector<PlayerSlotStatus> players = server.get_players();
  const auto player = find_by_name_or_id(players, target);
  if (!player) throw_unknown_player(target);
  // Do not ban an address that the host or another player also uses.
  const net::IpAddress ip = player->address.ip;
  const auto has_same_prefix = [&](net::IpAddress other_ip) {
    return net::get_subscriber_prefix(other_ip) == net::get_subscriber_prefix(ip);
  };
  const bool is_address_shared =
      ip.is_loopback() || std::ranges::any_of(net::list_reachable_addresses(), has_same_prefix) ||
      std::ranges::any_of(players, [&](const PlayerSlotStatus& other) {
        return other.key != player->key && has_same_prefix(other.address.ip);
      });
  return {.key = net::to_hex(player->key),
          .address = is_address_shared ? "" : net::format_subscriber_prefix(ip),
          .name = player->name};
}

FailureCallback make_unsaved_change_callback(const ResponseCallback& send_response,
                                             const std::string& confirmation) {
  return make_failure_callback(
      send_response,
      confirmation + ", but the change is not saved yet (retrying until the server stops)");
}

void reject_ban_change(const ResponseCallback& send_response) {
  make_failure_callback(send_response, "Cannot change the bans")(
      std::format("{} earlier changes are unsaved; see the log for the cause",
                  AsyncDatabase::max_unsaved_write_count));
}

void execute_ban(const AdminContext& context, ArgumentSpan arguments,
                 const ResponseCallback& send_response) {
  Ban ban = make_ban(context.server, arguments[0]);
  if (!context.database.can_change_bans()) return reject_ban_change(send_response);
  ban.reason = join_arguments(arguments.subspan(1));
  ban.creation_time = std::time(nullptr);
  const std::string confirmation = "Banned " + format_ban_target(ban);
  context.database.add_ban(ban, make_success_callback(send_response, confirmation),
                           make_unsaved_change_callback(send_response, confirmation));
  for (const PlayerSlotStatus& player : context.server.get_players()) {
    if (ban.matches_player(net::to_hex(player.key),
                           net::format_subscriber_prefix(player.address.ip))) {
      context.server.remove_player(player.id, DisconnectReason::banned, ban.reason);
    }
  }
}

void execute_unban(const AdminContext& context, ArgumentSpan arguments,
                   const ResponseCallback& send_response) {
  const std::optional<std::string> address = parse_ban_address(arguments[0]);
  const std::string target = address.value_or(arguments[0]);
  std::vector<Ban> bans = context.database.get_bans();
  // If `target` is an address, compare it with the address of each ban instead of the name.
  if (address) {
    for (Ban& ban : bans) ban.name = ban.address;
  }
  const auto matching_ban = find_by_name_or_id(bans, target);
  if (!matching_ban) throw UserError("no ban matches '{}'", target).with_hint("see 'bans'");
  if (!context.database.can_change_bans()) return reject_ban_change(send_response);
  const std::string confirmation = "Unbanned " + matching_ban->name;
  context.database.remove_ban(*matching_ban, make_success_callback(send_response, confirmation),
                              make_unsaved_change_callback(send_response, confirmation));
}

void change_match(const AdminContext& context, const ServerSettings& settings,
                  const ResponseCallback& send_response) {
  context.match_manager.change_match(
      settings,
      [&server = context.server, send_response] {
        send_response({std::format("Playing {} on {}", server.get_hosted_match().mode,
                                   server.get_hosted_match().map)});
      },
      [send_response](const std::string& reason) {
        send_response({reason, ExitCode::invalid_input});
      });
}

void execute_mode(const AdminContext& context, ArgumentSpan arguments,
                  const ResponseCallback& send_response) {
  const ServerSettings& settings = context.match_manager.get_settings();
  if (arguments.empty()) {
    return send_response(
        {std::format("{} (bundled: {})", settings.mode, join_strings(list_bundled_modes(), ", "))});
  }
  change_match(context, override_setting(settings, "mode", arguments[0]), send_response);
}

void execute_map(const AdminContext& context, ArgumentSpan arguments,
                 const ResponseCallback& send_response) {
  const ServerSettings& settings = context.match_manager.get_settings();
  if (arguments.empty()) {
    return send_response(
        {std::format("{} (bundled: {})", settings.map, join_strings(bundled_arena_names, ", "))});
  }
  change_match(context, override_setting(settings, "map", arguments[0]), send_response);
}

void execute_invite(const AdminContext& context, ArgumentSpan arguments,
                    const ResponseCallback& send_response) {
  if (!arguments.empty()) {
    if (arguments[0] != "reset") throw UserError("usage: invite [reset]");
    if (context.match_manager.get_settings().access_mode != AccessMode::invite &&
        !context.server.get_status().has_password) {
      throw UserError("this server admits players without an invite, so none can be revoked")
          .with_hint("start it with --access invite or a password");
    }
    context.invite_manager.replace_key();
    context.server.set_invite_token(context.invite_manager.get_token());
    spdlog::info("Revoked all earlier invites");
  }
  context.invite_manager.fetch_invite(
      [send_response](const std::string& invite) { send_response({invite}); });
}

void execute_records(const AdminContext& context, ArgumentSpan /*arguments*/,
                     const ResponseCallback& send_response) {
  const LeaderboardKey leaderboard = context.match_manager.get_leaderboard_key();
  context.database.fetch_best_runs(
      leaderboard,
      [leaderboard, send_response](const std::vector<RunRecord>& runs) {
        send_response({format_leaderboard(leaderboard, runs)});
      },
      make_failure_callback(send_response, "Cannot read the records"));
}

constexpr auto admin_commands = std::to_array<AdminCommand>({
    {"help", "", "Lists these commands",
     [](const AdminContext&, ArgumentSpan, const ResponseCallback& send_response) {
       send_response({format_command_help()});
     }},
    {"status", "", "Shows the mode, map, match state and player count",
     [](const AdminContext& context, ArgumentSpan, const ResponseCallback& send_response) {
       send_response({format_status(context.server.get_status(),
                                    context.server.get_simulation().get_match().is_paused)});
     }},
    {"players", "", "Lists each player's id, name, address, ping and packet loss",
     [](const AdminContext& context, ArgumentSpan, const ResponseCallback& send_response) {
       send_response({format_player_list(context.server.get_players())});
     }},
    {"invite", "[reset]", "Prints the invite; reset first revokes the earlier ones",
     &execute_invite},
    {"say", "TEXT...", "Sends a chat message to all players", &execute_say},
    {"kick", "PLAYER [REASON...]", "Disconnects a player, specified by name or id", &execute_kick},
    {"ban", "PLAYER [REASON...]", "Bans a player's key and address, or an IP address",
     &execute_ban},
    {"unban", "BAN", "Removes a ban, specified by id, name or address", &execute_unban},
    {"bans", "[TEXT...]", "Lists all bans, or those that contain TEXT",
     [](const AdminContext& context, ArgumentSpan arguments,
        const ResponseCallback& send_response) {
       send_response({format_ban_list(context.database.get_bans(), join_arguments(arguments))});
     }},
    {"mode", "[MODE]", "Shows the current mode, or starts a run in MODE", &execute_mode},
    {"map", "[MAP]", "Shows the current arena, or starts a run on MAP", &execute_map},
    {"restart", "", "Aborts the run and starts a new one",
     [](const AdminContext& context, ArgumentSpan, const ResponseCallback& send_response) {
       context.server.get_simulation().abort_run();
       make_success_callback(send_response, "Restarting the run")();
     }},
    {"pause", "", "Pauses the match",
     [](const AdminContext& context, ArgumentSpan, const ResponseCallback& send_response) {
       context.server.get_simulation().set_paused(true);
       make_success_callback(send_response, "Paused")();
     }},
    {"resume", "", "Resumes a paused match",
     [](const AdminContext& context, ArgumentSpan, const ResponseCallback& send_response) {
       context.server.get_simulation().set_paused(false);
       make_success_callback(send_response, "Resumed")();
     }},
    {"records", "", "Lists the best runs for the current mode and arena", &execute_records},
    {"stop", "", "Notifies the players and stops the server",
     [](const AdminContext& context, ArgumentSpan, const ResponseCallback& send_response) {
       context.server.begin_shutdown();
       send_response({"Stopping"});
     }},
});

const AdminCommand& get_command(const std::string& name) {
  std::vector<std::string> names;
  for (const AdminCommand& command : admin_commands) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw UserError("unknown command '{}'", sanitize_text(name, max_player_name_length))
      .with_hint("{}", format_suggestion(name, names));
}

}  // namespace

void execute_command(const AdminContext& context, const CommandArguments& command_line,
                     const ResponseCallback& send_response) {
  // An error message may quote a file or an argument that contains control characters.
  const ResponseCallback send_sanitized_response = [send_response](CommandResponse response) {
    if (response.exit_code != ExitCode::success)
      response.text = sanitize_text(response.text, max_response_length);
    send_response(response);
  };
  try {
    const AdminCommand& command = get_command(command_line.front());
    const ArgumentSpan arguments = ArgumentSpan(command_line).subspan(1);
    if (!command.accepts_argument_count(arguments.size()))
      throw UserError("usage: {} {}", command.name, command.usage);
    command.handler(context, arguments, send_sanitized_response);
  } catch (const UserError& error) {
    send_sanitized_response({error.what(), ExitCode::invalid_input});
  }
}

std::string format_command_help() {
  std::vector<std::string> lines;
  lines.reserve(std::size(admin_commands));
  for (const AdminCommand& command : admin_commands) {
    lines.push_back(std::format("{:<8}{:<20}{}", command.name, command.usage, command.help));
  }
  return join_strings(lines, "\n");
}

}  // namespace fivefold::server
