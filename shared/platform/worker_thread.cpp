#include "shared/platform/worker_thread.hpp"

namespace fivefold {

WorkerThread::WorkerThread()
    : thread_([this](const std::stop_token& stop_token) { run_worker_loop(stop_token); }) {}

void WorkerThread::dispatch_completions() {
  // Decrement before each callback, so that the count stays correct if a callback throws.
  for (std::unique_lock lock(mutex_); completed_job_count_ > 0; lock.lock()) {
    --completed_job_count_;
    lock.unlock();
    auto completion = std::move(completions_.front());
    completions_.pop_front();
    completion();
  }
}

void WorkerThread::wait_until_idle() {
  while (is_busy()) {
    std::unique_lock lock(mutex_);
    state_changed_.wait(lock, [&] { return completed_job_count_ > 0; });
    lock.unlock();
    dispatch_completions();
  }
}

void WorkerThread::enqueue_job(std::move_only_function<void()> job,
                               std::move_only_function<void()> completion) {
  completions_.push_back(std::move(completion));
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  state_changed_.notify_all();
}

void WorkerThread::run_worker_loop(const std::stop_token& stop_token) {
  std::unique_lock lock(mutex_);
  while (state_changed_.wait(lock, stop_token, [&] { return !jobs_.empty(); })) {
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
    ++completed_job_count_;
    state_changed_.notify_all();
  }
}

}  // namespace fivefold
