// A home network, its router and a guest on the internet, each in a network namespace. No route
// leads out of them.
#pragma once

#include <optional>
#include <string>

#include "tests/support/subprocess/server_process.hpp"

namespace fivefold::test {

class NetworkNamespace {
 public:
  NetworkNamespace();
  NetworkNamespace(const NetworkNamespace&) = delete;
  NetworkNamespace& operator=(const NetworkNamespace&) = delete;
  ~NetworkNamespace();

  /// Calls `function`, and returns its result. The sockets, threads and processes that it creates
  /// belong to this namespace.
  template <class Function>
  auto call_inside(Function function) const {
    const NamespaceScope scope(descriptor_);
    return function();
  }

  /// Runs shell commands and returns their output. Throws if one fails.
  std::string run_script(const std::string& script) const;
  ProcessResult run_program(std::string_view program, const StringList& arguments) const;
  /// Returns a path that `ip link` accepts as this namespace.
  std::string get_path() const;

 private:
  class NamespaceScope {
   public:
    explicit NamespaceScope(int descriptor);
    NamespaceScope(const NamespaceScope&) = delete;
    NamespaceScope& operator=(const NamespaceScope&) = delete;
    ~NamespaceScope();

   private:
    int previous_descriptor_;
  };

  int descriptor_;
};

/// The router masquerades IPv4 and routes IPv6.
///
///     host      192.168.1.10  2001:db8:1::10
///     neighbor  192.168.1.11  2001:db8:1::11
///     router    192.168.1.1   2001:db8:1::1   |  11.0.0.1  2001:db8:2::1
///     guest                                      11.0.0.2  2001:db8:2::2
///
/// miniupnpd refuses an external address in a documentation range, hence 11.0.0.0/24.
struct HomeNetwork {
  HomeNetwork();

  /// Starts miniupnpd with `settings`, which override the defaults or precede the rule that allows
  /// the LAN, and waits until it listens.
  void start_miniupnpd(const std::string& settings);
  /// Returns miniupnpd's forwarding rules, one per line.
  std::string list_mappings() const;
  /// Starts a server on the host, on the default port and address unless `arguments` set others.
  ServerProcess start_server(const StringList& arguments = {}) const;

  NetworkNamespace host;
  NetworkNamespace neighbor;
  NetworkNamespace router;
  NetworkNamespace guest;
  TemporaryDirectory directory;
  std::optional<TestProcess> miniupnpd;
};

/// Runs a bot in `machine` until it has joined `address` or has failed to. Returns its error
/// output, which is empty after a successful join.
std::string join_with_bot(const NetworkNamespace& machine, const std::string& address,
                          const StringList& arguments = {});

}  // namespace fivefold::test
