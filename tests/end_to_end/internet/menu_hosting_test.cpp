// Hosting and joining in the game's window.
#include "shared/platform/file_io.hpp"
#include "tests/end_to_end/internet/home_network.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/virtual_display/virtual_display.hpp"

namespace fivefold::test {

TEST_CASE("A guest outside the router joins a game from the menu with only the pasted invite") {
  const std::string router_settings =
      GENERATE("enable_upnp=yes\nenable_natpmp=no", "enable_upnp=no\nenable_natpmp=yes", "");
  CAPTURE(router_settings);
  const bool is_ipv6_only = router_settings.empty();
  HomeNetwork network;
  if (!is_ipv6_only) {
    network.start_miniupnpd(router_settings);
    network.guest.run_script("ip -6 route del default");
  }
  VirtualDisplay display;
  GameWindow host = network.host.call_inside(
      [&] { return GameWindow(display, {.arguments = {"--name", "Ana"}, .bind_address = "::"}); });
  REQUIRE(host.wait_for_page("title"));
  host.click_widget("Host a game");
  REQUIRE(host.wait_for_page("host"));
  host.click_widget("Internet");
  host.wait_for_frames();
  host.click_widget("Start");
  REQUIRE(host.wait_for_page("invite"));
  const auto read_server_log = [&] {
    return read_file(host.get_data_directory() / "host.log", 1 << 20);
  };
  const std::string protocol_name = router_settings.contains("upnp=yes") ? "(UPnP)" : "(NAT-PMP)";
  REQUIRE(wait_until([&] { return read_server_log().contains("The router "); }));
  CHECK_THAT(read_server_log(), contains_text(is_ipv6_only ? "did not answer" : protocol_name));
  CHECK(network.list_mappings().empty() == is_ipv6_only);

  GameWindow guest = network.guest.call_inside(
      [&] { return GameWindow(display, {.arguments = {"--name", "Ben"}, .position = {640, 0}}); });
  REQUIRE(guest.wait_for_page("title"));
  guest.click_widget("Join a game");
  REQUIRE(guest.wait_for_page("join"));
  host.focus_window();
  host.click_widget("Copy invite");
  host.wait_for_frames();
  guest.focus_window();
  display.run_xdotool({"key", "ctrl+v", "Return"});
  REQUIRE(guest.wait_for_page("warmup"));
  CHECK(wait_until([&] { return !host["player Ben"].empty(); }));
  CHECK_THAT(read_server_log(), contains_text(is_ipv6_only ? "Ben joined from [2001:db8:2::2]"
                                                           : "Ben joined from 11.0.0.2"));

  CHECK_THAT(join_with_bot(network.guest, is_ipv6_only ? "[2001:db8:1::10]" : "11.0.0.1"),
             contains_text("requires an invite"));

  CHECK(host.get_process().terminate_process() == 0);
  CHECK(network.list_mappings().empty());
  for (const std::string& log : {read_server_log(), host.get_process().read_standard_error(),
                                 guest.get_process().read_standard_error()})
    CHECK_FALSE(log.contains("fivefold://"));
}

TEST_CASE("A game on this network maps no port, and accepts IPv6 only from the local network") {
  HomeNetwork network;
  network.start_miniupnpd("enable_upnp=yes\nenable_natpmp=yes");
  VirtualDisplay display;
  const GameWindow host = network.host.call_inside([&] {
    return GameWindow(display,
                      {.arguments = {"--host", "--password", "hunter2 ", "--warmup", "600"},
                       .bind_address = "::"});
  });
  REQUIRE(host.wait_for_page("warmup"));
  const StringList password{"--password", "hunter2"};
  CHECK(join_with_bot(network.neighbor, "[2001:db8:1::10]", password).empty());
  CHECK(network.guest.run_program("fivefold-server", {"query", "[2001:db8:1::10]"}).exit_code == 1);
  CHECK_THAT(
      network.guest.run_program("fivefold-bot", {"--connect", "[2001:db8:1::10]", "--seconds", "1"})
          .standard_error,
      contains_text("No response"));
  CHECK(network.list_mappings().empty());

  network.router.run_script(
      "nft add rule inet filter prerouting iifname wan udp dport 27555 dnat ip to 192.168.1.10");
  CHECK(join_with_bot(network.guest, "11.0.0.1", password).empty());
}

TEST_CASE("A password from the command line is not used for another server") {
  HomeNetwork network;
  const ServerProcess first_server =
      network.start_server({"--password", "secret", "--warmup", "600"});
  const ServerProcess second_server =
      network.start_server({"--password", "secret", "--port", "4000"});
  VirtualDisplay display;
  const GameWindow window = network.neighbor.call_inside([&] {
    return GameWindow(display, {.arguments = {"--connect", "192.168.1.10", "--password", "secret"},
                                .settings = R"(recent_servers = ["192.168.1.10:4000"])"});
  });
  REQUIRE(window.wait_for_page("warmup"));
  display.run_xdotool({"key", "Escape"});
  for (const auto& [page, widget_id] : {std::pair("pause", "Leave"),
                                        {"title", "Join a game"},
                                        {"join", "Recent 192.168.1.10:4000"}}) {
    REQUIRE(window.wait_for_page(page));
    window.click_widget(widget_id);
  }
  REQUIRE(wait_until([&] { return second_server.read_log().contains("192.168.1.11"); }));
  CHECK_THAT(second_server.read_log(), contains_text("This server requires a password"));
}

}  // namespace fivefold::test
