// Snapshots and events received since the client's last poll, in order of arrival.
#pragma once

#include "shared/protocol/actor_snapshot.hpp"
#include "shared/protocol/horde_codec.hpp"

namespace fivefold::protocol {

struct ReceivedUpdates {
  std::deque<std::shared_ptr<const ActorSnapshot>> actor_snapshots;
  std::deque<std::shared_ptr<const HordeSnapshot>> horde_snapshots;
  std::deque<TimedEvent> events;  ///< Deduplicated.
};

}  // namespace fivefold::protocol
