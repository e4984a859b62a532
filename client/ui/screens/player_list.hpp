// Screens that list the players: the lobby and the scoreboard.
#pragma once

#include <span>
#include <string_view>

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/frame.hpp"
#include "shared/protocol/match_description.hpp"

namespace fivefold::ui {

/// Draws the warmup countdown and the players with their vote status. Returns the area of
/// `footer_height` that it leaves free at the bottom of the list.
Rect draw_lobby(UiContext& ui, const Frame& frame, std::string_view server_name,
                const protocol::MatchDescription& description, float footer_height);

void draw_scoreboard(UiContext& ui, const Frame& frame,
                     const protocol::MatchDescription& description);

/// Formats the number of start votes and of eligible voters, for example "2 of 3 ready".
std::string format_vote_count(const Frame& frame);

bool has_local_player_voted(const Frame& frame);

struct PlayerTableRow {
  const PlayerProfile* profile = nullptr;
  std::vector<std::string> values;  ///< At least one value per column.
  bool is_highlighted = false;
};

/// Draws one row per player: the name, the card inventory and a value for each of `column_titles`.
void draw_player_table(Canvas& canvas, const Frame& frame, const Rect& area,
                       std::span<const std::string_view> column_titles,
                       std::span<const PlayerTableRow> rows);

}  // namespace fivefold::ui
