// Hosts with several addresses, host names, and bans by address.
#include <fstream>
#include <set>

#include "client/connection/lan_discovery.hpp"
#include "shared/net/invite.hpp"
#include "shared/net/network_interfaces.hpp"
#include "tests/end_to_end/internet/home_network.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

TestProcess start_bot(const NetworkNamespace& machine, const std::string& address,
                      const std::string& name) {
  return machine.call_inside([&] {
    return TestProcess(get_program_path("fivefold-bot"), {"--connect", address, "--name", name});
  });
}

/// Starts a bot that joins game.test, and reads host names from `hosts_file`.
TestProcess start_bot_with_hosts_file(const NetworkNamespace& machine,
                                      const std::filesystem::path& hosts_file) {
  return machine.call_inside([&] {
    return TestProcess("unshare", {"--mount", "sh", "-ec",
                                   R"(mount --bind "$0" /etc/hosts; exec "$1" --connect game.test)",
                                   hosts_file, get_program_path("fivefold-bot")});
  });
}

}  // namespace

TEST_CASE("A host is joined and queried at each of its addresses, in each notation") {
  HomeNetwork network;
  network.host.run_script(
      "ip addr add 192.168.1.20/24 dev eth0; ip addr add 2001:db8:1::20/64 dev eth0");
  const ServerProcess server = network.start_server();
  for (const char* address : {"192.168.1.20", "192.168.001.010", "udp://192.168.1.10:27555",
                              "[2001:db8:1::10]:27555", "2001:db8:1::20"}) {
    CAPTURE(address);
    CHECK(join_with_bot(network.neighbor, address).empty());
    CHECK(network.neighbor.run_program("fivefold-server", {"query", address}).exit_code == 0);
  }
  network.host.run_script("ip addr add fe80::10/64 dev eth0");
  CHECK(join_with_bot(network.neighbor, "[fe80::10%eth0]:27555").empty());
}

TEST_CASE("A LAN search finds servers that are bound to one address each") {
  HomeNetwork network;
  network.host.run_script("ip addr add 192.168.1.20/24 dev eth0");
  const ServerProcess first_server = network.start_server({"--bind", "192.168.1.10"});
  const ServerProcess second_server = network.start_server({"--bind", "192.168.1.20"});
  std::set<std::string> addresses;
  CHECK(wait_until([&] {
    LanDiscovery discovery = network.neighbor.call_inside([] { return LanDiscovery(); });
    wait_until([&] {
      discovery.update_discovery(Clock::now());
      return discovery.is_finished() || discovery.get_servers().size() == 2;
    });
    for (const DiscoveredServer& server : discovery.get_servers())
      addresses.insert(net::to_string(server.address));
    return addresses.size() == 2;
  }));
  CHECK(addresses == std::set<std::string>{"192.168.1.10:27555", "192.168.1.20:27555"});
}

TEST_CASE("The address on the default route is listed before that of an earlier interface") {
  const NetworkNamespace machine;
  machine.run_script(R"(
    ip link add name docker0 up type veth peer name container
    ip link add name eth0 up type veth peer name switch
    ip link set container up; ip link set switch up
    ip addr add 172.17.0.1/16 dev docker0; ip addr add 192.168.1.10/24 dev eth0
    ip route add default via 192.168.1.1)");
  std::vector<net::IpAddress> addresses;
  REQUIRE(wait_until([&] {
    addresses = machine.call_inside(net::list_reachable_addresses);
    return addresses.size() == 2;
  }));
  CHECK(net::format_ip(addresses[0]) == "192.168.1.10");
}

TEST_CASE("A name is tried over IPv4 and IPv6, and is resolved again on reconnection") {
  HomeNetwork network;
  const ServerProcess server = network.start_server({"--invulnerable"});
  const auto hosts_file =
      network.directory.write_file("hosts", "192.168.1.99 game.test\n2001:db8:1::10 game.test\n");
  const TestProcess bot = start_bot_with_hosts_file(network.neighbor, hosts_file);
  REQUIRE(server.wait_for_log("Bot joined from [2001:db8:1::11]"));

  std::ofstream(hosts_file) << "192.168.1.10 game.test\n2001:db8:1::99 game.test\n";
  network.host.run_script("ip addr del 2001:db8:1::10/64 dev eth0");
  CHECK(server.wait_for_log("Bot rejoined from 192.168.1.11"));
}

TEST_CASE("A ban covers an IPv6 /64, but not an address that the host or other players use") {
  HomeNetwork network;
  const ServerProcess server = network.start_server({"--invulnerable"});
  const TestProcess local_bot = start_bot(network.host, "127.0.0.1", "Local");
  const TestProcess host_bot = start_bot(network.host, "192.168.1.10", "Hosted");
  const TestProcess first_sibling = start_bot(network.neighbor, "192.168.1.10", "First");
  TestProcess second_sibling = start_bot(network.neighbor, "192.168.1.10", "Second");
  const TestProcess guest_bot = start_bot(network.guest, "[2001:db8:1::10]", "Guest");
  for (const char* name : {"Local", "Hosted", "First", "Second", "Guest"})
    REQUIRE(server.wait_for_log(std::string(name) + " joined"));
  for (const char* name : {"Local", "Hosted", "First", "Guest"})
    CHECK(server.run_admin_command({"ban", name}).exit_code == 0);
  CHECK_THAT(server.run_admin_command({"players"}).standard_output,
             contains_text("Second") && !contains_text("First") && !contains_text("Local"));
  for (const char* address : {"127.0.0.1", "192.168.1.10"})
    CHECK(join_with_bot(network.host, address).empty());

  network.guest.run_script(
      "ip addr del 2001:db8:2::2/64 dev eth0; ip addr add 2001:db8:2::3/64 dev eth0");
  CHECK_THAT(join_with_bot(network.guest, "[2001:db8:1::10]"), contains_text("banned"));
  CHECK(server.run_admin_command({"unban", "2001:db8:2::/64"}).exit_code == 0);
  CHECK(join_with_bot(network.guest, "[2001:db8:1::10]").empty());

  for (const char* address : {"192.168.1.11", "127.0.0.1"})
    CHECK(server.run_admin_command({"ban", address}).exit_code == 0);
  CHECK_THAT(second_sibling.wait_for_exit().standard_error, contains_text("banned"));
  CHECK_THAT(join_with_bot(network.host, "127.0.0.1"), contains_text("banned"));
}

TEST_CASE("A bot's key is specific to its machine, and a bot refuses a changed server key") {
  HomeNetwork network;
  const StringList data_directory{"--data-dir", network.directory.get_path() / "bot"};
  {
    const ServerProcess server = network.start_server();
    for (const StringList& arguments : {data_directory, data_directory, StringList{}})
      REQUIRE(join_with_bot(network.neighbor, "192.168.1.10", arguments).empty());
    const std::string log = server.read_log();
    std::set<std::string> keys;
    for (std::size_t index = 0; (index = log.find(" with key ", index + 1)) != std::string::npos;)
      keys.insert(log.substr(index, 30));
    CHECK(keys.size() == 2);
  }
  const ServerProcess server_with_new_key = network.start_server();
  CHECK_THAT(join_with_bot(network.neighbor, "192.168.1.10", data_directory),
             contains_text("has changed"));
}

}  // namespace fivefold::test
