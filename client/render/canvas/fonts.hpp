// Font loading, and a cache of glyphs rasterized into the atlas at their display size.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <unordered_map>

#include <freetype/freetype.h>

#include "client/render/canvas/canvas.hpp"

namespace fivefold {

/// A character resolved to a font and a glyph in that font.
struct FontGlyph {
  std::uint8_t font_index = 0;
  std::uint16_t glyph_index = 0;
  float advance = 0;  ///< In ems.
};

struct RasterizedGlyph {
  Rect bounds;  ///< In pixels, relative to the pen position.
  Rect texture_rect;
};

class FontCache {
 public:
  FontCache();
  ~FontCache();

  /// Returns the glyph for `character` from `face`, falling back to the bold font, the Korean font
  /// and finally "?".
  FontGlyph get_glyph(FontFace face, char32_t character);

  /// Returns the kerning adjustment between two adjacent glyphs, in ems. It is usually negative.
  float get_kerning(const FontGlyph& left, const FontGlyph& right);

  /// Returns the cached glyph, rasterizing it into `atlas` on a miss. `outline_width` is in pixels.
  /// Returns nullptr if the atlas is full or rasterization fails.
  const RasterizedGlyph* find_or_rasterize_glyph(const FontGlyph& glyph, int size_pixels,
                                                 float outline_width, TextureAtlas& atlas);

  /// Evicts all rasterized glyphs if the glyph region of `atlas` is full. Call only between frames.
  void evict_glyphs_if_full(TextureAtlas& atlas);

 private:
  struct FreeTypeLibraryDeleter {
    void operator()(FT_Library library) const;
  };
  struct KerningTables;
  struct LoadedFont {
    std::string file_bytes;
    FT_Face face = nullptr;  ///< Owned by `library_`.
    /// Read by stb_truetype, because FreeType ignores kerning in the OpenType GPOS table.
    std::unique_ptr<KerningTables> kerning_tables;
  };

  std::array<LoadedFont, 4> fonts_;  ///< Indexed by FontFace, followed by the Korean font.
  std::unique_ptr<FT_LibraryRec_, FreeTypeLibraryDeleter> library_;
  std::unordered_map<std::uint32_t, FontGlyph> glyph_cache_;
  std::unordered_map<std::uint64_t, float> kerning_cache_;
  std::unordered_map<std::uint64_t, RasterizedGlyph> raster_cache_;
  bool is_atlas_full_ = false;
};

}  // namespace fivefold
