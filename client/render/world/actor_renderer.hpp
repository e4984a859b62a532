// Renders actors: sentries, flyers, bosses and orbs.
#pragma once

#include <unordered_map>

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

/// Returns the seconds since `actor` entered its current pose.
float get_pose_age_seconds(const RenderContext& context, const ActorState& actor);

/// Returns the definition of the melee attack that `actor` is performing, or nullptr if there is
/// none.
const MeleeDefinition* find_active_melee(const ActorState& actor, const Rules& rules);

class ActorRenderer {
 public:
  void update_animations(const RenderContext& context);
  void draw_sight_cones(const RenderContext& context) const;
  void draw_sentries(const RenderContext& context) const;
  void draw_bosses_and_orbs(const RenderContext& context) const;
  void draw_flyers(const RenderContext& context) const;

 private:
  struct ActorAnimationState {
    Vec2 position{};
    float walk_phase = 0;
    float walk_blend = 0;  ///< 0 when idle, 1 when walking.
    float facing_sign = 1;
    float hit_flash_intensity = 0;     ///< Set to 1 on damage; decays to 0.
    float shield_flash_intensity = 0;  ///< Set to 1 when the shield blocks a hit; decays to 0.
    bool is_in_current_frame = false;
  };

  /// Calls `draw_actor(actor, animation)` for each actor of `kind` in or near the visible area.
  template <class DrawCallback>
  void for_each_visible_actor(const RenderContext& context, ActorKind kind,
                              DrawCallback draw_actor) const;

  static void draw_sentry(const RenderContext& context, const ActorState& sentry,
                          const ActorAnimationState& animation);
  static void draw_boss(const RenderContext& context, const ActorState& boss,
                        const ActorAnimationState& animation);
  static void draw_orb(const RenderContext& context, const ActorState& orb,
                       const ActorAnimationState& animation);

  std::unordered_map<EntityId, ActorAnimationState> animations_;
};

}  // namespace fivefold::world
