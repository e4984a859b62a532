// Non-blocking database access for the server loop. Queries run on a worker thread.
#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "server/storage/database.hpp"
#include "shared/platform/worker_thread.hpp"

namespace fivefold::server {

/// Callbacks run in poll_completions(), wait_until_idle() or finish_writes(). `on_saved` runs only
/// after the change has been committed to disk. Failed writes stay queued and are retried in order.
class AsyncDatabase {
 public:
  using SaveCallback = std::function<void()>;
  using RunRecordsCallback = std::function<void(const std::vector<RunRecord>&)>;

  /// The limit for unsaved ban changes, and separately for unsaved runs.
  static constexpr std::size_t max_unsaved_write_count = 1000;

  /// Opens the database and reads the bans. Throws a UserError on failure. An operation waits for a
  /// lock until `lock_timeout` after it was queued.
  explicit AsyncDatabase(const std::filesystem::path& file,
                         Duration lock_timeout = Database::default_lock_timeout);

  /// Runs the callbacks of completed operations. Every 2 s, also retries the failed writes, and
  /// reloads the bans if another server that shares the file has written to it.
  void poll_completions(Time now);
  /// Blocks until all queued operations have been attempted and their callbacks have run.
  void wait_until_idle() { worker_.wait_until_idle(); }
  /// Makes a last attempt at the unsaved writes, and logs each one that is lost. Waits for a lock
  /// for at most 300 ms in total. Call it at shutdown.
  void finish_writes();

  /// Returns the bans in effect, oldest first. Unsaved bans come last and have id 0.
  const std::vector<Ban>& get_bans() const { return effective_bans_; }
  /// Returns a ban that matches `key` or `address`, or nullptr.
  const Ban* find_ban(std::string_view key, std::string_view address) const;
  /// Returns false if `max_unsaved_write_count` ban changes are unsaved.
  bool can_change_bans() const { return ban_writes_.size() < max_unsaved_write_count; }
  /// Both functions require can_change_bans() and take effect immediately. One of the callbacks
  /// reports the first attempt to save the change; the outcome of the retries is logged.
  void add_ban(const Ban& ban, SaveCallback on_saved, FailureCallback on_failure);
  void remove_ban(const Ban& ban, SaveCallback on_saved, FailureCallback on_failure);

  /// Saves `run`, and logs the outcome. `on_saved` also runs after a successful retry.
  void add_run(const LeaderboardKey& leaderboard, const RunRecord& run,
               const SaveCallback& on_saved);
  void fetch_best_runs(const LeaderboardKey& leaderboard, RunRecordsCallback on_runs,
                       FailureCallback on_failure);

 private:
  struct PendingWrite;
  using WriteQueue = std::deque<std::shared_ptr<PendingWrite>>;
  /// Empty if the bans are unchanged.
  using BanUpdate = std::optional<std::vector<Ban>>;

  template <class Job, class SuccessCallback>
  void post_job(Job job, SuccessCallback on_success, FailureCallback on_failure);
  void enqueue_write(WriteQueue& queue, PendingWrite write);
  void post_writes(WriteQueue& queue);
  void complete_writes(WriteQueue& queue, const WriteQueue& batch, BanUpdate ban_update);
  void update_effective_bans();

  // These two functions run on the worker thread.
  BanUpdate commit_writes(const WriteQueue& batch);
  BanUpdate read_changed_bans();

  // After construction, only the worker thread accesses these three members.
  Database database_;
  std::optional<std::int64_t> last_data_version_;  ///< Empty if the bans must be read again.
  Time lock_deadline_{};

  std::atomic<Time> shutdown_deadline_ = Time::max();
  Duration lock_timeout_;
  std::vector<Ban> saved_bans_;
  std::vector<Ban> effective_bans_;  ///< `saved_bans_` with `ban_writes_` applied.
  // Separate queues, so that a damaged table cannot block the writes to the other.
  WriteQueue ban_writes_;
  WriteQueue run_writes_;
  Time next_refresh_time_{};
  bool has_refresh_failed_ = false;
  WorkerThread worker_;
};

}  // namespace fivefold::server
