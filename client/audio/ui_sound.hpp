// UI sound identifiers and volume settings.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace fivefold {

/// `card` plays when the pointer or the selection moves onto a card.
enum class UiSound : std::uint8_t { hover, click, back, error, countdown, chat, card };
inline constexpr std::array<std::string_view, 7> ui_sound_names{
    "hover", "click", "back", "error", "countdown", "chat", "card"};

/// Slider positions in [0, 1]; 0.5 is perceived as about half as loud as 1.
struct VolumeLevels {
  float master = 1;
  float effects = 1;
  float music = 1;
};

}  // namespace fivefold
