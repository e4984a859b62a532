#include "client/connection/known_servers.hpp"

#include <future>

#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/scoped_user.hpp"
#include "tests/support/common/temporary_directory.hpp"

using namespace fivefold;
namespace fs = std::filesystem;

TEST_CASE("save_known_key changes only the keys of its server") {
  const test::TemporaryDirectory directory;
  const std::string newline = GENERATE("\n", "\r\n");
  const std::string old_hex = net::to_hex({1});
  const std::string new_hex = net::to_hex({2});
  const auto format_file = [&](const std::string& hex) {
    return "\xEF\xBB\xBF# Top" + newline + "fivefold-known-servers 1" + newline + "z.test:1 " +
           old_hex + newline + newline + "# Friday" + newline + "  M.test\t" + hex + " " + newline +
           "m.test:27555 " + hex + newline + "# No final newline";
  };
  const auto file = directory.write_file("known", format_file(old_hex));
  save_known_key(file, {"m.test"}, {2});
  CHECK(read_file(file, 999) == format_file(new_hex));
  save_known_key(file, {"a.test", 1}, {2});
  CHECK(read_file(file, 999) == format_file(new_hex) + newline + "a.test:1 " + new_hex + newline);
}

TEST_CASE("Concurrent save_known_key calls keep every entry and a symbolic link") {
  constexpr std::uint8_t thread_count = 8;
  const test::TemporaryDirectory directory;
  const std::array files{directory.get_path() / "known", directory.get_path() / "link"};
  fs::create_symlink("known", files[1]);
  std::array<std::future<void>, thread_count> results;
  for (std::uint8_t index = 0; index < thread_count; ++index) {
    results[index] = std::async(std::launch::async, [&, index] {
      save_known_key(files[index % 2], {"a.test", std::uint16_t(index + 1)}, {index});
    });
  }
  for (auto& result : results) result.get();
  CHECK(fs::is_symlink(files[1]));
  for (std::uint8_t index = 0; index < thread_count; ++index)
    CHECK(find_known_key(files[0], {"a.test", std::uint16_t(index + 1)}) == net::CryptoKey{index});
}

TEST_CASE("find_known_key does not treat an inaccessible file as empty") {
  const test::ScopedUnprivilegedUser user;
  const test::TemporaryDirectory directory;
  const auto file = directory.write_file("known", "fivefold-known-servers 1\n");
  fs::permissions(directory.get_path(), fs::perms(0600));
  CHECK_THROWS_WITH(find_known_key(file, {"a.test"}), contains_text("cannot read"));
  fs::permissions(directory.get_path(), fs::perms(0700));
}
