// Renders the arena and its entities from a Frame.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "client/render/canvas/camera.hpp"
#include "client/render/canvas/canvas.hpp"

namespace fivefold {

/// The renderer's level of detail. docs/art.md lists what each level omits.
enum class EffectLevel : std::uint8_t { low, medium, full };

struct WorldRenderOptions {
  EffectLevel effect_level = EffectLevel::full;
  bool should_show_damage_numbers = true;
  float teammate_effect_opacity = 0.8F;  ///< For projectiles, zones and explosions: 0 to 1.
};

/// The bounding circle of the local player's lock-on target.
struct LockOnMarker {
  Vec2 position{};
  float radius = 0;
};

class WorldRenderer {
 public:
  explicit WorldRenderer(const TextureAtlas& atlas);
  ~WorldRenderer();

  /// Draws `frame` and advances animations by `delta_seconds`. Call exactly once per frame, because
  /// `frame.events` spawn effects.
  void draw_world(Canvas& canvas, const Frame& frame, const Camera& camera,
                  const WorldRenderOptions& options, std::optional<LockOnMarker> lock_on_marker,
                  float delta_seconds);

 private:
  struct WorldRendererState;

  const TextureAtlas& atlas_;
  std::unique_ptr<WorldRendererState> state_;
};

/// Fills the window with the dimmed menu background at the animation time `time_seconds`.
void draw_menu_background(Canvas& canvas, double time_seconds);

}  // namespace fivefold
