// Canvas text layout and drawing.
#include <utf8proc.h>

#include "client/render/canvas/canvas.hpp"
#include "client/render/canvas/fonts.hpp"

namespace fivefold {
namespace {

/// Removes the first code point from `text` and returns it. If the UTF-8 is invalid, removes one
/// byte and returns '?'.
char32_t consume_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = 0;
  const auto byte_count = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                           std::ssize(text), &code_point);
  text.remove_prefix(std::max<std::ptrdiff_t>(byte_count, 1));
  return byte_count > 0 ? static_cast<char32_t>(code_point) : U'?';
}

/// Returns the pixel size at which to rasterize. Sizes above 32 are rounded up to a multiple of 4,
/// 8 or 32 and scaled down when drawn, so that text with an animated size does not fill the atlas.
int compute_raster_size(float size_pixels) {
  constexpr int max_raster_size = 256;
  const auto size =
      static_cast<int>(std::lround(std::clamp<float>(size_pixels, 1, max_raster_size)));
  const int step = size <= 32 ? 1 : size <= 64 ? 4 : size <= 128 ? 8 : 32;
  return (size + step - 1) / step * step;
}

/// Calls `visitor(glyph, pen_x)` for each glyph of `text`, and returns the line's width.
template <class Visitor>
float layout_glyphs(FontCache& fonts, std::string_view text, const TextStyle& style,
                    Visitor visitor) {
  if (text.empty()) return 0;
  float pen_x = 0;
  for (FontGlyph previous_glyph; !text.empty();) {
    const FontGlyph glyph = fonts.get_glyph(style.face, consume_code_point(text));
    pen_x += fonts.get_kerning(previous_glyph, glyph) * style.size;
    visitor(glyph, pen_x);
    pen_x += glyph.advance * style.size + style.letter_spacing;
    previous_glyph = glyph;
  }
  return pen_x - style.letter_spacing;
}

}  // namespace

float Canvas::measure_text_width(std::string_view text, const TextStyle& style) {
  return layout_glyphs(*fonts_, text, style, [](const FontGlyph& /*glyph*/, float /*pen_x*/) {});
}

float Canvas::draw_text(std::string_view text, Vec2 position, const TextStyle& style) {
  const float width = measure_text_width(text, style);
  if (style.size * state_.scale < 1) return width;
  if (style.alignment != TextAlignment::left)
    position.x -= style.alignment == TextAlignment::center ? width / 2 : width;

  const int raster_size = compute_raster_size(style.size * state_.scale);
  const float exact_scale = style.size / static_cast<float>(raster_size);
  // Units per rasterized pixel. Small text is drawn 1:1, which is sharper than `exact_scale`.
  const float glyph_scale = raster_size <= 32 ? 1 / state_.scale : exact_scale;
  const Vec2 screen_x_axis = state_.x_axis * glyph_scale;
  const Vec2 screen_y_axis = state_.y_axis * glyph_scale;
  Vec2 origin = state_.transform_point(position);
  origin.y = std::round(origin.y);

  const auto draw_glyph_pass = [&](float outline_width, Color color, Color bottom_color) {
    layout_glyphs(*fonts_, text, style, [&](const FontGlyph& glyph, float pen_x) {
      const RasterizedGlyph* cached_glyph =
          fonts_->find_or_rasterize_glyph(glyph, raster_size, outline_width, atlas_);
      if (cached_glyph == nullptr) return;
      const Rect& bounds = cached_glyph->bounds;
      add_textured_quad(origin + state_.x_axis * pen_x + screen_x_axis * bounds.min.x +
                            screen_y_axis * bounds.min.y,
                        screen_x_axis * bounds.size().x, screen_y_axis * bounds.size().y,
                        cached_glyph->texture_rect, color);
      if (bottom_color == palette::transparent) return;
      vertices_[vertex_count_ - 2].color = vertices_[vertex_count_ - 1].color =
          apply_opacity(bottom_color, state_.opacity);
    });
  };
  if (style.outline_width > 0)
    draw_glyph_pass(style.outline_width / exact_scale,
                    apply_opacity(palette::near_black, static_cast<float>(style.color.a) / 255),
                    {});
  draw_glyph_pass(0, style.color, style.bottom_color);
  return width;
}

}  // namespace fivefold
