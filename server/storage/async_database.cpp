#include "server/storage/async_database.hpp"

#include <algorithm>
#include <cassert>
#include <format>
#include <utility>

#include <spdlog/spdlog.h>

#include "shared/core/error.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold::server {
namespace {

void erase_ban(std::vector<Ban>& bans, const Ban& ban) {
  std::erase_if(bans, [&](const Ban& other_ban) {
    return other_ban.key == ban.key && other_ban.address == ban.address;
  });
}

}  // namespace

struct AsyncDatabase::PendingWrite {
  std::string description;
  std::function<void()> write_change;  ///< Runs on the worker thread.
  std::function<void(std::vector<Ban>&)> apply_to_bans = [](std::vector<Ban>&) {};
  SaveCallback on_saved;
  FailureCallback on_first_failure;
  SaveCallback on_saved_by_retry = [] {};  ///< Replaces `on_saved` after a failure.
  std::optional<std::string> failure_reason;
  bool is_committed = false;  ///< Only the worker thread accesses it.
};

AsyncDatabase::AsyncDatabase(const std::filesystem::path& file, Duration lock_timeout)
    : database_(file),
      last_data_version_(database_.read_data_version()),
      lock_timeout_(lock_timeout),
      saved_bans_(database_.read_bans()),
      effective_bans_(saved_bans_) {
  database_.set_lock_wait_condition(
      [this] { return Clock::now() < std::min(lock_deadline_, shutdown_deadline_.load()); });
}

template <class Job, class SuccessCallback>
void AsyncDatabase::post_job(Job job, SuccessCallback on_success, FailureCallback on_failure) {
  // The timeout starts now, so that the timeouts of queued jobs do not accumulate.
  worker_.post_job(
      [this, job = std::move(job), deadline = Clock::now() + lock_timeout_] {
        lock_deadline_ = deadline;
        return job();
      },
      std::move(on_success), std::move(on_failure));
}

void AsyncDatabase::poll_completions(Time now) {
  worker_.dispatch_completions();
  if (now < next_refresh_time_ || worker_.is_busy()) return;
  next_refresh_time_ = now + std::chrono::seconds(2);
  post_writes(ban_writes_);
  post_writes(run_writes_);
  post_job([this] { return read_changed_bans(); },
           [this](BanUpdate ban_update) {
             has_refresh_failed_ = false;
             if (!ban_update) return;
             saved_bans_ = std::move(*ban_update);
             update_effective_bans();
           },
           [this](const std::string& reason) {
             if (!std::exchange(has_refresh_failed_, true))
               spdlog::error("Cannot read the bans: {}", reason);
           });
}

void AsyncDatabase::finish_writes() {
  shutdown_deadline_ = Clock::now() + std::chrono::milliseconds(300);
  post_writes(ban_writes_);
  post_writes(run_writes_);
  wait_until_idle();
  for (const WriteQueue* queue : {&ban_writes_, &run_writes_}) {
    for (const auto& write : *queue) {
      spdlog::error("Stopping without saving {}: {}", write->description,
                    write->failure_reason.value());
    }
  }
}

const Ban* AsyncDatabase::find_ban(std::string_view key, std::string_view address) const {
  for (const Ban& ban : effective_bans_) {
    if (ban.matches_player(key, address)) return &ban;
  }
  return nullptr;
}

void AsyncDatabase::add_ban(const Ban& ban, SaveCallback on_saved, FailureCallback on_failure) {
  enqueue_write(ban_writes_, {.description = "the ban of " + ban.name,
                              .write_change =
                                  [this, ban] {
                                    database_.add_ban(ban);
                                    last_data_version_.reset();
                                  },
                              .apply_to_bans =
                                  [ban](std::vector<Ban>& bans) {
                                    erase_ban(bans, ban);
                                    bans.push_back(ban);
                                  },
                              .on_saved = std::move(on_saved),
                              .on_first_failure = std::move(on_failure)});
}

void AsyncDatabase::remove_ban(const Ban& ban, SaveCallback on_saved, FailureCallback on_failure) {
  enqueue_write(ban_writes_,
                {.description = "the removal of the ban of " + ban.name,
                 .write_change = [this, ban] { database_.remove_ban(ban); },
                 .apply_to_bans = [ban](std::vector<Ban>& bans) { erase_ban(bans, ban); },
                 .on_saved = std::move(on_saved),
                 .on_first_failure = std::move(on_failure)});
}

void AsyncDatabase::add_run(const LeaderboardKey& leaderboard, const RunRecord& run,
                            const SaveCallback& on_saved) {
  if (run_writes_.size() >= max_unsaved_write_count) {
    spdlog::error("Discarding the run, because {} earlier runs are unsaved", run_writes_.size());
    return;
  }
  const std::string description =
      std::format("the run to the leaderboard for {} on {}", leaderboard.mode, leaderboard.map);
  enqueue_write(run_writes_,
                {.description = description,
                 .write_change = [this, leaderboard, run] { database_.add_run(leaderboard, run); },
                 .on_saved =
                     [description, on_saved] {
                       spdlog::info("Saved {}", description);
                       on_saved();
                     },
                 .on_first_failure =
                     [](const std::string& reason) {
                       spdlog::error(
                           "Cannot save the run yet (retrying until the server stops): {}", reason);
                     },
                 .on_saved_by_retry = on_saved});
}

void AsyncDatabase::fetch_best_runs(const LeaderboardKey& leaderboard, RunRecordsCallback on_runs,
                                    FailureCallback on_failure) {
  post_job(
      [this, leaderboard] {
        return database_.read_best_runs(leaderboard, protocol::max_best_run_count);
      },
      std::move(on_runs), std::move(on_failure));
}

void AsyncDatabase::enqueue_write(WriteQueue& queue, PendingWrite write) {
  assert(queue.size() < max_unsaved_write_count);
  queue.push_back(std::make_shared<PendingWrite>(std::move(write)));
  post_writes(queue);
  queue.back()->apply_to_bans(effective_bans_);
}

void AsyncDatabase::post_writes(WriteQueue& queue) {
  if (queue.empty()) return;
  // Each batch contains every earlier unsaved write, so no write can commit before an earlier one.
  const auto batch = std::make_shared<const WriteQueue>(queue);
  post_job([this, batch] { return commit_writes(*batch); },
           [this, &queue, batch](BanUpdate ban_update) {
             complete_writes(queue, *batch, std::move(ban_update));
           },
           [batch](const std::string& reason) {
             for (const auto& write : *batch) {
               write->failure_reason = reason;
               if (const auto on_failure = std::exchange(write->on_first_failure, nullptr))
                 on_failure(reason);
             }
           });
}

AsyncDatabase::BanUpdate AsyncDatabase::commit_writes(const WriteQueue& batch) {
  if (batch.back()->is_committed) return std::nullopt;
  database_.run_transaction([&] {
    for (const auto& write : batch) {
      if (!write->is_committed) write->write_change();
    }
  });
  for (const auto& write : batch) write->is_committed = true;
  try {
    return read_changed_bans();
  } catch (const UserError&) {
    return std::nullopt;  // The writes are saved. The periodic reload reports the read error.
  }
}

void AsyncDatabase::complete_writes(WriteQueue& queue, const WriteQueue& batch,
                                    BanUpdate ban_update) {
  WriteQueue saved_writes;
  for (const auto& write : batch) {
    if (queue.empty() || queue.front() != write) continue;  // An earlier batch saved it.
    queue.pop_front();
    write->apply_to_bans(saved_bans_);
    write->on_first_failure = nullptr;
    saved_writes.push_back(write);
  }
  if (ban_update) saved_bans_ = std::move(*ban_update);
  update_effective_bans();
  for (const auto& write : saved_writes) {
    if (write->failure_reason) {
      spdlog::info("Saved {} after a retry", write->description);
      write->on_saved_by_retry();
    } else {
      write->on_saved();
    }
  }
}

AsyncDatabase::BanUpdate AsyncDatabase::read_changed_bans() {
  const std::int64_t data_version = database_.read_data_version();
  if (data_version == last_data_version_) return std::nullopt;
  std::vector<Ban> bans = database_.read_bans();
  last_data_version_ = data_version;
  return bans;
}

void AsyncDatabase::update_effective_bans() {
  effective_bans_ = saved_bans_;
  for (const auto& write : ban_writes_) write->apply_to_bans(effective_bans_);
}

}  // namespace fivefold::server
