// Operating system services that only the server uses. See also platform.hpp.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "shared/core/time.hpp"

namespace fivefold {

/// Reopens closed standard streams as /dev/null, so that no socket or database reuses their
/// descriptor numbers. Also sets the umask to 077 and makes SIGHUP stop the server like SIGTERM.
/// Call before opening any file.
void initialize_server_process();

std::map<std::string, std::string, std::less<>> get_environment_variables();

/// Returns the error that prevents the current user from reading and writing the file `path`, or
/// from creating files in the directory `path`. Writes nothing.
std::error_code get_write_access_error(const std::filesystem::path& path);

/// Like get_write_access_error(), but if `directory` is missing, tests whether it can be created.
std::error_code get_directory_creation_error(const std::filesystem::path& directory);

/// Throws the UserError that prepare_data_directory() would throw. Writes nothing.
void validate_data_directory(const std::filesystem::path& directory);

/// Creates `directory` if it does not exist. Throws a UserError if the current user cannot write to
/// it.
void prepare_data_directory(const std::filesystem::path& directory);

/// Returns the bytes available on standard input (possibly none), or std::nullopt at end of file.
/// Never blocks.
std::optional<std::string> read_standard_input();

enum class OutputStream { standard_output, standard_error };

/// Blocks until all of `bytes` are written, without holding a stdio lock. Returns false on an
/// error, such as a closed pipe or a full disk.
bool write_to_stream(OutputStream stream, std::string_view bytes);

/// A Unix domain socket that preserves message boundaries (SOCK_SEQPACKET).
class LocalSocket {
 public:
  static constexpr std::size_t max_message_bytes = 160 * 1024;

  /// Listens at `path` with owner-only permissions. Replaces a stale socket file, and throws a
  /// UserError if another server is listening there.
  static LocalSocket create_listener(const std::filesystem::path& path);
  /// Returns std::nullopt if no process is listening at `path`. Throws a UserError if the socket
  /// belongs to another user.
  static std::optional<LocalSocket> open_connection(const std::filesystem::path& path);

  LocalSocket(LocalSocket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~LocalSocket();

  /// Returns std::nullopt if no connection is pending.
  std::optional<LocalSocket> accept_connection() const;
  /// Never blocks. Truncates `message` to `max_message_bytes`, and discards it if the peer has
  /// disconnected or the send buffer is full.
  void send_message(std::string_view message) const;
  /// Returns std::nullopt if `timeout` expires, or an empty string if the peer has disconnected.
  std::optional<std::string> receive_message(Duration timeout = {}) const;

 private:
  explicit LocalSocket(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace fivefold
