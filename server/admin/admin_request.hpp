// Request and response types of admin commands.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace fivefold::server {

inline constexpr std::size_t max_command_bytes = 4096;

/// The command name, followed by its arguments.
using CommandArguments = std::vector<std::string>;

/// The exit code of `fivefold-server ctl`.
enum class ExitCode : char { success, failure, invalid_input };

struct CommandResponse {
  std::string text;
  ExitCode exit_code = ExitCode::success;
};

/// Called exactly once per command, synchronously or asynchronously.
using ResponseCallback = std::function<void(const CommandResponse&)>;
using CommandDispatcher = std::function<void(const CommandArguments&, const ResponseCallback&)>;

}  // namespace fivefold::server
