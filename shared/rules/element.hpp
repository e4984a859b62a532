// Damage elements and their names in rules files.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace fivefold {

/// `physical` applies no aura, so as an aura value it means "no aura".
enum class Element : std::uint8_t { physical, fire, ice, lightning, wind };

inline constexpr int element_count = 5;
inline constexpr std::array<std::string_view, element_count> element_names{
    "physical", "fire", "ice", "lightning", "wind"};

constexpr int get_index(Element element) { return std::to_underlying(element); }
constexpr std::string_view get_name(Element element) { return element_names[get_index(element)]; }

}  // namespace fivefold
