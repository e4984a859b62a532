#include "client/prediction/client_session.hpp"

#include "client/prediction/frame_builder.hpp"

namespace fivefold {

ClientSession::ClientSession(JoinOptions join_options)
    : ServerConnection(std::move(join_options)) {}

ClientSession::ClientSession(JoinOptions join_options, std::unique_ptr<net::Transport> transport)
    : ServerConnection(std::move(join_options), std::move(transport)) {}

ClientSession::~ClientSession() = default;

void ClientSession::update_session(Time now, const InputState& input_state) {
  ServerConnection::update_connection(now);
  if (auto match_results = take_match_results()) match_results_ = std::move(match_results);
  if (get_join_count() != handled_join_count_) create_frame_builder(*get_joined_match());
  if (!frame_builder_) return;

  if (get_state() != ConnectionState::joined) {
    frame_builder_->clear_events();
  } else if (const auto input_packet = frame_builder_->build_frame(now, input_state)) {
    send_datagram(*input_packet);
  }
}

void ClientSession::create_frame_builder(JoinedMatch& joined_match) {
  handled_join_count_ = get_join_count();
  joined_match_ = &joined_match;
  frame_builder_ = std::make_unique<FrameBuilder>(joined_match.rules, joined_match.arena,
                                                  joined_match.receiver, frame_statistics_);
  if (is_loaded_) send_command(command::SetReady{});
}

const Frame* ClientSession::get_frame() const {
  return frame_builder_ ? frame_builder_->get_frame() : nullptr;
}

void ClientSession::send_command(const PlayerCommand& command) {
  is_loaded_ = is_loaded_ || std::holds_alternative<command::SetReady>(command);
  ServerConnection::send_message(command);
}

void ClientSession::send_chat_message(std::string text) {
  ServerConnection::send_message(protocol::ChatRequestMessage{std::move(text)});
}

}  // namespace fivefold
