#include "shared/protocol/actor_snapshot.hpp"

#include "shared/protocol/player_codec.hpp"

namespace fivefold::protocol {
namespace {

/// Serializes `items`, which are sorted by id. An id takes one bit if it is the next id in
/// `baseline`. `serialize_item` receives the item and the baseline item with the same id, or
/// nullptr.
template <class Item, class Serializer>
void serialize_delta_list(BitStream& stream, std::vector<Item>& items,
                          const std::vector<Item>& baseline, std::int64_t min_id,
                          std::int64_t max_id, Serializer serialize_item) {
  std::int64_t min_next_id = min_id;
  stream.serialize_list(items, max_datagram_bytes, [&](Item& item) {
    auto baseline_item = std::ranges::lower_bound(baseline, min_next_id, {}, &Item::id);
    if (baseline_item != baseline.end() &&
        stream.serialize_condition(item.id == baseline_item->id)) {
      item.id = baseline_item->id;
    } else {
      std::int64_t id_delta = item.id - min_next_id;
      stream.serialize_golomb(id_delta, 2, max_id);
      stream.validate_condition(min_next_id + id_delta <= max_id);
      item.id = static_cast<decltype(item.id)>(min_next_id + id_delta);
      baseline_item = std::ranges::lower_bound(baseline, item.id, {}, &Item::id);
    }
    stream.validate_condition(item.id <= max_id);
    min_next_id = std::int64_t{item.id} + 1;
    serialize_item(item, baseline_item != baseline.end() && baseline_item->id == item.id
                             ? &*baseline_item
                             : nullptr);
  });
}

void serialize_match_and_players(BitStream& stream, ActorSnapshot& snapshot,
                                 const ActorSnapshot& baseline, const Rules& rules) {
  serialize_match_state(stream, snapshot.match, baseline.match);
  serialize_local_player(stream, snapshot.local_player, baseline.local_player, rules);
  stream.serialize_delta(snapshot.input_report.highest_received_sequence,
                         snapshot.local_player.last_applied_input_sequence, 2);
  stream.serialize_ranged(snapshot.input_report.queued_count, 0,
                          InputQueueReport::max_queued_count);
  serialize_delta_list(
      stream, snapshot.players, baseline.players, 0, max_player_count - 1,
      [&](PlayerState& player, const PlayerState* baseline_player) {
        serialize_player(stream, player, baseline_player ? *baseline_player : PlayerState{}, rules);
      });
}

}  // namespace

void serialize_actor_snapshot(BitStream& stream, ActorSnapshot& snapshot,
                              const ActorSnapshot& baseline, const CodecContext& context) {
  stream.serialize_golomb(snapshot.first_actor_id, 0);
  serialize_if_changed(stream, snapshot.last_actor_id, ActorSnapshot::max_entity_id,
                       [&] { stream.serialize_fixed_width(snapshot.last_actor_id); });
  stream.validate_condition(snapshot.first_actor_id <= snapshot.last_actor_id);
  if (snapshot.is_first_part())
    serialize_match_and_players(stream, snapshot, baseline, context.rules);
  serialize_delta_list(stream, snapshot.actors, baseline.actors, snapshot.first_actor_id,
                       snapshot.last_actor_id,
                       [&](ActorState& actor, const ActorState* baseline_actor) {
                         serialize_actor(stream, actor, baseline_actor, context);
                       });
}

}  // namespace fivefold::protocol
