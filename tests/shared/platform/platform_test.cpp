
#include <fstream>

#include "shared/platform/child_process.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/file_update.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

using namespace fivefold;
using namespace std::chrono_literals;

TEST_CASE("write_file_atomically replaces the file and leaves no temporary file") {
  const test::TemporaryDirectory directory;
  const auto path = directory.write_file("settings", "old");
  write_file_atomically(path, "new");
  CHECK(read_file(path, 3) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(directory.get_path()), {}) == 1);
}

TEST_CASE("read_file and get_asset_path report the path and the cause of a failure") {
  const test::TemporaryDirectory directory;
  CHECK_THROWS_WITH(read_file(directory.get_path() / "absent", 9),
                    contains_text("absent: cannot read"));
  CHECK_THROWS_WITH(read_file(directory.get_path(), 9), contains_text("cannot read"));
  CHECK_THROWS_WITH(read_file("/dev/zero", 9), contains_text("limit of 9 bytes"));
  CHECK_THROWS_WITH(get_asset_path("absent.png"),
                    contains_text("absent.png: this asset is missing"));
}

TEST_CASE("ChildProcess passes arguments and environment variables and returns the exit code") {
  const test::TemporaryDirectory directory;
  ChildProcess shell("sh", {.arguments = {"-c", "echo $HOME; exit 3"},
                            .environment = {"HOME=elsewhere"},
                            .stdout_path = directory.get_path() / "out"});
  CHECK(shell.wait_for_exit(30s) == 3);
  CHECK(read_file(directory.get_path() / "out", 99) == "elsewhere\n");
  CHECK(ChildProcess("sleep", {.arguments = {"60"}}).terminate_process() == 128 + 15);
  CHECK(ChildProcess("/absent", {}).wait_for_exit(30s) == 127);
}

TEST_CASE("ChildProcess does not inherit open file descriptors") {
  const test::TemporaryDirectory directory;
  const std::ifstream open_file(directory.write_file("open_in_parent", ""));
  ChildProcess ls_process("ls", {.arguments = {"-l", "/proc/self/fd"},
                                 .stdout_path = directory.get_path() / "listing"});
  REQUIRE(ls_process.wait_for_exit(30s) == 0);
  const std::string listing = read_file(directory.get_path() / "listing", 9999);
  CHECK_THAT(listing, contains_text("/listing"));
  CHECK_THAT(listing, !contains_text("/open_in_parent"));
}
