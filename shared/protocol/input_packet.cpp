#include "shared/protocol/input_packet.hpp"

#include <bit>

#include "shared/protocol/quantization.hpp"

namespace fivefold::protocol {
namespace {

void serialize_input(BitStream& stream, InputFrame& input, const InputFrame& previous) {
  if (stream.serialize_condition(input.move_x != previous.move_x ||
                                 input.move_y != previous.move_y)) {
    stream.serialize_ranged(input.move_x, -InputFrame::max_move_axis, InputFrame::max_move_axis);
    stream.serialize_ranged(input.move_y, -InputFrame::max_move_axis, InputFrame::max_move_axis);
  } else {
    input.move_x = previous.move_x;
    input.move_y = previous.move_y;
  }
  stream.serialize_delta(input.aim_x, previous.aim_x, 4, -InputFrame::max_aim_offset,
                         InputFrame::max_aim_offset);
  stream.serialize_delta(input.aim_y, previous.aim_y, 4, -InputFrame::max_aim_offset,
                         InputFrame::max_aim_offset);
  InputButtons& buttons = input.buttons;
  serialize_if_changed(stream, buttons, previous.buttons, [&] {
    for (bool* button : {&buttons.fire, &buttons.ability_e, &buttons.ability_q, &buttons.dash,
                         &buttons.reload, &buttons.interact, &buttons.is_locked_on}) {
      stream.serialize_bool(*button);
    }
  });
  stream.serialize_delta(input.render_tick, previous.render_tick + 1, 0, 0, max_tick);
}

void serialize_input_packet(BitStream& stream, InputPacket& packet) {
  stream.serialize_fixed_width(packet.epoch);
  stream.serialize_golomb(packet.acks.latest_sequence, 14);
  std::uint64_t& missing_mask = packet.acks.missing_mask;
  serialize_if_changed(stream, missing_mask, {}, [&] {
    auto low_word = static_cast<std::uint32_t>(missing_mask);
    auto high_word = static_cast<std::uint32_t>(missing_mask >> 32);
    stream.serialize_fixed_width(low_word);
    stream.serialize_fixed_width(high_word);
    missing_mask = std::uint64_t{high_word} << 32 | low_word;
  });

  InputFrame previous{.sequence = packet.inputs.empty() ? 0 : packet.inputs.front().sequence - 1};
  stream.serialize_golomb(previous.sequence, 14,
                          std::numeric_limits<std::uint32_t>::max() - max_inputs_per_packet);
  stream.serialize_list(packet.inputs, max_inputs_per_packet, [&](InputFrame& input) {
    assert(stream.is_reading() || input.sequence == previous.sequence + 1);
    input.sequence = previous.sequence + 1;
    serialize_input(stream, input, previous);
    previous = input;
  });
}

}  // namespace

bool AckWindow::is_received_or_stale(PacketSequence sequence) const {
  if (sequence > latest_sequence) return false;
  return latest_sequence - sequence >= window_size ||
         (missing_mask >> (latest_sequence - sequence) & 1) == 0;
}

void AckWindow::mark_received(PacketSequence sequence) {
  if (sequence > latest_sequence) {
    const PacketSequence sequence_delta = sequence - latest_sequence;
    missing_mask =
        sequence_delta < window_size ? ~(~missing_mask << sequence_delta) : ~std::uint64_t{0};
    latest_sequence = sequence;
  }
  missing_mask &= ~(std::uint64_t{1} << (latest_sequence - sequence));
}

float AckWindow::get_loss_fraction() const {
  return static_cast<float>(std::popcount(missing_mask)) / window_size;
}

Bytes encode_message(InputPacket packet) { return write_message(packet, serialize_input_packet); }

std::expected<InputPacket, DecodeError> decode_input_packet(ByteSpan bytes) {
  return read_message<InputPacket>(bytes, max_datagram_bytes, serialize_input_packet);
}

}  // namespace fivefold::protocol
