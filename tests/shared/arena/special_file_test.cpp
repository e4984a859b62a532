#include <sys/stat.h>

#include "shared/arena/tmx_loader.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

using namespace fivefold;

TEST_CASE("load_arena rejects a map or template that is a FIFO or a device") {
  const test::TemporaryDirectory directory;
  const auto fifo_path = directory.get_path() / "fifo.tmx";
  REQUIRE(mkfifo(fifo_path.c_str(), 0600) == 0);
  CHECK_THROWS_WITH(load_arena("/dev/null"), contains_text("regular file, got a device"));

  const auto map_path = directory.write_file("yard.tmx", R"(
    <map width="50" height="50" tilewidth="32" tileheight="32">
      <tileset source="fifo.tmx"/>
      <objectgroup><object id="1" template="fifo.tmx"/></objectgroup>
    </map>)");
  for (const auto& path : {map_path, fifo_path}) {
    CHECK_THROWS_WITH(load_arena(path.string()),
                      contains_text("fifo.tmx: expected a regular file, got a FIFO"));
  }
}
