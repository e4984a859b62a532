// Standard output and standard error are pipes that are not being read.

#include <algorithm>
#include <array>
#include <csignal>
#include <format>

#include <fcntl.h>
#include <httplib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/monitoring/monitoring_server.hpp"
#include "tests/end_to_end/hosting/idle_client.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;
using namespace fivefold::test;

namespace {

/// A named pipe that is initially full of spaces.
class FullPipe {
 public:
  FullPipe() {
    REQUIRE(mkfifo(get_path().c_str(), S_IRUSR | S_IWUSR) == 0);
    descriptor_ = open(get_path().c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    const std::string padding(4096, ' ');
    while (write(descriptor_, padding.data(), padding.size()) > 0) continue;
  }
  FullPipe(const FullPipe&) = delete;
  FullPipe& operator=(const FullPipe&) = delete;
  ~FullPipe() { close(descriptor_); }

  std::string get_path() const { return directory_.get_path() / "pipe"; }

  /// Reads until the pipe has delivered `expected_text`, and returns everything read so far.
  const std::string& read_until(const std::string& expected_text) {
    while (!text_.contains(expected_text)) {
      REQUIRE(wait_until_readable(descriptor_, default_timeout));
      std::array<char, 1 << 16> bytes{};
      text_.append(bytes.data(),
                   std::max<ssize_t>(read(descriptor_, bytes.data(), bytes.size()), 0));
    }
    return text_;
  }

 private:
  TemporaryDirectory directory_;
  int descriptor_ = -1;
  std::string text_;
};

/// In `redirections`, $0 is the path of `pipe`.
StringList make_launcher(const FullPipe& pipe, const std::string& redirections) {
  return {"bash", "-c", R"(exec "$@" )" + redirections, pipe.get_path()};
}

}  // namespace

TEST_CASE("With a blocked log, a player joins, and dropped lines are counted and reported") {
  FullPipe pipe;
  // Bind and release a port, because the log that names the port is blocked.
  const server::SharedServerMetrics unused_metrics;
  const int http_port = server::MonitoringServer({"127.0.0.1", 0}, unused_metrics).get_port();
  ServerProcessOptions options{.arguments = {std::format("--http=127.0.0.1:{}", http_port)},
                               .launcher = make_launcher(pipe, R"(2>"$0")")};
  // Each unknown variable logs a warning. Together they exceed the queue's capacity.
  constexpr int warning_count = 1200;
  for (int index = 0; index < warning_count; ++index)
    options.environment.push_back(std::format("FIVEFOLD_{:X>900}=1", index));
  ServerProcess server(options);
  const IdleClient player(server.get_address(), "Ada");
  REQUIRE(player.wait_for_join());

  const std::string notice_prefix = "warning Dropped ";
  const std::string log = pipe.read_until("standard error was not writable");
  const int dropped_count = std::stoi(log.substr(log.find(notice_prefix) + notice_prefix.size()));
  CHECK(std::ranges::count(log, '\n') + dropped_count > warning_count);
  CHECK(wait_until([&] {
    const auto result = httplib::Client("127.0.0.1", http_port).Get("/metrics");
    return result && result->body.contains(
                         std::format("\nfivefold_dropped_log_lines_total {}\n", dropped_count));
  }));
  CHECK(server.get_process().terminate_process() == 0);
  pipe.read_until("info Stopped\n");
}

TEST_CASE("With blocked output, the console runs commands and SIGTERM exits with 0") {
  const FullPipe pipe;
  ServerProcess server(
      {.launcher = make_launcher(pipe, R"(>"$0" 2>&1 <<<$'help\nban 192.0.2.1')")});
  REQUIRE(wait_until([&] {
    const ProcessResult result = server.run_admin_command({"bans"});
    REQUIRE(result.exit_code == 0);
    return result.standard_output.contains("192.0.2.1");
  }));
  CHECK(server.get_process().terminate_process() == 0);
}
