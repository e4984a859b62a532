#include "client/render/canvas/canvas.hpp"

#include <set>

#include "client/render/canvas/fonts.hpp"
#include "shared/core/random.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold {
namespace {

/// Begins a frame on a canvas that the tests share, because constructing one takes about 0.2 s.
Canvas& reset_shared_canvas() {
  static Canvas canvas;
  canvas.begin_frame({1920, 1080});
  return canvas;
}

/// Returns the total quad area in square pixels, weighted by each quad's mean alpha.
float compute_covered_area(const Canvas& canvas) {
  float area = 0;
  for (auto remaining_vertices = canvas.get_vertices(); !remaining_vertices.empty();
       remaining_vertices = remaining_vertices.subspan(4)) {
    const float mean_alpha =
        static_cast<float>(remaining_vertices[0].color.a + remaining_vertices[1].color.a +
                           remaining_vertices[2].color.a + remaining_vertices[3].color.a) /
        (4 * 255);
    area += mean_alpha *
            std::abs(compute_cross_product(
                remaining_vertices[2].position - remaining_vertices[0].position,
                remaining_vertices[3].position - remaining_vertices[1].position)) /
            2;
  }
  return area;
}

TEST_CASE("FontCache resolves Latin, Cyrillic and Korean characters in every font face") {
  FontCache fonts;
  for (const FontFace face : {FontFace::bold, FontFace::regular, FontFace::title}) {
    const FontGlyph fallback_glyph = fonts.get_glyph(face, U'?');
    std::set<std::pair<int, int>> unique_glyphs{
        {fallback_glyph.font_index, fallback_glyph.glyph_index}};
    for (const char32_t character : std::u32string_view(U"AzéßŁЖяїЁ준호뷁×")) {
      const FontGlyph glyph = fonts.get_glyph(face, character);
      CHECK(glyph.advance > 0);
      CHECK(unique_glyphs.emplace(glyph.font_index, glyph.glyph_index).second);
    }
  }
}

TEST_CASE("Canvas draws unsupported characters and invalid UTF-8 as question marks") {
  Canvas& canvas = reset_shared_canvas();
  const float fallback_width = canvas.measure_text_width("?", {});
  CHECK(canvas.draw_text("\U0001F47E", {}, {}) == fallback_width);
  CHECK(canvas.draw_text("\xFF", {}, {}) == fallback_width);
  CHECK(canvas.draw_text("\xEC\xA4", {}, {}) == 2 * fallback_width);
  CHECK(canvas.draw_text("", {}, {.letter_spacing = 3}) == 0);
}

TEST_CASE(
    "Canvas draws text at its measured width and one texel row per pixel row at three scales") {
  const float scale = GENERATE(2.0F / 3, 1.0F, 2.0F);
  Canvas& canvas = reset_shared_canvas();
  const auto transform_scope = canvas.push_transform({.scale = scale});
  const float width =
      canvas.draw_text("HOLD 준호", {500, 100}, {.size = 24, .alignment = TextAlignment::right});
  const auto vertices = canvas.get_vertices();
  CHECK(vertices.front().position.x == Approx((500 - width) * scale).margin(3 * scale));
  CHECK(vertices[vertices.size() - 2].position.x == Approx(500 * scale).margin(3 * scale));
  CHECK(vertices[3].position.y - vertices[0].position.y ==
        Approx(vertices[3].uv.y - vertices[0].uv.y));
}

TEST_CASE("Canvas draws new glyphs in the frame after the atlas's glyph region overflows") {
  Canvas& canvas = reset_shared_canvas();
  const std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  for (const FontFace face : {FontFace::bold, FontFace::regular, FontFace::title}) {
    canvas.draw_text(letters, {}, {.size = 256, .face = face});
  }
  REQUIRE(canvas.get_vertices().size() < 3 * 4 * letters.size());
  reset_shared_canvas().draw_text("again", {}, {.size = 77});
  CHECK(canvas.get_vertices().size() == 4 * 5);
}

TEST_CASE("Antialiased discs and rings cover their geometric area, including when mirrored") {
  Random random(1);
  for (int i = 0; i < 50; ++i) {
    const Transform2D transform{random.next_point_in_disc(500),
                                random.next_float(0.6F, 3),
                                random.next_float(0, 7),
                                {i % 2 == 0 ? 1 : -1, 1}};
    const float radius = random.next_float(40, 200);
    Canvas& canvas = reset_shared_canvas();
    const auto transform_scope = canvas.push_transform(transform);
    canvas.draw_disc({}, radius, palette::white);
    CHECK(compute_covered_area(canvas) ==
          Approx(pi * compute_square(radius * transform.scale)).epsilon(0.02));
    reset_shared_canvas().draw_ring({}, radius, 4, palette::white);
    CHECK(compute_covered_area(canvas) ==
          Approx(two_pi * radius * 4 * compute_square(transform.scale)).epsilon(0.02));
  }
}

}  // namespace
}  // namespace fivefold
