// Draws cards and card inventories.
#pragma once

#include <string_view>

#include "client/render/canvas/canvas.hpp"
#include "client/ui/cards/card_description.hpp"

namespace fivefold::ui {

inline constexpr Vec2 large_card_size{290, 440};
inline constexpr Vec2 compact_card_size{142, 132};

/// Draws the card's medallion: its icon on a pentagon, in front of rays that rotate with
/// `time_seconds`.
void draw_medallion(Canvas& canvas, const CardDescription& card, Vec2 center, float time_seconds);

/// Draws a card of `large_card_size` with its top-left corner at the origin. `key_label` names the
/// control that picks the card; if it is empty, no key cap is drawn.
void draw_large_card(Canvas& canvas, const CardDescription& card, const Rules& rules,
                     std::string_view key_label, bool is_highlighted, float time_seconds);

/// Draws a card of `compact_card_size` with its top-left corner at the origin.
void draw_compact_card(Canvas& canvas, const CardDescription& card, std::string_view key_label,
                       bool is_highlighted);

/// Draws one tile per owned card, abilities first, in row-major order from the top-left corner of
/// `area`. Omits tiles that do not fit.
void draw_inventory_tiles(Canvas& canvas, const CardInventory& inventory, const Rules& rules,
                          const Rect& area, float tile_size);

/// Draws a grid of up to 12 cards with their titles and levels, owned cards first. Omits cards
/// whose `max_level` is 0.
void draw_inventory_list(Canvas& canvas, const CardInventory& inventory, const Rules& rules,
                         const Rect& area, std::size_t column_count);

}  // namespace fivefold::ui
