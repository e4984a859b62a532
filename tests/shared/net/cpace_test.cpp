#include "shared/net/cpace.hpp"

#include <format>

#include "tests/support/common/catch.hpp"

namespace fivefold::net {
namespace {

CryptoKey parse_hex_value(std::string_view hex) { return parse_key(hex).value(); }

std::string format_hex(ByteSpan bytes) {
  std::string hex;
  for (const std::uint8_t byte : bytes) hex += std::format("{:02x}", byte);
  return hex;
}

/// Returns whether each party accepts the other's tag.
std::pair<bool, bool> run_exchange(const CpaceInputs& client_inputs,
                                   const CpaceInputs& server_inputs) {
  const CpaceExchange client(EndpointRole::client, client_inputs);
  const CpaceExchange server(EndpointRole::server, server_inputs);
  const CpaceResult client_result = client.compute_result(server.get_share()).value();
  const CpaceResult server_result = server.compute_result(client.get_share()).value();
  return {client_result.is_peer_tag_valid(server_result.local_tag),
          server_result.is_peer_tag_valid(client_result.local_tag)};
}

}  // namespace

// The inputs and expected values are from draft-irtf-cfrg-cpace-21, appendix B.3.
TEST_CASE("CpaceExchange matches the published test vector for ristretto255") {
  const Bytes session_id{0x7e, 0x4b, 0x47, 0x91, 0xd6, 0xa8, 0xef, 0x01,
                         0x9b, 0x93, 0x6c, 0x79, 0xfb, 0x7f, 0x2c, 0x57};
  const CpaceInputs inputs{as_byte_span("Password"), "\vA_initiator\vB_responder", session_id,
                           "ADa", "ADb"};
  const CpaceExchange client(
      EndpointRole::client, inputs,
      parse_hex_value("da3d23700a9e5699258aef94dc060dfda5ebb61f02a5ea77fad53f4ff0976d08"));
  const CpaceExchange server(
      EndpointRole::server, inputs,
      parse_hex_value("d2316b454718c35362d83d69df6320f38578ed5984651435e2949762d900b80d"));
  CHECK(to_hex(client.get_share()) ==
        "d6bac480f2c386c394efc7c47adb9925dcd2630b64f240c50f8d0eec482b9157");
  CHECK(to_hex(server.get_share()) ==
        "3ea7e0b19560d7c0b0f5734f63b955286dfa8232b5ebe63324e2d9e7433f7258");
  const std::string expected_session_key =
      "b69effbf61b51d56401c0f65601abe428de8206feaaf0e32198896dcae7b35cd"
      "2b38950a39dfd5d4a79164614c2984f7daa460b588c1e80c3fa2068af7900447";
  CHECK(format_hex(client.compute_result(server.get_share())->intermediate_session_key) ==
        expected_session_key);
  CHECK(format_hex(server.compute_result(client.get_share())->intermediate_session_key) ==
        expected_session_key);
}

TEST_CASE("CpaceExchange aborts on the published invalid points") {
  const CpaceExchange exchange(EndpointRole::client, {as_byte_span("Password")});
  CHECK(exchange.compute_result(
      parse_hex_value("2c3c6b8c4f3800e7aef6864025b4ed79bd599117e427c41bd47d93d654b4a51c")));
  CHECK_FALSE(exchange.compute_result(
      parse_hex_value("2b3c6b8c4f3800e7aef6864025b4ed79bd599117e427c41bd47d93d654b4a51c")));
  CHECK_FALSE(exchange.compute_result(CryptoKey{}));
}

TEST_CASE("CPace confirms only if the secret, the channel id and the session id are all equal") {
  // The lengths cross the end of the padding and the two-byte length prefix.
  const Bytes secret(GENERATE(1, 108, 109, 127, 128, 256), 'x');
  Bytes other_secret = secret;
  other_secret.back() = 'y';
  const CpaceInputs inputs{secret, "channel", as_byte_span("session")};
  CHECK(run_exchange(inputs, inputs) == std::pair(true, true));
  for (const CpaceInputs& other_inputs :
       {CpaceInputs{other_secret, "channel", inputs.session_id},
        CpaceInputs{secret, "other channel", inputs.session_id},
        CpaceInputs{secret, "channel", as_byte_span("relayed session")}}) {
    CHECK(run_exchange(inputs, other_inputs) == std::pair(false, false));
  }
}

TEST_CASE("A party rejects the reflection of its own share and tag") {
  const CpaceExchange client(EndpointRole::client, {as_byte_span("Password")});
  const CpaceResult result = client.compute_result(client.get_share()).value();
  CHECK_FALSE(result.is_peer_tag_valid(result.local_tag));
}

}  // namespace fivefold::net
