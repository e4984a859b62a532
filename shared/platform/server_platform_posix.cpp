// POSIX (Linux) implementation of server_platform.hpp.
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <format>

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "shared/core/error.hpp"
#include "shared/platform/platform.hpp"
#include "shared/platform/server_platform.hpp"

namespace fivefold {
namespace {

constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

/// Calls `socket_function` (bind or connect) and returns its errno, or 0 on success. `sun_path` is
/// limited to 107 bytes, so `path` is addressed through a descriptor of its parent directory.
int call_with_socket_address(decltype(&connect) socket_function, int descriptor,
                             const std::filesystem::path& path) {
  const int directory_descriptor =
      open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (directory_descriptor < 0) return errno;
  sockaddr_un address{.sun_family = AF_UNIX};
  std::format("/proc/self/fd/{}/{}", directory_descriptor, path.filename().string())
      .copy(address.sun_path, sizeof address.sun_path - 1);
  const int result =
      socket_function(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  const int error_number = result == 0 ? 0 : errno;
  close(directory_descriptor);
  return error_number;
}

void check_data_directory_error(const std::filesystem::path& directory, std::error_code error) {
  if (!error) return;
  throw UserError("{}: user {} cannot write to the data directory ({})", directory.string(),
                  getuid(), error.message())
      .with_hint("change its owner (chown -R {}) or choose another directory with --data-dir",
                 getuid());
}

}  // namespace

void initialize_server_process() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() returns the lowest unused descriptor, which is `stream`.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  umask(S_IRWXG | S_IRWXO);
  // SIGTTIN would suspend a server that runs as a background job when it reads the terminal.
  std::signal(SIGTTIN, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // Exceeding RLIMIT_FSIZE then fails the write with EFBIG.
  const bool is_under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!is_under_nohup) std::signal(SIGHUP, [](int /*signal*/) { std::raise(SIGTERM); });
}

std::map<std::string, std::string, std::less<>> get_environment_variables() {
  std::map<std::string, std::string, std::less<>> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  return variables;
}

std::error_code get_write_access_error(const std::filesystem::path& path) {
  struct statfs file_system{};
  if (statfs(path.c_str(), &file_system) != 0 ||
      access(path.c_str(), W_OK | (is_directory(path) ? X_OK : R_OK)) != 0)
    return {errno, std::generic_category()};
  // access() succeeds for root on these file systems, although no user can create a file there.
  if (file_system.f_type == PROC_SUPER_MAGIC || file_system.f_type == SYSFS_MAGIC)
    return std::make_error_code(std::errc::operation_not_permitted);
  return {};
}

std::error_code get_directory_creation_error(const std::filesystem::path& directory) {
  std::filesystem::path existing_path = absolute(directory);
  struct stat file_status{};
  while (lstat(existing_path.c_str(), &file_status) != 0 && errno == ENOENT)
    existing_path = existing_path.parent_path();
  // The "." component fails with ENOTDIR unless `existing_path` is a directory.
  return get_write_access_error(existing_path / ".");
}

void validate_data_directory(const std::filesystem::path& directory) {
  check_data_directory_error(directory, get_directory_creation_error(directory));
}

void prepare_data_directory(const std::filesystem::path& directory) {
  validate_data_directory(directory);
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  check_data_directory_error(directory, error);
}

std::optional<std::string> read_standard_input() {
  if (!wait_until_readable(STDIN_FILENO, {})) return "";
  std::array<char, 1024> bytes{};
  const ssize_t byte_count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (byte_count > 0) return std::string(bytes.data(), byte_count);
  // EIO means that another job is in the terminal's foreground.
  if (byte_count < 0 && (errno == EIO || errno == EAGAIN || errno == EINTR)) return "";
  return std::nullopt;
}

bool write_to_stream(OutputStream stream, std::string_view bytes) {
  const int descriptor = stream == OutputStream::standard_output ? STDOUT_FILENO : STDERR_FILENO;
  while (!bytes.empty()) {
    const ssize_t byte_count = write(descriptor, bytes.data(), bytes.size());
    if (byte_count >= 0) {
      bytes.remove_prefix(byte_count);
    } else if (errno == EAGAIN) {
      // Another process has set O_NONBLOCK on the shared file description.
      pollfd poll_descriptor{.fd = descriptor, .events = POLLOUT};
      poll(&poll_descriptor, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

LocalSocket LocalSocket::create_listener(const std::filesystem::path& path) {
  if (open_connection(path)) {
    throw UserError("{}: another server is using this port and data directory", path.string())
        .with_hint("change --port or --data-dir");
  }
  unlink(path.c_str());
  LocalSocket listener(socket(AF_UNIX, SOCK_SEQPACKET | socket_flags, 0));
  // Connections fail until listen() is called, so there is no race between bind() and chmod().
  int error_number = call_with_socket_address(&bind, listener.descriptor_, path);
  if (error_number == 0 && chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0) error_number = errno;
  if (error_number == 0 && ::listen(listener.descriptor_, SOMAXCONN) != 0) error_number = errno;
  if (error_number == 0) return listener;
  throw UserError("{}: cannot create the admin socket ({})", path.string(),
                  std::strerror(error_number))
      .with_hint("choose a --data-dir on a local disk");
}

std::optional<LocalSocket> LocalSocket::open_connection(const std::filesystem::path& path) {
  LocalSocket connection(socket(AF_UNIX, SOCK_SEQPACKET | socket_flags, 0));
  const int error_number = call_with_socket_address(&::connect, connection.descriptor_, path);
  if (error_number == 0) return connection;
  if (error_number != EACCES) return std::nullopt;
  throw UserError("{}: the admin socket belongs to another user", path.string())
      .with_hint("run as that user, or remove the socket file");
}

LocalSocket::~LocalSocket() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<LocalSocket> LocalSocket::accept_connection() const {
  if (!wait_until_readable(descriptor_, {})) return std::nullopt;
  const int client_descriptor = accept4(descriptor_, nullptr, nullptr, socket_flags);
  if (client_descriptor < 0) return std::nullopt;
  return LocalSocket(client_descriptor);
}

void LocalSocket::send_message(std::string_view message) const {
  ::send(descriptor_, message.data(), std::min(message.size(), max_message_bytes), MSG_NOSIGNAL);
}

std::optional<std::string> LocalSocket::receive_message(Duration timeout) const {
  if (!wait_until_readable(descriptor_, timeout)) return std::nullopt;
  std::string message(max_message_bytes, '\0');
  message.resize(std::max<ssize_t>(recv(descriptor_, message.data(), message.size(), 0), 0));
  return message;
}

}  // namespace fivefold
