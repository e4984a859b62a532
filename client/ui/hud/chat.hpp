// Chat log and chat input field.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold::ui {

class ChatPanel {
 public:
  void add_chat_message(protocol::ChatMessage message);

  /// Adds a message for each player who joined or left since the previous call.
  void report_joins_and_leaves(const std::vector<PlayerProfile>& players);

  /// Draws the log. If `is_input_open`, includes expired messages and draws above `input_area`;
  /// otherwise aligns the log with the bottom of `input_area`.
  void draw_log(UiContext& ui, PlayerId local_player_id, bool is_input_open,
                const Rect& input_area);

  /// Returns the submitted text, an empty string if the input was canceled, or std::nullopt while
  /// editing continues.
  std::optional<std::string> draw_input_field(UiContext& ui, const Rect& area);

 private:
  struct ChatLogEntry {
    protocol::ChatMessage message;
    float age_seconds = 0;
  };
  std::deque<ChatLogEntry> entries_;  ///< Newest first.
  std::string input_text_;
  std::set<std::pair<PlayerId, std::string>> previous_players_;
};

}  // namespace fivefold::ui
