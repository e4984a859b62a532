// A job queue that moves blocking work off the simulation thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace fivefold {

using FailureCallback = std::function<void(const std::string& reason)>;

/// Runs jobs in FIFO order on one background thread. All methods must be called from a single
/// thread.
class WorkerThread {
 public:
  WorkerThread();

  /// Queues `job`. After it finishes, dispatch_completions() calls `on_success` with its result, or
  /// `on_failure` with the message of the exception that `job` or `on_success` threw.
  template <class Job, class SuccessCallback>
  void post_job(Job job, SuccessCallback on_success, FailureCallback on_failure) {
    std::packaged_task<decltype(job())()> task(std::move(job));
    auto result = task.get_future();
    enqueue_job(std::move(task), [result = std::move(result), on_success = std::move(on_success),
                                  on_failure = std::move(on_failure)] mutable {
      try {
        on_success(result.get());
      } catch (const std::exception& error) {
        on_failure(error.what());
      }
    });
  }

  /// Invokes the callbacks of the finished jobs, in FIFO order, on the calling thread.
  void dispatch_completions();
  /// Blocks until every job has finished and its callback has been invoked.
  void wait_until_idle();
  /// Returns true if any job's callback has not been invoked yet.
  bool is_busy() const { return !completions_.empty(); }

 private:
  void enqueue_job(std::move_only_function<void()> job, std::move_only_function<void()> completion);
  void run_worker_loop(const std::stop_token& stop_token);

  std::deque<std::move_only_function<void()>> completions_;
  std::mutex mutex_;  ///< Guards `jobs_` and `completed_job_count_`.
  std::condition_variable_any state_changed_;
  std::deque<std::move_only_function<void()>> jobs_;
  /// The number of entries at the front of `completions_` whose jobs have finished.
  std::size_t completed_job_count_ = 0;
  std::jthread thread_;
};

}  // namespace fivefold
