#include "server/admin/admin_socket.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

// Wire format: a request is the command name and its arguments, each NUL-terminated. A response is
// a one-byte ExitCode followed by the text.

namespace fivefold::server {
namespace {

constexpr std::size_t max_connection_count = 32;
constexpr std::chrono::seconds request_timeout{10};

std::filesystem::path make_socket_path(const std::filesystem::path& data_directory,
                                       std::uint16_t port) {
  return data_directory / std::format("admin-{}.sock", port);
}

CommandArguments parse_request(const std::string& request) {
  CommandArguments arguments;
  std::istringstream stream(request);
  for (std::string argument; std::getline(stream, argument, '\0');) arguments.push_back(argument);
  return arguments;
}

std::optional<LocalSocket> connect_to_only_server(const std::filesystem::path& data_directory) {
  std::error_code error;
  const std::filesystem::directory_iterator files(data_directory, error);
  if (error == std::errc::permission_denied) {
    throw UserError("{}: permission denied for the data directory", data_directory.string())
        .with_hint("run this command as the directory's owner");
  }
  std::vector<std::string> active_socket_names;
  for (const auto& file : files) {
    if (file.is_socket() && LocalSocket::open_connection(file))
      active_socket_names.push_back(file.path().filename());
  }
  if (active_socket_names.empty()) return std::nullopt;
  if (active_socket_names.size() == 1)
    return LocalSocket::open_connection(data_directory / active_socket_names.front());
  std::ranges::sort(active_socket_names);
  throw UserError("{}: several servers use this data directory ({})", data_directory.string(),
                  join_strings(active_socket_names, ", "))
      .with_hint("select one with --port");
}

}  // namespace

AdminSocket::AdminSocket(const std::filesystem::path& data_directory, std::uint16_t port)
    : path_(make_socket_path(data_directory, port)),
      listener_(LocalSocket::create_listener(path_)) {}

AdminSocket::~AdminSocket() {
  std::error_code ignored_error;
  std::filesystem::remove(path_, ignored_error);
}

void AdminSocket::poll_commands(Time now, const CommandDispatcher& dispatch_command) {
  while (connections_.size() < max_connection_count) {
    auto accepted_socket = listener_.accept_connection();
    if (!accepted_socket) break;
    connections_.push_back(
        {std::make_shared<LocalSocket>(std::move(*accepted_socket)), now + request_timeout});
  }
  connections_.remove_if([&](const AdminConnection& connection) {
    const auto request = connection.socket->receive_message();
    if (!request) return now > connection.deadline;
    if (request->empty() || request->size() > max_command_bytes) return true;
    dispatch_command(parse_request(*request),
                     [socket = connection.socket](const CommandResponse& response) {
                       socket->send_message(static_cast<char>(response.exit_code) + response.text);
                     });
    return true;
  });
}

CommandResponse send_command(const std::filesystem::path& data_directory, std::uint16_t port,
                             const CommandArguments& command, std::chrono::seconds timeout) {
  std::string request;
  for (const std::string& argument : command) request += argument + '\0';
  if (request.size() > max_command_bytes) {
    throw UserError("ctl: the command is {} bytes long, but the limit is {}", request.size(),
                    max_command_bytes)
        .with_hint("shorten it");
  }
  const auto socket = port == 0
                          ? connect_to_only_server(data_directory)
                          : LocalSocket::open_connection(make_socket_path(data_directory, port));
  if (!socket) {
    return {std::format(
                "{}: no server{} uses this data directory; start one, or specify its --data-dir",
                data_directory.string(), port == 0 ? "" : std::format(" on port {}", port)),
            ExitCode::failure};
  }
  socket->send_message(request);
  const auto response = socket->receive_message(timeout);
  if (!response) {
    return {std::format("the server did not respond within {} s", timeout.count()),
            ExitCode::failure};
  }
  if (response->empty())
    return {"the server closed the connection without a response", ExitCode::failure};
  return {response->substr(1), static_cast<ExitCode>(response->front())};
}

}  // namespace fivefold::server
