#include "shared/net/identity.hpp"

#include "shared/core/error.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::net {

TEST_CASE("Identity::load_or_create creates the file once, with owner-only permissions") {
  const test::TemporaryDirectory directory;
  const auto path = directory.get_path() / "новая папка" / "player.key";
  const Identity created_identity = Identity::load_or_create(path);
  CHECK(Identity::load_or_create(path).public_key == created_identity.public_key);
  CHECK(Identity::load_or_create(directory.get_path() / "other.key").public_key !=
        created_identity.public_key);
  using std::filesystem::perms;
  CHECK(std::filesystem::status(path).permissions() == (perms::owner_read | perms::owner_write));
  CHECK(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}) == 1);
}

TEST_CASE("Identity::load_or_create accepts a BOM and CRLF, and does not modify a corrupt file") {
  const test::TemporaryDirectory directory;
  const Identity identity = test::make_test_identity("edited");
  const auto edited_path = directory.write_file("edited.key",
                                                "\xEF\xBB\xBF"
                                                "fivefold-identity 1\r\n\r\n " +
                                                    to_hex(identity.secret_key) + " ");
  CHECK(Identity::load_or_create(edited_path).public_key == identity.public_key);

  const std::string text =
      GENERATE_COPY(as<std::string>{}, "", "fivefold-identity 1\n", "fivefold-identity 1\nabc\n",
                    "fivefold-identity 1\n" + std::string(63, 'a') + "z",
                    "fivefold-identity 2\n" + to_hex(identity.secret_key));
  const auto corrupt_path = directory.write_file("corrupt.key", text);
  CHECK_THROWS_WITH(Identity::load_or_create(corrupt_path), contains_text("corrupt.key"));
  CHECK(read_file(corrupt_path, 1000) == text);
}

}  // namespace fivefold::net
