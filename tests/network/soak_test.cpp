// Soak tests: a full server plays several runs over a severely impaired link.
#include <algorithm>
#include <cstdio>
#include <format>
#include <print>

#include <malloc.h>

#include "shared/bot_ai/bot_controller.hpp"
#include "tests/network/network_scenarios.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

struct SoakTestBot {
  TestClient* client = nullptr;
  bot::BotController controller;
  SingleAttemptCardPicker picker;
  std::vector<DefinitionIndex> received_phases;
};

void record_phase_changes(std::span<const GameEvent> events, std::vector<DefinitionIndex>& phases) {
  for (const GameEvent& event : events) {
    if (event.kind == EventKind::phase_changed) phases.push_back(event.definition_index);
  }
}

class SoakTestFixture {
 public:
  explicit SoakTestFixture(std::unique_ptr<TestNetwork> network)
      : fixture_({.rules = many_picks_rules + "progression.first_level = 100",
                  .arena = make_empty_arena(12000)},
                 {}, std::move(network)) {
    fixture_.network->impairments = make_severe_impairments();
    for (int slot = 0; slot < max_player_count; ++slot) {
      TestClient& client =
          fixture_.add_client(fixture_.make_join_options(std::format("Bot {}", slot)));
      bots_.push_back({&client, {bot::BotSkill::good, navmesh_cache_}});
    }
    REQUIRE(fixture_.run_until([&] {
      return std::ranges::all_of(fixture_.clients, &TestClient::is_spawned_and_connected);
    }));
    fixture_.run_for(3s);
    fixture_.on_frame = [this] { update_bots(); };
    fixture_.on_tick = [this] {
      record_phase_changes(fixture_.server.get_simulation().get_events(), server_phases_);
    };
  }

  /// Plays for `duration`, checks that every pick and phase change was delivered, and starts the
  /// next run.
  void play_run(Duration duration) {
    should_pick_cards_ = true;
    for (const Time end_time = fixture_.get_time() + duration; fixture_.get_time() < end_time;
         fixture_.run_for(5s)) {
      level_up_team(fixture_);
    }
    should_pick_cards_ = false;
    CHECK(fixture_.run_until([&] {
      return std::ranges::all_of(bots_, [&](const SoakTestBot& soak_bot) {
        return get_server_player(fixture_, *soak_bot.client).used_pick_count ==
               soak_bot.picker.pick_count;
      });
    }));

    fixture_.server.get_simulation().abort_run();
    fixture_.run_for(5s);
    REQUIRE(server_phases_.size() >= 3);
    for (SoakTestBot& soak_bot : bots_) {
      CHECK(soak_bot.picker.pick_count > 0);
      CHECK(soak_bot.received_phases == server_phases_);
      CHECK(soak_bot.client->is_spawned_and_connected());
      CHECK(soak_bot.client->session.get_statistics().outage_count == 0);
      soak_bot.picker = {};
      soak_bot.received_phases.clear();
    }
    server_phases_.clear();
  }

 private:
  void update_bots() {
    ++frame_count_;
    for (SoakTestBot& soak_bot : bots_) {
      TestClient& client = *soak_bot.client;
      record_phase_changes(client.get_frame().events, soak_bot.received_phases);
      if (should_pick_cards_) soak_bot.picker.pick_offered_card(client);
      // Use only the bot's input state: its card picks are retried, which would mask a lost pick.
      if (frame_count_ % soak_bot.controller.get_decision_interval_ticks() == 0) {
        client.input_state = soak_bot.controller.compute_decision(client.get_frame()).input_state;
      }
    }
  }

  ClientServerFixture fixture_;
  bot::NavmeshCache navmesh_cache_;
  int frame_count_ = 0;
  std::vector<SoakTestBot> bots_;
  std::vector<DefinitionIndex> server_phases_;
  bool should_pick_cards_ = false;
};

}  // namespace

TEST_CASE("16 bots lose no connection, pick or phase change over a severely impaired link") {
  const auto make_network = GENERATE(&make_memory_network, &make_socket_network);
  SoakTestFixture fixture(make_network(1));
  for (int run = 0; run < 2; ++run) fixture.play_run(15s);
}

TEST_CASE("Heap usage stays bounded while 16 bots play for an hour over a severely impaired link",
          "[.soak]") {
  std::unique_ptr<TestNetwork> network;
  SECTION("in-memory transport") { network = make_memory_network(1); }
  SECTION("UDP sockets") { network = make_socket_network(1); }
  SoakTestFixture fixture(std::move(network));
  std::vector<std::size_t> heap_sizes;
  for (int run = 0; run < 12; ++run) {
    fixture.play_run(5min);
    heap_sizes.push_back(mallinfo2().uordblks + mallinfo2().hblkhd);
    std::println("run {}: {} kB of heap", run + 1, heap_sizes.back() / 1000);
    std::fflush(stdout);
  }
  // Buffers retain their peak capacity, which most reach within the first three runs.
  CHECK(heap_sizes.back() < heap_sizes[2] + heap_sizes[2] / 10);
}

TEST_CASE("A client that moves, aims and fires sends at most 40 kbit/s of UDP payload") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  fixture.network->impairments =
      GENERATE(LinkImpairments{.round_trip_time = 100ms}, make_severe_impairments());
  TestClient& ana = fixture.join_match("Ana");
  Random random(1);
  fixture.on_frame = [&] {
    ana.input_state = {.movement = random.next_direction(),
                       .aim_offset = random.next_point_in_disc(2000),
                       .buttons = {.fire = true}};
  };
  fixture.run_for(2s);
  const auto initial_received_bytes = fixture.server.get_counters().traffic.received_bytes;
  float sent_bits = 0;
  for (int second = 0; second < 20; ++second) {
    fixture.run_for(1s);
    sent_bits += ana.session.get_statistics().upstream_bps;
  }
  CHECK(sent_bits / 20 <= 40'000);
  CHECK(8.0 * (fixture.server.get_counters().traffic.received_bytes - initial_received_bytes) ==
        Approx(sent_bits).epsilon(0.2));
}

}  // namespace fivefold::test
