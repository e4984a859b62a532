// The `snapshot` subcommand: bandwidth, CPU time and horde position error for one client in a
// four-player match.
#include <format>
#include <fstream>
#include <print>

#include "client/prediction/frame_builder.hpp"
#include "server/replication/snapshot_builder.hpp"
#include "server/replication/snapshot_sender.hpp"
#include "shared/core/error.hpp"
#include "tests/bench/benchmark_scenario.hpp"
#include "tests/bench/position_error_tracker.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/bench/zstd_encoders.hpp"
#include "tests/support/link/simulated_link.hpp"

namespace fivefold::bench {
namespace {

struct SnapshotBenchmarkOptions {
  int visible_enemy_count = 2000;
  double rtt_ms = 100;
  double loss_fraction = 0;
  double duration_seconds = 40;
  std::string trace_path;
};

constexpr int player_count = 4;
constexpr PlayerId viewer_id = 0;
constexpr Tick warmup_ticks = 30 * ticks_per_second;

/// Keeps about `target_count` enemies in the interest area by spawning enemies just outside it.
class VisibleEnemySpawner {
 public:
  VisibleEnemySpawner(int target_count, std::uint64_t seed)
      : target_count_(target_count), random_(seed) {}

  /// Spawns enemies as needed and returns the number in the interest area.
  int replenish_enemies(simulation::SimulationState& state) {
    if (enemy_kinds_.empty()) {
      for (const auto& enemy : state.enemies.records) enemy_kinds_.push_back(enemy.kind);
    }
    const Rect interest_area = compute_interest_area(state, viewer_id);
    const Rect spawn_area = interest_area.expand_by(400);
    int visible_count = 0;
    int nearby_count = 0;
    state.enemies.crowd.for_each_agent_in(spawn_area, [&](EnemySlot /*slot*/, Vec2 position) {
      ++nearby_count;
      visible_count += interest_area.contains(position) ? 1 : 0;
    });
    spawn_limit_offset_ = std::clamp(spawn_limit_offset_ + (target_count_ - visible_count) / 400.0,
                                     -0.5 * target_count_, 2.0 * target_count_);

    for (int remaining_attempts = 1 + target_count_ / 25;
         remaining_attempts > 0 && nearby_count < target_count_ + spawn_limit_offset_;
         --remaining_attempts) {
      const Vec2 position = random_.next_point_in_rect(spawn_area);
      if (interest_area.expand_by(100).contains(position) ||
          state.context.arena.is_blocked(position, horde_agent_radius) ||
          state.enemies.crowd.size() + 1000 > max_enemy_slot_count) {
        continue;
      }
      const auto multipliers = simulation::compute_stat_multipliers(
          state.context.rules.horde, state.match_flow.match.elapsed_ticks);
      state.enemies.spawn_enemy(state.context,
                                {random_.choose_item(enemy_kinds_), position, multipliers});
      ++nearby_count;
    }
    return visible_count;
  }

 private:
  int target_count_;
  Random random_;
  std::vector<DefinitionIndex> enemy_kinds_;  ///< Enemy kinds of the scenario's initial horde.
  /// Spawning stops when the spawn area holds `target_count_` plus this many enemies. An integral
  /// controller adjusts it so that the visible count approaches `target_count_`.
  double spawn_limit_offset_ = 0;
};

struct SnapshotBenchmarkTotals {
  double visible_enemy_ticks = 0;  ///< Visible enemy count, summed over ticks.
  double delay_ticks = 0;          ///< Server tick minus render tick, summed over ticks.
  double horde_bytes = 0;
  double position_delta_bytes = 0;  ///< Reported as "baseline_bits_per_enemy_second".
  double dead_reckoning_bytes = 0;  ///< Reported as "matched_baseline_bits_per_enemy_second".
  double snapshot_build_seconds = 0;
  double encode_seconds = 0;
  double decode_seconds = 0;
  double frame_build_seconds = 0;
};

template <class Function>
void accumulate_cpu_time(double& total_seconds, Function function) {
  const double start_time = get_cpu_seconds();
  function();
  total_seconds += get_cpu_seconds() - start_time;
}

/// Returns the age, in updates, of the newest update that can have been acknowledged.
std::size_t compute_baseline_age(double rtt_ms, Tick update_interval_ticks) {
  return static_cast<std::size_t>(rtt_ms * ticks_per_second / (1000 * update_interval_ticks)) + 1;
}

test::LinkImpairments make_link_impairments(const SnapshotBenchmarkOptions& options) {
  return {.round_trip_time = std::chrono::microseconds(std::llround(options.rtt_ms * 1000)),
          .loss_probability = static_cast<float>(options.loss_fraction)};
}

/// Runs the scenario's first player through replication, client-side prediction and frame building.
class SnapshotTrial {
 public:
  SnapshotTrial(const simulation::MatchConfig& config, const SnapshotBenchmarkOptions& options)
      : scenario_(config, options.visible_enemy_count, player_count),
        spawner_(options.visible_enemy_count, config.seed),
        sender_(config.rules, 0, viewer_id),
        receiver_(config.rules, 0),
        frame_builder_(config.rules, config.arena, receiver_, frame_builder_stats_),
        downlink_(make_link_impairments(options), config.seed),
        uplink_(make_link_impairments(options), config.seed + 1),
        position_delta_encoder_(
            compute_baseline_age(options.rtt_ms, protocol::snapshot_interval_ticks)),
        dead_reckoning_encoder_(
            compute_baseline_age(options.rtt_ms, protocol::horde_interval_ticks)) {}

  /// Resets the measurements, then runs `tick_count` ticks.
  void run_ticks(Tick tick_count, std::ostream* trace) {
    totals_ = {};
    downlink_.bytes_sent = uplink_.bytes_sent = 0;
    error_tracker_.near_errors = error_tracker_.far_errors = error_tracker_.error_deltas = {};
    for (Tick tick = 0; tick < tick_count; ++tick) {
      step_server();
      send_snapshot(trace);
      build_client_frame();
    }
  }

  void print_results(Tick tick_count, double rtt_ms) const {
    const double seconds = to_seconds(tick_count);
    const double enemy_seconds = std::max(totals_.visible_enemy_ticks, 1.0) / ticks_per_second;
    const double us_per_snapshot_factor = 1e6 * protocol::snapshot_interval_ticks / tick_count;
    const auto compute_kbit_per_second = [&](const test::SimulatedLink& link) {
      return static_cast<double>(link.bytes_sent) * 8 / 1000 / seconds;
    };
    std::println(R"({{"visible": {:.0f}, "bits_per_enemy_second": {:.1f}, )"
                 R"("matched_baseline_bits_per_enemy_second": {:.1f}, )"
                 R"("baseline_bits_per_enemy_second": {:.1f}, "near_error_p99": {:.2f}, )"
                 R"("far_error_p99": {:.2f}, "wobble_p99": {:.2f}, "delay_ms": {:.1f}, )"
                 R"("down_kbit_s": {:.1f}, "up_kbit_s": {:.1f}, "observe_us": {:.1f}, )"
                 R"("encode_us": {:.1f}, "decode_us": {:.1f}, "view_us": {:.1f}}})",
                 totals_.visible_enemy_ticks / tick_count, totals_.horde_bytes * 8 / enemy_seconds,
                 totals_.dead_reckoning_bytes * 8 / enemy_seconds,
                 totals_.position_delta_bytes * 8 / enemy_seconds,
                 error_tracker_.near_errors.compute_p99(), error_tracker_.far_errors.compute_p99(),
                 error_tracker_.error_deltas.compute_p99(),
                 1000 * totals_.delay_ticks / tick_count / ticks_per_second - rtt_ms / 2,
                 compute_kbit_per_second(downlink_), compute_kbit_per_second(uplink_),
                 totals_.snapshot_build_seconds * us_per_snapshot_factor,
                 totals_.encode_seconds * us_per_snapshot_factor,
                 totals_.decode_seconds * us_per_snapshot_factor,
                 totals_.frame_build_seconds * 1e6 / tick_count);
  }

 private:
  simulation::SimulationState& get_state() { return scenario_.get_simulation().get_state(); }

  void step_server() {
    for (const Bytes& bytes : uplink_.receive_datagrams(test::tick_to_time(get_state().tick + 1))) {
      const std::span<const InputFrame> received_inputs =
          sender_.receive_input_packet(bytes).value();
      input_queue_.append_range(received_inputs);
    }
    const auto scripted_inputs = scenario_.generate_inputs();
    const InputFrame& viewer_input = scripted_inputs[viewer_id].input;
    input_state_ = {viewer_input.get_movement(), viewer_input.get_aim_offset(),
                    viewer_input.buttons};
    std::vector<simulation::PlayerInput> inputs(scripted_inputs.begin() + 1, scripted_inputs.end());
    if (!input_queue_.empty()) {
      inputs.push_back({viewer_id, input_queue_.front()});
      input_queue_.pop_front();
    }
    scenario_.get_simulation().run_tick(inputs);
    totals_.visible_enemy_ticks += spawner_.replenish_enemies(get_state());
    error_tracker_.record_ground_truth(get_state());
  }

  void send_snapshot(std::ostream* trace) {
    const Rect interest_area = compute_interest_area(get_state(), viewer_id);
    accumulate_cpu_time(totals_.encode_seconds, [&] {
      sender_.record_tick(get_state().tick, scenario_.get_simulation().get_events(), interest_area);
    });
    if (!sender_.is_snapshot_due()) return;

    accumulate_cpu_time(totals_.snapshot_build_seconds, [&] {
      build_snapshot(get_state(), viewer_id, snapshot_);
      if (sender_.is_horde_snapshot_due())
        collect_horde_in_area(get_state(), interest_area, horde_);
    });
    std::span<const Bytes> datagrams;
    accumulate_cpu_time(totals_.encode_seconds, [&] {
      datagrams = sender_.build_datagrams(snapshot_, horde_, static_cast<int>(input_queue_.size()));
    });
    for (const Bytes& bytes : datagrams) {
      downlink_.send_datagram(bytes, test::tick_to_time(get_state().tick));
      totals_.horde_bytes += static_cast<double>(count_horde_bytes(bytes));
    }

    collect_horde_in_area(get_state(), interest_area, horde_);
    totals_.position_delta_bytes +=
        static_cast<double>(position_delta_encoder_.encode_snapshot(horde_));
    if (get_state().tick % protocol::horde_interval_ticks < protocol::snapshot_interval_ticks) {
      totals_.dead_reckoning_bytes += static_cast<double>(
          dead_reckoning_encoder_.encode_update(horde_, interest_area.get_center()));
    }
    if (trace == nullptr) return;
    for (const EnemyState& enemy : horde_) {
      *trace << std::format("{},{},{:.2f},{:.2f},{},{},{}\n", get_state().tick,
                            enemy.generation * max_enemy_slot_count + enemy.slot, enemy.position.x,
                            enemy.position.y, enemy.definition_index, enemy.quantized_health,
                            get_index(enemy.aura));
    }
  }

  /// Returns the bytes that the horde chunk adds to the datagram `bytes`, or the whole datagram
  /// size if it contains no actor snapshot.
  std::size_t count_horde_bytes(const Bytes& bytes) {
    protocol::BitStream reader(bytes);
    protocol::SnapshotPacket packet;
    serialize_snapshot_packet(reader, packet, sender_.get_actor_history(),
                              get_state().context.rules);
    if (!packet.horde_chunk) return 0;
    if (!packet.actor_snapshot) return bytes.size();
    packet.horde_chunk.reset();
    protocol::BitStream writer;
    serialize_snapshot_packet(writer, packet, sender_.get_actor_history(),
                              get_state().context.rules);
    return bytes.size() - std::move(writer).to_bytes().size();
  }

  /// Builds one client frame, half a tick after the current server tick.
  void build_client_frame() {
    const double tick = get_state().tick + 0.5;
    const Time now = test::tick_to_time(tick);
    for (const Bytes& bytes : downlink_.receive_datagrams(now)) {
      accumulate_cpu_time(totals_.decode_seconds, [&] { receiver_.receive_packet(bytes); });
    }
    std::optional<Bytes> input_packet;
    accumulate_cpu_time(totals_.frame_build_seconds,
                        [&] { input_packet = frame_builder_.build_frame(now, input_state_); });
    if (input_packet) uplink_.send_datagram(*input_packet, now);
    if (frame_builder_.get_frame() == nullptr) return;
    totals_.delay_ticks += tick - frame_builder_.get_frame()->render_tick;
    error_tracker_.measure_frame_error(*frame_builder_.get_frame());
  }

  BenchmarkScenario scenario_;
  VisibleEnemySpawner spawner_;
  replication::SnapshotSender sender_;
  protocol::SnapshotReceiver receiver_;
  FrameBuilderStatistics frame_builder_stats_;
  FrameBuilder frame_builder_;
  test::SimulatedLink downlink_;
  test::SimulatedLink uplink_;
  ZstdPositionDeltaEncoder position_delta_encoder_;
  ZstdDeadReckoningEncoder dead_reckoning_encoder_;
  PositionErrorTracker error_tracker_;

  InputState input_state_;
  std::deque<InputFrame> input_queue_;
  Snapshot snapshot_;
  std::vector<EnemyState> horde_;
  SnapshotBenchmarkTotals totals_;
};

void run_snapshot_benchmark(const CommonBenchmarkOptions& common_options,
                            const SnapshotBenchmarkOptions& options) {
  std::ofstream trace;
  const auto flush_trace = [&] {
    if (!options.trace_path.empty() && !trace.flush()) {
      throw UserError("--trace: cannot write {}", options.trace_path)
          .with_hint("specify a file in a writable directory with free disk space");
    }
  };
  if (!options.trace_path.empty()) {
    trace.open(options.trace_path);
    trace << "tick,id,x,y,kind,health,aura\n";
  }
  flush_trace();

  SnapshotTrial trial(make_match_config(common_options), options);
  const Tick tick_count = to_ticks(options.duration_seconds);
  trial.run_ticks(warmup_ticks, nullptr);
  trial.run_ticks(tick_count, trace.is_open() ? &trace : nullptr);
  flush_trace();
  trial.print_results(tick_count, options.rtt_ms);
}

}  // namespace

BenchmarkSubcommand make_snapshot_subcommand() {
  auto options = std::make_shared<SnapshotBenchmarkOptions>();
  return {
      "snapshot",
      "Measure bandwidth and rendered position error for one client in a four-player match",
      {{"--visible", "Target number of visible enemies", &options->visible_enemy_count, 1, 10000},
       {"--rtt", "Round-trip time, in milliseconds", &options->rtt_ms, 0, 1000},
       {"--loss", "Fraction of datagrams lost in each direction, such as 0.05",
        &options->loss_fraction, 0, 0.9},
       {"--seconds", "Measured duration in seconds, after a 30 s warm-up",
        &options->duration_seconds, 1, 600},
       {"--trace", "Output CSV file for the server state of visible enemies, at 20 Hz",
        &options->trace_path}},
      [options](const CommonBenchmarkOptions& common_options) {
        run_snapshot_benchmark(common_options, *options);
      }};
}

}  // namespace fivefold::bench
