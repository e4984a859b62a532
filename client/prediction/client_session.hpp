// A client's server connection and frame building, shared by the game window and by bots.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/connection/server_connection.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold {

class FrameBuilder;

class ClientSession : private ServerConnection {
 public:
  /// Connects over UDP.
  explicit ClientSession(JoinOptions join_options);
  ClientSession(JoinOptions join_options, std::unique_ptr<net::Transport> transport);
  ~ClientSession();

  /// Receives packets, sends the inputs that are due, and builds the frame for `now`. Call once per
  /// frame, including while loading. A button that is pressed in any call reaches the server.
  void update_session(Time now, const InputState& input_state);

  /// Returns null between each accepted join and its first snapshot. The frame is frozen while
  /// reconnecting and after the connection ends, and is valid until the next update_session().
  const Frame* get_frame() const;
  /// Returns the server's name, mode and map, or null before the first accepted join.
  const JoinedMatch* get_current_match() const { return joined_match_; }
  /// Returns the results of the run that ended most recently on this server.
  const std::optional<protocol::MatchResultsMessage>& get_match_results() const {
    return match_results_;
  }

  /// Sends `command`. Send command::SetReady once, when loading is complete, in any connection
  /// state: the session resends it after each accepted join.
  void send_command(const PlayerCommand& command);
  void send_chat_message(std::string text);

  using ServerConnection::get_download_progress;
  using ServerConnection::get_error;
  using ServerConnection::get_join_count;
  using ServerConnection::get_state;
  using ServerConnection::get_statistics;
  using ServerConnection::leave_server;
  using ServerConnection::take_chat_messages;
  using ServerConnection::trust_new_key;

  /// Returns the totals since the session was constructed.
  const FrameBuilderStatistics& get_frame_statistics() const { return frame_statistics_; }

 private:
  void create_frame_builder(JoinedMatch& joined_match);

  std::unique_ptr<FrameBuilder> frame_builder_;
  const JoinedMatch* joined_match_ = nullptr;
  int handled_join_count_ = 0;
  bool is_loaded_ = false;
  std::optional<protocol::MatchResultsMessage> match_results_;
  FrameBuilderStatistics frame_statistics_;
};

}  // namespace fivefold
