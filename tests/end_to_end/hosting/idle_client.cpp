#include "tests/end_to_end/hosting/idle_client.hpp"

#include "tests/support/network/test_identity.hpp"

namespace fivefold::test {

IdleClient::IdleClient(const std::string& address, const std::string& name,
                       const std::string& password)
    : thread_([=, this](const std::stop_token& stop_token) {
        ServerConnection connection({address, name, password, make_test_identity(name)});
        while (!stop_token.stop_requested()) {
          connection.update_connection(Clock::now());
          process_messages(connection);
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
      }) {}

void IdleClient::process_messages(ServerConnection& connection) {
  const std::scoped_lock lock(mutex_);
  if (connection.get_join_count() > state_.join_count) {
    state_.join_count = connection.get_join_count();
    state_.map = connection.get_joined_match()->description.map;
    connection.send_message(PlayerCommand{command::SetReady{}});
  }
  state_.chat_messages.append_range(connection.take_chat_messages());
  if (const auto match_results = connection.take_match_results())
    state_.match_results.push_back(*match_results);
  if (connection.get_state() == ConnectionState::ended) state_.error = connection.get_error();
}

IdleClient::IdleClientState IdleClient::get_state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

bool IdleClient::wait_for_join() const {
  wait_until([&] { return get_state().join_count > 0 || get_state().error; });
  return get_state().join_count > 0;
}

ConnectionError IdleClient::wait_for_error() const {
  wait_until([&] { return get_state().error.has_value(); });
  return get_state().error.value();
}

ServerProcessOptions make_short_run_options(const TemporaryDirectory& directory) {
  const auto rules_file = directory.write_file("short_run.toml", R"(
    match = { corpse_time = 0.2, results_time = 0.2, transition_time = 0.1, spawn_safety = 0 }
    player.stats.max_health = 1
  )");
  const auto map_file = directory.write_file("small.tmx", R"(
    <map orientation="orthogonal" width="16" height="16" tilewidth="100" tileheight="100">
      <objectgroup>
        <object id="1" type="player_start" x="800" y="800"><point/></object>
        <object id="2" type="spawner" x="400" y="800"><point/></object>
        <object id="3" type="boss_gate" x="800" y="400"><point/></object>
      </objectgroup>
    </map>)");
  return {.arguments = {"--warmup", "0", "--seed", "1", "--rules", rules_file, "--map", map_file},
          .data_directory = directory.get_path() / "data"};
}

}  // namespace fivefold::test
