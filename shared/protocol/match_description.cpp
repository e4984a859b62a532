#include "shared/protocol/match_description.hpp"

#include <cassert>

#include <zstd.h>

#include "shared/protocol/quantization.hpp"

namespace fivefold::protocol {
namespace {

// The compressor matches whole bytes, so long fields start at a byte boundary.

void serialize_arena(BitStream& stream, ArenaDefinition& arena) {
  const auto serialize_position = [&](Vec2& point) {
    stream.align_to_byte();
    serialize_exact_position(stream, point);
  };
  stream.serialize_text(arena.name, max_arena_name_length);
  stream.serialize_float(arena.size.x, min_arena_side_length, max_arena_side_length);
  stream.serialize_float(arena.size.y, min_arena_side_length, max_arena_side_length);
  std::size_t vertex_count = 0;
  stream.serialize_list(arena.walls, max_wall_count, [&](Polygon& wall) {
    stream.serialize_list(wall, max_wall_vertex_count, serialize_position);
    vertex_count += wall.size();
    stream.validate_condition(vertex_count <= max_arena_vertex_count);
  });
  for (auto* markers : {&arena.player_starts, &arena.spawners, &arena.boss_gates, &arena.crates}) {
    stream.serialize_list(*markers, max_marker_count, serialize_position);
  }
  stream.serialize_list(arena.waypoints, max_marker_count, [&](Waypoint& waypoint) {
    serialize_position(waypoint.position);
    stream.serialize_enum(waypoint.group, WaypointGroup::bottom);
  });
}

void serialize_description(BitStream& stream, MatchDescription& description) {
  stream.serialize_text(description.mode, max_label_length);
  stream.serialize_text(description.map, max_label_length);
  stream.serialize_bool(description.is_private_solo);
  stream.serialize_list(description.rules_layers, max_rules_layer_count, [&](RulesLayer& layer) {
    stream.serialize_text(layer.name, max_label_length);
    stream.serialize_aligned_bytes(layer.text, max_rules_layer_bytes);
  });
  serialize_arena(stream, description.arena);
}

}  // namespace

Bytes encode_match_description(MatchDescription description) {
  return write_message(description, serialize_description);
}

std::expected<MatchDescription, DecodeError> decode_match_description(ByteSpan bytes) {
  return read_message<MatchDescription>(bytes, max_match_description_bytes, serialize_description);
}

Bytes compress_match_description(MatchDescription description) {
  constexpr int compression_level = 9;
  const Bytes bytes = encode_match_description(std::move(description));
  Bytes frame(ZSTD_compressBound(bytes.size()));
  const std::size_t frame_size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), compression_level);
  assert(frame_size <= max_match_description_bytes);
  frame.resize(frame_size);
  return frame;
}

std::expected<MatchDescription, DecodeError> decompress_match_description(ByteSpan frame) {
  // The values that denote an invalid frame or an unknown size also exceed the limit.
  const auto content_size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (content_size > max_match_description_bytes) return std::unexpected(DecodeError::too_large);
  Bytes bytes(content_size);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size())
    return std::unexpected(DecodeError::truncated);
  return decode_match_description(bytes);
}

}  // namespace fivefold::protocol
