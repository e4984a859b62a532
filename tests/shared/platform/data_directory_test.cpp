#include <cstdlib>

#include <pwd.h>

#include "shared/platform/platform.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/scoped_user.hpp"

using namespace fivefold;

namespace {

/// Sets an environment variable for the lifetime of this object. A null `value` unsets it.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* original_value = std::getenv(name)) original_value_ = original_value;
    set_value(value);
  }
  ~ScopedVariable() { set_value(original_value_ ? original_value_->c_str() : nullptr); }

 private:
  void set_value(const char* value) const {
    value != nullptr ? setenv(name_, value, 1) : unsetenv(name_);
  }

  const char* name_;
  std::optional<std::string> original_value_;
};

}  // namespace

TEST_CASE("Without an absolute HOME, the data directory comes from the password database") {
  const ScopedVariable data_home("XDG_DATA_HOME", nullptr);
  const ScopedVariable home("HOME", GENERATE(as<const char*>{}, nullptr, "", "relative"));
  if (const passwd* entry = getpwuid(geteuid())) {
    const std::filesystem::path home_directory = entry->pw_dir;
    CHECK(get_user_data_directory() == home_directory / ".local/share/fivefold");
  }
  const test::ScopedUnprivilegedUser user;
  if (getpwuid(geteuid()) == nullptr)
    CHECK_THROWS_WITH(get_user_data_directory(), contains_text("--data-dir"));
}

TEST_CASE("XDG_DATA_HOME overrides HOME, which overrides the password database") {
  const ScopedVariable home("HOME", "/home/a");
  const ScopedVariable relative_data_home("XDG_DATA_HOME", "relative");
  CHECK(get_user_data_directory() == "/home/a/.local/share/fivefold");
  const ScopedVariable data_home("XDG_DATA_HOME", "/b");
  CHECK(get_user_data_directory() == "/b/fivefold");
}
