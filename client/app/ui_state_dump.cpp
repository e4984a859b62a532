#include "client/app/ui_state_dump.hpp"

#include <cerrno>
#include <format>
#include <fstream>

#include "shared/core/error.hpp"

namespace fivefold::app {
namespace {

std::string format_point(Vec2 point) { return std::format("{:.0f} {:.0f}", point.x, point.y); }

void write_match_state(std::ostream& stream, const Frame& frame, const Camera& camera) {
  int total_card_levels = 0;
  for (const int level : frame.local_player.inventory.card_levels) total_card_levels += level;
  stream << std::format("run\t{}\nclock\t{}\ncards\t{}\n", frame.match.run_number,
                        frame.match.elapsed_ticks, total_card_levels);
  for (const PlayerRenderState& player : frame.players) {
    const PlayerProfile* profile = find_by_id(frame.profiles, player.id);
    if (profile == nullptr) continue;
    stream << std::format("player {}\t{}\n", profile->name, format_point(player.position));
    stream << std::format("pixel {}\t{}\n", profile->name,
                          format_point(camera.to_screen(player.position)));
  }
}

}  // namespace

void write_ui_state(const std::filesystem::path& path, const ui::UiContext& ui,
                    const MatchClient* match_client) {
  // Skip fsync: the file is rewritten every frame and is not needed after a crash.
  const std::filesystem::path temporary_path = path.string() + ".new";
  std::ofstream stream(temporary_path);
  stream << std::format("format\t1\npage\t{}\nage\t{:.2f}\nwindow\t{}\n", ui.get_page(),
                        ui.get_page_age_seconds(), format_point(ui.canvas.get_window_size()));
  for (const ui::Widget& widget : ui.get_widgets()) {
    stream << std::format("widget {}\t{}\n", widget.id,
                          format_point(widget.area.get_center() * ui.get_pixels_per_point()));
  }
  if (match_client != nullptr && match_client->get_frame() != nullptr)
    write_match_state(stream, *match_client->get_frame(), match_client->get_camera());
  stream.close();
  std::error_code error_code;
  if (stream) {
    std::filesystem::rename(temporary_path, path, error_code);
  } else {
    error_code.assign(errno, std::generic_category());
  }
  if (error_code)
    throw UserError("--describe: cannot write {} ({})", path.string(), error_code.message())
        .with_hint("specify a file in a writable directory");
}

}  // namespace fivefold::app
