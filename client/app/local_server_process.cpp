#include "client/app/local_server_process.hpp"

#include <format>

#include "shared/platform/platform.hpp"

namespace fivefold::app {
namespace {

constexpr std::string_view server_executable_name = "fivefold-server";
constexpr int executable_not_found_exit_code = 127;

ChildProcessOptions make_process_options(const ui::LaunchRequest& request,
                                         const std::string& host_player_name,
                                         const ClientOptions& options,
                                         const std::filesystem::path& log_path) {
  const bool is_solo = request.kind == ui::LaunchKind::solo;
  const bool is_internet_access_enabled = !is_solo && request.is_internet_access_enabled;
  std::vector<std::string> arguments{
      "--mode",
      request.mode,
      "--map",
      request.map,
      "--port",
      is_solo ? "0" : request.port,
      "--data-dir",
      options.data_directory.string(),
      is_internet_access_enabled ? "--access=invite" : "--access=lan",
      std::format("--port-mapping={}", is_internet_access_enabled),
      "--report-to-parent"};
  if (is_solo) arguments.emplace_back("--solo");
  arguments.append_range(options.server_arguments);
  // Pass the password in the environment: other users can read a process's command line, but not
  // its environment.
  std::vector<std::string> environment{"FIVEFOLD_PASSWORD=" + (is_solo ? "" : request.password),
                                       std::format("FIVEFOLD_NAME={}'s game", host_player_name)};
  // The warmup lets the host invite other players, which takes longer over the internet.
  if (is_internet_access_enabled) {
    environment.emplace_back("FIVEFOLD_WARMUP=600");
  } else if (!is_solo && !options.should_skip_menu) {
    environment.emplace_back("FIVEFOLD_WARMUP=90");
  }
  return {arguments, environment, log_path, log_path, /*has_report_channel=*/true};
}

}  // namespace

LocalServerProcess::LocalServerProcess(const ui::LaunchRequest& request,
                                       const std::string& host_player_name,
                                       const ClientOptions& options)
    : log_path_(options.data_directory /
                (request.kind == ui::LaunchKind::solo ? "solo.log" : "host.log")),
      process_(get_executable_directory() / server_executable_name,
               make_process_options(request, host_player_name, options, log_path_)) {}

std::optional<ConnectionError> LocalServerProcess::poll_process() {
  // Check for the exit first, so that every report sent before it is received below.
  const std::optional<int> exit_code = process_.wait_for_exit();  // Does not block.
  while (const auto bytes = process_.receive_report()) {
    const auto report = protocol::decode_report(*bytes);
    if (!report) continue;
    if (const auto* status = std::get_if<protocol::HostingStatus>(&*report)) status_ = *status;
    if (const auto* failure = std::get_if<protocol::StartupFailure>(&*report)) failure_ = *failure;
  }
  if (!exit_code) return std::nullopt;
  if (exit_code == executable_not_found_exit_code) {
    return ConnectionError{ConnectionErrorKind::rejected,
                           std::format("{} is missing from {}.", server_executable_name,
                                       get_executable_directory().string()),
                           "Install Fivefold again, with its server."};
  }
  if (failure_) {
    return ConnectionError::from_user_error(
        ConnectionErrorKind::rejected,
        UserError("{}", failure_->cause).with_hint("{}", failure_->hint));
  }
  return ConnectionError{ConnectionErrorKind::server_stopped,
                         std::format("Your server stopped with exit code {}.", *exit_code),
                         std::format("Its log is {}.", log_path_.string())};
}

std::string LocalServerProcess::make_loopback_invite() const {
  net::Invite invite = net::parse_invite(status_->invite);
  invite.addresses = {{net::format_ip(net::loopback_ip), status_->port}};
  return net::format_invite(invite);
}

}  // namespace fivefold::app
