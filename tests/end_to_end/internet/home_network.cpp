#include "tests/end_to_end/internet/home_network.hpp"

#include <format>
#include <system_error>

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

namespace fivefold::test {
namespace {

int open_current_namespace() { return open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC); }

void check_system_call(int result, const char* name) {
  if (result != 0) throw std::system_error(errno, std::generic_category(), name);
}

std::string make_interface_script(std::string_view interface, std::string_view ipv4,
                                  std::string_view ipv6) {
  return std::format("ip addr add {1}/24 dev {0}; ip addr add {2}/64 dev {0}; ip link set {0} up\n",
                     interface, ipv4, ipv6);
}

}  // namespace

NetworkNamespace::NamespaceScope::NamespaceScope(int descriptor)
    : previous_descriptor_(open_current_namespace()) {
  check_system_call(setns(descriptor, CLONE_NEWNET), "setns");
}

NetworkNamespace::NamespaceScope::~NamespaceScope() {
  setns(previous_descriptor_, CLONE_NEWNET);
  close(previous_descriptor_);
}

NetworkNamespace::NetworkNamespace() : descriptor_(open_current_namespace()) {
  const NamespaceScope scope(descriptor_);
  check_system_call(unshare(CLONE_NEWNET), "unshare");
  close(std::exchange(descriptor_, open_current_namespace()));
  // Duplicate address detection would make each IPv6 address unusable for a second.
  run_script("ip link set lo up; echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad");
}

NetworkNamespace::~NetworkNamespace() { close(descriptor_); }

std::string NetworkNamespace::run_script(const std::string& script) const {
  const ProcessResult result = call_inside([&] { return run_process("sh", {"-ec", script}); });
  if (result.exit_code != 0) throw std::runtime_error(script + "\n" + result.standard_error);
  return result.standard_output;
}

ProcessResult NetworkNamespace::run_program(std::string_view program,
                                            const StringList& arguments) const {
  return call_inside([&] { return run_process(get_program_path(program), arguments); });
}

std::string NetworkNamespace::get_path() const {
  return std::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

HomeNetwork::HomeNetwork() {
  router.run_script(std::format(R"(
        ip link add name lan type bridge mcast_snooping 0
        ip link add name host_port up master lan type veth peer name eth0 netns {}
        ip link add name neighbor_port up master lan type veth peer name eth0 netns {}
        ip link add name wan type veth peer name eth0 netns {}
        echo 1 >/proc/sys/net/ipv4/ip_forward
        echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
      )",
                                host.get_path(), neighbor.get_path(), guest.get_path()) +
                    make_interface_script("lan", "192.168.1.1", "2001:db8:1::1") +
                    make_interface_script("wan", "11.0.0.1", "2001:db8:2::1") + R"(
        nft 'table inet filter {
          chain miniupnpd { }
          chain prerouting_miniupnpd { }
          chain postrouting_miniupnpd { }
          chain forward {
            type filter hook forward priority 0
            jump miniupnpd
          }
          chain prerouting {
            type nat hook prerouting priority -100
            jump prerouting_miniupnpd
          }
          chain postrouting {
            type nat hook postrouting priority 100
            jump postrouting_miniupnpd
            meta nfproto ipv4 oifname wan masquerade
          }
        }')");
  const std::string default_routes =
      "ip route add default via 192.168.1.1; ip route add default via 2001:db8:1::1";
  host.run_script(make_interface_script("eth0", "192.168.1.10", "2001:db8:1::10") + default_routes);
  neighbor.run_script(make_interface_script("eth0", "192.168.1.11", "2001:db8:1::11") +
                      default_routes);
  guest.run_script(make_interface_script("eth0", "11.0.0.2", "2001:db8:2::2") +
                   "ip route add default via 2001:db8:2::1");
  // The kernel reports a new link as running up to a second later.
  for (const NetworkNamespace* machine : {&host, &neighbor, &router, &guest})
    wait_until([&] {
      return machine->run_script("ip -o link | grep -v 'state UP\\|lo:' || true").empty();
    });
}

void HomeNetwork::start_miniupnpd(const std::string& settings) {
  const auto config_path = directory.write_file("miniupnpd.conf", std::format(R"(
ext_ifname=wan
listening_ip=lan
secure_mode=yes
uuid=00000000-0000-4000-8000-000000000001
{}
allow 1024-65535 192.168.1.0/24 1024-65535
deny 0-65535 0.0.0.0/0 0-65535
)",
                                                                              settings));
  router.call_inside([&] {
    miniupnpd.emplace("miniupnpd", StringList{"-d", "-f", config_path, "-P",
                                              directory.get_path() / "miniupnpd.pid"});
  });
  const std::string port = settings.contains("enable_natpmp=yes") ? ":5351 " : ":1900 ";
  wait_until(
      [&] { return router.run_script("ss -lun").contains(port) || !miniupnpd->is_running(); });
  if (!miniupnpd->is_running())
    throw std::runtime_error("miniupnpd did not start: " + miniupnpd->read_standard_error());
}

std::string HomeNetwork::list_mappings() const {
  return router.run_script("nft list chain inet filter prerouting_miniupnpd | grep dnat || true");
}

ServerProcess HomeNetwork::start_server(const StringList& arguments) const {
  return host.call_inside(
      [&] { return ServerProcess({.arguments = arguments, .port = 27555, .bind_address = ""}); });
}

std::string join_with_bot(const NetworkNamespace& machine, const std::string& address,
                          const StringList& arguments) {
  // A bot reports only at exit, so run it for longer until it either joins or is refused.
  ProcessResult result;
  for (const char* seconds : {"0.5", "2", "8"}) {
    StringList bot_arguments{"--connect", address, "--seconds", seconds};
    bot_arguments.append_range(arguments);
    result = machine.run_program("fivefold-bot", bot_arguments);
    if (!result.standard_error.contains("No response")) break;
  }
  return result.standard_error;
}

}  // namespace fivefold::test
