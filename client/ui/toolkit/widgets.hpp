// Interactive widgets and layout helpers. A label is also the widget's id, so it must be unique
// within a page.
#pragma once

#include <span>
#include <string_view>

#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"
#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

/// `primary` marks a page's default action; `selected` marks the active one of several options.
enum class ButtonStyle : std::uint8_t { normal, primary, selected };

/// Registers a button and draws its background and border. The caller draws the content.
WidgetInteraction draw_button_background(UiContext& ui, std::string_view id, const Rect& area,
                                         ButtonStyle style = ButtonStyle::normal);

/// Draws a labeled button. Returns true if it is activated.
bool draw_button(UiContext& ui, std::string_view label, const Rect& area,
                 ButtonStyle style = ButtonStyle::normal);

/// Like draw_button(), for a button whose `label` changes while its `id` does not.
bool draw_labeled_button(UiContext& ui, std::string_view id, std::string_view label,
                         const Rect& area, ButtonStyle style);

/// Draws a button that is also activated by Escape and the gamepad's B button.
bool draw_back_button(UiContext& ui, std::string_view label, const Rect& area);

void draw_toggle(UiContext& ui, const ToggleSetting& setting, const Rect& area, bool& value);
void draw_slider(UiContext& ui, const SliderSetting& setting, const Rect& area, int& value);

/// Generates equally sized cells, left to right or top to bottom.
class CellLayout {
 public:
  static CellLayout make_row(const Rect& area, std::size_t cell_count, float spacing);
  static CellLayout make_column(const Rect& first_cell, float spacing) {
    return {first_cell, {0, first_cell.size().y + spacing}};
  }
  Rect take_next_cell();

 private:
  CellLayout(const Rect& first_cell, Vec2 stride) : current_cell_(first_cell), stride_(stride) {}
  Rect current_cell_;
  Vec2 stride_;
};

/// Draws a titled panel at the center of the screen. Returns its content area.
Rect draw_dialog_panel(UiContext& ui, std::string_view title, Vec2 size,
                       Color border_color = theme::border);

/// Draws a small panel at `center` with a key cap (unless `key_label` is empty) followed by `text`.
void draw_prompt(Canvas& canvas, Vec2 center, std::string_view key_label, std::string_view text,
                 Color border_color = theme::border);

}  // namespace fivefold::ui
