#include "shared/protocol/hosting_status.hpp"

#include <format>

#include "shared/protocol/bit_stream.hpp"

namespace fivefold::protocol {
namespace {

constexpr std::size_t max_report_bytes = 16 * 1024;
constexpr std::size_t max_report_text_length = 1024;

void serialize_report_fields(BitStream& stream, PortMappingStatus& status) {
  constexpr std::size_t max_field_length = 16;
  stream.serialize_enum(status.state, PortMappingState::mapped);
  stream.serialize_text(status.protocol_name, max_field_length);
  stream.serialize_text(status.external_ip, max_field_length);
  stream.serialize_fixed_width(status.external_port);
}

void serialize_report_fields(BitStream& stream, HostingStatus& status) {
  stream.serialize_fixed_width(status.port);
  for (std::string* text :
       {&status.invite, &status.lan_address, &status.ipv6_address, &status.storage_warning})
    stream.serialize_text(*text, max_report_text_length);
  serialize_report_fields(stream, status.port_mapping);
}

void serialize_report_fields(BitStream& stream, StartupFailure& failure) {
  stream.serialize_text(failure.cause, max_report_text_length);
  stream.serialize_text(failure.hint, max_report_text_length);
}

void serialize_report(BitStream& stream, ProcessReport& report) {
  stream.serialize_variant(report, [&](auto& fields) { serialize_report_fields(stream, fields); });
}

}  // namespace

Bytes encode_report(ProcessReport report) { return write_message(report, serialize_report); }

std::expected<ProcessReport, DecodeError> decode_report(ByteSpan bytes) {
  return read_message<ProcessReport>(bytes, max_report_bytes, serialize_report);
}

PortMappingDescription describe_port_mapping(const HostingStatus& status) {
  const auto& [state, protocol_name, external_ip, external_port] = status.port_mapping;
  // The invite includes the router's public address whenever that is known.
  const std::string manual_hint = std::format(
      "forward UDP port {} to this computer{}.", status.port,
      external_ip.empty() ? ", host with a password and give friends your public address" : "");
  switch (state) {
    case PortMappingState::off:
      break;
    case PortMappingState::pending:
      return {"Asking the router to forward the port…"};
    case PortMappingState::no_router:
      return {"No router was found on the server's IPv4 address.",
              "Check the network connection and any --bind setting."};
    case PortMappingState::no_response:
      return {"The router did not answer UPnP or NAT-PMP.",
              "In the router's settings, turn on UPnP; or " + manual_hint};
    case PortMappingState::invalid_response:
      return {"The router's response was too slow, too large or invalid.",
              "Restart the router; or " + manual_hint};
    case PortMappingState::refused:
      return {std::format("The router refused to forward the port ({}).", protocol_name),
              "In the router's settings, allow this computer to map ports; or " + manual_hint};
    case PortMappingState::shared_address:
      return {std::format("The router has no public IPv4 address{} your provider shares one "
                          "between customers, or there is a second router in front of it.",
                          external_ip.empty() ? ". Unless it is offline,"
                                              : std::format(" (it has {}):", external_ip)),
              "Let a friend host, use a VPN, or ask your provider for a public address."};
    case PortMappingState::mapped:
      return {std::format("The router forwards {}:{} to this computer ({}).", external_ip,
                          external_port, protocol_name)};
  }
  return {};
}

}  // namespace fivefold::protocol
