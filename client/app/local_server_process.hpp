// Runs the server for a solo or hosted match as a child process.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "client/app/options.hpp"
#include "client/connection/connection_error.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/protocol/hosting_status.hpp"

namespace fivefold::app {

class LocalServerProcess {
 public:
  LocalServerProcess(const ui::LaunchRequest& request, const std::string& host_player_name,
                     const ClientOptions& options);

  /// Receives the server's reports. Returns the reason that the server exited, or std::nullopt
  /// while it is running.
  std::optional<ConnectionError> poll_process();

  /// Returns the server's latest status, or std::nullopt until it is listening.
  const std::optional<protocol::HostingStatus>& get_status() const { return status_; }
  /// Returns an invite for joining over loopback. Requires get_status() to have a value.
  std::string make_loopback_invite() const;

 private:
  std::filesystem::path log_path_;
  ChildProcess process_;
  std::optional<protocol::HostingStatus> status_;
  std::optional<protocol::StartupFailure> failure_;
};

}  // namespace fivefold::app
