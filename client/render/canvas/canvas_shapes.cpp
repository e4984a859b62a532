// Canvas shape drawing. Edges are antialiased with a one-pixel fringe that fades to transparent.
#include "client/render/canvas/canvas.hpp"

namespace fivefold {
namespace {

Color sample_fill(const FillStyle& fill, float y, float top, float bottom) {
  return fill.top == fill.bottom ? fill.top
                                 : lerp_color(fill.top, fill.bottom, (y - top) / (bottom - top));
}

}  // namespace

void Canvas::add_solid_quad(const std::array<Vec2, 4>& corners,
                            const std::array<Color, 4>& colors) {
  CanvasVertex* quad = add_quad();
  for (int i = 0; i < 4; ++i) {
    quad[i] = {corners[i],
               state_.opacity < 1 ? apply_opacity(colors[i], state_.opacity) : colors[i],
               white_uv_};
  }
}

void Canvas::draw_quad(const std::array<Vec2, 4>& corners, const std::array<Color, 4>& colors) {
  add_solid_quad({state_.transform_point(corners[0]), state_.transform_point(corners[1]),
                  state_.transform_point(corners[2]), state_.transform_point(corners[3])},
                 colors);
}

void Canvas::draw_rect(const Rect& area, FillStyle fill) {
  draw_quad({area.min, {area.max.x, area.min.y}, area.max, {area.min.x, area.max.y}},
            {fill.top, fill.top, fill.bottom, fill.bottom});
}

/// Fills `path_points_` with `points` transformed to pixels. Fills `miter_offsets_` with each
/// point's offset that moves both adjacent edges one pixel to the right of the path's direction.
void Canvas::build_path(std::span<const Vec2> points, bool is_closed) {
  const std::size_t point_count = points.size();
  path_points_.resize(point_count);
  miter_offsets_.resize(point_count);
  for (std::size_t i = 0; i < point_count; ++i) path_points_[i] = state_.transform_point(points[i]);
  Vec2 incoming_direction = normalize_or(is_closed ? path_points_[0] - path_points_.back()
                                                   : path_points_[1] - path_points_[0]);
  for (std::size_t i = 0; i < point_count; ++i) {
    const bool is_last_point = i + 1 == point_count;
    const Vec2 outgoing_direction =
        is_last_point && !is_closed
            ? incoming_direction
            : normalize_or(path_points_[is_last_point ? 0 : i + 1] - path_points_[i],
                           incoming_direction);
    constexpr float min_miter_divisor = 0.25F;
    miter_offsets_[i] =
        get_perpendicular(incoming_direction + outgoing_direction) /
        std::max(1 + dot(incoming_direction, outgoing_direction), min_miter_divisor);
    incoming_direction = outgoing_direction;
  }
}

void Canvas::draw_polygon(std::span<const Vec2> points, FillStyle fill) {
  const std::size_t point_count = points.size();
  if (point_count < 3) return;
  build_path(points, true);
  float double_signed_area = 0;
  for (std::size_t i = 2; i < point_count; ++i)
    double_signed_area += compute_cross_product(path_points_[i - 1] - path_points_[0],
                                                path_points_[i] - path_points_[0]);
  if (double_signed_area == 0) return;
  const float inset = double_signed_area > 0 ? 0.5F : -0.5F;
  const auto y_range = std::ranges::minmax(points, {}, &Vec2::y);
  const auto get_inner_point = [&](std::size_t i) {
    return path_points_[i] + miter_offsets_[i] * inset;
  };
  const auto get_outer_point = [&](std::size_t i) {
    return path_points_[i] - miter_offsets_[i] * inset;
  };
  const auto get_point_color = [&](std::size_t i) {
    return sample_fill(fill, points[i].y, y_range.min.y, y_range.max.y);
  };

  // Use a strip, because the thin triangles of a fan are slow to rasterize.
  for (std::size_t low_index = 0, high_index = point_count - 1; low_index + 1 < high_index;
       ++low_index, --high_index) {
    add_solid_quad({get_inner_point(low_index), get_inner_point(low_index + 1),
                    get_inner_point(high_index - 1), get_inner_point(high_index)},
                   {get_point_color(low_index), get_point_color(low_index + 1),
                    get_point_color(high_index - 1), get_point_color(high_index)});
  }
  if (!state_.is_antialiased) return;
  for (std::size_t i = point_count - 1, next_index = 0; next_index < point_count;
       i = next_index++) {
    add_solid_quad({get_inner_point(i), get_inner_point(next_index), get_outer_point(next_index),
                    get_outer_point(i)},
                   {get_point_color(i), get_point_color(next_index), {}, {}});
  }
}

void Canvas::stroke_path(std::span<const Vec2> points, bool is_closed, float width, Color color) {
  const std::size_t point_count = points.size();
  if (point_count < 2) return;
  build_path(points, is_closed);
  const float width_pixels = width * state_.scale;
  const float solid_half_width =
      (std::max(width_pixels, 1.0F) - (state_.is_antialiased ? 1.0F : 0.0F)) / 2;
  // A stroke thinner than one pixel is drawn one pixel wide, with proportionally lower opacity.
  color = apply_opacity(color, width_pixels);
  for (std::size_t i = 0; i < (is_closed ? point_count : point_count - 1); ++i) {
    const std::size_t next_index = i + 1 == point_count ? 0 : i + 1;
    const auto add_strip = [&](float from_offset, float to_offset, Color outer_color) {
      add_solid_quad({path_points_[i] + miter_offsets_[i] * from_offset,
                      path_points_[next_index] + miter_offsets_[next_index] * from_offset,
                      path_points_[next_index] + miter_offsets_[next_index] * to_offset,
                      path_points_[i] + miter_offsets_[i] * to_offset},
                     {color, color, outer_color, outer_color});
    };
    if (solid_half_width > 0) add_strip(-solid_half_width, solid_half_width, color);
    if (!state_.is_antialiased) continue;
    add_strip(solid_half_width, solid_half_width + 1, {});
    add_strip(-solid_half_width, -solid_half_width - 1, {});
  }
}

void Canvas::draw_outline(std::span<const Vec2> points, float width, Color color) {
  stroke_path(points, true, width, color);
}

void Canvas::draw_polyline(std::span<const Vec2> points, float width, Color color) {
  stroke_path(points, false, width, color);
}

void Canvas::draw_line(Vec2 from, Vec2 to, float width, Color color) {
  stroke_path(std::array{from, to}, false, width, color);
}

/// Returns the arc's points, including both endpoints, with a chord error below a third of a pixel
/// (up to 123 segments). The span is valid until the next call.
std::span<const Vec2> Canvas::tessellate_arc(Vec2 center, float radius, float start_angle,
                                             float sweep_angle) {
  const float ideal_segment_count =
      std::abs(sweep_angle) * std::sqrt(std::abs(radius) * state_.scale * 3 / 8);
  const int segment_count = static_cast<int>(std::min(ideal_segment_count, 120.0F)) + 3;
  const Vec2 step_rotation = to_direction(sweep_angle / static_cast<float>(segment_count));
  Vec2 radial_offset = to_direction(start_angle) * radius;
  arc_points_.clear();
  for (int i = 0; i <= segment_count; ++i) {
    arc_points_.push_back(center + radial_offset);
    radial_offset =
        radial_offset * step_rotation.x + get_perpendicular(radial_offset) * step_rotation.y;
  }
  return arc_points_;
}

void Canvas::draw_disc(Vec2 center, float radius, FillStyle fill) {
  draw_polygon(tessellate_arc(center, radius, 0, two_pi).subspan(1), fill);
}

void Canvas::draw_ring(Vec2 center, float radius, float width, Color color) {
  draw_outline(tessellate_arc(center, radius, 0, two_pi).subspan(1), width, color);
}

void Canvas::draw_arc(Vec2 center, float radius, float start_angle, float sweep_angle, float width,
                      Color color) {
  if (sweep_angle != 0)
    draw_polyline(tessellate_arc(center, radius, start_angle, sweep_angle), width, color);
}

}  // namespace fivefold
