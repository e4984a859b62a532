#include "shared/platform/file_io.hpp"

#include "shared/core/error.hpp"
#include "shared/platform/file_errors.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold {

bool is_file_missing(const std::filesystem::path& path) {
  std::error_code ignored_error;
  return status(path, ignored_error).type() == std::filesystem::file_type::not_found;
}

std::string read_regular_file(const std::filesystem::path& path, std::size_t max_bytes) {
  reject_special_file(path);
  return read_file(path, max_bytes);
}

std::string_view skip_byte_order_mark(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  return std::string(skip_byte_order_mark(read_file(path, max_bytes)));
}

std::filesystem::path get_asset_path(const std::filesystem::path& relative_path) {
  auto path = get_executable_directory().parent_path() / "share" / "fivefold" / relative_path;
  if (!std::filesystem::exists(path)) {
    throw UserError("{}: this asset is missing", path.string())
        .with_hint("rebuild or reinstall Fivefold");
  }
  return path;
}

}  // namespace fivefold
