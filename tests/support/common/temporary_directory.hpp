// RAII temporary directory for tests.
#pragma once

#include <filesystem>
#include <string_view>

namespace fivefold::test {

/// Creates a unique, empty directory. The destructor removes it recursively.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::filesystem::path& get_path() const { return path_; }

  /// Writes `bytes` to the file `name` in this directory and returns the file's path.
  std::filesystem::path write_file(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace fivefold::test
