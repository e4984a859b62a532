// Per-tick inputs and commands that a client sends to the simulation.
#pragma once

#include <cstdint>
#include <variant>

#include "shared/core/geometry.hpp"
#include "shared/core/time.hpp"

namespace fivefold {

/// Maximum rewind for lag compensation (400 ms).
inline constexpr Tick max_rewind_ticks = 24;

struct InputButtons {
  bool fire = false;
  bool ability_e = false;
  bool ability_q = false;
  bool dash = false;
  bool reload = false;
  bool interact = false;
  bool is_locked_on = false;  ///< Target lock-on is active, so the player faces the aim point.
  bool operator==(const InputButtons&) const = default;
};

/// One tick of a player's controls, quantized to integers so that the client and the server compute
/// identical results.
struct InputFrame {
  static constexpr int max_move_axis = 127;
  static constexpr int max_aim_offset = 4095;

  std::uint32_t sequence = 0;  ///< Per-connection sequence number, starting at 1.
  std::int8_t move_x = 0;      ///< Within ±`max_move_axis`.
  std::int8_t move_y = 0;
  std::int16_t aim_x = 0;  ///< Aim point in units from the player, within ±`max_aim_offset`.
  std::int16_t aim_y = 0;
  InputButtons buttons;
  Tick render_tick = 0;  ///< The server tick at which the client rendered remote entities.

  /// Returns the movement vector, clamped to length 1.
  Vec2 get_movement() const { return clamp_length(Vec2(move_x, move_y) / float{max_move_axis}, 1); }
  Vec2 get_aim_offset() const { return {aim_x, aim_y}; }
  bool operator==(const InputFrame&) const = default;
};

/// Requests that are delivered reliably, exactly once.
namespace command {

/// Reports that the client has finished loading and can render the match.
struct SetReady {
  bool operator==(const SetReady&) const = default;
};
struct VoteToStart {
  bool operator==(const VoteToStart&) const = default;
};
/// `offer_id` prevents a delayed or duplicate request from applying to the next offer.
struct PickCard {
  std::uint16_t offer_id = 0;
  std::uint8_t choice_index = 0;
  bool operator==(const PickCard&) const = default;
};
struct RerollOffer {
  std::uint16_t offer_id = 0;
  bool operator==(const RerollOffer&) const = default;
};
/// Accepted only in a private solo match.
struct SetPaused {
  bool is_paused = false;
  bool operator==(const SetPaused&) const = default;
};
/// Switches a dead player's camera to the next living teammate.
struct SpectateNext {
  bool operator==(const SpectateNext&) const = default;
};

}  // namespace command

using PlayerCommand = std::variant<command::SetReady, command::VoteToStart, command::PickCard,
                                   command::RerollOffer, command::SetPaused, command::SpectateNext>;

}  // namespace fivefold
