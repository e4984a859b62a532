// A full disk, a damaged database and an unwritable data directory.

#include <format>
#include <map>

#include <sys/resource.h>
#include <unistd.h>

#include "server/storage/database.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/end_to_end/hosting/idle_client.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;
using namespace fivefold::test;

namespace {

/// Runs fivefold-server. As root, drops CAP_DAC_OVERRIDE, which bypasses file permissions.
ProcessResult run_unprivileged_server(StringList arguments) {
  arguments.insert(arguments.begin(),
                   {get_program_path("fivefold-server"), "--bind=127.0.0.1", "--port=0"});
  if (geteuid() == 0)
    arguments.insert(arguments.begin(), {"--bounding-set=-dac_override", "--inh-caps=-all"});
  return run_process("setpriv", arguments);
}

std::map<std::string, std::string> read_directory_files(const TemporaryDirectory& directory) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(directory.get_path()))
    files[entry.path().filename()] = entry.is_regular_file() ? read_file(entry, 1 << 20) : "";
  return files;
}

/// Requires that `check` changes no file in `directory`, and fails as the server does.
void require_same_error(const TemporaryDirectory& directory, const std::string& option,
                        const std::string& expected_message) {
  CAPTURE(option);
  const auto original_files = read_directory_files(directory);
  const ProcessResult check_result = run_unprivileged_server({"check", option});
  REQUIRE(check_result.exit_code == 2);
  REQUIRE_THAT(check_result.standard_error, contains_text(expected_message));
  REQUIRE((read_directory_files(directory) == original_files));
  const ProcessResult server_result = run_unprivileged_server({option});
  REQUIRE(server_result.exit_code == 2);
  REQUIRE_THAT(server_result.standard_error, contains_text(expected_message));
}

/// Writes a server.db in which the page at `page_index` is overwritten, and returns its contents.
std::string write_damaged_database(const TemporaryDirectory& directory, std::size_t page_index) {
  const auto file = directory.get_path() / "server.db";
  server::Database(file).add_run({}, {});
  std::string contents = read_file(file, 1 << 20);
  constexpr std::size_t page_bytes = 4096;
  contents.replace(page_index * page_bytes, page_bytes, page_bytes, 'x');
  directory.write_file("server.db", contents);
  return contents;
}

constexpr std::size_t header_page_index = 0;
constexpr std::size_t runs_page_index = 4;

/// With a limit of 0, every write to a file fails, as on a full disk.
void set_file_size_limit(ServerProcess& server, rlim_t max_bytes) {
  const rlimit limit{max_bytes, RLIM_INFINITY};
  REQUIRE(prlimit(server.get_process().get_pid(), RLIMIT_FSIZE, &limit, nullptr) == 0);
}

}  // namespace

TEST_CASE("A ban that fails on a full disk is saved at shutdown, unless it was removed") {
  ServerProcess server;
  set_file_size_limit(server, 0);
  for (const StringList& command : {StringList{"ban", "192.0.2.1"}, StringList{"ban", "192.0.2.2"},
                                    StringList{"unban", "192.0.2.1"}}) {
    CHECK_THAT(server.run_admin_command(command).standard_error, contains_text("not saved yet"));
  }
  set_file_size_limit(server, RLIM_INFINITY);
  CHECK(server.get_process().terminate_process() == 0);
  const auto bans = server::Database(server.get_data_directory() / "server.db").read_bans();
  REQUIRE(bans.size() == 1);
  CHECK(bans.front().address == "192.0.2.2");
}

TEST_CASE("The check subcommand and the server both reject a damaged database") {
  const TemporaryDirectory directory;
  write_damaged_database(directory, GENERATE(header_page_index, runs_page_index));
  require_same_error(directory, "--data-dir=" + directory.get_path().string(),
                     "restore the file from a backup");
}

TEST_CASE("The check subcommand and the server both reject an unwritable path") {
  using std::filesystem::perms;
  const TemporaryDirectory directory;
  const auto read_only_directory = directory.get_path() / "volume";
  create_directory(read_only_directory);
  permissions(read_only_directory, perms::owner_read | perms::owner_exec);
  const auto database_file = directory.write_file("server.db", "");
  permissions(database_file, perms::owner_read);

  for (const auto& path : {read_only_directory, read_only_directory / "a/b", database_file / "a"})
    require_same_error(directory, "--data-dir=" + path.string(),
                       "cannot write to the data directory");
  require_same_error(directory, "--data-dir=" + directory.get_path().string(),
                     "cannot open the database for writing");
  for (const char* option : {"--identity-file", "--ready-file"})
    require_same_error(directory, std::format("{}={}/file", option, read_only_directory.string()),
                       "cannot write the file");
}

TEST_CASE("A solo server renames a damaged database and its journal, and overwrites no file") {
  const TemporaryDirectory directory;
  const std::string contents =
      write_damaged_database(directory, GENERATE(header_page_index, runs_page_index));
  directory.write_file("server.db-journal", "journal");
  directory.write_file("server.db.damaged-1", "earlier backup");
  const ProcessResult check_result =
      run_unprivileged_server({"check", "--solo", "--data-dir", directory.get_path()});
  CHECK(check_result.exit_code == 0);
  CHECK_THAT(check_result.standard_output, contains_text("a solo server renames the file"));

  ServerProcess server({.arguments = {"--solo"}, .data_directory = directory.get_path()});
  CHECK(server.get_process().terminate_process() == 0);
  CHECK_THAT(server.read_log(), contains_text("server.db.damaged-2"));
  auto files = read_directory_files(directory);
  CHECK(files["server.db.damaged-1"] == "earlier backup");
  CHECK((files["server.db.damaged-2"] == contents));
  CHECK(files["server.db.damaged-2-journal"] == "journal");
  CHECK(server::Database(directory.get_path() / "server.db").read_best_runs({}, 1).empty());
}
