// POSIX (Linux) implementation of child_process.hpp.
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/platform/child_process.hpp"

namespace fivefold {
namespace {

using namespace std::chrono_literals;

constexpr int report_descriptor = STDERR_FILENO + 1;

std::vector<char*> to_c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

std::vector<std::string> merge_environment(std::vector<std::string> variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited_variable = *entry;
    const std::string_view name_prefix =
        inherited_variable.substr(0, inherited_variable.find('=') + 1);
    bool is_overridden = false;
    for (const std::string& variable : variables)
      is_overridden |= variable.starts_with(name_prefix);
    if (!is_overridden) variables.emplace_back(inherited_variable);
  }
  return variables;
}

void redirect_stream(int stream_descriptor, const char* path, int flags) {
  if (*path == '\0') return;
  const int descriptor = open(path, flags, S_IRUSR | S_IWUSR);
  // If `stream_descriptor` was closed, open() may have reused its number.
  if (descriptor == stream_descriptor) return;
  dup2(descriptor, stream_descriptor);
  close(descriptor);
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program,
                           const ChildProcessOptions& options) {
  // Allocate before fork(): the child of a multithreaded process must not allocate.
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), program.string());
  std::vector<std::string> environment = merge_environment(options.environment);
  const std::vector<char*> argv = to_c_strings(arguments);
  const std::vector<char*> envp = to_c_strings(environment);
  const pid_t parent_pid = getpid();
  std::array<int, 2> report_sockets{-1, -1};
  if (options.has_report_channel &&
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, report_sockets.data()) != 0)
    throw std::system_error(errno, std::generic_category(), program.string());
  report_socket_.emplace(report_sockets[0]);
  const FileDescriptor child_socket(report_sockets[1]);

  // Block SIGTERM across fork(), so that an early signal cannot run the parent's handler in the
  // child.
  sigset_t sigterm_set;
  sigemptyset(&sigterm_set);
  sigaddset(&sigterm_set, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &sigterm_set, nullptr);
  pid_ = fork();
  if (pid_ == 0) std::signal(SIGTERM, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &sigterm_set, nullptr);
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), program.string());
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent_pid) _exit(1);  // The parent exited before the prctl() call.
  redirect_stream(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect_stream(STDOUT_FILENO, options.stdout_path.c_str(),
                  O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  redirect_stream(STDERR_FILENO, options.stderr_path.c_str(),
                  O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  if (child_socket.is_open()) dup2(child_socket.get_value(), report_descriptor);
  closefrom(child_socket.is_open() ? report_descriptor + 1 : report_descriptor);
  execvpe(argv[0], argv.data(), envp.data());
  _exit(127);
}

std::optional<int> ChildProcess::wait_for_exit(Duration timeout) {
  const Time deadline = Clock::now() + timeout;
  while (!exit_code_) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != 0) {
      exit_code_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    } else if (Clock::now() >= deadline) {
      break;
    } else {
      std::this_thread::sleep_for(5ms);
    }
  }
  return exit_code_;
}

int ChildProcess::terminate_process() {
  if (!wait_for_exit()) kill(pid_, SIGTERM);
  while (!wait_for_exit(5s)) kill(pid_, SIGKILL);
  return *exit_code_;
}

std::optional<Bytes> ChildProcess::receive_report() const {
  constexpr std::size_t max_report_bytes = 32 * 1024;
  std::array<std::uint8_t, max_report_bytes> buffer;
  const ssize_t byte_count =
      recv(report_socket_.value().get_value(), buffer.data(), buffer.size(), 0);
  if (byte_count <= 0) return std::nullopt;
  return Bytes(buffer.begin(), buffer.begin() + byte_count);
}

void send_report_to_parent(ByteSpan report) {
  send(report_descriptor, report.data(), report.size(), MSG_NOSIGNAL);
}

void limit_process_heap(std::size_t max_bytes) {
  const rlimit limit{max_bytes, max_bytes};
  setrlimit(RLIMIT_DATA, &limit);
}

ScopedProcessDeadline::ScopedProcessDeadline(std::chrono::seconds timeout) {
  alarm(static_cast<unsigned>(timeout.count()));
}

ScopedProcessDeadline::~ScopedProcessDeadline() { alarm(0); }

}  // namespace fivefold
