// The subcommands of fivefold-server. Each prints its result and returns the exit code, or throws
// an exception that run_program() converts to an error message and an exit code.
#pragma once

#include <string>

#include "server/admin/admin_request.hpp"
#include "server/admin/server_settings.hpp"
#include "server/app/settings_sources.hpp"

namespace fivefold::server {

int run_check_subcommand(const RawSettings& raw_settings, const Environment& environment);
int run_query_subcommand(const std::string& address);
int run_ctl_subcommand(const RawSettings& raw_settings, CommandArguments command);
int run_health_subcommand(const RawSettings& raw_settings);

}  // namespace fivefold::server
