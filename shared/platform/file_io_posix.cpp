// POSIX (Linux) implementation of read_file().
#include <array>
#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/platform/file_descriptor.hpp"
#include "shared/platform/file_errors.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold {

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  constexpr std::chrono::seconds writer_timeout{2};
  constexpr std::chrono::milliseconds stop_poll_interval{100};

  // Without O_NONBLOCK, opening a FIFO blocks until it has a writer.
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || fstat(file.get_value(), &status) != 0) throw make_read_error(path, errno);
  // A FIFO becomes readable when a writer sends data or closes it. After the timeout, read()
  // returns EAGAIN if there is an idle writer, and 0 if there is none.
  bool may_lack_writer =
      S_ISFIFO(status.st_mode) && !wait_until_readable(file.get_value(), writer_timeout);

  std::string bytes;
  std::array<char, 16384> buffer{};
  while (bytes.size() <= max_bytes) {
    const ssize_t byte_count = read(file.get_value(), buffer.data(), buffer.size());
    if (byte_count == 0 && may_lack_writer) {
      throw UserError("{}: no process opened the FIFO for writing within {} s", path.string(),
                      writer_timeout.count())
          .with_hint("start the writer first, or specify a regular file");
    }
    if (byte_count == 0) return bytes;
    may_lack_writer = false;
    if (byte_count > 0) {
      bytes.append(buffer.data(), byte_count);
    } else if (errno != EAGAIN && errno != EINTR) {
      throw make_read_error(path, errno);
    } else if (is_stop_requested()) {
      throw make_read_error(path, EINTR);
    } else {
      wait_until_readable(file.get_value(), stop_poll_interval);
    }
  }
  throw UserError("{}: the file is larger than the limit of {} bytes", path.string(), max_bytes);
}

}  // namespace fivefold
