#include "server/app/dedicated_server.hpp"

#include <cstdlib>
#include <format>
#include <optional>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>

#include "server/admin/admin_commands.hpp"
#include "server/admin/admin_console.hpp"
#include "server/admin/admin_socket.hpp"
#include "server/admin/match_loader.hpp"
#include "server/monitoring/agones.hpp"
#include "server/monitoring/async_writer.hpp"
#include "server/monitoring/logging.hpp"
#include "server/monitoring/monitoring_server.hpp"
#include "server/session/server_loop.hpp"
#include "server/storage/database_recovery.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/platform/file_update.hpp"
#include "shared/platform/platform.hpp"
#include "shared/platform/program_entry.hpp"

namespace fivefold::server {
namespace {

/// Returns the Agones sidecar's port if AGONES_SDK_HTTP_PORT is set. Throws a UserError if its
/// value is not a port number.
std::optional<std::uint16_t> find_agones_port(const Environment& environment) {
  const auto it = environment.find("AGONES_SDK_HTTP_PORT");
  if (it == environment.end() || it->second.empty()) return std::nullopt;
  return parse_port_setting({.text = it->second, .source_location = it->first});
}

class DedicatedServer {
 public:
  DedicatedServer(const ServerSettings& settings, std::string password, HostedMatch hosted_match,
                  const AsyncWriter& log_writer)
      : log_writer_(log_writer),
        identity_(net::Identity::load_or_create(settings.identity_file)),
        storage_warning_(settings.is_solo ? rename_database_if_damaged(settings.data_directory /
                                                                       database_file_name)
                                          : ""),
        database_(settings.data_directory / database_file_name),
        transport_(net::open_server_transport({settings.bind_address, settings.port},
                                              settings.access_mode == AccessMode::lan
                                                  ? net::Ipv6Sources::local_network
                                                  : net::Ipv6Sources::any)),
        invite_manager_(settings, identity_.public_key, password, transport_->get_address()),
        server_(*transport_, make_server_options(settings, std::move(password)),
                std::move(hosted_match)),
        match_manager_(server_, database_, settings) {
    publish_metrics(Clock::now());
    // A solo server has no admin socket, so `ctl` cannot select it instead of a dedicated server
    // that shares the data directory.
    if (!settings.is_solo) admin_socket_.emplace(settings.data_directory, transport_->get_port());
    if (settings.http_address) monitoring_server_.emplace(*settings.http_address, metrics_);
    if (!settings.ready_file.empty()) {
      write_file_atomically(settings.ready_file, std::format("{}\n", transport_->get_port()));
    }
  }

  void run_until_stopped(const std::vector<std::string>& match_warnings,
                         std::optional<std::uint16_t> agones_port) {
    log_connection_instructions();
    match_manager_.handle_match_loaded(match_warnings);
    if (agones_port) agones_reporter_.emplace(*agones_port, metrics_);
    ServerLoop(server_, *transport_, [this](Duration duration) {
      tick_durations_.record_duration(duration);
    }).run_until_stopped([this](Time now) { update_services(now); });
    admin_socket_.reset();
    database_.finish_writes();
    invite_manager_.remove_port_mapping();
  }

 private:
  GameServerOptions make_server_options(const ServerSettings& settings, std::string password) {
    return {.name = settings.name,
            .access = {std::move(password), invite_manager_.get_token(),
                       settings.access_mode == AccessMode::invite},
            .identity = identity_,
            .find_ban_reason = [this](const net::CryptoKey& key,
                                      net::IpAddress ip) -> std::optional<std::string> {
              const Ban* ban =
                  database_.find_ban(net::to_hex(key), net::format_subscriber_prefix(ip));
              // Solo matches ignore bans, so that banning 127.0.0.1 in a hosted match does not
              // block solo play.
              if (ban == nullptr || match_manager_.get_settings().is_solo) return std::nullopt;
              return ban->reason;
            },
            .on_run_finished =
                [this](const MatchResults& results) { match_manager_.record_results(results); }};
  }

  void log_connection_instructions() const {
    const ServerSettings& settings = match_manager_.get_settings();
    const std::uint16_t port = transport_->get_port();
    const char* requirement = settings.access_mode == AccessMode::invite
                                  ? "for holders of the invite"
                                  : "without a password";
    spdlog::info("Fivefold {} is serving '{}' on {}, {}", get_version(), settings.name,
                 format_listen_address({settings.bind_address, port}),
                 server_.get_status().has_password ? "with a password" : requirement);
    if (settings.access_mode != AccessMode::invite || server_.get_status().has_password) {
      spdlog::info("Join with: fivefold --connect {}",
                   settings.bind_address.is_unspecified()
                       ? std::format("localhost:{} (from another machine, replace localhost with "
                                     "this machine's address)",
                                     port)
                       : net::to_string(transport_->get_address()));
    }
    if (!settings.is_solo) {
      spdlog::info(
          "The admin command 'invite' prints a link for players{}",
          settings.should_map_port
              ? ""
              : std::format("; from outside the LAN, forward UDP port {} or use --port-mapping",
                            port));
    }
    spdlog::info("The server's key fingerprint is {}; the data directory is {}",
                 net::format_fingerprint(identity_.public_key), settings.data_directory.string());
    if (monitoring_server_) {
      spdlog::info("Serving /healthz and /metrics on http://{}",
                   net::to_string(net::HostAndPort{settings.http_address->host,
                                                   monitoring_server_->get_port()}));
    }
  }

  void update_services(Time now) {
    // Under load the loop iterates for every datagram, so limit the polling below to about 10 Hz.
    if (now < next_service_time_) return;
    next_service_time_ = now + std::chrono::milliseconds(90);

    const CommandDispatcher dispatch_command = [this](const CommandArguments& command_line,
                                                      const ResponseCallback& send_response) {
      execute_command({server_, database_, match_manager_, invite_manager_}, command_line,
                      send_response);
    };
    if (admin_socket_) admin_socket_->poll_commands(now, dispatch_command);
    console_.poll_commands(dispatch_command);
    database_.poll_completions(now);
    match_manager_.update_match_lifecycle();
    invite_manager_.update_port_mapping(now);
    report_to_parent(now);
    publish_metrics(now);
    if (agones_reporter_ && agones_reporter_->is_shutdown_accepted()) server_.begin_shutdown();
  }

  void report_to_parent(Time now) {
    if (!match_manager_.get_settings().has_parent_client || now < next_report_time_) return;
    next_report_time_ = now + std::chrono::milliseconds(500);
    protocol::HostingStatus status = invite_manager_.get_status();
    status.storage_warning = storage_warning_;
    if (std::exchange(reported_status_, status) != status)
      send_report_to_parent(protocol::encode_report(status));
  }

  void publish_metrics(Time now) {
    metrics_.publish_metrics({now, server_.get_status(), server_.get_players(),
                              server_.get_counters(), tick_durations_,
                              log_writer_.get_dropped_count()});
  }

  const AsyncWriter& log_writer_;
  net::Identity identity_;
  std::string storage_warning_;  ///< For the player; empty unless a damaged database was renamed.
  AsyncDatabase database_;
  std::unique_ptr<net::UdpTransport> transport_;
  InviteManager invite_manager_;
  GameServer server_;
  MatchManager match_manager_;
  AdminConsole console_;
  TickDurationHistogram tick_durations_;
  SharedServerMetrics metrics_;
  std::optional<AdminSocket> admin_socket_;
  std::optional<MonitoringServer> monitoring_server_;
  std::optional<AgonesReporter> agones_reporter_;
  Time next_service_time_{};
  Time next_report_time_{};
  protocol::HostingStatus reported_status_;
};

/// Forces exit after at most 800 ms. Database writes have finished by then, so an unresponsive
/// Agones sidecar or a navmesh build in progress must not delay the exit.
void start_exit_watchdog(std::shared_ptr<AsyncWriter> log_writer) {
  std::thread([log_writer = std::move(log_writer)] {
    std::this_thread::sleep_for(std::chrono::milliseconds(700));
    log_writer->flush_messages(std::chrono::milliseconds(100));
    std::_Exit(0);
  }).detach();
}

}  // namespace

void run_dedicated_server(const ServerSettings& settings, const Environment& environment) {
  install_stop_signal_handlers();
  const ServerLog log(settings.log_format);
  const auto agones_port = settings.is_solo ? std::nullopt : find_agones_port(environment);
  std::string password = read_password(settings);
  LoadedMatch loaded_match = load_match(settings);
  prepare_data_directory(settings.data_directory);
  DedicatedServer server(settings, std::move(password), std::move(loaded_match.hosted_match),
                         *log.get_writer());

  for (const std::string& warning : collect_environment_warnings(environment))
    spdlog::warn("{}", warning);
  server.run_until_stopped(loaded_match.warnings, agones_port);
  spdlog::info("Stopped");
  start_exit_watchdog(log.get_writer());
}

}  // namespace fivefold::server
