// Loads and saves the client settings as TOML.
#pragma once

#include <filesystem>
#include <string>

#include "client/ui/toolkit/client_settings.hpp"

namespace fivefold::app {

struct LoadedSettings {
  ui::ClientSettings settings;
  std::string warning;  ///< Names an unknown key or an invalid file. Empty if there is neither.
};

/// Loads the settings from `path`. An unknown key produces only a warning. Returns the defaults if
/// the file is missing or invalid; an invalid file is renamed with a ".damaged" suffix, so that the
/// next save does not overwrite it.
LoadedSettings load_settings(const std::filesystem::path& path);

/// Writes `settings` to `path` atomically. On failure, throws a UserError and leaves the existing
/// file unchanged.
void save_settings(const std::filesystem::path& path, const ui::ClientSettings& settings);

}  // namespace fivefold::app
