// Merges settings from the command line, the environment and the config file.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "server/admin/server_settings.hpp"

namespace fivefold::server {

using Environment = std::map<std::string, std::string, std::less<>>;

inline constexpr std::size_t max_config_file_bytes = 16 * 1024;

/// Merges `command_line_settings`, `environment` and the config file, in order of decreasing
/// precedence. The file is `config_file`, or FIVEFOLD_CONFIG if that is empty. An empty variable
/// counts as unset. Throws a UserError if the file is invalid.
RawSettings merge_setting_sources(RawSettings command_line_settings, const Environment& environment,
                                  std::string config_file);

/// Returns a warning for each FIVEFOLD_ variable that is unknown or has a quoted value, and one for
/// all Kubernetes service links. None is an error: the quotes may be intentional, and the others
/// may belong to another program.
std::vector<std::string> collect_environment_warnings(const Environment& environment);

}  // namespace fivefold::server
