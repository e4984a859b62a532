#include "shared/core/redaction.hpp"

#include <algorithm>

#include "shared/core/text.hpp"

namespace fivefold {
namespace {

std::string redact_links(std::string_view text) {
  constexpr std::string_view scheme = "fivefold://";
  const std::string lowercase_text = to_lowercase(text);
  std::string redacted_text;
  std::size_t offset = 0;
  for (std::size_t index = 0; (index = lowercase_text.find(scheme, offset)) != std::string::npos;) {
    index += scheme.size();
    redacted_text.append(text.substr(offset, index - offset)).append("(hidden)");
    offset = std::min(lowercase_text.find_first_of(" '\"", index), text.size());
  }
  return redacted_text.append(text.substr(offset));
}

}  // namespace

std::string redact_invites(std::string_view text) {
  constexpr std::size_t token_digit_count = 32;
  constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
  std::string result = redact_links(text);
  for (std::size_t start = 0;
       (start = result.find_first_of(hex_digits, start)) != std::string::npos;) {
    const std::size_t length =
        std::min(result.find_first_not_of(hex_digits, start), result.size()) - start;
    const std::string_view prefix = std::string_view(result).substr(0, start);
    const bool is_file_name = prefix.ends_with('/') && !prefix.ends_with("join/");
    if (length >= token_digit_count && !is_file_name) {
      result.replace(start, length, "(hidden)");
    } else {
      start += length;
    }
  }
  return result;
}

}  // namespace fivefold
