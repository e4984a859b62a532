#include "shared/platform/worker_thread.hpp"

#include <latch>
#include <stdexcept>

#include "tests/support/common/catch.hpp"

namespace fivefold {

TEST_CASE("WorkerThread invokes the remaining callbacks after a failure callback throws") {
  std::latch first_jobs_finished(1);
  std::vector<int> results;
  const auto record_result = [&](int result) { results.push_back(result); };
  const auto rethrow_failure = [](const std::string& reason) { throw std::runtime_error(reason); };
  WorkerThread worker;
  worker.post_job([] -> int { throw std::runtime_error("job failed"); }, record_result,
                  rethrow_failure);
  worker.post_job([] { return 2; }, record_result, rethrow_failure);
  worker.post_job(
      [&] {
        first_jobs_finished.count_down();
        return 3;
      },
      record_result, rethrow_failure);
  first_jobs_finished.wait();

  CHECK_THROWS_WITH(worker.dispatch_completions(), "job failed");
  worker.wait_until_idle();
  CHECK(results == std::vector{2, 3});
}

}  // namespace fivefold
