#include "client/audio/game_sound_generator.hpp"

#include <set>

#include "client/audio/music_selection.hpp"
#include "tests/client/audio/audio_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

using SoundNameSet = std::set<std::string>;

/// A GameSoundGenerator that has processed one frame without events.
struct SoundGeneratorFixture {
  SoundGeneratorFixture() { sound_generator.collect_sounds(&frame); }

  std::vector<audio::PlayRequest> collect_requests(std::vector<GameEvent> events = {}) {
    frame.events = std::move(events);
    return sound_generator.collect_sounds(&frame);
  }

  SoundNameSet collect_sound_names(std::vector<GameEvent> events = {}) {
    SoundNameSet sound_names;
    for (const audio::PlayRequest& request : collect_requests(std::move(events))) {
      sound_names.insert(get_bundled_clip_cache().get_definitions().sounds[request.sound_id].name);
    }
    return sound_names;
  }

  /// Returns an event of the local player, positioned at the camera target.
  GameEvent make_local_event(EventKind kind, std::size_t definition_index = 0,
                             std::size_t subject_id = 0) const {
    return {.kind = kind,
            .player_id = 0,
            .definition_index = static_cast<DefinitionIndex>(definition_index),
            .subject_id = static_cast<std::uint32_t>(subject_id),
            .amount = 1,
            .position = frame.camera_target,
            .end_position = frame.camera_target};
  }

  audio::GameSoundGenerator sound_generator{get_bundled_clip_cache().get_definitions()};
  Frame frame = make_idle_frame();
};

constexpr int event_kind_count = static_cast<int>(EventKind::formation_spawned) + 1;

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "Every replicated event kind except phase_changed produces a sound") {
  for (int index = 0; index < event_kind_count; ++index) {
    const auto kind = static_cast<EventKind>(index);
    const auto definition_index =
        kind == EventKind::actor_died ? static_cast<int>(ActorKind::sentry) : 0;
    CAPTURE(index);
    const bool is_silent =
        get_audience(kind) == EventAudience::server || kind == EventKind::phase_changed;
    CHECK(collect_requests({make_local_event(kind, definition_index)}).empty() == is_silent);
  }
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "A boss or orb death produces one sound, and none for its actor_died event") {
  CHECK(collect_sound_names(
            {make_local_event(EventKind::boss_died), make_local_event(EventKind::actor_died, 0)}) ==
        SoundNameSet{"boss.death"});
  CHECK(collect_sound_names({make_local_event(EventKind::orb_destroyed),
                             make_local_event(EventKind::actor_died, 1)}) ==
        SoundNameSet{"boss.orb_down"});
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "Each bundled weapon, ability, reaction and enemy attack has a distinct sound") {
  const Rules& rules = *frame.rules;
  std::vector<GameEvent> events;
  events.reserve(max_weapon_count + max_ability_count + max_reaction_count + max_enemy_kind_count);
  for (std::size_t definition_index = 0; definition_index < rules.weapons.size();
       ++definition_index) {
    events.push_back(make_local_event(EventKind::ability_used, 0, definition_index));
  }
  for (std::size_t definition_index = 1; definition_index < rules.abilities.size();
       ++definition_index) {
    events.push_back(make_local_event(EventKind::ability_used, definition_index));
  }
  for (std::size_t definition_index = 0; definition_index < rules.reactions.size();
       ++definition_index) {
    events.push_back(make_local_event(EventKind::reaction_triggered, definition_index));
  }
  for (std::size_t definition_index = 0; definition_index < rules.enemies.size();
       ++definition_index) {
    if (rules.enemies[definition_index].attack == EnemyAttackKind::none) continue;
    events.push_back(make_local_event(EventKind::enemy_attacked, definition_index));
  }
  CHECK(collect_sound_names(events).size() == events.size());
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "A renamed bundled weapon or reaction falls back to its original sound") {
  const std::shared_ptr<const Rules> bundled_rules = frame.rules;
  auto custom_rules = std::make_shared<Rules>(*bundled_rules);
  for (WeaponDefinition& weapon : custom_rules->weapons) weapon.name = "custom";
  for (ReactionDefinition& reaction : custom_rules->reactions) reaction.name = "custom";
  frame.rules = custom_rules;
  for (std::size_t definition_index = 0; definition_index < bundled_rules->weapons.size();
       ++definition_index) {
    CHECK(collect_sound_names({make_local_event(EventKind::ability_used, 0, definition_index)}) ==
          SoundNameSet{"weapon." + bundled_rules->weapons[definition_index].name});
  }
  for (std::size_t definition_index = 0; definition_index < bundled_rules->reactions.size();
       ++definition_index) {
    CHECK(
        collect_sound_names({make_local_event(EventKind::reaction_triggered, definition_index)}) ==
        SoundNameSet{"reaction." + bundled_rules->reactions[definition_index].name});
  }
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "An elemental ability plays both the ability sound and the element sound") {
  GameEvent shot_event = make_local_event(EventKind::ability_used, 1);
  for (int element_index = 1; element_index < element_count; ++element_index) {
    shot_event.element = static_cast<Element>(element_index);
    CHECK(collect_sound_names({shot_event}) ==
          SoundNameSet{"ability.bullet", "element." + std::string(get_name(shot_event.element))});
  }
}

TEST_CASE_METHOD(
    SoundGeneratorFixture,
    "Random events produce at most one request per sound, with gain and pan in range") {
  Random random(5);
  for (int iteration = 0; iteration < 100; ++iteration) {
    std::vector<GameEvent> events(200);
    for (GameEvent& event : events) {
      event = {.kind = static_cast<EventKind>(random.next_int(0, event_kind_count - 1)),
               .player_id = static_cast<PlayerId>(random.next_int(0, invalid_player_id)),
               .definition_index = static_cast<DefinitionIndex>(random.next_int(0, 9)),
               .element = static_cast<Element>(random.next_int(0, element_count - 1)),
               .subject_id = static_cast<std::uint32_t>(random.next_int(0, 9)),
               .count = static_cast<std::uint32_t>(random.next_int(0, 1)),
               .amount = static_cast<float>(random.next_int(0, 1)),
               .position = frame.camera_target + random.next_point_in_disc(9000),
               .end_position = frame.camera_target + random.next_point_in_disc(9000)};
    }
    std::set<audio::SoundId> requested_sounds;
    REQUIRE(std::ranges::all_of(collect_requests(events), [&](const audio::PlayRequest& request) {
      return requested_sounds.insert(request.sound_id).second && request.gain > 0 &&
             request.gain <= 1.5F && std::abs(request.pan) < 1;
    }));
  }
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "Sounds are panned and attenuated relative to the camera target") {
  const auto collect_requests_at = [&](EventKind kind, Vec2 offset) {
    GameEvent event = make_local_event(kind);
    event.position += offset;
    return collect_requests({event});
  };
  const audio::PlayRequest center_request =
      collect_requests_at(EventKind::enemy_died, {0, 0}).at(0);
  const audio::PlayRequest left_request =
      collect_requests_at(EventKind::enemy_died, {-1500, 0}).at(0);
  const audio::PlayRequest bottom_request =
      collect_requests_at(EventKind::enemy_died, {0, 1500}).at(0);
  CHECK(center_request.pan == 0);
  CHECK(bottom_request.pan == 0);
  CHECK(left_request.pan < -0.5F);
  CHECK(collect_requests_at(EventKind::enemy_died, {1500, 0}).at(0).pan ==
        Approx(-left_request.pan));
  CHECK(left_request.gain < center_request.gain / 2);
  CHECK(bottom_request.gain == Approx(left_request.gain));
  CHECK(collect_requests_at(EventKind::enemy_died, {20000, 0}).empty());
  CHECK(collect_requests_at(EventKind::boss_spawned, {20000, 0}).at(0).gain > 0.5F);
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "Consecutive gem pickups rise in pitch, which resets after a timeout") {
  const auto get_pickup_semitones_after = [&](double seconds) {
    frame.world_tick += to_ticks(seconds);
    return collect_requests({make_local_event(EventKind::drop_collected)}).at(0).semitones;
  };
  for (const float expected_semitones : {0.0F, 3.0F, 5.0F, 7.0F})
    CHECK(get_pickup_semitones_after(0.2) == expected_semitones);
  for (int i = 0; i < 50; ++i) REQUIRE(get_pickup_semitones_after(0.1) < 24);
  CHECK(get_pickup_semitones_after(2) == 0);
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "The heartbeat plays at low health and its rate increases as health decreases") {
  const auto count_heartbeats = [&](float health_fraction) {
    frame.players[0].health = health_fraction * frame.loadout.stats.max_health;
    std::size_t heartbeat_count = 0;
    for (Tick tick = 0; tick < to_ticks(10); ++tick, ++frame.world_tick) {
      heartbeat_count += collect_sound_names().count("player.heartbeat");
    }
    return heartbeat_count;
  };
  CHECK(count_heartbeats(0.5F) == 0);
  const std::size_t slow_heartbeat_count = count_heartbeats(0.25F);
  CHECK(slow_heartbeat_count >= 10);
  CHECK(count_heartbeats(0.02F) > slow_heartbeat_count);
  frame.players[0].state = CharacterState::dead;
  CHECK(count_heartbeats(0) == 0);
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "Each new enemy zone, projectile, attack pose or alert, completed reload and "
                 "expired cooldown produces one sound") {
  const auto check_played_once = [&](const std::string& name) {
    CHECK(collect_sound_names() == SoundNameSet{name});
    CHECK(collect_sound_names().empty());
  };
  frame.zones.push_back(
      {.id = 5, .from = frame.camera_target, .to = frame.camera_target, .activation_tick = 1042});
  check_played_once("enemy.mark");
  frame.world_tick = 1042.5;
  check_played_once("enemy.ignite");
  frame.projectiles.push_back({{.id = 6, .from = frame.camera_target}});
  check_played_once("enemy.fireball");

  frame.actors.push_back({.id = 7, .kind = ActorKind::boss, .position = frame.camera_target});
  frame.actors.push_back({.id = 8, .kind = ActorKind::sentry, .position = frame.camera_target});
  frame.local_player.motion.reload_remaining_ticks = 1;
  frame.local_player.motion.ability_cooldown_ticks[1] = 1;
  CHECK(collect_sound_names().empty());
  for (const auto& [pose, name] : {std::pair{ActorPose::volley, "boss.volley"},
                                   {ActorPose::rush, "boss.rush"},
                                   {ActorPose::swing, "enemy.windup"},
                                   {ActorPose::slam, "boss.raise"}}) {
    frame.actors[0].pose = pose;
    check_played_once(name);
  }
  frame.actors[1].is_alerted = true;
  check_played_once("enemy.alert");
  frame.local_player.motion.ability_cooldown_ticks[1] = 0;
  check_played_once("player.ready");
  frame.local_player.motion = {.magazine_ammo = 30};
  check_played_once("player.reloaded");
}

TEST_CASE_METHOD(SoundGeneratorFixture,
                 "Match start and end sounds play on a phase change, but not on joining a match") {
  frame.match.phase = MatchPhase::post_match;
  frame.match.outcome = MatchOutcome::defeat;
  CHECK(collect_sound_names() == SoundNameSet{"match.defeat"});
  frame.match.phase = MatchPhase::in_progress;
  CHECK(collect_sound_names() == SoundNameSet{"match.start"});
  frame.match.phase = MatchPhase::post_match;
  frame.match.outcome = MatchOutcome::victory;
  CHECK(collect_sound_names() == SoundNameSet{"match.victory"});

  sound_generator.collect_sounds(nullptr);
  frame.match.phase = MatchPhase::in_progress;
  frame.projectiles.push_back({{.id = 6, .from = frame.camera_target}});
  CHECK(collect_sound_names().empty());
}

TEST_CASE("select_music_state depends on the match state, the visible enemy count and the boss") {
  using audio::MusicTheme;
  using audio::select_music_state;
  CHECK(select_music_state(nullptr).theme == MusicTheme::menu);

  Frame frame = make_idle_frame();
  float previous_intensity = -1;
  for (const int enemy_count : {0, 10, 100, 1000, 5000}) {
    frame.horde.resize(enemy_count);
    CHECK(select_music_state(&frame).intensity > previous_intensity);
    previous_intensity = select_music_state(&frame).intensity;
  }
  CHECK(previous_intensity == 1);

  frame.horde.clear();
  frame.actors.push_back({.kind = ActorKind::boss, .health_fraction = 1, .is_shielded = true});
  CHECK(select_music_state(&frame).theme == MusicTheme::boss);
  CHECK(select_music_state(&frame).intensity == Approx(0.6));
  frame.actors[0].is_shielded = false;
  CHECK(select_music_state(&frame).intensity == 1);
  frame.actors[0].pose = ActorPose::dead;
  CHECK(select_music_state(&frame).theme == MusicTheme::match);

  CHECK_FALSE(select_music_state(&frame).is_muffled);
  frame.match.is_paused = true;
  CHECK(select_music_state(&frame).is_muffled);
  frame.match.phase = MatchPhase::post_match;
  CHECK_FALSE(select_music_state(&frame).theme.has_value());
}

}  // namespace
}  // namespace fivefold::test
