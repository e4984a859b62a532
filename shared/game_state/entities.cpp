#include "shared/game_state/entities.hpp"

namespace fivefold {

float get_actor_radius(ActorKind kind, const Rules& rules) {
  switch (kind) {
    case ActorKind::boss:
      return rules.boss.body.radius;
    case ActorKind::orb:
      return rules.boss.orb_radius;
    case ActorKind::sentry:
      return rules.sentry.body.radius;
    case ActorKind::flyer:
      break;
  }
  return rules.flyer.body.radius;
}

}  // namespace fivefold
