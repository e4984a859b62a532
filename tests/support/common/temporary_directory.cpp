#include "tests/support/common/temporary_directory.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>
#include <system_error>

namespace fivefold::test {

TemporaryDirectory::TemporaryDirectory() {
  std::string path_template = std::filesystem::temp_directory_path() / "fivefold-XXXXXX";
  if (mkdtemp(path_template.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), path_template);
  path_ = path_template;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored_error;
  std::filesystem::remove_all(path_, ignored_error);
}

std::filesystem::path TemporaryDirectory::write_file(std::string_view name,
                                                     std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace fivefold::test
