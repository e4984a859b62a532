#include "server/storage/database.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <limits>
#include <sstream>
#include <thread>
#include <utility>

#include <sqlite3.h>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/platform.hpp"
#include "shared/platform/server_platform.hpp"

namespace fivefold::server {
namespace {

const char* get_error_hint(int result_code) {
  switch (result_code) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return "check the free disk space";
    case SQLITE_BUSY:
      return "close the other program that has locked the database";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      return "make this user the owner of the data directory (chown -R), or use another data "
             "directory";
    default:
      return "restore the file from a backup, or move it to start with an empty database";
  }
}

[[noreturn]] void throw_database_error(sqlite3* database, int result_code,
                                       std::string_view message) {
  const UserError error = UserError("{}: {}", sqlite3_db_filename(database, "main"), message)
                              .with_hint("{}", get_error_hint(result_code));
  // The SQL is constant, so SQLITE_ERROR means a missing table or column, or an invalid file
  // format.
  if (result_code == SQLITE_CORRUPT || result_code == SQLITE_NOTADB || result_code == SQLITE_ERROR)
    throw DamagedDatabaseError(error);
  throw UserError(error);
}

[[noreturn]] void throw_open_error(const std::filesystem::path& file) {
  throw UserError("{}: cannot open the database for writing", file.string())
      .with_hint("{}", get_error_hint(SQLITE_CANTOPEN));
}

constexpr std::chrono::milliseconds lock_retry_interval{10};

/// SQLite busy handler. Retries for up to `default_lock_timeout` while another server holds the
/// lock, or for 300 ms once a stop has been requested.
int wait_for_lock(void* /*context*/, int attempt_count) {
  std::this_thread::sleep_for(lock_retry_interval);
  const auto timeout =
      is_stop_requested() ? std::chrono::milliseconds(300) : Database::default_lock_timeout;
  return attempt_count * lock_retry_interval < timeout ? 1 : 0;
}

/// SQLite busy handler. Retries while `condition`, a std::function<bool()>, returns true.
int wait_for_lock_conditionally(void* condition, int /*attempt_count*/) {
  if (!(*static_cast<std::function<bool()>*>(condition))()) return 0;
  std::this_thread::sleep_for(lock_retry_interval);
  return 1;
}

/// A prepared statement whose parameters are bound to `values` in order.
class SqlStatement {
 public:
  template <class... Values>
  SqlStatement(sqlite3* database, const std::string& sql, const Values&... values)
      : database_(database) {
    sqlite3_stmt* prepared_statement = nullptr;
    check_result(sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared_statement, nullptr));
    statement_.reset(prepared_statement);
    [[maybe_unused]] int index = 0;
    (bind_value(++index, values), ...);
  }

  /// Advances to the next result row. Returns false if there is none.
  bool execute_step() { return check_result(sqlite3_step(statement_.get())) == SQLITE_ROW; }

  /// Returns the value of `column`, clamped to the non-negative range of `Number`.
  template <class Number>
  Number get_integer(int column) const {
    const std::int64_t column_value = sqlite3_column_int64(statement_.get(), column);
    return static_cast<Number>(
        std::clamp<std::int64_t>(column_value, 0, std::numeric_limits<Number>::max()));
  }

  std::string get_text(int column) const {
    const unsigned char* column_value = sqlite3_column_text(statement_.get(), column);
    return column_value != nullptr ? reinterpret_cast<const char*>(column_value) : "";
  }

 private:
  void bind_value(int index, std::int64_t value) {
    check_result(sqlite3_bind_int64(statement_.get(), index, value));
  }
  void bind_value(int index, const std::string& value) {
    check_result(sqlite3_bind_text(statement_.get(), index, value.c_str(), -1, SQLITE_TRANSIENT));
  }

  int check_result(int result_code) const {
    if (result_code == SQLITE_OK || result_code == SQLITE_ROW || result_code == SQLITE_DONE)
      return result_code;
    throw_database_error(database_, result_code, sqlite3_errmsg(database_));
  }

  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, &sqlite3_finalize};
};

std::int64_t read_pragma(sqlite3* database, const char* name) {
  SqlStatement statement(database, std::format("PRAGMA {}", name));
  statement.execute_step();
  return statement.get_integer<std::int64_t>(0);
}

void configure_connection(sqlite3* database) {
  sqlite3_busy_handler(database, &wait_for_lock, nullptr);
  // A newer Fivefold may use WAL mode, in which the checkpoint on close would modify a file that
  // validate_contents() rejects.
  sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

/// Returns the schema version. Throws if it is too new, or if any page or table is damaged.
std::int64_t validate_contents(sqlite3* database, const std::filesystem::path& file) {
  const std::int64_t file_version = read_pragma(database, "user_version");
  if (file_version > Database::schema_version) {
    throw UserError(
        "{}: a newer Fivefold wrote this database (schema version {}, expected at most {})",
        file.string(), file_version, Database::schema_version)
        .with_hint("upgrade Fivefold, or use another data directory");
  }
  SqlStatement integrity_check(database, "PRAGMA integrity_check(1)");
  integrity_check.execute_step();
  if (integrity_check.get_text(0) != "ok")
    throw_database_error(database, SQLITE_CORRUPT, sqlite3_errstr(SQLITE_CORRUPT));

  for (const auto& [table, columns] :
       {std::pair{"bans", "id, key, address, name, reason, made"},
        std::pair{"runs", "mode, map, rules, ended, ticks, level, kills, names"}}) {
    const bool is_table_expected =
        file_version == Database::schema_version ||
        SqlStatement(database, "SELECT 1 FROM sqlite_schema WHERE name = ?", std::string(table))
            .execute_step();
    if (is_table_expected)
      SqlStatement(database, std::format("SELECT {} FROM {} LIMIT 0", columns, table))
          .execute_step();
  }
  return file_version;
}

/// Returns the first `byte_count` bytes of `file`, padded with zeros.
std::string read_file_header(const std::string& file, std::streamsize byte_count) {
  std::string header(byte_count, '\0');
  std::ifstream(file, std::ios::binary).read(header.data(), byte_count);
  return header;
}

/// Returns a URI with which SQLite reads `file` and creates no -wal or -shm file.
std::string make_read_only_uri(const std::filesystem::path& file) {
  const std::string path = canonical(file).string();
  std::string uri = "file:";
  for (const unsigned char byte : path) uri += std::format("%{:02x}", byte);
  // Without file locks, exclusive locking mode keeps the WAL index in memory.
  if (std::filesystem::exists(path + "-wal")) return uri + "?vfs=unix-none";

  const bool is_wal_mode = read_file_header(path, 19).back() == 2;
  // A writable connection ignores a journal without this magic number; a read-only one fails.
  const std::string journal_header = read_file_header(path + "-journal", 8);
  const bool has_invalid_journal =
      journal_header.front() != 0 && journal_header != "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
  return is_wal_mode || has_invalid_journal ? uri + "?immutable=1" : uri;
}

/// Splits newline-separated player names. Sanitizes them again, because they are sent to clients
/// and the file may have been edited.
std::vector<std::string> split_player_names(const std::string& lines) {
  std::vector<std::string> names;
  std::istringstream stream(lines);
  for (std::string line; names.size() < max_player_count && std::getline(stream, line);) {
    names.push_back(sanitize_text(line, max_player_name_length));
  }
  return names;
}

}  // namespace

Database::Database(const std::filesystem::path& file) : handle_(nullptr, &sqlite3_close) {
  sqlite3* database = nullptr;
  // Use an absolute path so that SQLite cannot parse a directory named "file:" as a URI.
  const int result_code = sqlite3_open(absolute(file).c_str(), &database);
  handle_.reset(database);
  if (result_code != SQLITE_OK || sqlite3_db_readonly(database, "main") != 0)
    throw_open_error(file);
  configure_connection(database);
  const std::int64_t file_version = validate_contents(database, file);
  // A transaction commits by deleting the rollback journal, and only EXTRA syncs that deletion.
  SqlStatement(database, "PRAGMA synchronous = EXTRA").execute_step();
  if (file_version < schema_version) create_tables();
}

bool Database::validate_file(const std::filesystem::path& file) {
  const std::error_code access_error = get_write_access_error(file);
  if (access_error == std::errc::no_such_file_or_directory) return true;
  if (access_error || !is_regular_file(file)) throw_open_error(file);
  // An empty file is a valid database, and SQLite would delete the journals next to it.
  if (is_empty(file)) return true;

  sqlite3* database = nullptr;
  const int result_code = sqlite3_open_v2(make_read_only_uri(file).c_str(), &database,
                                          SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
  const decltype(handle_) handle(database, &sqlite3_close);
  if (result_code != SQLITE_OK) throw_open_error(file);
  configure_connection(database);
  try {
    SqlStatement(database, "PRAGMA locking_mode = EXCLUSIVE").execute_step();
    validate_contents(database, file);
    return true;
  } catch (const UserError&) {
    if (sqlite3_extended_errcode(database) == SQLITE_READONLY_ROLLBACK) return false;
    throw;
  }
}

void Database::set_lock_wait_condition(std::function<bool()> should_wait) {
  should_wait_for_lock_ = std::move(should_wait);
  sqlite3_busy_handler(handle_.get(), &wait_for_lock_conditionally, &should_wait_for_lock_);
}

void Database::run_transaction(const std::function<void()>& write_changes) {
  SqlStatement(handle_.get(), "BEGIN IMMEDIATE").execute_step();
  try {
    write_changes();
    SqlStatement(handle_.get(), "COMMIT").execute_step();
  } catch (...) {
    // The result is ignored, because SQLite has already rolled back after some errors.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::create_tables() {
  const std::initializer_list<std::string> statements{
      R"(CREATE TABLE IF NOT EXISTS bans (
           id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, address TEXT NOT NULL,
           name TEXT NOT NULL, reason TEXT NOT NULL, made INTEGER NOT NULL,
           UNIQUE (key, address)))",
      R"(CREATE TABLE IF NOT EXISTS runs (
           mode TEXT NOT NULL, map TEXT NOT NULL, rules TEXT NOT NULL, ended INTEGER NOT NULL,
           ticks INTEGER NOT NULL, level INTEGER NOT NULL, kills INTEGER NOT NULL,
           names TEXT NOT NULL))",
      "CREATE INDEX IF NOT EXISTS best_runs ON runs (mode, map, rules, ticks DESC, kills DESC)",
      std::format("PRAGMA user_version = {}", schema_version)};
  run_transaction([&] {
    for (const std::string& sql : statements) SqlStatement(handle_.get(), sql).execute_step();
  });
}

std::vector<Ban> Database::read_bans() const {
  std::vector<Ban> bans;
  SqlStatement statement(handle_.get(),
                         "SELECT id, key, address, name, reason, made FROM bans ORDER BY id");
  while (statement.execute_step()) {
    bans.push_back({statement.get_integer<std::int64_t>(0), statement.get_text(1),
                    statement.get_text(2), statement.get_text(3),
                    sanitize_text(statement.get_text(4), max_chat_length),
                    statement.get_integer<std::int64_t>(5)});
  }
  return bans;
}

void Database::add_ban(const Ban& ban) {
  SqlStatement(
      handle_.get(),
      "INSERT OR REPLACE INTO bans (key, address, name, reason, made) VALUES (?, ?, ?, ?, ?)",
      ban.key, ban.address, ban.name, ban.reason, ban.creation_time)
      .execute_step();
}

void Database::remove_ban(const Ban& ban) {
  SqlStatement(handle_.get(), "DELETE FROM bans WHERE key = ? AND address = ?", ban.key,
               ban.address)
      .execute_step();
}

std::int64_t Database::read_data_version() const {
  return read_pragma(handle_.get(), "data_version");
}

void Database::add_run(const LeaderboardKey& leaderboard, const RunRecord& run) {
  SqlStatement(handle_.get(), "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", leaderboard.mode,
               leaderboard.map, leaderboard.rules_file_name, run.end_unix_time, run.duration_ticks,
               run.level, run.kill_count, join_strings(run.player_names, "\n"))
      .execute_step();
}

std::vector<RunRecord> Database::read_best_runs(const LeaderboardKey& leaderboard,
                                                int max_run_count) const {
  std::vector<RunRecord> runs;
  SqlStatement statement(handle_.get(),
                         R"(SELECT ended, ticks, level, kills, names FROM runs
                   WHERE mode = ? AND map = ? AND rules = ?
                   ORDER BY ticks DESC, kills DESC, rowid LIMIT ?)",
                         leaderboard.mode, leaderboard.map, leaderboard.rules_file_name,
                         max_run_count);
  while (statement.execute_step()) {
    runs.push_back({statement.get_integer<std::int64_t>(0), statement.get_integer<Tick>(1),
                    statement.get_integer<std::uint32_t>(2),
                    statement.get_integer<std::uint32_t>(3),
                    split_player_names(statement.get_text(4))});
  }
  return runs;
}

}  // namespace fivefold::server
