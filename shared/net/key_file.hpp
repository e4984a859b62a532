// Key file format: a header line with the file's kind and version, then one entry per line.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace fivefold::net {

struct KeyFileEntry {
  int line_number = 0;
  std::size_t byte_offset = 0;  ///< The position of `text` in KeyFile::contents.
  std::string text;             ///< The line, without surrounding whitespace.
};

struct KeyFile {
  std::string contents;
  std::vector<KeyFileEntry> entries;  ///< Excludes the header, blank lines and # comments.
};

/// Returns the header line without a line terminator.
std::string format_key_file_header(std::string_view kind);

/// Throws UserError if the file is unreadable, or its header has another kind or version.
KeyFile read_key_file(const std::filesystem::path& path, std::string_view kind);

}  // namespace fivefold::net
