// Admin command handlers, shared by the console and the admin socket.
#pragma once

#include <string>

#include "server/admin/admin_request.hpp"
#include "server/admin/invite_manager.hpp"
#include "server/admin/match_manager.hpp"
#include "server/session/game_server.hpp"
#include "server/storage/async_database.hpp"

namespace fivefold::server {

/// The objects that admin commands operate on.
struct AdminContext {
  GameServer& server;
  AsyncDatabase& database;
  MatchManager& match_manager;
  InviteManager& invite_manager;
};

/// Runs a command and calls `send_response` once, possibly after returning. `command_line` must not
/// be empty.
void execute_command(const AdminContext& context, const CommandArguments& command_line,
                     const ResponseCallback& send_response);

/// Returns one line per command with its name, usage and description.
std::string format_command_help();

}  // namespace fivefold::server
