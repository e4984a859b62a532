// SQLite storage for bans and finished runs. Several servers may share one database file.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/error.hpp"
#include "shared/game_state/match.hpp"

struct sqlite3;

namespace fivefold::server {

/// Applies to any player whose public key or IP address matches.
struct Ban {
  std::int64_t id = 0;  ///< Assigned by the database; 0 until the ban is saved.
  std::string key;      ///< Hexadecimal public key; empty in an address-only ban.
  std::string address;  ///< An IPv4 address or an IPv6 /64; empty in a key-only ban.
  std::string name;     ///< The player's name, or `address` in an address-only ban.
  std::string reason;
  std::int64_t creation_time = 0;  ///< Unix time in seconds.
  bool operator==(const Ban&) const = default;

  bool matches_player(std::string_view player_key, std::string_view player_address) const {
    // A loopback address counts only in an address-only ban. Release 0.2.1 stored it with keys too.
    return key == player_key ||
           (address == player_address && (key.empty() || !address.starts_with("127.")));
  }
};

/// Identifies a leaderboard. A run is ranked only against the runs of the same leaderboard.
struct LeaderboardKey {
  std::string mode;
  std::string map;
  std::string rules_file_name;  ///< The file that overrides the mode's rules; empty if none.
  bool operator==(const LeaderboardKey&) const = default;
};

/// The name of the database in the data directory.
inline constexpr std::string_view database_file_name = "server.db";

/// The file is corrupt or is not a Fivefold database. A lock, a newer schema version, missing
/// permissions and I/O errors throw a plain UserError.
class DamagedDatabaseError : public UserError {
 public:
  explicit DamagedDatabaseError(const UserError& error) : UserError(error) {}
};

/// Every call blocks, and on failure throws a UserError that names the file and the cause. A change
/// is durable when its call returns.
class Database {
 public:
  static constexpr int schema_version = 1;
  static constexpr std::chrono::seconds default_lock_timeout{10};

  /// Opens or creates `file` and checks its integrity. Rejects a file with a newer schema version
  /// without modifying it.
  explicit Database(const std::filesystem::path& file);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// Throws the error that the constructor would throw for an existing `file`, without writing any
  /// file. Returns false if it cannot read `file` until the constructor has rolled back an
  /// interrupted transaction.
  static bool validate_file(const std::filesystem::path& file);

  /// While another connection holds a lock, calls wait as long as `should_wait` returns true,
  /// instead of for `default_lock_timeout`.
  void set_lock_wait_condition(std::function<bool()> should_wait);
  /// Commits all changes that `write_changes` makes, or none if it or the commit throws.
  void run_transaction(const std::function<void()>& write_changes);

  /// Returns all bans, oldest first.
  std::vector<Ban> read_bans() const;
  /// Inserts `ban` with a new id, replacing any ban with the same key and address.
  void add_ban(const Ban& ban);
  void remove_ban(const Ban& ban);
  /// Returns SQLite's `data_version`, which changes when another connection commits a write.
  std::int64_t read_data_version() const;

  void add_run(const LeaderboardKey& leaderboard, const RunRecord& run);
  /// Returns up to `max_run_count` runs, by descending duration and then by descending kill count.
  std::vector<RunRecord> read_best_runs(const LeaderboardKey& leaderboard, int max_run_count) const;

 private:
  void create_tables();

  std::function<bool()> should_wait_for_lock_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace fivefold::server
