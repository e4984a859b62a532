// Canvas frame setup, transforms and sprite drawing.
#include "client/render/canvas/canvas.hpp"

#include "client/render/canvas/fonts.hpp"

namespace fivefold {
namespace {

/// Returns the texture rectangle of the highest-resolution mip level that maps at most about two
/// texels to a pixel, which bilinear filtering samples without aliasing.
const Rect& select_mip_rect(const Sprite& sprite, float pixels_per_unit_squared) {
  const float threshold_squared = compute_square(sprite.texels_per_unit / 2.25F);
  int level = 0;
  float scale_squared = pixels_per_unit_squared;
  while (level < atlas_mip_level_count - 1 && scale_squared < threshold_squared) {
    scale_squared *= 4;
    ++level;
  }
  return sprite.texture_rects[level];
}

}  // namespace

Canvas::Canvas()
    : fonts_(std::make_unique<FontCache>()),
      glow_sprite_(&atlas_["fx/glow"]),
      white_uv_(atlas_["fx/white"].texture_rects[0].get_center()) {}

Canvas::~Canvas() = default;

void Canvas::begin_frame(Vec2 window_size) {
  window_size_ = window_size;
  clear_color_ = palette::near_black;
  vertex_count_ = 0;
  fonts_->evict_glyphs_if_full(atlas_);
}

Canvas::TransformScope Canvas::push_transform(const Transform2D& transform, float opacity) {
  const Vec2 scaled_x_axis = to_direction(transform.angle) * transform.scale;
  return {
      *this,
      {state_.transform_point(transform.position),
       state_.transform_vector(scaled_x_axis * transform.axis_scale.x),
       state_.transform_vector(get_perpendicular(scaled_x_axis) * transform.axis_scale.y),
       state_.scale * std::abs(transform.scale), state_.opacity * opacity, state_.is_antialiased}};
}

CanvasVertex* Canvas::add_quad() {
  if (vertex_count_ + 4 > vertices_.size()) vertices_.resize(vertex_count_ * 2 + 4);
  vertex_count_ += 4;
  return &vertices_[vertex_count_ - 4];
}

void Canvas::add_textured_quad(Vec2 origin, Vec2 x_edge, Vec2 y_edge, const Rect& texture_rect,
                               Color tint) {
  if (state_.opacity < 1) tint = apply_opacity(tint, state_.opacity);
  CanvasVertex* quad = add_quad();
  quad[0] = {origin, tint, texture_rect.min};
  quad[1] = {origin + x_edge, tint, {texture_rect.max.x, texture_rect.min.y}};
  quad[2] = {origin + x_edge + y_edge, tint, texture_rect.max};
  quad[3] = {origin + y_edge, tint, {texture_rect.min.x, texture_rect.max.y}};
}

void Canvas::draw_sprite(const Sprite& sprite, Vec2 position, Vec2 x_axis, Vec2 y_axis,
                         Color tint) {
  const Vec2 screen_x_axis = state_.transform_vector(x_axis);
  const Vec2 screen_y_axis = state_.transform_vector(y_axis);
  const Vec2 size = sprite.bounds.size();
  add_textured_quad(state_.transform_point(position) + screen_x_axis * sprite.bounds.min.x +
                        screen_y_axis * sprite.bounds.min.y,
                    screen_x_axis * size.x, screen_y_axis * size.y,
                    select_mip_rect(sprite, std::max(compute_length_squared(screen_x_axis),
                                                     compute_length_squared(screen_y_axis))),
                    tint);
}

void Canvas::draw_sprite(const Sprite& sprite, const Transform2D& transform, Color tint) {
  const Vec2 scaled_x_axis =
      (transform.angle == 0 ? Vec2(1, 0) : to_direction(transform.angle)) * transform.scale;
  draw_sprite(sprite, transform.position, scaled_x_axis * transform.axis_scale.x,
              get_perpendicular(scaled_x_axis) * transform.axis_scale.y, tint);
}

void Canvas::draw_sprite(std::string_view name, const Transform2D& transform, Color tint) {
  draw_sprite(atlas_[name], transform, tint);
}

void Canvas::draw_sprite_region(const Sprite& sprite, const std::array<Vec2, 4>& source_corners,
                                const std::array<Vec2, 4>& corners, float scale, Color tint) {
  const Rect& texture_rect = select_mip_rect(sprite, compute_square(scale * state_.scale));
  const Vec2 texels_per_unit = texture_rect.size() / sprite.bounds.size();
  tint = apply_opacity(tint, state_.opacity);
  CanvasVertex* quad = add_quad();
  for (int i = 0; i < 4; ++i) {
    quad[i] = {state_.transform_point(corners[i]), tint,
               texture_rect.min + (source_corners[i] - sprite.bounds.min) * texels_per_unit};
  }
}

void Canvas::draw_glow(Vec2 center, Vec2 radii, Color color) {
  draw_sprite(*glow_sprite_, center, {radii.x, 0}, {0, radii.y}, color);
}

}  // namespace fivefold
