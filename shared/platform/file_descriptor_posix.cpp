// POSIX (Linux) implementation of file_descriptor.hpp.
#include <unistd.h>

#include "shared/platform/file_descriptor.hpp"

namespace fivefold {

FileDescriptor::~FileDescriptor() {
  if (is_open()) close(value_);
}

}  // namespace fivefold
