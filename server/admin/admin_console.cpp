#include "server/admin/admin_console.hpp"

#include <format>
#include <iomanip>
#include <sstream>

#include "shared/platform/server_platform.hpp"

namespace fivefold::server {

AdminConsole::AdminConsole()
    : response_writer_(OutputStream::standard_output, [](std::uint64_t dropped_count) {
        return std::format("Dropped {} responses, because standard output was not writable\n",
                           dropped_count);
      }) {}

void AdminConsole::poll_commands(const CommandDispatcher& dispatch_command) {
  if (!is_ready_for_command_) return;
  if (!is_input_closed_ && !input_buffer_.contains('\n')) read_input();
  const std::size_t line_end = input_buffer_.find('\n');
  if (line_end == std::string::npos) return;
  const CommandArguments arguments = split_command_line(input_buffer_.substr(0, line_end));
  input_buffer_.erase(0, line_end + 1);
  if (arguments.empty()) return;

  is_ready_for_command_ = false;
  dispatch_command(arguments, [this](const CommandResponse& response) {
    response_writer_.write_message(response.text + '\n');
    is_ready_for_command_ = true;
  });
}

void AdminConsole::read_input() {
  // Drop the middle of an overlong line, so that its tail is not parsed as a separate command.
  if (input_buffer_.size() > max_command_bytes) input_buffer_.resize(max_command_bytes);
  const auto input_chunk = read_standard_input();
  is_input_closed_ = !input_chunk;
  input_buffer_ += input_chunk.value_or("\n");  // End of file terminates the last line.
}

CommandArguments split_command_line(const std::string& line) {
  CommandArguments arguments;
  std::istringstream stream(line);
  while (!(stream >> std::ws).eof()) stream >> std::quoted(arguments.emplace_back());
  return arguments;
}

}  // namespace fivefold::server
