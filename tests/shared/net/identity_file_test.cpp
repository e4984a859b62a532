#include <barrier>
#include <functional>
#include <future>
#include <map>
#include <sstream>

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>
#include <sys/syscall.h>

#include "shared/net/identity.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/scoped_user.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fs = std::filesystem;

namespace {

/// Called with the path of each file or directory that the thread passes to fsync().
thread_local std::function<void(const fs::path&)> fsync_observer;

}  // namespace

// These definitions replace libc's in this test program. As on FAT, there are no hard links.
extern "C" int link(const char* /*target*/, const char* /*path*/) noexcept {
  errno = EPERM;
  return -1;
}

extern "C" int fsync(int descriptor) {
  if (fsync_observer)
    fsync_observer(fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor)));
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

namespace fivefold::net {
namespace {

fs::path write_identity_file(const test::TemporaryDirectory& directory, int mode) {
  const auto path =
      directory.write_file("server.key", "fivefold-identity 1\n" + std::string(64, 'a'));
  fs::permissions(directory.get_path(), fs::perms(0755));
  fs::permissions(path, fs::perms(mode));
  return path;
}

/// Calls Identity::load_or_create() and returns what it logs.
std::string load_and_capture_log(const fs::path& path) {
  std::ostringstream log;
  auto& sinks = spdlog::default_logger()->sinks();
  const auto original_sinks =
      std::exchange(sinks, {std::make_shared<spdlog::sinks::ostream_sink_st>(log)});
  CHECK_NOTHROW(Identity::load_or_create(path));
  sinks = original_sinks;
  return log.str();
}

}  // namespace

TEST_CASE("Concurrent creators get the same identity on a file system without hard links") {
  constexpr int thread_count = 8;
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "data/server.key";
  std::barrier start_barrier(thread_count);
  std::array<std::future<Identity>, thread_count> identities;
  for (auto& identity : identities) {
    identity = std::async(std::launch::async, [&] {
      start_barrier.arrive_and_wait();
      return Identity::load_or_create(path);
    });
  }
  for (auto& identity : identities) {
    const CryptoKey public_key = identity.get().public_key;
    CHECK(public_key == Identity::load_or_create(path).public_key);
  }
  CHECK(std::distance(fs::directory_iterator(path.parent_path()), {}) == 1);
}

TEST_CASE("Creating an identity file syncs its directory entry and those of its ancestors") {
  const test::TemporaryDirectory directory;
  const auto root = fs::canonical(directory.get_path());
  const auto path = root / "a/b/server.key";
  std::map<fs::path, bool> key_existed_at_sync;
  fsync_observer = [&](const fs::path& synced_path) {
    key_existed_at_sync[synced_path] = fs::exists(path);
  };
  CHECK_NOTHROW(Identity::load_or_create(path));
  fsync_observer = nullptr;
  CHECK(key_existed_at_sync[root / "a/b"]);
  CHECK(key_existed_at_sync.contains(root / "a"));
  CHECK(key_existed_at_sync.contains(root));
}

TEST_CASE("Loading an identity file removes the permissions of other users") {
  const test::TemporaryDirectory directory;
  const auto path = write_identity_file(directory, GENERATE(0644, 0660, 0602));
  CHECK_THAT(load_and_capture_log(path), contains_text("to 0600"));
  CHECK(fs::status(path).permissions() == fs::perms(0600));
  CHECK(load_and_capture_log(path).empty());
}

TEST_CASE("Identity::validate_file reports problems and writes nothing") {
  const test::TemporaryDirectory directory;
  CHECK_FALSE(Identity::validate_file(directory.get_path() / "data/absent.key"));
  CHECK(fs::is_empty(directory.get_path()));
  const auto path = write_identity_file(directory, 0644);
  CHECK_THAT(Identity::validate_file(path).value_or(""), contains_text("mode 0644"));
  CHECK(fs::status(path).permissions() == fs::perms(0644));
  CHECK_THROWS_WITH(Identity::validate_file(directory.write_file("corrupt.key", "?")),
                    contains_text("expected the header line"));
}

TEST_CASE("A dangling symbolic link does not get a new identity") {
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "server.key";
  fs::create_symlink("absent.key", path);
  CHECK_THROWS_WITH(Identity::load_or_create(path), contains_text("cannot read"));
}

TEST_CASE("An identity file that root owns gives a warning only if all users can read it") {
  if (!test::is_root()) return;
  const test::TemporaryDirectory directory;
  const int mode = GENERATE(0440, 0644);
  const auto path = write_identity_file(directory, mode);
  const test::ScopedUnprivilegedUser user;
  const std::string log = load_and_capture_log(path);
  CHECK(log.empty() == (mode == 0440));
  CHECK(log.contains("chmod 600") == (mode == 0644));
}

TEST_CASE("An identity file that another user owns gives the chown advice") {
  if (!test::is_root()) return;
  const test::TemporaryDirectory directory;
  const auto path = write_identity_file(directory, 0600);
  const test::ScopedUnprivilegedUser user;
  CHECK_THROWS_WITH(Identity::load_or_create(path), contains_text("chown 54321 " + path.string()));
}

}  // namespace fivefold::net
