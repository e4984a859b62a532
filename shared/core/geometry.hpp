// 2D vectors, angles and shapes. Lengths are in world units (1 cm). The y axis points down, so
// angles, in radians from +x, increase clockwise.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/ext/vector_float2.hpp>
#include <glm/geometric.hpp>

namespace fivefold {

using Vec2 = glm::vec2;
using glm::distance;
using glm::dot;
using glm::length;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float two_pi = 2 * pi;

constexpr float to_radians(float degrees) { return degrees * pi / 180; }
constexpr float compute_square(float value) { return value * value; }

inline float compute_length_squared(Vec2 v) { return v.x * v.x + v.y * v.y; }
inline float compute_cross_product(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline bool is_within_distance(Vec2 a, Vec2 b, float max_distance) {
  return compute_length_squared(a - b) <= compute_square(max_distance);
}

/// Returns `v` rotated 90 degrees clockwise.
inline Vec2 get_perpendicular(Vec2 v) { return {-v.y, v.x}; }
inline Vec2 to_direction(float angle) { return {std::cos(angle), std::sin(angle)}; }
inline float to_angle(Vec2 v) { return std::atan2(v.y, v.x); }

/// Returns the equivalent angle in [-pi, pi].
inline float wrap_angle(float angle) { return std::remainder(angle, two_pi); }

inline Vec2 rotate_vector(Vec2 v, float angle) {
  return v * std::cos(angle) + get_perpendicular(v) * std::sin(angle);
}

/// Returns `v` normalized, or `fallback` if the length of `v` is at most 1e-4.
inline Vec2 normalize_or(Vec2 v, Vec2 fallback = {1, 0}) {
  const float magnitude = length(v);
  return magnitude > 1e-4F ? v / magnitude : fallback;
}

inline Vec2 clamp_length(Vec2 v, float max_length) {
  const float magnitude = length(v);
  return magnitude > max_length ? v * (max_length / magnitude) : v;
}

inline Vec2 lerp_point(Vec2 from, Vec2 to, float t) { return from + (to - from) * t; }

inline Vec2 compute_closest_point_on_segment(Vec2 point, Vec2 from, Vec2 to) {
  const float length_squared = compute_length_squared(to - from);
  if (length_squared == 0) return from;
  return lerp_point(from, to,
                    std::clamp(dot(point - from, to - from) / length_squared, 0.0F, 1.0F));
}

/// An axis-aligned rectangle. Its bounds are inclusive.
struct Rect {
  Vec2 min{};
  Vec2 max{};

  static Rect from_center(Vec2 center, Vec2 half_size) {
    return {center - half_size, center + half_size};
  }
  static Rect from_corners(Vec2 a, Vec2 b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
  }

  Vec2 size() const { return max - min; }
  Vec2 get_center() const { return (min + max) * 0.5F; }
  Rect expand_by(float margin) const { return {min - margin, max + margin}; }
  Vec2 clamp_point(Vec2 point) const {
    return {std::clamp(point.x, min.x, max.x), std::clamp(point.y, min.y, max.y)};
  }
  bool contains(Vec2 point) const {
    return point.x >= min.x && point.x <= max.x && point.y >= min.y && point.y <= max.y;
  }
  bool overlaps_rect(const Rect& other) const {
    return min.x <= other.max.x && max.x >= other.min.x && min.y <= other.max.y &&
           max.y >= other.min.y;
  }
  bool operator==(const Rect&) const = default;
};

}  // namespace fivefold
