// The server and client ends of the admin socket, admin-PORT.sock in the data directory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <list>
#include <memory>

#include "server/admin/admin_request.hpp"
#include "shared/platform/server_platform.hpp"

namespace fivefold::server {

class AdminSocket {
 public:
  /// Throws a UserError if the socket is in use or cannot be created.
  AdminSocket(const std::filesystem::path& data_directory, std::uint16_t port);
  ~AdminSocket();

  /// Accepts connections and dispatches the commands received. Never blocks.
  void poll_commands(Time now, const CommandDispatcher& dispatch_command);

 private:
  struct AdminConnection {
    std::shared_ptr<LocalSocket> socket;
    Time deadline;
  };

  std::filesystem::path path_;
  LocalSocket listener_;
  std::list<AdminConnection> connections_;  ///< Connections that have not sent a command yet.
};

/// Runs `command` on the server that uses `data_directory` and `port`. If `port` is 0, selects the
/// only server that uses `data_directory`, and throws a UserError if there are several.
CommandResponse send_command(const std::filesystem::path& data_directory, std::uint16_t port,
                             const CommandArguments& command, std::chrono::seconds timeout);

}  // namespace fivefold::server
