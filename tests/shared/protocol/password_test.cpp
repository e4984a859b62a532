#include "shared/protocol/password.hpp"

#include "tests/support/common/catch.hpp"

namespace fivefold::protocol {

TEST_CASE("parse_password trims whitespace and composes Unicode") {
  CHECK(parse_password("").empty());
  CHECK(parse_password(" hunter2 \r\n") == "hunter2");
  CHECK(parse_password("se\u0301same  ouvre") == "s\u00E9same  ouvre");
  CHECK(parse_password(R"("quoted")") == R"("quoted")");
  CHECK(parse_password(std::string(max_password_bytes, 'x')).size() == max_password_bytes);
}

TEST_CASE("parse_password names the cause of a refusal") {
  CHECK_THROWS_WITH(parse_password("   "), contains_text("only whitespace"));
  for (const char* text : {R"("")", "''", "\"  \"\r"})
    CHECK_THROWS_WITH(parse_password(text), contains_text("only a pair of quotes"));
  CHECK_THROWS_WITH(parse_password("one\ntwo"), contains_text("non-printable"));
  CHECK_THROWS_WITH(parse_password(std::string(max_password_bytes + 1, 'x')),
                    contains_text("longer than 256 bytes"));
}

}  // namespace fivefold::protocol
