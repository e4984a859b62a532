// Ownership of an operating system file descriptor.
#pragma once

#include <utility>

namespace fivefold {

/// Closes its descriptor on destruction. A negative value means that there is none.
class FileDescriptor {
 public:
  explicit FileDescriptor(int value) : value_(value) {}
  FileDescriptor(FileDescriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
  ~FileDescriptor();

  bool is_open() const { return value_ >= 0; }
  int get_value() const { return value_; }

 private:
  int value_;
};

}  // namespace fivefold
