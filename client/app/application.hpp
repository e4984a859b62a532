// The game client's main loop.
#pragma once

#include "client/app/options.hpp"

namespace fivefold::app {

/// Opens the window and runs until the player quits. Throws a UserError if startup fails.
void run_application(const ClientOptions& options);

}  // namespace fivefold::app
