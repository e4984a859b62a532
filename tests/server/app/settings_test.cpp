#include <format>

#include "server/admin/admin_commands.hpp"
#include "server/admin/server_settings.hpp"
#include "server/app/settings_sources.hpp"
#include "shared/core/error.hpp"
#include "shared/core/random.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

using namespace fivefold;
using namespace fivefold::server;
using namespace std::string_literals;

namespace {

using OptionValues = std::map<std::string, std::string>;

ServerSettings load_test_settings(const OptionValues& options, const Environment& environment = {},
                                  const std::string& config = "") {
  const test::TemporaryDirectory directory;
  RawSettings raw_settings;
  for (const auto& [key, text] : options)
    raw_settings[key] = {text, SettingSource::command_line, "--" + key};
  return parse_settings(merge_setting_sources(raw_settings, environment,
                                              directory.write_file("server.toml", config)));
}

std::string read_password_from_bytes(const std::string& bytes) {
  const test::TemporaryDirectory directory;
  return read_password(
      load_test_settings({{"password_file", directory.write_file("secret", bytes)}}));
}

std::string make_long_dotted_key() {
  std::string key = "a";
  while (key.size() < max_config_file_bytes - 10) key += ".a";
  return key;
}

std::string read_repository_file(const std::string& name) {
  return read_file(std::filesystem::path(FIVEFOLD_SOURCE_DIR) / name, 1 << 20);
}

}  // namespace

TEST_CASE("Unset settings have their default values") {
  const ServerSettings settings = load_test_settings({});
  CHECK(net::to_string(net::SocketAddress{settings.bind_address, settings.port}) == "[::]:27555");
  CHECK(settings.name == "Fivefold");
  CHECK(settings.max_player_count == 16);
  CHECK(settings.mode == "survival");
  CHECK(settings.warmup_seconds == 15);
  CHECK(settings.practice == simulation::PracticeConfig{});
  CHECK(settings.identity_file.parent_path() == settings.data_directory);
  CHECK(read_password(settings).empty());
  CHECK_FALSE(settings.seed);
  CHECK_FALSE(settings.http_address);
}

TEST_CASE("An option overrides an environment variable, which overrides the config file") {
  const Environment environment{{"FIVEFOLD_MAX_PLAYERS", "8"}};
  CHECK(
      load_test_settings({{"max_players", "2"}}, environment, "max_players = 4").max_player_count ==
      2);
  CHECK(load_test_settings({}, environment, "max_players = 4").max_player_count == 8);
  CHECK(
      load_test_settings({}, {{"FIVEFOLD_MAX_PLAYERS", ""}}, "max_players = 4").max_player_count ==
      4);
  CHECK_FALSE(load_test_settings({}, {{"FIVEFOLD_INVULNERABLE", "false"}}, "invulnerable = true")
                  .practice.is_invulnerable);
}

TEST_CASE("merge_setting_sources reads every setting from the environment or the config file") {
  const test::TemporaryDirectory directory;
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    const std::string key(setting.key);
    const auto config = directory.write_file("server.toml", key + " = 'from the file'");
    CHECK(merge_setting_sources({}, {{setting.get_environment_variable_name(), "set"}}, "")
              .at(key)
              .text == "set");
    CHECK(merge_setting_sources({}, {{"FIVEFOLD_CONFIG", config}}, "").at(key).text ==
          "from the file");
  }
}

TEST_CASE("Relative paths in a config file are resolved against the file's directory") {
  const test::TemporaryDirectory directory;
  const auto config =
      directory.write_file("server.toml", "rules = 'a.toml'\nmap = 'b.tmx'\ndata_dir = '/c'");
  const ServerSettings settings = parse_settings(merge_setting_sources({}, {}, config));
  CHECK(settings.rules_file == directory.get_path() / "a.toml");
  CHECK(settings.map == directory.get_path() / "b.tmx");
  CHECK(settings.data_directory == "/c");
  CHECK(load_test_settings({}, {}, "map = 'caldera'").map == "caldera");
}

TEST_CASE(
    "Settings parse despite a byte-order mark and CRLF in the config file, and CR in an "
    "environment variable") {
  const ServerSettings settings = load_test_settings(
      {}, {{"FIVEFOLD_MAP", "caldera\r"}}, "\xEF\xBB\xBFname = \"Café\"\r\nwarmup = 2.5\r\n");
  CHECK(settings.name == "Café");
  CHECK(settings.warmup_seconds == 2.5);
  CHECK(settings.map == "caldera");
}

TEST_CASE("An invalid config file is rejected with a message that identifies the error") {
  const auto [config, expected_message] = GENERATE(table<std::string, std::string>({
      {"\nmax_player = 3", "server.toml:2: unknown key 'max_player'; did you mean 'max_players'?"},
      {"max-players = 3", "did you mean 'max_players'?"},
      {"[server]\nport = 1", "server.toml:1: expected top-level keys only, got the table 'server'"},
      {"port = 70000", "server.toml:1: port: expected an integer from 0 to 65535, got '70000'"},
      {"port = [1]", "port: expected a number, got array"},
      {"warmup = nan", "warmup: expected a number of seconds from 0 to 600, got 'nan'"},
      {"password = 0x10", "password: expected a string in double quotes, got integer"},
      {"invulnerable = 'maybe'", "expected a boolean (true or false), got 'maybe'"},
      {"name = Bare", "server.toml:1: the value is not valid"},
      {"name = “Curly”", "server.toml:1: the line contains curly quotes"},
      {"FIVEFOLD_PORT=1", "use the key 'port'"},
      {R"(rules = "mods\new.toml")", "expected a path with forward slashes"},
      {"data_dir = '~/fivefold'", "expected an absolute path"},
      {"[" + make_long_dotted_key() + "]", "server.toml:1: nested too deeply"},
      {"port = 1\nport = 2", "server.toml:2: "},
      {"name = 'Caf\xE9'", "UTF-8"},
      {"\xFF\xFEp\0o\0"s, "UTF-16"},
      {std::string(max_config_file_bytes + 1, '#'), "limit of 16384 bytes"},
      {"port = " + std::string(9000, '['), "server.toml:1: "},
  }));
  CHECK_THROWS_WITH(load_test_settings({}, {}, config), contains_text(expected_message));
}

TEST_CASE("The error for a malformed password value does not include the password") {
  const std::string password = GENERATE("trustno1", "99999999999999999999999", R"("tru\stno1")");
  CHECK_THROWS_WITH(load_test_settings({}, {}, "password = " + password),
                    !contains_text("'trus") && !contains_text("99999999") && !contains_text("\\s"));
}

TEST_CASE("A path may begin with ~ if a directory with that name exists") {
  const test::TemporaryDirectory directory;
  create_directory(directory.get_path() / "~");
  const auto config = directory.write_file("server.toml", "data_dir = '~/data'");
  CHECK(parse_settings(merge_setting_sources({}, {}, config)).data_directory ==
        directory.get_path() / "~/data");
}

TEST_CASE("An invalid environment variable is rejected with its name") {
  const auto [variable, text] = GENERATE(table<std::string, std::string>({
      {"FIVEFOLD_PORT", "-1"},
      {"FIVEFOLD_PORT", "80x"},
      {"FIVEFOLD_BIND", "::1::"},
      {"FIVEFOLD_ACCESS", "friends"},
      {"FIVEFOLD_PUBLIC_ADDRESS", "http://a"},
      {"FIVEFOLD_PASSWORD", "   "},
      {"FIVEFOLD_PASSWORD", "\"\""},
      {"FIVEFOLD_BIND", "1.2.3"},
      {"FIVEFOLD_MAX_PLAYERS", "0"},
      {"FIVEFOLD_MAX_PLAYERS", "17"},
      {"FIVEFOLD_WARMUP", "1,5"},
      {"FIVEFOLD_START_AT", "inf"},
      {"FIVEFOLD_SEED", "18446744073709551616"},
      {"FIVEFOLD_HOLD_ENEMIES", "1000000"},
      {"FIVEFOLD_HTTP", "9100"},
      {"FIVEFOLD_HTTP", ":9100"},
      {"FIVEFOLD_LOG_FORMAT", "xml"},
      {"FIVEFOLD_NAME", std::string(49, 'n')},
      {"FIVEFOLD_PASSWORD", std::string(257, 'p')},
  }));
  CHECK_THROWS_WITH(load_test_settings({}, {{variable, text}}), contains_text(variable + ": "));
}

TEST_CASE(
    "A config file with one corrupted byte either parses or throws a UserError that names the "
    "file") {
  const std::string valid_config =
      "name = \"A\"\nport = 1\nwarmup = 1.5\nsolo = true\nhttp = 'a:1'\n";
  Random random(7);
  int rejected_count = 0;
  for (int iteration = 0; iteration < 500; ++iteration) {
    std::string config = valid_config;
    config[random.next_int(0, std::ssize(valid_config) - 1)] =
        static_cast<char>(random.next_int(0, 255));
    try {
      load_test_settings({}, {}, config);
    } catch (const UserError& error) {
      CHECK_THAT(error.what(), contains_text("server.toml"));
      ++rejected_count;
    }
  }
  CHECK(rejected_count > 250);
}

TEST_CASE("A misspelled environment variable produces a warning with a suggestion") {
  const auto warnings =
      collect_environment_warnings({{"FIVEFOLD_PASWORD", "x"}, {"FIVEFOLD_PORT", "1"}, {"A", ""}});
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], contains_text("did you mean 'FIVEFOLD_PASSWORD'?"));
}

TEST_CASE("A quoted environment variable produces a warning that omits its value") {
  CHECK(collect_environment_warnings(
            {{"FIVEFOLD_PASSWORD", "\"secret\"\r"}, {"FIVEFOLD_NAME", "'Tis"}}) ==
        std::vector{"the quotes around the value of FIVEFOLD_PASSWORD are part of the value"s});
}

TEST_CASE("Kubernetes service links are ignored, with one warning") {
  const Environment environment{{"FIVEFOLD_PORT", "udp://10.0.0.5:4000"},
                                {"FIVEFOLD_PORT_4000_UDP_ADDR", "10.0.0.5"},
                                {"FIVEFOLD_SERVICE_HOST", "10.0.0.5"},
                                {"FIVEFOLD_PORT_MAPPING", "true"}};
  const ServerSettings settings = load_test_settings({}, environment);
  CHECK(settings.port == net::default_port);
  CHECK(settings.should_map_port);
  CHECK(
      collect_environment_warnings(environment) ==
      std::vector{
          "ignoring the Kubernetes service links FIVEFOLD_PORT, FIVEFOLD_PORT_4000_UDP_ADDR, FIVEFOLD_SERVICE_HOST"s});
}

TEST_CASE("An empty password variable is unset, also in an env file with CRLF line endings") {
  CHECK(load_test_settings({}, {{"FIVEFOLD_PASSWORD", GENERATE("", "\r")}}, "password = 'kept'")
            .password == "kept");
}

TEST_CASE("read_password ignores a byte-order mark and trailing newlines") {
  CHECK(read_password_from_bytes(GENERATE("open sesame", "open sesame\n",
                                          "\xEF\xBB\xBFopen sesame\r\n\r\n")) == "open sesame");
}

TEST_CASE("read_password rejects an empty, multi-line or UTF-16 password file") {
  CHECK_THROWS_WITH(read_password_from_bytes("\n"), contains_text("is empty"));
  CHECK_THROWS_WITH(read_password_from_bytes("one\ntwo"), contains_text("one line"));
  CHECK_THROWS_WITH(read_password_from_bytes("\xFF\xFEp\0w\0"s), contains_text("UTF-8"));
}

TEST_CASE("Source precedence selects between password and password_file") {
  const test::TemporaryDirectory directory;
  const std::string file = directory.write_file("secret", "from-file");
  CHECK(read_password(load_test_settings({{"password", "inline"}},
                                         {{"FIVEFOLD_PASSWORD_FILE", file}})) == "inline");
  CHECK(read_password(load_test_settings({{"password_file", file}},
                                         {{"FIVEFOLD_PASSWORD", "inline"}})) == "from-file");
  CHECK_THROWS_WITH(load_test_settings({{"password", "inline"}, {"password_file", file}}),
                    contains_text("remove one"));
}

TEST_CASE("The solo setting overrides bind, http, max_players and warmup") {
  const ServerSettings settings = load_test_settings(
      {{"solo", "true"}, {"bind", "0.0.0.0"}, {"http", "0.0.0.0:9100"}, {"max_players", "4"}});
  CHECK(settings.bind_address == net::loopback_ip);
  CHECK_FALSE(settings.http_address);
  CHECK(settings.max_player_count == 1);
  CHECK(settings.warmup_seconds == 0);
}

TEST_CASE("docs/hosting.md lists every setting and admin command as declared") {
  const std::string guide = read_repository_file("docs/hosting.md");
  const auto format_inline_code = [](std::string_view text) {
    return text.empty() ? "" : std::format("`{}` ", text);
  };
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    const std::string row = std::format("| `{}{}{}` | {}| {} |", setting.get_option_name(),
                                        setting.placeholder.empty() ? "" : " ", setting.placeholder,
                                        format_inline_code(setting.default_value), setting.help);
    CHECK_THAT(guide, contains_text(row));
  }
  CHECK_THAT(guide, contains_text(format_command_help()));
}

TEST_CASE("Deployment files and documentation publish the game port as UDP") {
  CHECK_THAT(read_repository_file("docker/Dockerfile"), contains_text("EXPOSE 27555/udp"));
  CHECK_THAT(read_repository_file("docker/compose.yaml"), contains_text("27555}/udp"));
  CHECK_THAT(read_repository_file("docker/agones/fleet.yaml"), contains_text("protocol: UDP"));
  CHECK_THAT(read_repository_file("docs/hosting.md"), contains_text("-p 27555:27555/udp"));
  CHECK_THAT(read_repository_file("README.md"), contains_text("27555/udp"));
}
