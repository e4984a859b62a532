#include "client/audio/music_selection.hpp"

#include <algorithm>

namespace fivefold::audio {
namespace {

/// Returns an intensity that is logarithmic in the number of visible enemies: 0.14 for 10, 0.6 for
/// 200, 1 for 1500.
float compute_horde_intensity(const Frame& frame) {
  const auto to_log_scale = [](float enemy_count) { return std::log1p(enemy_count / 10); };
  return std::min(to_log_scale(static_cast<float>(frame.horde.size())) / to_log_scale(1500), 1.0F);
}

MusicState select_combat_music_state(const Frame& frame) {
  const PlayerState* local_player = find_by_id(frame.players, frame.local_player.id);
  MusicState music_state{
      .theme = MusicTheme::match,
      .intensity = compute_horde_intensity(frame),
      .is_muffled = frame.match.is_paused ||
                    (local_player != nullptr && local_player->state == CharacterState::dead)};
  for (const ActorState& actor : frame.actors) {
    if (actor.kind != ActorKind::boss || actor.pose == ActorPose::dead) continue;
    music_state.theme = MusicTheme::boss;
    // The intensity rises as the boss loses health, and is 1 while the boss is unshielded.
    const float boss_intensity = actor.is_shielded ? 0.9F - 0.3F * actor.health_fraction : 1;
    music_state.intensity = std::max(music_state.intensity, boss_intensity);
  }
  return music_state;
}

}  // namespace

MusicState select_music_state(const Frame* frame) {
  if (frame == nullptr) return {MusicTheme::menu};
  switch (frame->match.phase) {
    case MatchPhase::in_progress:
      return select_combat_music_state(*frame);
    case MatchPhase::post_match:
      return {};  // No music plays over the victory or defeat sound.
    case MatchPhase::warmup:
      return {.theme = MusicTheme::menu, .intensity = 1};
    default:
      return {MusicTheme::menu};
  }
}

}  // namespace fivefold::audio
