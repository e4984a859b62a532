#include <string>
#include <vector>

#include "server/admin/admin_commands.hpp"
#include "server/app/dedicated_server.hpp"
#include "server/app/subcommands.hpp"
#include "server/port_mapping/port_mapper.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/platform/command_line.hpp"
#include "shared/platform/server_platform.hpp"

namespace fivefold::server {
namespace {

void add_setting_options(CLI::App& app) {
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    const std::string help(setting.help);
    CLI::Option* option = setting.type == SettingType::flag
                              ? app.add_flag(setting.get_option_name(), help)
                              : app.add_option(setting.get_option_name(), CLI::callback_t{}, help)
                                    ->type_name(std::string(setting.placeholder))
                                    ->default_str(std::string(setting.default_value));
    option->take_last()->group("Settings");
  }
}

RawSettings collect_command_line_settings(const CLI::App& app) {
  RawSettings raw_settings;
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    const auto& values = app.get_option(setting.get_option_name())->results();
    if (values.empty()) continue;
    raw_settings.emplace(setting.key, RawSetting{values.back(), SettingSource::command_line,
                                                 setting.get_option_name()});
  }
  return raw_settings;
}

/// Replaces CLI11's check, which offers no suggestion and would print the value of a misspelled
/// password option.
void reject_unknown_arguments(const CLI::App& app) {
  std::vector<std::string> unknown_arguments = app.remaining(true);
  std::erase(unknown_arguments, "--");
  if (unknown_arguments.empty()) return;
  const std::string argument =
      unknown_arguments.front().substr(0, unknown_arguments.front().find('='));
  if (!argument.starts_with('-'))
    throw UserError("unknown subcommand or argument '{}'", argument).with_hint("see --help");
  std::vector<std::string> known_options{"--config", "--help", "--version"};
  for (const SettingDescriptor& setting : get_setting_descriptors())
    known_options.push_back(setting.get_option_name());
  throw UserError("unknown option '{}'", argument)
      .with_hint("{}", format_suggestion(argument, known_options));
}

int run_command_line(int argc, const char* const* argv) {
  initialize_server_process();
  CLI::App app("Fivefold's dedicated server", "fivefold-server");
  app.fallthrough()->allow_extras()->require_subcommand(0, 1);
  app.footer(
      "Each setting is also an environment variable (FIVEFOLD_MAX_PLAYERS=8) and a key of the\n"
      "config file (max_players = 8). Options override variables, which override the file.");
  std::string config_file;
  app.add_option("--config", config_file, "A TOML file of settings")->type_name("FILE");
  // Hidden from --help: the client passes it to the server of a solo or hosted game.
  bool has_parent_client = false;
  app.add_flag("--report-to-parent", has_parent_client)->group("");
  add_setting_options(app);

  std::string address;
  CommandArguments command;
  auto* check_subcommand =
      app.add_subcommand("check", "Validates the settings, rules and map without opening a port");
  auto* query_subcommand =
      app.add_subcommand("query", "Queries a server's status and prints it as JSON");
  query_subcommand->add_option("address", address, "HOST[:PORT], or an invite")->required();
  auto* mapper_subcommand = app.add_subcommand(port_mapper_subcommand)->group("");
  mapper_subcommand->add_option("address", address)->required();
  auto* ctl_subcommand =
      app.add_subcommand("ctl", "Runs an admin command on the server that uses --data-dir");
  ctl_subcommand->footer(format_command_help())
      ->add_option("command", command, "One of the commands listed below")
      ->required();
  auto* health_subcommand =
      app.add_subcommand("health", "Exits with 1 unless the server that uses --data-dir responds");
  if (!parse_command_line(app, argc, argv)) return 0;
  reject_unknown_arguments(app);

  if (*query_subcommand) return run_query_subcommand(address);
  if (*mapper_subcommand) {
    const net::HostAndPort server_address = net::parse_host_and_port(address);
    run_port_mapper_process({net::parse_ip(server_address.host).value(), server_address.port});
    return 0;
  }
  try {
    const Environment environment = get_environment_variables();
    const RawSettings raw_settings =
        merge_setting_sources(collect_command_line_settings(app), environment, config_file);
    if (*check_subcommand) return run_check_subcommand(raw_settings, environment);
    if (*ctl_subcommand) return run_ctl_subcommand(raw_settings, command);
    if (*health_subcommand) return run_health_subcommand(raw_settings);
    ServerSettings settings = parse_settings(raw_settings);
    settings.has_parent_client = has_parent_client;
    run_dedicated_server(settings, environment);
    return 0;
  } catch (const UserError& error) {
    if (has_parent_client) {
      send_report_to_parent(protocol::encode_report(
          protocol::StartupFailure{std::string(error.get_cause()), std::string(error.get_hint())}));
    }
    throw;
  }
}

}  // namespace
}  // namespace fivefold::server

int main(int argc, char** argv) {
  return fivefold::run_program("fivefold-server",
                               [&] { return fivefold::server::run_command_line(argc, argv); });
}
