#include "client/render/world/world_renderer.hpp"

#include "client/render/canvas/common_shapes.hpp"
#include "client/render/world/actor_renderer.hpp"
#include "client/render/world/attack_renderer.hpp"
#include "client/render/world/border_renderer.hpp"
#include "client/render/world/floating_text.hpp"
#include "client/render/world/floor_renderer.hpp"
#include "client/render/world/pickup_renderer.hpp"
#include "client/render/world/player_renderer.hpp"
#include "client/render/world/wall_renderer.hpp"
#include "shared/arena/arena.hpp"

namespace fivefold {

/// State that persists between frames. It is recreated when the arena or the rules change.
struct WorldRenderer::WorldRendererState {
  WorldRendererState(const TextureAtlas& atlas, const Frame& frame)
      : rules(frame.rules),
        arena(frame.arena),
        wall_renderer(atlas, arena->get_definition()),
        horde_renderer(atlas, *rules) {}

  void draw_layers(const world::RenderContext& context);
  void draw_damage_vignette(const world::RenderContext& context);
  void draw_lock_on_marker(const world::RenderContext& context, std::optional<LockOnMarker> marker);

  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const Arena> arena;
  world::WallRenderer wall_renderer;
  world::HordeRenderer horde_renderer;
  world::PlayerRenderer player_renderer;
  world::ActorRenderer actor_renderer;
  world::PickupRenderer pickup_renderer;
  world::EffectSystem effect_system;
  world::FloatingText floating_text;
  double time_seconds = 0;
  float damage_vignette_intensity = 0;
  float seconds_since_lock_on = 0;
};

void WorldRenderer::WorldRendererState::draw_layers(const world::RenderContext& context) {
  Canvas& canvas = context.canvas;
  player_renderer.update_animations(context);
  actor_renderer.update_animations(context);
  effect_system.spawn_event_effects(context, horde_renderer);
  floating_text.update_text(context, effect_system.get_new_large_reactions());

  if (context.is_low_quality()) {
    canvas.disable_antialiasing();
    world::draw_floor_grid(canvas, context.visible_area, arena->get_bounds());
  } else {
    world::draw_floor_tiles(canvas, context.visible_area, arena->get_bounds());
    world::draw_floor_decals(canvas, context.visible_area);
  }
  world::draw_landmarks(context);
  effect_system.draw_floor_layers(context);
  if (!context.is_low_quality()) world::draw_character_lights(context);
  wall_renderer.draw_shadows_and_rubble(context);
  world::draw_player_zone_fills(context);
  actor_renderer.draw_sight_cones(context);
  pickup_renderer.draw_drops(context);
  horde_renderer.draw_common_enemies(context);
  if (!context.is_low_quality()) world::draw_vignette(canvas, context.visible_area);
  wall_renderer.draw_walls(context);
  if (!context.is_low_quality()) world::draw_border_scenery(context);
  world::draw_crates(context);
  horde_renderer.draw_special_enemies(context);
  actor_renderer.draw_sentries(context);
  effect_system.draw_foreground_layers(context);
  world::draw_player_attacks(context);
  pickup_renderer.draw_collected_drops(context);
  world::draw_melee_windup_fills(context);
  actor_renderer.draw_bosses_and_orbs(context);
  actor_renderer.draw_flyers(context);
  world::PlayerRenderer::draw_local_player_glow(context);
  world::draw_floating_text(context, floating_text);
  player_renderer.draw_dead_players(context);
  player_renderer.draw_living_remote_players(context);
  world::draw_hostile_attacks(context);
  effect_system.draw_enemy_attack_layer(context);
  player_renderer.draw_local_player(context);
  draw_damage_vignette(context);
}

void WorldRenderer::WorldRendererState::draw_damage_vignette(const world::RenderContext& context) {
  // The intensity rises instantly and decays slowly, so that repeated hits do not strobe.
  const bool was_hit = std::ranges::any_of(context.frame.events, [&](const GameEvent& event) {
    return event.kind == EventKind::player_damaged &&
           event.player_id == context.frame.local_player.id;
  });
  damage_vignette_intensity =
      was_hit ? 1.4F : std::max(damage_vignette_intensity - 2.2F * context.delta_seconds, 0.0F);
  const PlayerRenderState* local_player = world::find_living_local_player(context.frame);
  const float health_fraction =
      local_player != nullptr ? world::compute_health_fraction(context.frame, *local_player) : 0;
  const bool is_health_low =
      local_player != nullptr && health_fraction < world::low_health_fraction;
  const float intensity =
      std::max(world::clamp_to_unit(damage_vignette_intensity) * (1 - 0.55F * health_fraction),
               is_health_low ? 0.55F + 0.15F * context.get_sine_wave(1) : 0);
  if (intensity == 0) return;
  const Color vignette_color = apply_opacity(make_color(0xF01818), 0.6F * intensity);
  const auto outer_points = make_chamfered_rect(context.visible_area, 0);
  const auto inner_points = make_chamfered_rect(context.visible_area.expand_by(-110), 150);
  for (std::size_t i = outer_points.size() - 1, next_index = 0; next_index < outer_points.size();
       i = next_index++) {
    context.canvas.draw_quad(
        {outer_points[i], outer_points[next_index], inner_points[next_index], inner_points[i]},
        {vignette_color, vignette_color, {}, {}});
  }
}

void WorldRenderer::WorldRendererState::draw_lock_on_marker(const world::RenderContext& context,
                                                            std::optional<LockOnMarker> marker) {
  seconds_since_lock_on = marker ? seconds_since_lock_on + context.delta_seconds : 0;
  if (!marker) return;
  // Four corner brackets contract around the target.
  const float expansion = 1 - world::ease_out(world::compute_fraction(seconds_since_lock_on, 0.18));
  const float half_size =
      1.3F * marker->radius + 24 + 4 * context.get_sine_wave(2) + 130 * expansion;
  for (int corner_index = 0; corner_index < 4; ++corner_index) {
    const float angle = static_cast<float>(corner_index) * pi / 2 - 0.5F * expansion;
    context.canvas.draw_sprite(
        "ui/lock-on",
        {marker->position + rotate_vector(Vec2(half_size), angle), 1.2F * world::art_scale, angle});
  }
}

WorldRenderer::WorldRenderer(const TextureAtlas& atlas) : atlas_(atlas) {}

WorldRenderer::~WorldRenderer() = default;

void WorldRenderer::draw_world(Canvas& canvas, const Frame& frame, const Camera& camera,
                               const WorldRenderOptions& options,
                               std::optional<LockOnMarker> lock_on_marker, float delta_seconds) {
  if (!state_ || state_->rules != frame.rules || state_->arena != frame.arena) {
    state_ = std::make_unique<WorldRendererState>(atlas_, frame);
  }
  if (frame.match.is_paused) delta_seconds = 0;
  state_->time_seconds += delta_seconds;
  const world::RenderContext context{
      canvas,       frame, *frame.rules, options, camera.get_visible_area(), state_->time_seconds,
      delta_seconds};
  const auto camera_scope = canvas.push_transform(
      {.position = camera.to_screen({}), .scale = camera.get_pixels_per_unit()});
  state_->draw_layers(context);
  state_->draw_lock_on_marker(context, lock_on_marker);
}

}  // namespace fivefold
