// Fuzz targets for the parsers of untrusted data.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "shared/net/transport.hpp"

namespace fivefold::fuzz {

struct FuzzTarget {
  std::string_view name;
  /// Returns true if `input` was accepted. Must not crash, throw or hang on any input.
  bool (*run_input)(ByteSpan input);
  /// Returns the seed corpus: inputs for which `run_input` returns true.
  std::vector<Bytes> (*make_seeds)();
};

/// Feeds client packets, before and after the handshake, to a real GameServer and its match.
extern const FuzzTarget server_target;
/// Feeds server packets to the client's parsers and FrameBuilder.
extern const FuzzTarget client_target;
/// Feeds text to the parsers for rules, Tiled arenas and key files.
extern const FuzzTarget files_target;
/// Feeds text to the parsers for addresses, invites, passwords and process reports.
extern const FuzzTarget links_target;

inline const std::array<std::reference_wrapper<const FuzzTarget>, 4> fuzz_targets{
    server_target, client_target, files_target, links_target};

}  // namespace fivefold::fuzz
