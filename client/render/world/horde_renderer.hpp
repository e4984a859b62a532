// Renders the horde. There are thousands of sprites, so per-enemy code avoids trigonometry.
#pragma once

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

/// The sprites and scale of one enemy definition. Sprites in crawler/ face +x and are rotated;
/// sprites in walker/ stay upright and are mirrored.
struct EnemyAppearance {
  std::vector<const Sprite*> frames;
  std::vector<const Sprite*> tintable_frames;  ///< Grayscale variants of `frames`.
  bool is_upright = false;
  float scale = 0;  ///< World units per sprite unit.
};

/// Returns the appearance for `definition.sprite_name`. If `atlas` lacks that sprite, falls back to
/// the bundled enemy sprite for `definition.attack`.
EnemyAppearance resolve_enemy_appearance(const EnemyDefinition& definition,
                                         const TextureAtlas& atlas);

class HordeRenderer {
 public:
  HordeRenderer(const TextureAtlas& atlas, const Rules& rules);

  /// Updates the animations of all visible enemies and draws the non-special ones.
  void draw_common_enemies(const RenderContext& context);
  /// Draws the special enemies collected by draw_common_enemies(), which must be called first.
  void draw_special_enemies(const RenderContext& context) const;

  const EnemyAppearance& get_appearance(DefinitionIndex definition_index) const {
    return appearances_[definition_index];
  }

 private:
  /// The animation state of one enemy slot, as of `last_drawn_frame_number`.
  struct EnemyAnimationState {
    Vec2 heading{1, 0};
    float walk_phase = 0;  ///< 0 to 1.
    float remaining_flash_seconds = 0;
    float recoil_weight = 0;  ///< Set to 1 on attack; decays to 0.
    float facing_sign = 1;
    std::uint32_t last_drawn_frame_number = 0;
    std::uint8_t generation = 0;
    std::uint8_t quantized_health = 0;
  };

  void process_events(const RenderContext& context);
  void update_animation(const EnemyState& enemy, const RenderContext& context);
  void draw_enemy(const RenderContext& context, const EnemyState& enemy, bool is_special) const;

  std::vector<EnemyAppearance> appearances_;
  std::vector<EnemyAnimationState> animations_;
  std::uint32_t frame_number_ = 1;
  int flashing_enemy_count_ = 0;
  int new_flash_budget_ = 0;  ///< The number of hit flashes that may still start in this frame.
  std::vector<Vec2> hit_positions_;
  std::vector<const EnemyState*> special_enemies_;
  std::vector<const EnemyState*> enemies_with_aura_;
};

}  // namespace fivefold::world
