// Verifies HUD and results text by searching the canvas vertices for its glyphs.
#include "tests/client/ui/ui_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::ui {
namespace {

struct HudTextFixture : test::UiFixture {
  HudTextFixture() {
    frame = test::make_frame({"Ana", "Bo"});
    show_match_screen();
  }

  /// Runs a frame and returns the pixel position of `text` drawn with `font_size` and `face`, or
  /// std::nullopt if the frame does not contain it. Glyphs are matched by texture coordinates.
  std::optional<Vec2> find_text_position(std::string_view text, float font_size,
                                         FontFace face = FontFace::bold) {
    std::size_t ui_vertex_count = 0;
    // Run twice: if the glyph atlas overflows in the first attempt, it is cleared for the second.
    for (int attempt = 0; attempt < 2; ++attempt) {
      run_frame();
      ui_vertex_count = canvas.get_vertices().size();
      canvas.draw_text(text, {}, {.size = font_size * ui.get_pixels_per_point(), .face = face});
    }
    const auto text_vertices = canvas.get_vertices().subspan(ui_vertex_count);
    REQUIRE_FALSE(text_vertices.empty());
    const auto matching_vertices =
        std::ranges::search(canvas.get_vertices().first(ui_vertex_count), text_vertices, {},
                            &CanvasVertex::uv, &CanvasVertex::uv);
    return matching_vertices.empty() ? std::nullopt
                                     : std::optional(matching_vertices.front().position);
  }

  bool has_text(std::string_view text, float font_size) {
    return find_text_position(text, font_size).has_value();
  }
  bool has_heading(std::string_view text, float font_size) {
    return find_text_position(text, font_size, FontFace::title).has_value();
  }
};

TEST_CASE_METHOD(HudTextFixture, "The warmup phase shows the countdown in seconds, rounded up") {
  frame.match = {.phase = MatchPhase::warmup, .countdown_ticks = to_ticks(7)};
  CHECK(has_heading("STARTS IN 7", 56));
  frame.match.countdown_ticks = to_ticks(5.5);
  CHECK(has_heading("STARTS IN 6", 56));
}

TEST_CASE_METHOD(HudTextFixture, "The HUD is drawn only in the in_progress phase") {
  for (std::size_t phase_index = 0; phase_index < match_phase_names.size(); ++phase_index) {
    frame.match.phase = static_cast<MatchPhase>(phase_index);
    CAPTURE(match_phase_names[phase_index]);
    const bool is_in_progress = frame.match.phase == MatchPhase::in_progress;
    CHECK(has_text("50 / 100", 21) == is_in_progress);
    CHECK(has_heading("LEVEL 1", 25) == is_in_progress);
  }
}

TEST_CASE_METHOD(HudTextFixture,
                 "The post_match phase shows VICTORY or DEFEAT according to the outcome") {
  const bool is_victory = GENERATE(false, true);
  frame.match = {.phase = MatchPhase::post_match,
                 .outcome = is_victory ? MatchOutcome::victory : MatchOutcome::defeat};
  run_for_seconds(1);
  CHECK(has_heading("VICTORY", 96) == is_victory);
  CHECK(has_heading("DEFEAT", 96) != is_victory);
}

TEST_CASE_METHOD(HudTextFixture,
                 "The cooldown phase shows the results, the top-ranked player and a countdown") {
  const bool is_versus = GENERATE(false, true);
  const int top_ranked_player_id = GENERATE(0, 1);
  frame = test::make_frame({"Ana", "Bo"}, is_versus ? "versus" : "survival");
  frame.match = {.phase = MatchPhase::cooldown, .countdown_ticks = to_ticks(8)};
  match_results.emplace();
  for (const PlayerProfile& profile : frame.profiles) {
    match_results->results.players.push_back(
        {.profile = profile,
         .damage_dealt = profile.id == top_ranked_player_id ? 4321U : 987U,
         .is_top_ranked = profile.id == top_ranked_player_id});
  }
  run_for_seconds(2);
  CHECK(has_text("4,321", 21));
  CHECK(has_text("987", 21));
  const Vec2 top_rank_label_position =
      find_text_position(is_versus ? "WINNER" : "BEST", 15).value();
  CHECK(top_rank_label_position.x ==
        Approx(find_text_position(frame.profiles[top_ranked_player_id].name, 27).value().x)
            .margin(50));
  CHECK(has_text("Next run in 8", 19));
  frame.match.countdown_ticks = to_ticks(6.5);
  CHECK(has_text("Next run in 7", 19));
}

TEST_CASE_METHOD(HudTextFixture,
                 "The HUD shows the E, Q and dash cooldowns in seconds, rounded up") {
  frame.loadout.is_ability_unlocked.fill(true);
  MotionState& motion = frame.local_player.motion;
  // The ammunition count has the same font as the cooldowns, so it must not contain 0 to 3.
  motion.magazine_ammo = 9;
  const auto get_visible_digits = [&] {
    std::string digits;
    for (const char* digit : {"0", "1", "2", "3"}) digits += has_heading(digit, 34) ? digit : "";
    return digits;
  };
  const auto& abilities = frame.rules->abilities;
  for (Tick* cooldown_ticks :
       {&motion.ability_cooldown_ticks.at(test::find_definition_index(abilities, "e")),
        &motion.ability_cooldown_ticks.at(test::find_definition_index(abilities, "q")),
        &motion.dash_cooldown_ticks}) {
    for (const auto& [ticks, expected_digits] : {std::pair<Tick, std::string>{to_ticks(2) + 1, "3"},
                                                 {to_ticks(2), "2"},
                                                 {1, "1"},
                                                 {0, ""}}) {
      *cooldown_ticks = ticks;
      CHECK(get_visible_digits() == expected_digits);
    }
  }
}

TEST_CASE_METHOD(HudTextFixture,
                 "The HUD shows the magazine ammunition, reserve ammunition and reload status") {
  CHECK(has_text("∞", 28));
  MotionState& motion = frame.local_player.motion;
  motion = {.weapon_index = test::find_definition_index(frame.rules->weapons, "smg"),
            .magazine_ammo = 17,
            .reserve_ammo = 96};
  CHECK(has_heading("17", 34));
  CHECK(has_text("96", 20));
  CHECK_FALSE(has_heading("RELOADING", 21));
  motion.reload_remaining_ticks = 10;
  CHECK(has_heading("RELOADING", 21));
}

TEST_CASE_METHOD(HudTextFixture, "The HUD shows the boss title until the boss dies") {
  frame = test::make_frame({"Ana"}, "survival", "boss.title = 'Ogre'");
  frame.actors = {
      {.id = 1, .kind = ActorKind::boss, .position = frame.camera_target, .health_fraction = 1}};
  CHECK(has_heading("OGRE", 18));
  frame.actors[0].pose = ActorPose::dead;
  CHECK_FALSE(has_heading("OGRE", 18));
}

TEST_CASE_METHOD(HudTextFixture, "The results show NEW BEST only if the current run ranks first") {
  const bool is_new_best = GENERATE(false, true);
  frame.match.phase = MatchPhase::cooldown;
  match_results = {{.duration_ticks = 600, .players = {{{.kill_count = 40}}}},
                   {{0, 600, 3, is_new_best ? 40U : 50U}, {0, 600, 3, is_new_best ? 30U : 40U}}};
  run_for_seconds(2);
  CHECK(has_text("NEW BEST", 15) == is_new_best);
}

TEST_CASE_METHOD(HudTextFixture,
                 "The chat log reports joins and leaves, but not the initial players") {
  const auto has_chat_line = [&](std::string_view line) {
    return find_text_position(line, 18, FontFace::regular).has_value();
  };
  CHECK_FALSE(has_chat_line("has joined"));
  frame = test::make_frame({"Ana", "Cy"});
  CHECK(has_chat_line("Bo has left"));
  CHECK(has_chat_line("Cy has joined"));
}

TEST_CASE_METHOD(HudTextFixture,
                 "Versus mode announces the objective, the final minute and the killer") {
  frame.match.phase = MatchPhase::warmup;
  run_frame();
  frame = test::make_frame({"Ana", "Bo"}, "versus", "match.time_limit = 100");
  run_for_seconds(1);
  CHECK(has_heading("FREE-FOR-ALL", 38));
  run_for_seconds(4);
  frame.match.elapsed_ticks = to_ticks(40);
  run_for_seconds(1);
  CHECK(has_heading("LAST MINUTE", 38));
  frame.players[0].state = CharacterState::dead;
  frame.local_player.respawn_tick = to_ticks(5);
  frame.events = {{.kind = EventKind::player_died, .player_id = 0, .subject_id = 1}};
  CHECK(has_text("Bo got you", 19));
}

TEST_CASE_METHOD(HudTextFixture,
                 "The reconnection status depends on the mode and on match.seat_time") {
  const bool is_versus = GENERATE(false, true);
  frame = test::make_frame({"Ana"}, is_versus ? "versus" : "survival", "match.seat_time = 6");
  is_reconnecting = true;
  CHECK(has_text("Your character is safe", 20) != is_versus);
  CHECK_FALSE(has_text("no longer held", 20));
  run_for_seconds(7);
  CHECK(has_text("no longer held", 20));
}

}  // namespace
}  // namespace fivefold::ui
