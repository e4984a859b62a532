#include "client/render/canvas/fonts.hpp"

#include <freetype/ftadvanc.h>
#include <freetype/ftglyph.h>
#include <freetype/ftstroke.h>
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include "shared/core/error.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold {
namespace {

constexpr std::array font_files{"Play-Bold.ttf", "Play-Regular.ttf", "LeagueSpartan-ExtraBold.otf",
                                "NanumGothicBold.ttf"};
constexpr std::size_t max_font_file_bytes = 32 << 20;

/// Texels per pixel along x. Oversampling keeps glyphs sharp at subpixel pen positions.
constexpr int horizontal_oversampling = 2;

using FreeTypeGlyphPtr = std::unique_ptr<FT_GlyphRec, decltype(&FT_Done_Glyph)>;

FreeTypeGlyphPtr rasterize_glyph(FT_Face face, unsigned glyph_index, int size_pixels,
                                 float outline_width) {
  FT_Glyph glyph = nullptr;
  FT_Set_Pixel_Sizes(face, 0, size_pixels);
  if (FT_Load_Glyph(face, glyph_index, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0 ||
      FT_Get_Glyph(face->glyph, &glyph) != 0) {
    return {nullptr, FT_Done_Glyph};
  }
  if (outline_width > 0) {
    FT_Stroker stroker = nullptr;
    FT_Stroker_New(glyph->library, &stroker);
    FT_Stroker_Set(stroker, std::lround(outline_width * 64), FT_STROKER_LINECAP_ROUND,
                   FT_STROKER_LINEJOIN_ROUND, 0);
    FT_Glyph_StrokeBorder(&glyph, stroker, 0, 1);
    FT_Stroker_Done(stroker);
  }
  constexpr FT_Fixed fixed_point_one = 0x10000;
  FT_Matrix oversampling_matrix{horizontal_oversampling * fixed_point_one, 0, 0, fixed_point_one};
  FT_Glyph_Transform(glyph, &oversampling_matrix, nullptr);
  const bool is_rasterized = FT_Glyph_To_Bitmap(&glyph, FT_RENDER_MODE_NORMAL, nullptr, 1) == 0;
  FreeTypeGlyphPtr result(glyph, FT_Done_Glyph);
  if (!is_rasterized) result.reset();
  return result;
}

/// Converts `bitmap` to premultiplied white pixels with a transparent border of one texel.
TextureUpload make_texture_upload(const FT_Bitmap& bitmap) {
  TextureUpload upload{
      0, 0, static_cast<int>(bitmap.width) + 2, static_cast<int>(bitmap.rows) + 2, {}};
  upload.pixels.resize(upload.width * upload.height);
  for (int y = 0; y < upload.height - 2; ++y) {
    for (int x = 0; x < upload.width - 2; ++x) {
      const std::uint8_t coverage = bitmap.buffer[y * bitmap.pitch + x];
      upload.pixels[(y + 1) * upload.width + x + 1] = {coverage, coverage, coverage, coverage};
    }
  }
  return upload;
}

}  // namespace

struct FontCache::KerningTables : stbtt_fontinfo {};

void FontCache::FreeTypeLibraryDeleter::operator()(FT_Library library) const {
  FT_Done_FreeType(library);
}

FontCache::FontCache() {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  library_.reset(library);
  for (std::size_t i = 0; i < fonts_.size(); ++i) {
    const std::filesystem::path path = get_asset_path(std::filesystem::path("art") / font_files[i]);
    LoadedFont& font = fonts_[i];
    font.file_bytes = read_file(path, max_font_file_bytes);
    font.kerning_tables = std::make_unique<KerningTables>();
    const auto* bytes = reinterpret_cast<const FT_Byte*>(font.file_bytes.data());
    if (FT_New_Memory_Face(library, bytes, std::ssize(font.file_bytes), 0, &font.face) != 0 ||
        stbtt_InitFont(font.kerning_tables.get(), bytes, 0) == 0) {
      throw UserError("{}: cannot parse the font file", path.string())
          .with_hint("rebuild or reinstall the game");
    }
  }
}

FontCache::~FontCache() = default;

FontGlyph FontCache::get_glyph(FontFace face, char32_t character) {
  const auto requested_font_index = static_cast<std::uint8_t>(face);
  const std::uint32_t key = character << 2 | requested_font_index;
  if (const auto it = glyph_cache_.find(key); it != glyph_cache_.end()) return it->second;

  constexpr std::uint8_t bold_font_index = 0;
  constexpr std::uint8_t korean_font_index = 3;
  for (const std::uint8_t font_index : {requested_font_index, bold_font_index, korean_font_index}) {
    FT_Face source_face = fonts_[font_index].face;
    const FT_UInt glyph_index = FT_Get_Char_Index(source_face, character);
    if (glyph_index == 0) continue;
    FT_Fixed advance = 0;
    FT_Get_Advance(source_face, glyph_index, FT_LOAD_NO_SCALE, &advance);
    return glyph_cache_[key] = {
               font_index, static_cast<std::uint16_t>(glyph_index),
               static_cast<float>(advance) / static_cast<float>(source_face->units_per_EM)};
  }
  return character == U'?' ? FontGlyph{} : get_glyph(face, U'?');
}

float FontCache::get_kerning(const FontGlyph& left, const FontGlyph& right) {
  if (left.glyph_index == 0 || left.font_index != right.font_index) return 0;
  const auto [it, is_inserted] =
      kerning_cache_.try_emplace(std::uint64_t{left.font_index} << 32 |
                                 std::uint64_t{left.glyph_index} << 16 | right.glyph_index);
  if (is_inserted) {
    const LoadedFont& font = fonts_[left.font_index];
    const int kerning_font_units =
        stbtt_GetGlyphKernAdvance(font.kerning_tables.get(), left.glyph_index, right.glyph_index);
    it->second =
        static_cast<float>(kerning_font_units) / static_cast<float>(font.face->units_per_EM);
  }
  return it->second;
}

const RasterizedGlyph* FontCache::find_or_rasterize_glyph(const FontGlyph& glyph, int size_pixels,
                                                          float outline_width,
                                                          TextureAtlas& atlas) {
  const auto outline_half_pixels = static_cast<std::uint16_t>(std::lround(outline_width * 2));
  const std::uint64_t key = std::uint64_t{glyph.font_index} << 48 |
                            std::uint64_t{glyph.glyph_index} << 32 |
                            static_cast<std::uint64_t>(size_pixels) << 16 | outline_half_pixels;
  if (const auto it = raster_cache_.find(key); it != raster_cache_.end()) return &it->second;
  if (is_atlas_full_) return nullptr;

  const FreeTypeGlyphPtr rasterized_glyph =
      rasterize_glyph(fonts_[glyph.font_index].face, glyph.glyph_index, size_pixels,
                      static_cast<float>(outline_half_pixels) / 2);
  if (!rasterized_glyph) return nullptr;
  const auto& bitmap_glyph = *reinterpret_cast<FT_BitmapGlyph>(rasterized_glyph.get());
  const std::optional<Rect> texture_rect =
      atlas.add_glyph(make_texture_upload(bitmap_glyph.bitmap));
  is_atlas_full_ = !texture_rect;
  if (is_atlas_full_) return nullptr;
  const Vec2 top_left_texels(bitmap_glyph.left - 1, -bitmap_glyph.top - 1);
  const Vec2 texels_per_pixel(horizontal_oversampling, 1);
  return &(raster_cache_[key] = {{top_left_texels / texels_per_pixel,
                                  (top_left_texels + texture_rect->size()) / texels_per_pixel},
                                 *texture_rect});
}

void FontCache::evict_glyphs_if_full(TextureAtlas& atlas) {
  if (!is_atlas_full_) return;
  atlas.clear_glyphs();
  raster_cache_.clear();
  kerning_cache_.clear();
  is_atlas_full_ = false;
}

}  // namespace fivefold
