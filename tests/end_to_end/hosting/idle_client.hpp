// A client that joins on a background thread, sends SetReady and then sends no input.
#pragma once

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "client/connection/server_connection.hpp"
#include "tests/support/subprocess/server_process.hpp"

namespace fivefold::test {

class IdleClient {
 public:
  /// The data received so far.
  struct IdleClientState {
    int join_count = 0;
    std::string map;
    std::vector<protocol::ChatMessage> chat_messages;
    std::vector<protocol::MatchResultsMessage> match_results;
    std::optional<ConnectionError> error;
  };

  /// Derives the identity from `name`. The destructor disconnects from the server.
  IdleClient(const std::string& address, const std::string& name, const std::string& password = "");

  IdleClientState get_state() const;
  /// Waits until the join is accepted or fails. Returns true if it was accepted.
  bool wait_for_join() const;
  /// Waits until the connection ends and returns the reason. Throws on timeout.
  ConnectionError wait_for_error() const;

 private:
  void process_messages(ServerConnection& connection);

  mutable std::mutex mutex_;
  IdleClientState state_;
  std::jthread thread_;
};

/// Returns options for a server whose runs end in defeat within seconds. Writes the rules and the
/// map to `directory`, which also contains the data directory.
ServerProcessOptions make_short_run_options(const TemporaryDirectory& directory);

}  // namespace fivefold::test
