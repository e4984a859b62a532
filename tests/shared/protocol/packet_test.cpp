#include <functional>

#include "tests/shared/protocol/replication_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::protocol {
namespace {

using test::get_bundled_rules;
using test::ReplicationFixture;

/// Returns the first datagram of a match, which has no baseline.
Bytes make_first_datagram(std::uint64_t seed) {
  ReplicationFixture fixture({.actor_count = 4,
                              .projectile_count = 6,
                              .zone_count = 3,
                              .drop_count = 5,
                              .enemy_count = 40},
                             {}, seed);
  fixture.run_ticks(snapshot_interval_ticks);
  return fixture.sent_datagrams.at(0);
}

ReceiveResult receive_with_new_receiver(ByteSpan bytes) {
  return SnapshotReceiver(get_bundled_rules(), ReplicationFixture::epoch).receive_packet(bytes);
}

/// Encodes a packet with rules that have one extra definition in every list, and returns the result
/// of receiving it with the bundled rules.
ReceiveResult receive_extended_rules_packet(
    const std::function<void(SnapshotPacket&, const Rules&)>& populate_packet) {
  Rules extended_rules = *get_bundled_rules();
  extended_rules.abilities.emplace_back();
  extended_rules.weapons.emplace_back();
  extended_rules.cards.emplace_back();
  extended_rules.reactions.emplace_back();
  extended_rules.enemies.emplace_back();
  extended_rules.formations.emplace_back();
  SnapshotPacket packet{.epoch = ReplicationFixture::epoch,
                        .sequence = 1,
                        .actor_snapshot = ActorSnapshot{.local_player = {.id = 0}}};
  populate_packet(packet, extended_rules);
  BitStream writer;
  serialize_snapshot_packet(writer, packet, {}, extended_rules);
  return receive_with_new_receiver(writer.to_bytes());
}

template <class Definition>
DefinitionIndex get_last_index(const std::vector<Definition>& definitions) {
  return static_cast<DefinitionIndex>(definitions.size() - 1);
}

TEST_CASE("Decoding and re-encoding a snapshot packet reproduces its bytes") {
  ReplicationFixture fixture({}, {.round_trip_time = std::chrono::milliseconds(100)});
  for (int snapshot_index = 0; snapshot_index < 300; ++snapshot_index) {
    fixture.run_ticks(snapshot_interval_ticks);
    for (const Bytes& bytes : fixture.sent_datagrams) {
      BitStream reader(bytes);
      SnapshotPacket packet;
      REQUIRE(serialize_snapshot_packet(reader, packet, fixture.sender.get_actor_history(),
                                        *get_bundled_rules()));
      REQUIRE(reader.get_read_result().has_value());
      BitStream writer;
      serialize_snapshot_packet(writer, packet, fixture.sender.get_actor_history(),
                                *get_bundled_rules());
      const Bytes rewritten_bytes = writer.to_bytes();
      REQUIRE((rewritten_bytes == bytes));
    }
  }
}

TEST_CASE("SnapshotReceiver rejects a truncated packet or a trailing byte without changing state") {
  Bytes bytes = make_first_datagram(GENERATE(range(1, 9)));
  SnapshotReceiver receiver(get_bundled_rules(), ReplicationFixture::epoch);
  int rejected_count = 0;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    rejected_count +=
        receiver.receive_packet(ByteSpan(bytes).first(size)) == ReceiveResult::malformed ? 1 : 0;
  }
  CHECK(rejected_count == std::ssize(bytes));
  bytes.push_back(0);
  CHECK(receiver.receive_packet(bytes) == ReceiveResult::malformed);
  CHECK(receiver.get_snapshot() == nullptr);
  bytes.pop_back();
  CHECK(receiver.receive_packet(bytes) == ReceiveResult::accepted);
}

TEST_CASE("SnapshotReceiver ignores a duplicate packet and a packet of another epoch") {
  Bytes bytes = make_first_datagram(1);
  SnapshotReceiver receiver(get_bundled_rules(), ReplicationFixture::epoch);
  REQUIRE(receiver.receive_packet(bytes) == ReceiveResult::accepted);
  REQUIRE(receiver.take_updates().actor_snapshots.size() == 1);
  CHECK(receiver.receive_packet(bytes) == ReceiveResult::ignored);
  CHECK(receiver.take_updates().actor_snapshots.empty());
  CHECK(
      SnapshotReceiver(get_bundled_rules(), ReplicationFixture::epoch + 1).receive_packet(bytes) ==
      ReceiveResult::ignored);
}

TEST_CASE("A corrupted packet that is accepted yields valid players, projectiles and enemies") {
  const Rules& rules = *get_bundled_rules();
  const Rect coordinate_bounds{Vec2(min_coordinate), Vec2(max_coordinate)};
  Random random(1);
  const Bytes valid_bytes = make_first_datagram(GENERATE(1, 2, 3));
  int accepted_count = 0;
  for (int i = 0; i < 3000; ++i) {
    Bytes bytes = valid_bytes;
    bytes[random.next_uint64() % bytes.size()] ^=
        static_cast<std::uint8_t>(1 << random.next_int(0, 7));
    SnapshotReceiver receiver(get_bundled_rules(), ReplicationFixture::epoch);
    if (receiver.receive_packet(bytes) != ReceiveResult::accepted || !receiver.get_snapshot())
      continue;
    ++accepted_count;
    const Snapshot& snapshot = *receiver.get_snapshot();
    bool is_valid = coordinate_bounds.contains(snapshot.local_player.motion.position);
    for (const PlayerState& player : snapshot.players) {
      is_valid =
          is_valid && player.id < max_player_count && player.weapon_index < rules.weapons.size();
    }
    for (const ProjectileState& projectile : snapshot.projectiles) {
      is_valid = is_valid && projectile.ability_index < rules.abilities.size() &&
                 projectile.end_tick > projectile.fire_tick;
    }
    for (const auto& horde_snapshot : receiver.take_updates().horde_snapshots) {
      for (const HordeRecord& enemy : horde_snapshot->records) {
        is_valid = is_valid && enemy.kind < rules.enemies.size() &&
                   coordinate_bounds.contains(enemy.get_position()) && enemy.health >= 1 &&
                   enemy.health <= EnemyState::max_quantized_health;
      }
    }
    REQUIRE(is_valid);
  }
  CHECK(accepted_count > 100);
  CHECK(accepted_count < 2900);
}

TEST_CASE("SnapshotReceiver rejects a definition index beyond the client's rules") {
  using PacketPopulator = std::function<void(SnapshotPacket&, const Rules&)>;
  REQUIRE(receive_extended_rules_packet([](SnapshotPacket&, const Rules&) {}) ==
          ReceiveResult::accepted);
  const auto make_event_populator = [](EventKind kind, auto definitions_member) -> PacketPopulator {
    return [=](SnapshotPacket& packet, const Rules& rules) {
      packet.unreliable_events.push_back(
          {0,
           {.kind = kind,
            .player_id = 0,
            .definition_index = get_last_index(rules.*definitions_member)}});
    };
  };
  const std::vector<PacketPopulator> populators{
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.actor_snapshot->local_player.motion.weapon_index = get_last_index(rules.weapons);
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.actor_snapshot->local_player.offer.cards = {{get_last_index(rules.cards)}};
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.actor_snapshot->local_player.inventory.card_levels[get_last_index(rules.cards)] = 1;
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.actor_snapshot->players = {{.id = 0, .weapon_index = get_last_index(rules.weapons)}};
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.actor_snapshot->actors = {{1, ActorKind::flyer, get_last_index(rules.formations)}};
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.get_change_set<ProjectileState>().upserted_items = {
            {.id = 1, .ability_index = get_last_index(rules.abilities)}};
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        packet.get_change_set<CrateState>().upserted_items = {
            {.id = 1, .weapon_index = get_last_index(rules.weapons)}};
      },
      [](SnapshotPacket& packet, const Rules& rules) {
        const std::array enemies{
            EnemyState{.definition_index = get_last_index(rules.enemies), .quantized_health = 1}};
        packet.horde_chunk = HordeChunk{.slot_ranges = {{}}};
        encode_horde_chunk(*packet.horde_chunk, enemies, max_datagram_bytes, {},
                           {rules, packet.origin});
      },
      make_event_populator(EventKind::card_picked, &Rules::cards),
      make_event_populator(EventKind::hitscan_fired, &Rules::weapons),
      make_event_populator(EventKind::explosion, &Rules::abilities),
      make_event_populator(EventKind::reaction_triggered, &Rules::reactions),
      make_event_populator(EventKind::enemy_died, &Rules::enemies),
      make_event_populator(EventKind::formation_announced, &Rules::formations)};
  for (std::size_t i = 0; i < populators.size(); ++i) {
    CAPTURE(i);
    CHECK(receive_extended_rules_packet(populators[i]) == ReceiveResult::malformed);
  }
}

TEST_CASE("decode_horde_chunk reproduces the encoder's snapshot bit for bit") {
  const int congestion_level = GENERATE(0, 3);
  test::RandomSnapshotGenerator generator({.enemy_count = 1500}, 1);
  BaselineHistory<HordeSnapshot> encoder_history;
  BaselineHistory<HordeSnapshot> decoder_history;
  Random random(1);
  for (PacketSequence sequence = 1; sequence <= 50; ++sequence) {
    CAPTURE(sequence);
    for (Tick tick = 0; tick < horde_interval_ticks; ++tick) generator.advance_randomly();
    std::vector<EnemyState> enemies = generator.horde;
    std::ranges::sort(enemies, {}, &EnemyState::slot);
    const CodecContext context{*get_bundled_rules(),
                               {generator.snapshot.tick, generator.snapshot.match.world_tick,
                                test::RandomSnapshotGenerator::center}};
    const PacketSequence baseline_age = std::min<PacketSequence>(random.next_int(1, 4), sequence);
    HordeChunk chunk{.is_near_only = random.next_bool(0.3F),
                     .congestion_level = congestion_level,
                     .slot_ranges = {{.baseline_sequence = sequence - baseline_age}}};

    HordeSnapshot expected =
        encode_horde_chunk(chunk, enemies, max_datagram_bytes, encoder_history, context);
    HordeSnapshot actual = decode_horde_chunk(chunk, decoder_history, context).value();
    expected.sequence = actual.sequence = sequence;
    encoder_history.add_entry(std::make_shared<const HordeSnapshot>(expected));
    decoder_history.add_entry(std::make_shared<const HordeSnapshot>(actual));
    for (HordeRecord& record : expected.records) record.generation = 0;  // Not sent.
    REQUIRE((actual == expected));
  }
}

TEST_CASE("decode_horde_chunk reports why a body is malformed") {
  const Rules& rules = *get_bundled_rules();
  const std::array enemies{
      EnemyState{.definition_index = get_last_index(rules.enemies), .quantized_health = 1}};
  HordeChunk chunk{.slot_ranges = {{}}};
  encode_horde_chunk(chunk, enemies, max_datagram_bytes, {}, {rules, {}});
  REQUIRE(decode_horde_chunk(chunk, {}, {rules, {}}).has_value());

  Rules decoder_rules = rules;
  DecodeError expected_error{};
  SECTION("empty body") {
    chunk.body.clear();
    expected_error = DecodeError::truncated;
  }
  SECTION("extra byte") {
    chunk.body.push_back(0);
    expected_error = DecodeError::trailing_data;
  }
  SECTION("enemy definition index beyond the decoder's rules") {
    decoder_rules.enemies.pop_back();
    expected_error = DecodeError::out_of_range;
  }
  const auto result = decode_horde_chunk(chunk, {}, {decoder_rules, {}});
  REQUIRE_FALSE(result.has_value());
  CHECK(result.error() == expected_error);
}

TEST_CASE("SnapshotSender deduplicates inputs and rejects an acknowledgment of an unsent packet") {
  replication::SnapshotSender sender(get_bundled_rules(), 1, 0);
  const auto receive_new_sequences = [&](std::uint8_t epoch, std::uint32_t first_sequence,
                                         std::uint32_t last_sequence) {
    InputPacket packet{.epoch = epoch};
    while (first_sequence <= last_sequence) packet.inputs.push_back({.sequence = first_sequence++});
    std::vector<std::uint32_t> sequences;
    const auto inputs = sender.receive_input_packet(encode_message(packet));
    for (const InputFrame& input : inputs.value()) sequences.push_back(input.sequence);
    return sequences;
  };
  CHECK(receive_new_sequences(1, 1, 2) == std::vector<std::uint32_t>{1, 2});
  CHECK(receive_new_sequences(1, 1, 4) == std::vector<std::uint32_t>{3, 4});
  CHECK(receive_new_sequences(1, 1, 2).empty());
  CHECK(receive_new_sequences(2, 5, 6).empty());
  CHECK(receive_new_sequences(1, 30, 30) == std::vector<std::uint32_t>{30});
  CHECK_FALSE(sender.receive_input_packet(encode_message(InputPacket{1, {.latest_sequence = 1}}))
                  .has_value());
}

}  // namespace
}  // namespace fivefold::protocol
