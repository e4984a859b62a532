// Batches sprites, shapes and text into one list of quads, in draw order. Needs no window.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "client/render/canvas/atlas.hpp"

namespace fivefold {

class FontCache;

/// A 2D transform, applied in the order scale, rotation, translation.
struct Transform2D {
  Vec2 position{};
  float scale = 1;
  float angle = 0;
  Vec2 axis_scale{1, 1};  ///< A negative component mirrors that axis.
};

/// A solid color, or a vertical gradient from the top of a shape to its bottom.
struct FillStyle {
  FillStyle(Color color) : top(color), bottom(color) {}
  FillStyle(Color top_color, Color bottom_color) : top(top_color), bottom(bottom_color) {}
  Color top;
  Color bottom;
};

/// The fonts are, in order, Play Bold, Play Regular and League Spartan ExtraBold.
enum class FontFace : std::uint8_t { bold, regular, title };
enum class TextAlignment : std::uint8_t { left, center, right };

struct TextStyle {
  float size = 16;
  Color color = palette::white;
  TextAlignment alignment = TextAlignment::left;
  FontFace face = FontFace::bold;
  float outline_width = 0;   ///< Width of the dark outline outside the glyphs.
  float letter_spacing = 0;  ///< Extra advance between glyphs.
  Color bottom_color{};      ///< Unless transparent, glyphs blend to it at their bottom edge.
};

struct CanvasVertex {
  Vec2 position{};
  Color color;
  Vec2 uv{};
};

/// Coordinates are window pixels unless push_transform() changes them. Shapes are antialiased.
class Canvas {
 public:
  /// Loads the atlas and the fonts. May run on any thread. Throws UserError on failure.
  Canvas();
  ~Canvas();

  /// Discards the previous frame's quads. `window_size` is in pixels.
  void begin_frame(Vec2 window_size);
  Vec2 get_window_size() const { return window_size_; }

  /// On a software renderer, clearing is much faster than a full-window quad.
  void set_clear_color(Color color) { clear_color_ = color; }
  Color get_clear_color() const { return clear_color_; }

  class TransformScope;
  /// Applies `transform` and `opacity` to all drawing until the returned scope is destroyed.
  [[nodiscard]] TransformScope push_transform(const Transform2D& transform, float opacity = 1);
  /// Disables antialiasing until the current TransformScope is destroyed. A shape then needs about
  /// a third as many quads.
  void disable_antialiasing() { state_.is_antialiased = false; }

  /// Draws `sprite` with its colors multiplied by `tint`.
  void draw_sprite(const Sprite& sprite, const Transform2D& transform, Color tint = palette::white);
  void draw_sprite(std::string_view name, const Transform2D& transform,
                   Color tint = palette::white);
  /// Draws `sprite` with the basis vectors `x_axis` and `y_axis`, which avoids trigonometry.
  void draw_sprite(const Sprite& sprite, Vec2 position, Vec2 x_axis, Vec2 y_axis, Color tint);
  /// Draws part of `sprite` without antialiasing, mapping `source_corners` (in sprite units) to
  /// `corners`. `scale` is the approximate magnification, which selects the mip level.
  void draw_sprite_region(const Sprite& sprite, const std::array<Vec2, 4>& source_corners,
                          const std::array<Vec2, 4>& corners, float scale, Color tint);
  /// Draws a radial gradient. Use an additive `color` for a light, or a dark one for a shadow.
  void draw_glow(Vec2 center, Vec2 radii, Color color);
  void draw_glow(Vec2 center, float radius, Color color) {
    draw_glow(center, {radius, radius}, color);
  }

  /// Draws a quad with per-vertex colors and no antialiasing.
  void draw_quad(const std::array<Vec2, 4>& corners, const std::array<Color, 4>& colors);
  void draw_rect(const Rect& area, FillStyle fill);
  /// Fills a convex polygon.
  void draw_polygon(std::span<const Vec2> points, FillStyle fill);
  /// Strokes a closed path. All strokes are centered on their path.
  void draw_outline(std::span<const Vec2> points, float width, Color color);
  void draw_polyline(std::span<const Vec2> points, float width, Color color);
  void draw_line(Vec2 from, Vec2 to, float width, Color color);
  void draw_disc(Vec2 center, float radius, FillStyle fill);
  void draw_ring(Vec2 center, float radius, float width, Color color);
  /// Strokes an arc clockwise from `start_angle` through `sweep_angle`, in radians; -pi / 2 is up.
  void draw_arc(Vec2 center, float radius, float start_angle, float sweep_angle, float width,
                Color color);

  /// Draws one line of UTF-8 with its baseline through `position`, and returns its width. Invalid
  /// bytes and characters that no font contains are drawn as question marks.
  float draw_text(std::string_view text, Vec2 position, const TextStyle& style);
  float measure_text_width(std::string_view text, const TextStyle& style);

  TextureAtlas& get_atlas() { return atlas_; }
  const TextureAtlas& get_atlas() const { return atlas_; }
  /// Returns this frame's vertices, four per quad.
  std::span<const CanvasVertex> get_vertices() const { return {vertices_.data(), vertex_count_}; }

 private:
  struct CanvasState {
    Vec2 origin{};
    Vec2 x_axis{1, 0};
    Vec2 y_axis{0, 1};
    float scale = 1;  ///< Pixels per unit.
    float opacity = 1;
    bool is_antialiased = true;

    Vec2 transform_vector(Vec2 v) const { return x_axis * v.x + y_axis * v.y; }
    Vec2 transform_point(Vec2 point) const { return origin + transform_vector(point); }
  };

  CanvasVertex* add_quad();
  void add_textured_quad(Vec2 origin, Vec2 x_edge, Vec2 y_edge, const Rect& texture_rect,
                         Color tint);
  void add_solid_quad(const std::array<Vec2, 4>& corners, const std::array<Color, 4>& colors);
  void build_path(std::span<const Vec2> points, bool is_closed);
  void stroke_path(std::span<const Vec2> points, bool is_closed, float width, Color color);
  std::span<const Vec2> tessellate_arc(Vec2 center, float radius, float start_angle,
                                       float sweep_angle);

  TextureAtlas atlas_;
  std::unique_ptr<FontCache> fonts_;
  const Sprite* glow_sprite_;
  Vec2 white_uv_;
  Vec2 window_size_{};
  Color clear_color_;
  CanvasState state_;
  std::vector<CanvasVertex> vertices_;
  std::size_t vertex_count_ = 0;
  // Scratch buffers, reused to avoid an allocation per shape.
  std::vector<Vec2> arc_points_;
  std::vector<Vec2> path_points_;
  std::vector<Vec2> miter_offsets_;
};

class Canvas::TransformScope {
 public:
  TransformScope(const TransformScope&) = delete;
  TransformScope& operator=(const TransformScope&) = delete;
  ~TransformScope() { canvas_.state_ = saved_state_; }

 private:
  friend class Canvas;
  TransformScope(Canvas& canvas, const CanvasState& new_state)
      : canvas_(canvas), saved_state_(canvas.state_) {
    canvas.state_ = new_state;
  }

  Canvas& canvas_;
  CanvasState saved_state_;
};

}  // namespace fivefold
