// Writes the UI state as text for --describe. docs/playing.md specifies the format.
#pragma once

#include <filesystem>

#include "client/app/match_client.hpp"

namespace fivefold::app {

/// Replaces the file at `path` atomically, so that a reader never sees a partial write.
/// `match_client` may be null. Throws a UserError if the file cannot be written.
void write_ui_state(const std::filesystem::path& path, const ui::UiContext& ui,
                    const MatchClient* match_client);

}  // namespace fivefold::app
