// The rules and the arena of a match, which the server sends compressed to each client.
#pragma once

#include <expected>
#include <string>
#include <vector>

#include "shared/arena/arena_definition.hpp"
#include "shared/core/bytes.hpp"
#include "shared/protocol/decode_error.hpp"
#include "shared/rules/loader.hpp"

namespace fivefold::protocol {

/// Server, mode, map and rules file names are truncated to this many code points.
inline constexpr int max_label_length = 48;
/// Applies both before and after compression.
inline constexpr std::size_t max_match_description_bytes = 4 * 1024 * 1024;

struct MatchDescription {
  std::string mode;
  std::string map;
  bool is_private_solo = false;  ///< If set, card offers and the pause menu pause the match.
  std::vector<RulesLayer> rules_layers;
  ArenaDefinition arena;
  bool operator==(const MatchDescription&) const = default;
};

Bytes encode_match_description(MatchDescription description);
std::expected<MatchDescription, DecodeError> decode_match_description(ByteSpan bytes);

/// Both functions use one Zstandard frame that states its content size.
Bytes compress_match_description(MatchDescription description);
std::expected<MatchDescription, DecodeError> decompress_match_description(ByteSpan frame);

}  // namespace fivefold::protocol
