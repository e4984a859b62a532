#include "shared/net/key_file.hpp"

#include <format>
#include <ranges>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold::net {

std::string format_key_file_header(std::string_view kind) {
  return std::format("fivefold-{} 1", kind);
}

KeyFile read_key_file(const std::filesystem::path& path, std::string_view kind) {
  constexpr std::size_t max_file_bytes = 4 << 20;
  KeyFile file{.contents = read_file(path, max_file_bytes)};

  int line_number = 0;
  for (const auto line : std::views::split(skip_byte_order_mark(file.contents), '\n')) {
    const std::string_view text = trim_whitespace(std::string_view(line));
    ++line_number;
    if (text.empty() || text.starts_with('#')) continue;
    const auto byte_offset = static_cast<std::size_t>(text.data() - file.contents.data());
    file.entries.push_back({line_number, byte_offset, std::string(text)});
  }
  if (file.entries.empty() || file.entries.front().text != format_key_file_header(kind)) {
    throw UserError(
        "{}: expected the header line '{}' in UTF-8, so the file is corrupt or from a newer "
        "Fivefold",
        path.string(), format_key_file_header(kind))
        .with_hint("restore the file, upgrade Fivefold, or rename the file to create a new one");
  }
  file.entries.erase(file.entries.begin());
  return file;
}

}  // namespace fivefold::net
