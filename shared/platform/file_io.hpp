// Size-limited file reading and bundled asset lookup.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace fivefold {

/// Returns true only if `path` is known not to exist, so false if it is merely inaccessible.
bool is_file_missing(const std::filesystem::path& path);

/// Returns the file's contents. Throws a UserError if the file is unreadable or exceeds
/// `max_bytes`. For a pipe or terminal, blocks until end of file, and throws if a stop is requested
/// or if a FIFO has no writer within 2 s.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Calls read_file(), but throws a UserError for a FIFO, a device or a socket.
std::string read_regular_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Returns `text` without its leading UTF-8 byte order mark, if it has one.
std::string_view skip_byte_order_mark(std::string_view text);

/// Calls read_file() and removes a leading UTF-8 byte order mark.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Resolves a bundled file or directory, such as "rules/base.toml", in ../share/fivefold relative
/// to the executable's directory. Throws a UserError if it does not exist.
std::filesystem::path get_asset_path(const std::filesystem::path& relative_path);

}  // namespace fivefold
