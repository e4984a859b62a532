// The `frame` subcommand: cost of rendering the arena with a visible horde.
#include <chrono>
#include <cstdlib>
#include <format>
#include <optional>
#include <print>

#include <SFML/Graphics/RenderWindow.hpp>

#include "client/render/canvas/render_backend.hpp"
#include "client/render/world/world_renderer.hpp"
#include "shared/core/error.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/support/scripted_frames/scripted_frames.hpp"

namespace fivefold::bench {
namespace {

struct FrameBenchmarkOptions {
  int visible_enemy_count = 2000;
  int width = 1280;
  int height = 720;
  std::string effect_level = "full";
  int warmup_frame_count = 180;
  int frame_count = 120;
  std::string screenshot_path;
};

EffectLevel parse_effect_level(const std::string& name) {
  if (name == "low") return EffectLevel::low;
  if (name == "medium") return EffectLevel::medium;
  if (name == "full") return EffectLevel::full;
  throw UserError("--effects: expected low, medium or full, got '{}'", name);
}

/// A window that records the maximum number of draw calls per frame.
class BenchmarkWindow {
 public:
  explicit BenchmarkWindow(const FrameBenchmarkOptions& options)
      : window_(sf::VideoMode(options.width, options.height), "fivefold-bench", sf::Style::None) {}

  void present_frame(Canvas& canvas) {
    max_draw_call_count_ = std::max(max_draw_call_count_, backend_.submit_frame(canvas, window_));
    window_.display();
  }

  void save_screenshot(Canvas& canvas, const std::string& path) {
    backend_.submit_frame(canvas, window_);
    sf::Texture texture;
    texture.create(window_.getSize().x, window_.getSize().y);
    texture.update(window_);
    if (!texture.copyToImage().saveToFile(path)) {
      throw UserError("--screenshot: cannot write {}", path)
          .with_hint("specify a .png file in a writable directory");
    }
  }

  int get_max_draw_call_count() const { return max_draw_call_count_; }

 private:
  sf::RenderWindow window_;
  RenderBackend backend_;
  int max_draw_call_count_ = 0;
};

void run_frame_benchmark(const CommonBenchmarkOptions& common_options,
                         const FrameBenchmarkOptions& options) {
  const WorldRenderOptions world_options{.effect_level = parse_effect_level(options.effect_level)};
  std::optional<BenchmarkWindow> window;
  if (std::getenv("DISPLAY") != nullptr) {
    window.emplace(options);
  } else if (!options.screenshot_path.empty()) {
    throw UserError("--screenshot requires a display, but DISPLAY is not set")
        .with_hint("run the benchmark under xvfb-run");
  }

  const simulation::MatchConfig config = make_match_config(common_options);
  test::ScriptedFrameGenerator scripted_frames(config.rules, config.arena,
                                               options.visible_enemy_count, common_options.seed);
  const double load_start_time = get_cpu_seconds();
  Canvas canvas;
  const double load_seconds = get_cpu_seconds() - load_start_time;
  WorldRenderer world_renderer(canvas.get_atlas());
  Camera camera;
  const Vec2 viewport_size(options.width, options.height);
  const auto draw_frame = [&](const Frame& frame) {
    camera.update_view(frame, viewport_size, {}, 1, tick_seconds);
    canvas.begin_frame(viewport_size);
    world_renderer.draw_world(canvas, frame, camera, world_options, std::nullopt, tick_seconds);
  };

  for (int i = 0; i < options.warmup_frame_count; ++i)
    draw_frame(scripted_frames.generate_next_frame());
  if (window) window->present_frame(canvas);
  double total_cpu_seconds = 0;
  std::chrono::duration<double> total_wall_time{};
  for (int i = 0; i < options.frame_count; ++i) {
    const Frame& frame = scripted_frames.generate_next_frame();
    const Time wall_start_time = Clock::now();
    const double cpu_start_time = get_cpu_seconds();
    draw_frame(frame);
    total_cpu_seconds += get_cpu_seconds() - cpu_start_time;
    if (window) window->present_frame(canvas);
    total_wall_time += Clock::now() - wall_start_time;
  }
  if (!options.screenshot_path.empty()) window->save_screenshot(canvas, options.screenshot_path);

  // Without a display, only the CPU time before submission to the graphics driver is measured.
  std::println(
      R"({{"visible": {}, "width": {}, "height": {}, "effects": "{}", "cpu_ms": {:.3f}, )"
      R"("frame_ms": {}, "draw_calls": {}, "quads": {}, "load_ms": {:.0f}}})",
      options.visible_enemy_count, options.width, options.height, options.effect_level,
      1000 * total_cpu_seconds / options.frame_count,
      window ? std::format("{:.2f}", 1000 * total_wall_time.count() / options.frame_count) : "null",
      window ? std::to_string(window->get_max_draw_call_count()) : "null",
      canvas.get_vertices().size() / 4, 1000 * load_seconds);
}

}  // namespace

BenchmarkSubcommand make_frame_subcommand() {
  auto options = std::make_shared<FrameBenchmarkOptions>();
  return {
      "frame",
      "Measure the rendering cost of scripted frames; frame_ms and draw_calls require a display",
      {{"--visible", "Number of visible enemies", &options->visible_enemy_count, 0,
        max_enemy_slot_count},
       {"--width", "Window width, in pixels", &options->width, 320, 7680},
       {"--height", "Window height, in pixels", &options->height, 200, 4320},
       {"--effects", "Effect level: low, medium or full", &options->effect_level},
       {"--warm", "Number of warm-up frames", &options->warmup_frame_count, 0, 100000},
       {"--frames", "Number of measured frames", &options->frame_count, 1, 100000},
       {"--screenshot", "Output .png file for the last frame", &options->screenshot_path}},
      [options](const CommonBenchmarkOptions& common_options) {
        run_frame_benchmark(common_options, *options);
      }};
}

}  // namespace fivefold::bench
