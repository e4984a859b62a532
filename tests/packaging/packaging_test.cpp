#include <format>
#include <regex>

#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/subprocess/process.hpp"

using namespace fivefold;
namespace fs = std::filesystem;

namespace {

std::string read_repository_file(const std::string& name) {
  return read_file(fs::path(FIVEFOLD_SOURCE_DIR) / name, 1 << 20);
}

/// Returns the value of the line `key`=VALUE, or an empty string if there is none.
std::string find_ini_value(const std::string& text, const std::string& key) {
  std::smatch match;
  return std::regex_search(text, match, std::regex("\n" + key + "=(.*)")) ? match.str(1) : "";
}

/// Runs a maintainer script with only mock programs in PATH, and returns their command lines.
std::string run_maintainer_script(const std::string& name, test::StringList arguments,
                                  bool has_systemd) {
  const test::TemporaryDirectory directory;
  const std::string root = directory.get_path();
  for (const char* program : {"systemctl", "deb-systemd-invoke", "deb-systemd-helper"}) {
    const std::string mock = std::format("#!/bin/sh\necho {} \"$@\" >&3\nexit 1\n", program);
    fs::permissions(directory.write_file(program, mock), fs::perms::owner_all);
  }
  if (has_systemd) fs::create_directory(root + "/systemd");
  const std::string script =
      std::regex_replace(read_repository_file("packaging/debian/" + name),
                         std::regex("/run/systemd/system"), root + "/systemd");
  arguments.insert(arguments.begin(), {"-c", "exec 3>&1\n" + script, name});
  const auto result = test::run_process("/bin/sh", arguments, {"PATH=" + root, "DPKG_ROOT="});
  CHECK(result.exit_code == 0);
  return result.standard_output;
}

}  // namespace

TEST_CASE("Maintainer scripts restart on upgrade, stop on removal, and tolerate failures") {
  const std::string record_state = "deb-systemd-helper update-state fivefold-server.service\n";
  const std::string reload = "systemctl --system daemon-reload\n";
  CHECK(run_maintainer_script("postinst", {"configure", ""}, true) == record_state + reload);
  CHECK(run_maintainer_script("postinst", {"configure", "0.2.1"}, true) ==
        record_state + reload + "deb-systemd-invoke try-restart fivefold-server.service\n");
  CHECK(run_maintainer_script("prerm", {"upgrade", "0.3.0"}, true).empty());
  CHECK(run_maintainer_script("prerm", {"remove"}, true) ==
        "deb-systemd-invoke stop fivefold-server.service\n");
  CHECK(run_maintainer_script("postrm", {"remove"}, true) == reload);

  CHECK(run_maintainer_script("postinst", {"configure", "0.2.1"}, false) == record_state);
  CHECK(run_maintainer_script("prerm", {"remove"}, false).empty());
  CHECK(run_maintainer_script("postrm", {"remove"}, false).empty());
  CHECK(run_maintainer_script("postrm", {"purge"}, false) ==
        "deb-systemd-helper purge fivefold-server.service\n");
}

TEST_CASE("The copyright file credits every bundled font") {
  const std::string copyright = read_repository_file("packaging/debian/copyright");
  const std::string rules = read_repository_file("assets/art/CMakeLists.txt");
  const std::regex font_pattern(R"(fivefold_copy_font\((\S+))");
  std::sregex_iterator match(rules.begin(), rules.end(), font_pattern);
  REQUIRE(match != std::sregex_iterator());
  for (; match != std::sregex_iterator(); ++match)
    CHECK_THAT(copyright, contains_text(match->str(1)));
}

TEST_CASE("The service restarts after exit code 2, up to a start limit that it can reach") {
  const std::string unit = read_repository_file("packaging/fivefold-server.service");
  CHECK(find_ini_value(unit, "Restart") == "on-failure");
  CHECK(find_ini_value(unit, "RestartPreventExitStatus").empty());
  CHECK_THAT(find_ini_value(unit, "RestrictAddressFamilies"),
             contains_text("AF_INET6") && contains_text("AF_NETLINK"));
  const int retry_seconds = std::stoi(find_ini_value(unit, "RestartSec")) *
                            std::stoi(find_ini_value(unit, "StartLimitBurst"));
  CHECK(retry_seconds >= 60);
  CHECK(retry_seconds < std::stoi(find_ini_value(unit, "StartLimitIntervalSec")));
}

TEST_CASE("The desktop entry handles fivefold:// URLs") {
  const std::string entry = read_repository_file("packaging/fivefold.desktop");
  CHECK(find_ini_value(entry, "Exec") == "fivefold %u");
  CHECK(find_ini_value(entry, "MimeType") == "x-scheme-handler/fivefold;");
}

// scripts/test-compose checks the behavior, which requires Compose.
TEST_CASE("Compose takes the password from an ignored file, and rejects one from the shell") {
  const std::string compose = read_repository_file("docker/compose.yaml");
  CHECK_THAT(compose, contains_text("path: server.env") && contains_text("${FIVEFOLD_PASSWORD:+"));
  for (const char* name : {".gitignore", ".dockerignore"})
    CHECK_THAT(read_repository_file(name), contains_text("docker/server.env\n"));
}
