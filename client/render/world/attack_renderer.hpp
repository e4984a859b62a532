// Renders projectiles, zones and melee telegraphs. Keeps no state between frames.
#pragma once

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

/// Draws the interior of player-owned zones. Call before drawing the horde.
void draw_player_zone_fills(const RenderContext& context);

/// Draws player-owned projectiles, and the outlines and particles of player-owned zones.
void draw_player_attacks(const RenderContext& context);

/// Draws the area of each melee attack in windup, filled in proportion to windup progress. Call
/// before drawing the bosses.
void draw_melee_windup_fills(const RenderContext& context);

/// Draws enemy zones, fireballs and melee windup outlines. In free-for-all modes, also draws a
/// warning ring around each opponent's projectiles and zones.
void draw_hostile_attacks(const RenderContext& context);

/// Returns whether `projectile`, which must be player-owned, is an explosive weapon projectile.
bool is_rocket(const ProjectileState& projectile, const Rules& rules);

/// Returns the precolored particle sprite of `element`, oriented for motion along +x.
const Sprite& get_element_particle_sprite(const TextureAtlas& atlas, Element element);

}  // namespace fivefold::world
