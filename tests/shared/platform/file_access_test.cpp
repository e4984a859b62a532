#include <fstream>
#include <thread>

#include <sys/stat.h>

#include "shared/platform/file_io.hpp"
#include "shared/platform/file_update.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/scoped_user.hpp"
#include "tests/support/common/temporary_directory.hpp"

using namespace fivefold;
namespace fs = std::filesystem;

TEST_CASE("read_file rejects a FIFO that has no writer") {
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "fifo";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_THROWS_WITH(read_file(path, 9), contains_text("fifo: no process opened the FIFO"));
}

TEST_CASE("read_file reads a FIFO until its writer closes it") {
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "fifo";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  const std::string text(GENERATE(0, 200000), 'x');
  const std::jthread writer([&] { std::ofstream(path) << text; });
  CHECK((read_file(path, text.size()) == text));
}

TEST_CASE("read_file reads a pipe whose writer has already exited") {
  const std::string text = GENERATE("", "secret");
  std::array<int, 2> descriptors{};
  REQUIRE(pipe(descriptors.data()) == 0);
  REQUIRE(write(descriptors[1], text.data(), text.size()) == std::ssize(text));
  close(descriptors[1]);
  CHECK(read_file("/dev/fd/" + std::to_string(descriptors[0]), 9) == text);
  close(descriptors[0]);
}

TEST_CASE("The advice for a file error fits its cause") {
  const test::ScopedUnprivilegedUser user;
  const test::TemporaryDirectory directory;
  const auto path = directory.write_file("file", "");
  CHECK_THROWS_WITH(read_file(path / "child", 9), contains_text("check the path"));
  CHECK_THROWS_WITH(read_file(directory.get_path(), 9), contains_text("not a directory"));
  fs::permissions(path, fs::perms::none);
  CHECK_THROWS_WITH(read_file(path, 9), contains_text("chmod u+r " + path.string()));
  fs::permissions(directory.get_path(), fs::perms(0600));
  CHECK_THROWS_WITH(read_file(path, 9),
                    contains_text("chmod u+x " + directory.get_path().string()));
  fs::permissions(directory.get_path(), fs::perms(0500));
  CHECK_THROWS_WITH(write_file_atomically(path, ""),
                    contains_text("chmod u+wx " + directory.get_path().string()));
  fs::permissions(directory.get_path(), fs::perms(0700));
}

TEST_CASE("write_file_atomically writes through symbolic links, even if the target is missing") {
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "outer";
  fs::create_symlink("inner", path);
  fs::create_symlink("target", directory.get_path() / "inner");
  for (const char* text : {"created", "replaced"}) {
    write_file_atomically(path, text);
    CHECK(fs::is_symlink(path));
    CHECK(read_file(directory.get_path() / "target", 9) == text);
  }
}

TEST_CASE("write_file_atomically does not follow another user's link in a sticky directory") {
  if (!test::is_root()) return;
  const test::TemporaryDirectory directory;
  fs::permissions(directory.get_path(), fs::perms(01777));
  const auto target = directory.write_file("target", "old");
  const auto path = directory.get_path() / "link";
  fs::create_symlink(target, path);
  REQUIRE(lchown(path.c_str(), test::ScopedUnprivilegedUser::user_id, 0) == 0);
  write_file_atomically(path, "new");
  CHECK(read_file(target, 9) == "old");
}

TEST_CASE("write_file_atomically does not replace a FIFO") {
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "fifo";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_THROWS_WITH(write_file_atomically(path, ""), contains_text("got a FIFO"));
}
