#include "tests/support/subprocess/server_process.hpp"

#include <stdexcept>

#include <nlohmann/json.hpp>

#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold::test {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(QueryOutput, name, version, mode, map, state, players,
                                   max_players, password, clock_s, enemies)

namespace {

StringList concatenate_lists(StringList first, const StringList& second) {
  first.append_range(second);
  return first;
}

TestProcess start_server(const ServerProcessOptions& options,
                         const std::filesystem::path& data_directory,
                         const std::filesystem::path& ready_file) {
  StringList server_command{
      get_program_path("fivefold-server"), "--port=" + std::to_string(options.port),
      "--data-dir=" + data_directory.string(), "--ready-file=" + ready_file.string()};
  if (!options.bind_address.empty()) server_command.push_back("--bind=" + options.bind_address);
  const StringList command =
      concatenate_lists(concatenate_lists(options.launcher, server_command), options.arguments);
  return {command.front(), StringList(command.begin() + 1, command.end()), options.environment};
}

}  // namespace

ServerProcess::ServerProcess(const ServerProcessOptions& options)
    : data_directory_(options.data_directory.empty() ? temporary_directory_.get_path() / "data"
                                                     : options.data_directory),
      process_(start_server(options, data_directory_, temporary_directory_.get_path() / "ready")) {
  const auto ready_file = temporary_directory_.get_path() / "ready";
  wait_until([&] { return exists(ready_file) || !process_.is_running(); });
  if (!exists(ready_file)) throw std::runtime_error("the server did not start:\n" + read_log());
  port_ = static_cast<std::uint16_t>(std::stoi(read_file(ready_file, 8)));
}

std::string ServerProcess::get_address() const { return "127.0.0.1:" + std::to_string(port_); }

QueryOutput ServerProcess::query_status() const {
  ProcessResult result;
  const bool has_response = wait_until([&] {
    result = run_process(get_program_path("fivefold-server"), {"query", get_address()});
    return result.exit_code == 0;
  });
  if (!has_response) throw std::runtime_error(result.standard_error + read_log());
  return nlohmann::json::parse(result.standard_output).get<QueryOutput>();
}

bool ServerProcess::wait_for_state(std::string_view state) const {
  return wait_until([&] { return query_status().state == state; });
}

ProcessResult ServerProcess::run_admin_command(const StringList& command) const {
  return run_process(
      get_program_path("fivefold-server"),
      concatenate_lists({"ctl", "--data-dir", data_directory_, "--port", std::to_string(port_)},
                        command));
}

std::string ServerProcess::fetch_invite() const {
  return std::string(trim_whitespace(run_admin_command({"invite"}).standard_output));
}

bool ServerProcess::wait_for_log(std::string_view text) const {
  return wait_until([&] { return read_log().contains(text); });
}

}  // namespace fivefold::test
