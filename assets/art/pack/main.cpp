// pack-atlas SVG_DIRECTORY OUTPUT_DIRECTORY NAME...
// Trims each NAME.png in the working directory and packs the results into atlas.png, with
// premultiplied alpha. Writes each sprite's rectangle in the sheet, the offset of its top left
// corner from its anchor, and its texels per unit to atlas.txt.
#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>
#include <tuple>
#include <vector>

#include <SFML/Graphics/Image.hpp>
#include <pugixml.hpp>

#include "shared/core/error.hpp"
#include "shared/core/geometry.hpp"

namespace fivefold {
namespace {

constexpr int sheet_width = 4096;
/// Alignment and minimum spacing of sprites, in pixels. The client downsamples the sheet to 1/8
/// scale, at which adjacent sprites must not share a texel.
constexpr int grid_alignment = 8;

struct PackedSprite {
  std::string name;
  sf::Image image;
  sf::IntRect trimmed_rect;
  Vec2 view_box_min{};  ///< The image's top left corner, in the SVG file's units.
  float texels_per_unit = 0;
  sf::Vector2i sheet_position;
};

/// Returns the bounds of the visible pixels. Sprites are trimmed to them because a software
/// renderer fills transparent pixels as slowly as visible ones.
sf::IntRect compute_visible_bounds(const sf::Image& image) {
  constexpr int min_visible_alpha = 3;
  const sf::Vector2i size(image.getSize());
  sf::Vector2i top_left = size;
  sf::Vector2i bottom_right;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      if (image.getPixel(x, y).a < min_visible_alpha) continue;
      top_left = {std::min(top_left.x, x), std::min(top_left.y, y)};
      bottom_right = {std::max(bottom_right.x, x + 1), std::max(bottom_right.y, y + 1)};
    }
  }
  return {top_left, bottom_right - top_left};
}

PackedSprite load_sprite(const std::filesystem::path& svg_directory, const std::string& name) {
  PackedSprite sprite{.name = name};
  pugi::xml_document svg;
  svg.load_file((svg_directory / (name + ".svg")).c_str());
  std::string view_box = svg.child("svg").attribute("viewBox").value();
  std::ranges::replace(view_box, ',', ' ');
  float width = 0;
  std::istringstream(view_box) >> sprite.view_box_min.x >> sprite.view_box_min.y >> width;
  if (width <= 0)
    throw UserError("{}.svg: expected a viewBox attribute with a positive width on the svg element",
                    name);
  if (!sprite.image.loadFromFile(name + ".png"))
    throw UserError("{}.png: cannot load the image", name);

  sprite.texels_per_unit = static_cast<float>(sprite.image.getSize().x) / width;
  sprite.trimmed_rect = compute_visible_bounds(sprite.image);
  if (sprite.trimmed_rect.width <= 0)
    throw UserError("{}.svg: the viewBox contains no visible pixels", name);
  if (sprite.trimmed_rect.width > sheet_width / 2)
    throw UserError("{}.svg: the trimmed width is {} pixels, but must be at most {}", name,
                    sprite.trimmed_rect.width, sheet_width / 2);
  return sprite;
}

/// Returns a brightened grayscale copy of `sprite` that keeps its dark outline. Auras and hit
/// flashes need it because a multiplicative tint can only darken.
PackedSprite make_tintable_sprite(PackedSprite sprite) {
  sprite.name += ":pale";
  for (unsigned y = 0; y < sprite.image.getSize().y; ++y) {
    for (unsigned x = 0; x < sprite.image.getSize().x; ++x) {
      const sf::Color pixel = sprite.image.getPixel(x, y);
      const int max_channel = std::max({pixel.r, pixel.g, pixel.b});
      const auto gray = static_cast<sf::Uint8>(std::clamp((max_channel - 18) * 7 / 4, 0, 255));
      sprite.image.setPixel(x, y, {gray, gray, gray, pixel.a});
    }
  }
  return sprite;
}

/// Assigns each `sheet_position` by shelf packing, tallest first. Returns the sheet's height.
int pack_shelves(std::vector<PackedSprite>& sprites) {
  const auto pad_to_grid = [](int size) {
    return (size + 2 * grid_alignment - 1) / grid_alignment * grid_alignment;
  };
  std::ranges::sort(sprites, std::greater{},
                    [](auto& sprite) { return std::tie(sprite.trimmed_rect.height, sprite.name); });
  sf::Vector2i next_position(grid_alignment, grid_alignment);
  int bottom = 0;
  for (PackedSprite& sprite : sprites) {
    if (next_position.x + pad_to_grid(sprite.trimmed_rect.width) > sheet_width)
      next_position = {grid_alignment, bottom};
    sprite.sheet_position = next_position;
    next_position.x += pad_to_grid(sprite.trimmed_rect.width);
    bottom = std::max(bottom, next_position.y + pad_to_grid(sprite.trimmed_rect.height));
  }
  return bottom;
}

void copy_premultiplied(const PackedSprite& sprite, sf::Image& sheet) {
  for (int y = 0; y < sprite.trimmed_rect.height; ++y) {
    for (int x = 0; x < sprite.trimmed_rect.width; ++x) {
      const sf::Color pixel =
          sprite.image.getPixel(sprite.trimmed_rect.left + x, sprite.trimmed_rect.top + y);
      sheet.setPixel(sprite.sheet_position.x + x, sprite.sheet_position.y + y,
                     pixel * sf::Color(pixel.a, pixel.a, pixel.a));
    }
  }
}

void write_atlas(const std::filesystem::path& svg_directory,
                 const std::filesystem::path& output_directory, std::span<char*> names) {
  std::vector<PackedSprite> sprites;
  for (const std::string name : names) {
    sprites.push_back(load_sprite(svg_directory, name));
    if (name.starts_with("crawler/") || name.starts_with("walker/")) {
      sprites.push_back(make_tintable_sprite(sprites.back()));
    }
  }

  sf::Image sheet;
  sheet.create(sheet_width, pack_shelves(sprites), sf::Color::Transparent);
  std::ofstream index_file(output_directory / "atlas.txt");
  index_file << "fivefold-atlas 1\n";
  for (const PackedSprite& sprite : sprites) {
    copy_premultiplied(sprite, sheet);
    const Vec2 top_left_offset =
        sprite.view_box_min +
        Vec2(sprite.trimmed_rect.left, sprite.trimmed_rect.top) / sprite.texels_per_unit;
    index_file << std::format("{} {} {} {} {} {} {} {}\n", sprite.name, sprite.sheet_position.x,
                              sprite.sheet_position.y, sprite.trimmed_rect.width,
                              sprite.trimmed_rect.height, top_left_offset.x, top_left_offset.y,
                              sprite.texels_per_unit);
  }
  if (!index_file.flush() || !sheet.saveToFile((output_directory / "atlas.png").string())) {
    throw UserError("{}: cannot write atlas.txt or atlas.png", output_directory.string());
  }
}

}  // namespace
}  // namespace fivefold

int main(int argc, char** argv) try {
  if (argc < 4)
    throw fivefold::UserError("usage: pack-atlas SVG_DIRECTORY OUTPUT_DIRECTORY NAME...");
  fivefold::write_atlas(argv[1], argv[2], {argv + 3, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
