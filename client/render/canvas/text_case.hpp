// Uppercase conversion for titles and labels.
#pragma once

#include <string>
#include <string_view>

namespace fivefold {

/// Returns `text` with its ASCII letters in uppercase. Other bytes are unchanged.
inline std::string to_upper_ascii(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'a' && character <= 'z') character += 'A' - 'a';
  }
  return result;
}

}  // namespace fivefold
