// Reads admin commands from the server's standard input, and responds on standard output.
#pragma once

#include <string>

#include "server/admin/admin_request.hpp"
#include "server/monitoring/async_writer.hpp"

namespace fivefold::server {

class AdminConsole {
 public:
  AdminConsole();

  /// Dispatches the next complete line, unless the previous command's response is still pending.
  /// Never blocks.
  void poll_commands(const CommandDispatcher& dispatch_command);

 private:
  void read_input();

  AsyncWriter response_writer_;
  std::string input_buffer_;
  bool is_input_closed_ = false;
  bool is_ready_for_command_ = true;
};

/// Splits `line` at whitespace. An argument that begins with a double quote extends to the closing
/// quote.
CommandArguments split_command_line(const std::string& line);

}  // namespace fivefold::server
