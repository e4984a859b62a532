#include "client/render/canvas/atlas.hpp"

#include <cstring>
#include <format>
#include <sstream>
#include <utility>

#include <SFML/Graphics/Image.hpp>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold {
namespace {

constexpr std::size_t max_atlas_file_bytes = 64 << 20;
constexpr int glyph_region_height = 1024;
constexpr std::string_view index_header = "fivefold-atlas 1";

TextureUpload read_sprite_sheet() {
  const std::filesystem::path path = get_asset_path("art/atlas.png");
  const std::string file_bytes = read_file(path, max_atlas_file_bytes);
  sf::Image image;
  if (!image.loadFromMemory(file_bytes.data(), file_bytes.size())) {
    throw UserError("{}: cannot decode the sprite sheet as PNG", path.string())
        .with_hint("rebuild or reinstall the game");
  }
  const sf::Vector2i size(image.getSize());
  TextureUpload sheet{0, 0, size.x, size.y, std::vector<Color>(size.x * size.y)};
  std::memcpy(static_cast<void*>(sheet.pixels.data()), image.getPixelsPtr(),
              sheet.pixels.size() * sizeof(Color));
  return sheet;
}

TextureUpload downsample_by_two(const TextureUpload& source, int x, int y) {
  TextureUpload result{x, y, source.width / 2, source.height / 2, {}};
  result.pixels.resize(result.width * result.height);
  for (int row = 0; row < result.height; ++row) {
    for (int column = 0; column < result.width; ++column) {
      const Color* upper_row = &source.pixels[2 * (row * source.width + column)];
      const Color* lower_row = upper_row + source.width;
      const auto average_channel = [&](std::uint8_t Color::* channel) {
        return static_cast<std::uint8_t>((upper_row[0].*channel + upper_row[1].*channel +
                                          lower_row[0].*channel + lower_row[1].*channel + 2) /
                                         4);
      };
      result.pixels[row * result.width + column] = {
          average_channel(&Color::r), average_channel(&Color::g), average_channel(&Color::b),
          average_channel(&Color::a)};
    }
  }
  return result;
}

}  // namespace

TextureAtlas::TextureAtlas() {
  // Layout from top to bottom: mip level 0, the other levels side by side, the glyph region.
  pending_uploads_.push_back(read_sprite_sheet());
  width_ = pending_uploads_[0].width;
  const int sheet_height = pending_uploads_[0].height;
  std::array<Vec2, atlas_mip_level_count> level_origins{};
  for (int level = 1, x = 0; level < atlas_mip_level_count; ++level) {
    pending_uploads_.push_back(downsample_by_two(pending_uploads_.back(), x, sheet_height));
    level_origins[level] = {x, sheet_height};
    x += pending_uploads_.back().width;
  }
  glyph_region_top_ = sheet_height * 3 / 2;
  height_ = glyph_region_top_ + glyph_region_height;
  clear_glyphs();
  read_index(level_origins);
}

void TextureAtlas::read_index(const std::array<Vec2, atlas_mip_level_count>& level_origins) {
  const std::filesystem::path path = get_asset_path("art/atlas.txt");
  std::istringstream index_stream(read_file(path, max_atlas_file_bytes));
  std::string header_line;
  if (!std::getline(index_stream, header_line) || trim_whitespace(header_line) != index_header) {
    throw UserError("{}: unsupported atlas format: expected the header '{}'", path.string(),
                    index_header)
        .with_hint("rebuild or reinstall the game");
  }
  std::string name;
  Vec2 texel_origin;
  Vec2 size;
  Vec2 bounds_origin;
  float texels_per_unit = 0;
  while (index_stream >> name >> texel_origin.x >> texel_origin.y >> size.x >> size.y >>
         bounds_origin.x >> bounds_origin.y >> texels_per_unit) {
    // Include some transparent padding, so that the sprite's edges are filtered, not clipped.
    constexpr float margin = 2;
    const Rect texture_rect = Rect{texel_origin, texel_origin + size}.expand_by(margin);
    Sprite sprite{Rect{bounds_origin, bounds_origin + size / texels_per_unit}.expand_by(
                      margin / texels_per_unit),
                  texels_per_unit,
                  {}};
    for (int level = 0; level < atlas_mip_level_count; ++level) {
      const auto downsample_factor = static_cast<float>(1 << level);
      sprite.texture_rects[level] = {level_origins[level] + texture_rect.min / downsample_factor,
                                     level_origins[level] + texture_rect.max / downsample_factor};
    }
    sprites_.emplace(name, sprite);
  }
}

const Sprite* TextureAtlas::find_sprite(std::string_view name) const {
  const auto it = sprites_.find(name);
  return it == sprites_.end() ? nullptr : &it->second;
}

const Sprite& TextureAtlas::operator[](std::string_view name) const {
  if (const Sprite* sprite = find_sprite(name)) return *sprite;
  throw UserError("art/atlas.txt: the sprite '{}' is missing", name)
      .with_hint("rebuild or reinstall the game");
}

const Sprite& TextureAtlas::get_sprite_or_fallback(std::string_view directory,
                                                   std::string_view name) const {
  const Sprite* sprite = find_sprite(std::format("{}/{}", directory, name));
  return sprite != nullptr ? *sprite : (*this)[std::format("{}/stock", directory)];
}

std::vector<const Sprite*> TextureAtlas::get_sprite_sequence(std::string_view name,
                                                             std::string_view suffix) const {
  std::vector<const Sprite*> sprites{&(*this)[std::format("{}{}", name, suffix)]};
  while (const Sprite* next_sprite =
             find_sprite(std::format("{}-{}{}", name, sprites.size() + 1, suffix))) {
    sprites.push_back(next_sprite);
  }
  return sprites;
}

std::optional<Rect> TextureAtlas::add_glyph(TextureUpload upload) {
  if (shelf_x_ + upload.width > width_) {
    shelf_x_ = 0;
    shelf_y_ += std::exchange(shelf_height_, 0);
  }
  if (shelf_y_ + upload.height > height_ || upload.width > width_) return std::nullopt;
  upload.x = std::exchange(shelf_x_, shelf_x_ + upload.width);
  upload.y = shelf_y_;
  shelf_height_ = std::max(shelf_height_, upload.height);
  const Rect texture_rect{{upload.x, upload.y},
                          {upload.x + upload.width, upload.y + upload.height}};
  pending_uploads_.push_back(std::move(upload));
  return texture_rect;
}

void TextureAtlas::clear_glyphs() {
  shelf_x_ = 0;
  shelf_y_ = glyph_region_top_;
  shelf_height_ = 0;
}

std::vector<TextureUpload> TextureAtlas::take_pending_uploads() {
  return std::exchange(pending_uploads_, {});
}

}  // namespace fivefold
