#include "shared/net/packet_filter.hpp"

#include <cstring>
#include <optional>

#include <enet/enet.h>

namespace fivefold::net {
namespace {

constexpr std::size_t peer_field_bytes = 2;

/// Returns the first header field: the peer id in the low bits and flags in the high bits.
int read_peer_field(ByteSpan datagram) { return datagram[0] << 8 | datagram[1]; }

/// Returns the size of the payload that follows `command`, or std::nullopt if the command is
/// rejected.
std::optional<std::size_t> get_payload_size(const ENetProtocol& command) {
  const auto validate_packet_size = [](enet_uint16 length_field) {
    const std::size_t size = ENET_NET_TO_HOST_16(length_field);
    return size >= min_packet_bytes ? std::optional(size) : std::nullopt;
  };
  switch (command.header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      return validate_packet_size(command.sendReliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return validate_packet_size(command.sendUnsequenced.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT: {
      // Every fragment except the last of a packet has 1172 bytes.
      constexpr std::size_t min_fragment_bytes = 1000;
      const std::size_t total_bytes = ENET_NET_TO_HOST_32(command.sendFragment.totalLength);
      const std::size_t fragment_count = ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount);
      if (total_bytes < min_fragment_bytes || fragment_count > total_bytes / min_fragment_bytes + 1)
        return std::nullopt;
      return ENET_NET_TO_HOST_16(command.sendFragment.dataLength);
    }
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
      return std::nullopt;
    default:
      return 0;
  }
}

}  // namespace

bool is_datagram_allowed(ByteSpan datagram) {
  if (datagram.size() < peer_field_bytes) return false;
  const bool has_sent_time = (read_peer_field(datagram) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  for (std::size_t offset = has_sent_time ? sizeof(ENetProtocolHeader) : peer_field_bytes;
       offset < datagram.size();) {
    const auto command_type =
        static_cast<enet_uint8>(datagram[offset] & ENET_PROTOCOL_COMMAND_MASK);
    if (command_type == ENET_PROTOCOL_COMMAND_NONE || command_type >= ENET_PROTOCOL_COMMAND_COUNT)
      return false;
    const std::size_t command_size = enet_protocol_command_size(command_type);
    if (command_size > datagram.size() - offset) return false;
    ENetProtocol command{};
    std::memcpy(&command, &datagram[offset], command_size);
    const auto payload_size = get_payload_size(command);
    if (!payload_size) return false;
    offset += command_size + *payload_size;
  }
  return true;
}

bool is_from_unconnected_peer(ByteSpan datagram) {
  return datagram.size() >= peer_field_bytes &&
         (read_peer_field(datagram) & ENET_PROTOCOL_MAXIMUM_PEER_ID) ==
             ENET_PROTOCOL_MAXIMUM_PEER_ID;
}

}  // namespace fivefold::net
