// A fivefold-server process on loopback. A test target that uses it must pass
// `PROGRAMS fivefold-server` to fivefold_add_tests().
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tests/support/subprocess/process.hpp"

namespace fivefold::test {

/// The parsed output of `fivefold-server query`. Member names must equal the JSON field names.
struct QueryOutput {
  std::string name;
  std::string version;
  std::string mode;
  std::string map;
  std::string state;
  int players = 0;
  int max_players = 0;
  bool password = false;
  double clock_s = 0;
  int enemies = 0;
};

struct ServerProcessOptions {
  StringList arguments;
  StringList environment;                  ///< NAME=value entries.
  std::filesystem::path data_directory;    ///< If empty, a temporary directory is used.
  std::uint16_t port = 0;                  ///< 0 selects any free port.
  std::string bind_address = "127.0.0.1";  ///< If empty, the server's default is used.
  StringList launcher;                     ///< Prefix of the server's command line.
};

class ServerProcess {
 public:
  /// Blocks until the server is listening. If startup fails, throws an exception that contains the
  /// log.
  explicit ServerProcess(const ServerProcessOptions& options);
  ServerProcess() : ServerProcess(ServerProcessOptions{}) {}

  std::uint16_t get_port() const { return port_; }
  /// Returns "127.0.0.1:PORT".
  std::string get_address() const;
  const std::filesystem::path& get_data_directory() const { return data_directory_; }
  TestProcess& get_process() { return process_; }

  /// Runs `fivefold-server query` until it succeeds. Throws on timeout.
  QueryOutput query_status() const;
  /// Waits until the status reports `state`, such as "in_progress". Returns false on timeout.
  bool wait_for_state(std::string_view state) const;

  /// Runs `command` through `fivefold-server ctl`.
  ProcessResult run_admin_command(const StringList& command) const;

  /// Returns the output of `ctl invite`, without the line terminator.
  std::string fetch_invite() const;

  std::string read_log() const { return process_.read_standard_error(); }
  /// Waits until the log contains `text`. Returns false on timeout.
  bool wait_for_log(std::string_view text) const;

 private:
  TemporaryDirectory temporary_directory_;
  std::filesystem::path data_directory_;
  TestProcess process_;
  std::uint16_t port_ = 0;
};

}  // namespace fivefold::test
