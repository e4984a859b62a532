// Texture atlas of all sprites and glyphs, which allows a frame to be rendered in one draw call.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/render/canvas/palette.hpp"
#include "shared/core/geometry.hpp"

namespace fivefold {

/// The sprite sheet is stored at scales 1, 1/2, 1/4 and 1/8. Selecting a level per sprite is much
/// faster on a software renderer than driver mipmapping, and lets glyphs share the texture.
inline constexpr int atlas_mip_level_count = 4;

struct Sprite {
  Rect bounds;                ///< In sprite units (SVG user units), relative to the anchor.
  float texels_per_unit = 0;  ///< At mip level 0.
  std::array<Rect, atlas_mip_level_count> texture_rects;
};

/// A rectangle of pixels to copy into the atlas texture.
struct TextureUpload {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  std::vector<Color> pixels;
};

class TextureAtlas {
 public:
  /// Loads the sprite sheet and its index. Needs no window and may run on any thread. Throws
  /// UserError if either file is missing or invalid.
  TextureAtlas();

  /// Returns the sprite whose path under assets/art is `name`, such as "icon/skull". Throws
  /// UserError if it is missing.
  const Sprite& operator[](std::string_view name) const;

  /// Returns the sprite, or nullptr if it is missing. Use it for names from the rules, which the
  /// server controls.
  const Sprite* find_sprite(std::string_view name) const;

  /// Returns the sprite "`directory`/`name`", or "`directory`/stock" if that is missing.
  const Sprite& get_sprite_or_fallback(std::string_view directory, std::string_view name) const;

  /// Returns the sprites "`name`", "`name`-2", "`name`-3" and so on, each with `suffix` appended.
  std::vector<const Sprite*> get_sprite_sequence(std::string_view name,
                                                 std::string_view suffix = "") const;

  int get_width() const { return width_; }
  int get_height() const { return height_; }

  /// Allocates space for a glyph by shelf packing and queues `upload`. Returns the glyph's texture
  /// rectangle, or std::nullopt if the glyph region is full.
  std::optional<Rect> add_glyph(TextureUpload upload);
  void clear_glyphs();

  /// Returns the queued uploads and clears the queue.
  std::vector<TextureUpload> take_pending_uploads();

 private:
  void read_index(const std::array<Vec2, atlas_mip_level_count>& level_origins);

  std::map<std::string, Sprite, std::less<>> sprites_;
  std::vector<TextureUpload> pending_uploads_;
  int width_ = 0;
  int height_ = 0;
  int glyph_region_top_ = 0;
  int shelf_x_ = 0;
  int shelf_y_ = 0;
  int shelf_height_ = 0;
};

}  // namespace fivefold
