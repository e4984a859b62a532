// `fivefold-server ctl invite`, and the lifetime of an invite.
#include "shared/net/invite.hpp"
#include "tests/end_to_end/hosting/idle_client.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {

TEST_CASE("An invite survives a restart, and a new password or a reset revokes it") {
  const TemporaryDirectory directory;
  ServerProcessOptions options{.arguments = {"--password", "first"},
                               .data_directory = directory.get_path()};
  options.port = ServerProcess(options).get_port();
  std::string invite = ServerProcess(options).fetch_invite();
  CHECK(ServerProcess(options).fetch_invite() == invite);

  options.arguments = {"--password", "second"};
  const ServerProcess server(options);
  CHECK(IdleClient(invite, "Ana").wait_for_error().kind == ConnectionErrorKind::invite_required);
  invite = server.fetch_invite();
  const IdleClient connected_client(invite, "Ben");
  CHECK(connected_client.wait_for_join());
  const std::string new_invite = server.run_admin_command({"invite", "reset"}).standard_output;
  CHECK(IdleClient(invite, "Cy").wait_for_error().kind == ConnectionErrorKind::invite_required);
  CHECK(IdleClient(new_invite, "Cy").wait_for_join());
  CHECK_FALSE(connected_client.get_state().error);
}

TEST_CASE("A server that admits anyone refuses to revoke its invite") {
  const ProcessResult result = ServerProcess().run_admin_command({"invite", "reset"});
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.standard_error, contains_text("--access invite"));
}

TEST_CASE("An invite starts with the public address, and appears in no log or error") {
  const ServerProcess server(
      {.arguments = {"--access", "invite", "--public-address", "localhost"}});
  const std::string invite = server.fetch_invite();
  CHECK(net::parse_invite(invite).addresses.at(0) ==
        net::HostAndPort{"localhost", server.get_port()});
  const auto program = get_program_path("fivefold-server");
  CHECK(run_process(program, {"query", invite}).exit_code == 0);

  const ProcessResult truncated_result =
      run_process(program, {"query", invite.substr(0, invite.size() - 3)});
  CHECK(truncated_result.exit_code == 2);
  CHECK_THAT(truncated_result.standard_error, contains_text("the invite is truncated"));
  server.run_admin_command({"say", invite});
  REQUIRE(server.wait_for_log("Sent: "));
  for (const std::string& output : {server.read_log(), truncated_result.standard_error,
                                    run_process(program, {invite}).standard_error})
    CHECK_FALSE(output.contains(invite.substr(20, 20)));
}

}  // namespace fivefold::test
