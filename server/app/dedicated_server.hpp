// The dedicated server: a GameServer with storage, admin commands and monitoring.
#pragma once

#include "server/admin/server_settings.hpp"
#include "server/app/settings_sources.hpp"

namespace fivefold::server {

/// Runs until a stop signal, the `stop` command or an Agones shutdown; the process must then exit.
/// If startup fails, flushes the log and throws a UserError.
void run_dedicated_server(const ServerSettings& settings, const Environment& environment);

}  // namespace fivefold::server
