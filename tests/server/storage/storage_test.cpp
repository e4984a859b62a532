#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/storage/async_database.hpp"
#include "server/storage/database.hpp"
#include "server/storage/database_recovery.hpp"
#include "shared/core/random.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/subprocess/process.hpp"

using namespace fivefold;
using namespace fivefold::server;
using namespace std::chrono_literals;

namespace {

/// A separate SQLite connection, which simulates another program.
class ExternalDatabaseConnection {
 public:
  explicit ExternalDatabaseConnection(const std::filesystem::path& file) {
    sqlite3_open(file.c_str(), &handle_);
  }
  ExternalDatabaseConnection(const ExternalDatabaseConnection&) = delete;
  ExternalDatabaseConnection& operator=(const ExternalDatabaseConnection&) = delete;
  ~ExternalDatabaseConnection() { sqlite3_close(handle_); }

  void execute_sql(const char* sql) {
    REQUIRE(sqlite3_exec(handle_, sql, {}, {}, {}) == SQLITE_OK);
  }

 private:
  sqlite3* handle_ = nullptr;
};

void fail_test(const std::string& reason) { FAIL_CHECK(reason); }

void ignore_failure(const std::string& /*reason*/) {}

/// Runs in a forked child. Calls _exit() on an exception, so that the child never unwinds into
/// Catch2.
[[noreturn]] void add_bans_until_killed(const test::TemporaryDirectory& directory,
                                        std::atomic<std::size_t>& saved_count) {
  try {
    Database database(directory.get_path() / "db");
    while (true) {
      database.add_ban(Ban{.address = std::to_string(saved_count.load())});
      ++saved_count;
    }
  } catch (...) {
    _exit(EXIT_FAILURE);
  }
}

}  // namespace

TEST_CASE("A loopback address that is stored with a key bans only that key") {
  const Ban player_ban{.key = "aa", .address = "127.0.0.1"};
  CHECK(player_ban.matches_player("aa", "192.0.2.1"));
  CHECK_FALSE(player_ban.matches_player("bb", "127.0.0.1"));
  CHECK(Ban{.address = "127.0.0.1"}.matches_player("bb", "127.0.0.1"));
}

TEST_CASE("Database stores, replaces and removes a ban that contains SQL and format characters") {
  const test::TemporaryDirectory directory;
  const Ban ban{1, "ab12", "192.0.2.7", "Ada'); --", "said \"%s\" 다섯", 1700000000};
  Database(directory.get_path() / "db").add_ban(ban);

  Database database(directory.get_path() / "db");
  CHECK(database.read_bans() == std::vector{ban});

  Ban replacement_ban = ban;
  replacement_ban.reason = "second reason";
  database.add_ban(replacement_ban);
  replacement_ban.id = 2;  // The database assigns a new id.
  CHECK(database.read_bans() == std::vector{replacement_ban});

  database.remove_ban(ban);
  CHECK(database.read_bans().empty());
}

TEST_CASE("read_best_runs orders one leaderboard's runs by duration and then by kill count") {
  const test::TemporaryDirectory directory;
  Database database(directory.get_path() / "db");
  const LeaderboardKey leaderboard{"survival", "ruins"};
  const RunRecord short_run{1, 100, 2, 999, {"Ada"}};
  const RunRecord long_run{2, 900, 3, 5, {"Ada, Bo", "Cy"}};
  const RunRecord long_run_with_more_kills{3, 900, 4, 6, {"Di"}};
  for (const RunRecord& run : {short_run, long_run, long_run_with_more_kills})
    database.add_run(leaderboard, run);
  database.add_run({"classic", "ruins"}, {4, 5000, 1, 1, {"Ed"}});
  database.add_run({"survival", "ruins", "easy.toml"}, {5, 5000, 1, 1, {"Flo"}});

  CHECK(database.read_best_runs(leaderboard, 10) ==
        std::vector{long_run_with_more_kills, long_run, short_run});
  CHECK(database.read_best_runs(leaderboard, 1) == std::vector{long_run_with_more_kills});
}

TEST_CASE("Database rejects a newer schema or a non-database file without modifying it") {
  const test::TemporaryDirectory directory;
  const auto newer_database_file = directory.get_path() / "newer";
  ExternalDatabaseConnection(newer_database_file)
      .execute_sql("CREATE TABLE future (x); PRAGMA user_version = 2");
  const std::string original_contents = read_file(newer_database_file, 1 << 20);
  CHECK_THROWS_WITH(Database(newer_database_file),
                    contains_text("a newer Fivefold wrote this database"));
  CHECK(read_file(newer_database_file, 1 << 20) == original_contents);

  const auto text_file = directory.write_file("text", std::string(200, 'x'));
  CHECK_THROWS_WITH(Database(text_file), contains_text("text: file is not a database"));
  CHECK(read_file(text_file, 200) == std::string(200, 'x'));
}

TEST_CASE("Database loses no committed ban when the writing process is killed") {
  const test::TemporaryDirectory directory;
  void* shared_memory = mmap(nullptr, sizeof(std::atomic<std::size_t>), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(shared_memory != MAP_FAILED);
  auto* saved_count = static_cast<std::atomic<std::size_t>*>(shared_memory);
  Random random(3);
  for (int iteration = 0; iteration < 30; ++iteration) {
    const std::size_t previous_count = *saved_count;
    const pid_t writer_pid = fork();
    REQUIRE(writer_pid >= 0);
    if (writer_pid == 0) add_bans_until_killed(directory, *saved_count);
    const bool has_written = test::wait_until([&] { return *saved_count > previous_count; });
    std::this_thread::sleep_for(std::chrono::microseconds(random.next_int(0, 5000)));
    kill(writer_pid, SIGKILL);
    int wait_status = 0;
    waitpid(writer_pid, &wait_status, 0);
    const bool was_killed = WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGKILL;
    REQUIRE(was_killed);
    REQUIRE(has_written);
    REQUIRE(Database(directory.get_path() / "db").read_bans().size() >= *saved_count);
  }
  munmap(shared_memory, sizeof(std::atomic<std::size_t>));
}

TEST_CASE("AsyncDatabase applies a ban immediately and calls on_saved only after the commit") {
  const test::TemporaryDirectory directory;
  AsyncDatabase database(directory.get_path() / "db");
  ExternalDatabaseConnection locking_connection(directory.get_path() / "db");
  locking_connection.execute_sql("BEGIN EXCLUSIVE");

  bool is_saved = false;
  database.add_ban({.key = "ab12", .address = "192.0.2.7"}, [&] { is_saved = true; }, fail_test);
  for (int iteration = 0; iteration < 100; ++iteration) database.poll_completions(Clock::now());
  CHECK_FALSE(is_saved);
  CHECK(database.find_ban("ab12", "198.51.100.1"));
  CHECK(database.find_ban("cd34", "192.0.2.7"));
  CHECK_FALSE(database.find_ban("cd34", "198.51.100.1"));

  locking_connection.execute_sql("COMMIT");
  database.wait_until_idle();
  CHECK(is_saved);
  CHECK(database.get_bans() == Database(directory.get_path() / "db").read_bans());
}

TEST_CASE("AsyncDatabase reloads bans changed by another instance that shares the file") {
  const test::TemporaryDirectory directory;
  AsyncDatabase first_database(directory.get_path() / "db");
  AsyncDatabase second_database(directory.get_path() / "db");
  const Ban ban{.address = "192.0.2.7"};
  first_database.add_ban(ban, [] {}, fail_test);
  first_database.wait_until_idle();
  second_database.poll_completions(Time{});
  second_database.wait_until_idle();
  CHECK(second_database.find_ban("ab12", "192.0.2.7"));

  second_database.remove_ban(ban, [] {}, fail_test);
  second_database.wait_until_idle();
  first_database.poll_completions(Time{});
  first_database.wait_until_idle();
  CHECK_FALSE(first_database.find_ban("ab12", "192.0.2.7"));
}

TEST_CASE("AsyncDatabase retries failed writes in order, so that a retry does not undo an unban") {
  const test::TemporaryDirectory directory;
  const auto file = directory.get_path() / "db";
  AsyncDatabase database(file, 0s);
  ExternalDatabaseConnection locking_connection(file);
  // These locks make the first statement and the commit fail, respectively.
  locking_connection.execute_sql(GENERATE("BEGIN EXCLUSIVE", "BEGIN; SELECT * FROM bans"));

  int failure_count = 0;
  int saved_run_count = 0;
  const auto count_failure = [&](const std::string&) { ++failure_count; };
  const auto reject_success = [] { FAIL_CHECK("on_saved ran after on_failure"); };
  const Ban removed_ban{.address = "192.0.2.1"};
  const RunRecord run{1, 100, 2, 3, {"Ada"}};
  database.add_ban(removed_ban, reject_success, count_failure);
  database.add_ban({.address = "192.0.2.2"}, reject_success, count_failure);
  database.remove_ban(removed_ban, reject_success, count_failure);
  database.add_run({}, run, [&] { ++saved_run_count; });
  database.wait_until_idle();
  database.poll_completions(Time{});
  database.wait_until_idle();
  CHECK_FALSE(database.find_ban("ab12", "192.0.2.1"));
  CHECK(database.find_ban("ab12", "192.0.2.2"));

  locking_connection.execute_sql("COMMIT");
  SECTION("Periodic retry") {
    database.poll_completions(Time{} + 2s);
    database.wait_until_idle();
  }
  SECTION("Last attempt at shutdown") { database.finish_writes(); }
  CHECK(failure_count == 3);
  CHECK(saved_run_count == 1);
  CHECK(Database(file).read_best_runs({}, 10) == std::vector{run});
  REQUIRE(database.get_bans().size() == 1);
  CHECK(database.get_bans().front().address == "192.0.2.2");
  CHECK(Database(file).read_bans() == database.get_bans());
}

TEST_CASE("AsyncDatabase bounds its unsaved writes, and saves each of them once") {
  const test::TemporaryDirectory directory;
  const auto file = directory.get_path() / "db";
  AsyncDatabase database(file, 0s);
  ExternalDatabaseConnection locking_connection(file);
  locking_connection.execute_sql("BEGIN EXCLUSIVE");
  constexpr int max_count = AsyncDatabase::max_unsaved_write_count;
  for (int index = 0; index <= max_count; ++index) {
    if (database.can_change_bans())
      database.add_ban({.address = std::to_string(index)}, [] {}, ignore_failure);
    database.add_run({}, {}, [] {});
  }
  locking_connection.execute_sql("COMMIT");
  database.finish_writes();
  CHECK(database.can_change_bans());
  CHECK(Database(file).read_bans().size() == max_count);
  CHECK(Database(file).read_best_runs({}, 2 * max_count).size() == max_count);
}

TEST_CASE("finish_writes interrupts the wait for a lock") {
  const test::TemporaryDirectory directory;
  AsyncDatabase database(directory.get_path() / "db", 24h);
  ExternalDatabaseConnection locking_connection(directory.get_path() / "db");
  locking_connection.execute_sql("BEGIN EXCLUSIVE");
  std::string failure_reason;
  database.add_ban({}, [] {}, [&](const std::string& reason) { failure_reason = reason; });
  database.finish_writes();
  CHECK_THAT(failure_reason, contains_text("database is locked"));
}

TEST_CASE("A newer schema in a WAL-mode database is not damage, and validation creates no file") {
  const test::TemporaryDirectory directory;
  const auto file = directory.get_path() / "db?%41";
  std::optional<ExternalDatabaseConnection> connection(file);
  connection->execute_sql("PRAGMA journal_mode = WAL; PRAGMA user_version = 2");
  const bool is_checkpointed = GENERATE(false, true);
  if (is_checkpointed) connection.reset();
  CHECK_THROWS_WITH(rename_database_if_damaged(file), contains_text("a newer Fivefold"));
  CHECK(std::distance(std::filesystem::directory_iterator(directory.get_path()), {}) ==
        (is_checkpointed ? 1 : 3));
}

TEST_CASE("An interrupted transaction is not damage") {
  const test::TemporaryDirectory directory;
  const auto file = directory.get_path() / "db";
  const auto copied_file = directory.get_path() / "copy";
  Database(file).add_ban({.address = "192.0.2.1"});
  ExternalDatabaseConnection connection(file);
  // The small cache makes SQLite write to the file before the commit.
  connection.execute_sql("PRAGMA cache_size = 1; BEGIN; UPDATE bans SET reason = zeroblob(100000)");
  copy(file, copied_file);
  std::filesystem::copy(file.string() + "-journal", copied_file.string() + "-journal");

  CHECK_FALSE(Database::validate_file(copied_file));
  CHECK(rename_database_if_damaged(copied_file).empty());
  CHECK(Database(copied_file).read_bans().size() == 1);
}
