#include "shared/rules/loader.hpp"

#include <format>

#include "shared/core/error.hpp"
#include "shared/core/random.hpp"
#include "shared/core/text.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

/// Returns the error message for `overlay`, or "accepted" if it is valid.
std::string get_parse_error(const std::string& overlay) {
  try {
    load_test_rules(overlay);
  } catch (const UserError& error) {
    return error.what();
  }
  return "accepted";
}

/// Concatenates `count` copies of the format string `pattern`, replacing {} with the copy's index.
std::string repeat_text(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += std::vformat(pattern, std::make_format_args(i));
  return text;
}

struct InvalidOverlayCase {
  std::string overlay;
  int expected_line = 0;
  std::string expected_message;
};

void check_rejected(const std::vector<InvalidOverlayCase>& test_cases) {
  for (const InvalidOverlayCase& test_case : test_cases) {
    INFO(test_case.overlay.substr(0, 200));
    CHECK_THAT(get_parse_error(test_case.overlay),
               contains_text(std::format("overlay.toml:{}: ", test_case.expected_line)) &&
                   contains_text(test_case.expected_message));
  }
}

}  // namespace

TEST_CASE("every bundled mode parses without errors") {
  CHECK(list_bundled_modes() == std::vector<std::string>{"classic", "survival", "versus"});
  for (const auto& mode : list_bundled_modes()) CHECK_NOTHROW(parse_rules(read_rules_layers(mode)));
}

TEST_CASE("read_rules_layers accepts only bundled mode names and rejects paths") {
  CHECK_THROWS_WITH(read_rules_layers("clasic"), contains_text("did you mean 'classic'?"));
  for (const char* mode : {"base", "", "../rules/classic"}) {
    CHECK_THROWS_WITH(read_rules_layers(mode), contains_text("unknown mode"));
  }
}

TEST_CASE("read_rules_layers reads an overlay file and omits its directory from the layer name") {
  const TemporaryDirectory directory;
  const auto layers =
      read_rules_layers("classic", directory.write_file("custom.toml", "crates.cost = 7"));
  CHECK(layers.back().name == "custom.toml");
  CHECK(parse_rules(layers).crates.cost == 7);
  CHECK_THROWS_WITH(read_rules_layers("classic", directory.get_path() / "absent.toml"),
                    contains_text("absent.toml"));
}

TEST_CASE("layers merge key by key, including inside inline tables") {
  const Rules base_rules = load_test_rules();
  const Rules merged_rules = load_test_rules("[weapons.rifle]\nshot = { damage = 7.5 }");
  CHECK(get_definition(merged_rules.weapons, "rifle").projectile.damage == 7.5F);
  CHECK(get_definition(merged_rules.weapons, "rifle").projectile.speed ==
        get_definition(base_rules.weapons, "rifle").projectile.speed);
  CHECK(get_definition(merged_rules.weapons, "rifle").fire_interval_seconds ==
        get_definition(base_rules.weapons, "rifle").fire_interval_seconds);
  CHECK_FALSE(load_test_rules("crates.cost = 1", "classic").crates.is_enabled);
  CHECK(load_test_rules("crates.enabled = true", "classic").crates.is_enabled);
}

TEST_CASE("an array in a later layer replaces the entire earlier array") {
  CHECK(load_test_rules("elements.auras = ['wind']").elements.auras == std::vector{Element::wind});
}

TEST_CASE("definitions are ordered by first appearance") {
  const std::size_t bundled_card_count = load_test_rules().cards.size();
  const Rules rules = load_test_rules("[cards.zebra]\n[cards.maxhp]\nmax_level = 9\n[cards.ant]");
  CHECK(get_definition_index(rules.cards, "maxhp") == 0);
  CHECK(rules.cards[0].max_level == 9);
  CHECK(get_definition_index(rules.cards, "zebra") == bundled_card_count);
  CHECK(get_definition_index(rules.cards, "ant") == bundled_card_count + 1);
}

TEST_CASE("a new definition's title, icon and sprite default to its name") {
  const Rules rules =
      load_test_rules("[cards.luck]\n[enemies.mite]\nbody = { radius = 10, health = 1 }");
  CHECK(rules.cards.back().title == "luck");
  CHECK(rules.cards.back().icon_name == "luck");
  CHECK(rules.cards.back().is_offered);
  CHECK(rules.enemies.back().sprite_name == "mite");
  CHECK(rules.enemies.back().attack == EnemyAttackKind::none);
}

TEST_CASE("references to definitions are resolved after all layers are merged") {
  auto layers = read_rules_layers("survival");
  layers.push_back({"first", "horde.common = 'mite'\nplayer.weapon = 'bow'"});
  layers.push_back({"second",
                    "enemies.mite.body = { radius = 10, health = 1 }\n"
                    "weapons.bow = { interval = 1, shot.range = 900 }"});
  const Rules rules = parse_rules(layers);
  CHECK(rules.enemies[rules.horde.default_enemy_index].name == "mite");
  CHECK(rules.weapons[rules.player.default_weapon_index].name == "bow");
}

TEST_CASE("a byte order mark and CRLF line endings affect neither values nor line numbers") {
  CHECK(load_test_rules("\xEF\xBB\xBF# Comment\r\n[crates]\r\ncost = 7\r\n").crates.cost == 7);
  CHECK_THAT(get_parse_error("\xEF\xBB\xBF# Comment\r\n[crates]\r\ncost = -7\r\n"),
             contains_text(":3: "));
}

TEST_CASE("titles and error messages are sanitized to one line") {
  CHECK(load_test_rules(R"(boss.title = " Big\u001B[2J\n\u202E Kiln ")").boss.title ==
        "Big[2J Kiln");
  CHECK(load_test_rules("boss.title = '" + repeat_text("왕", 24) + "'").boss.title ==
        repeat_text("왕", 24));
  const std::string message = get_parse_error(R"("a\u001B[2J\nb" = 1)");
  CHECK(message == sanitize_text(message, 1000));
}

TEST_CASE("the format version is validated before any other key") {
  CHECK(get_parse_error("format = 1") == "accepted");
  check_rejected({{"unknown_key = 1\nformat = 2", 2, "newer"},
                  {"format = 0", 1, "format must be 1"},
                  {"format = '1'", 1, "format must be 1"}});
}

TEST_CASE("an invalid key or value is rejected with the file, line and cause") {
  check_rejected({
      {"[player]\n\nsafty = 1", 3, "unknown key 'player.safty'; did you mean 'safety'?"},
      {"[playr]\nsafety = 1", 1, "did you mean 'player'?"},
      {"[cards.run]\nper_level = { walkspeed = 1 }", 2, "did you mean 'walk_speed'?"},
      {"[player]\nsafety = -0.2", 2, "player.safety must be a number from 0 to 600, got -0.2"},
      {"[player]\nsafety = nan", 2, "got nan"},
      {"[player]\nsafety = inf", 2, "got inf"},
      {"[player]\nsafety = '0.2'", 2, "got \"0.2\""},
      {"[player]\nsafety = 00:00:02", 2, "must be a number"},
      {"[player.safety]\nseconds = 1", 1, "got a table"},
      {"\nplayer = 1", 2, "player must be a table, got 1"},
      {"[boss]\nenabled = 1", 2, "true or false"},
      {"[boss]\nvolley_count = 2.5", 2, "must be an integer"},
      {"[boss]\nvolley_count = 9223372036854775807", 2, "integer from 0 to 64"},
      {"[[cards]]\ntitle = 'Luck'", 1, "[cards.NAME]"},
      {"[abilities.e]\ntrigger = 'E'", 2, R"(one of "fire", "e", "q", "timer")"},
      {"[elements]\nauras = ['fire', 'fire']", 2, "an array of distinct values"},
      {"[elements]\nauras = ['physical']", 2, R"(values from "fire", "ice")"},
      {"[elements]\nauras = 'fire'", 2, "must be an array"},
      {"[player]\nweapon = 'rifel'", 2, "did you mean 'rifle'?"},
      {"[cards.e]\nability = 'tesler'", 2, "did you mean 'tesla'?"},
      {"[cards.e]\nicon = '../../secret'", 2, "a-z, 0-9 and _"},
      {"[enemies.chaser]\npicture = ''", 2, "a-z, 0-9 and _"},
      {"\n[cards.'Big Luck']", 2, "a-z, 0-9 and _"},
      {"[boss]\ntitle = '" + repeat_text("x", 25) + "'", 2, "up to 24 characters"},
      {"[player]\nmax_health = 9", 2, "did you mean 'stats.max_health'?"},
      {"max_health = 9", 1, "did you mean 'player.stats.max_health'?"},
      {"[enemies.chaser]\nhealth = 9", 2, "did you mean 'body.health'?"},
  });
}

TEST_CASE("a new definition that omits a required key is rejected with the key's name") {
  check_rejected({
      {"\n[enemies.mite]", 2, "enemies.mite.body.radius is missing (expected a number from 10 to"},
      {"[enemies.chasr]\nbody.health = 9", 2,
       "if 'chasr' is not a new definition, did you mean 'chaser'?"},
      {"\n[abilities.r]\ntrigger = 'q'", 2, "abilities.r.delivery is missing (expected one of"},
      {"[abilities.r]\ntrigger = 'q'\ndelivry = 'bomb'", 3, "did you mean 'delivery'?"},
      {"\n[weapons.bow]", 2, "weapons.bow.interval is missing"},
      {"\n[weapons.bow]\ninterval = 1", 2, "shot.range must be at least 1"},
      {"\n[reactions.steam]\nhit = 'fire'", 2, "reactions.steam.auras is missing"},
      {"\n[formations.arrow]", 2, "formations.arrow.pattern is missing"},
      {"[cards.luck]\nper_level.damage = 0.1", 2, "max_level must be at least 1"},
      {"[cards.luck]\nability = 'e'", 2, "max_level must be at least 1"},
  });
}

TEST_CASE("a cross-field or range violation is reported at the line of the last key involved") {
  check_rejected({
      {"[abilities.q]\nzone.pulse_interval = 0", 2, "zone.pulse_interval must be at least"},
      {"[abilities.e]\ndelivery = 'bomb'", 2, "zone.radius must be at least"},
      {"[abilities.e]\nshot.speed = 0", 2, "shot.speed must be at least"},
      {"[abilities.e]\nshot.speed = 1", 2, "the flight time of shot is"},
      {"[abilities.passive]\ncooldown = 0", 2, "cooldown must be at least"},
      {"[abilities.attack]\ntrigger = 'timer'", 2, R"(trigger "timer" cannot be combined)"},
      {"[abilities.q]\ncooldown = 0.05", 2, "concurrent projectiles or zones"},
      {"[abilities.q]\narea_per_level = 1\n[cards.q]\nmax_level = 100", 4, "the radius would be"},
      {"[weapons.rifle]\npellets = 32\ninterval = 0.02", 3, "concurrent projectiles or zones"},
      {"[weapons.rifle]\ninterval = 0", 2, "from 0.02"},
      {"[weapons.rifle]\ncarried = 9", 2, "weapons.rifle.carried is 9, but must be 0"},
      {"[weapons.smg]\nscatter_radius = 1000", 2, "(1000) must be less than scatter_distance"},
      {"[weapons.smg]\nmagazine = 0", 2,
       "magazine must be at least 1 (required by carried), got 0"},
      {"[weapons.smg]\nreload = 0", 2, "reload must be at least"},
      {"[enemies.chaser]\nattack = 'fireball'", 2, "attack_range must be at least"},
      {"[enemies.shooter]\nshot.speed = 0", 2, "shot.speed must be at least"},
      {"[enemies.shooter]\nattack_cooldown = 0.05", 2, "concurrent projectiles or zones"},
      {"[enemies.shooter]\nshot.blast_radius = 99", 2, "fireballs do not explode"},
      {"[enemies.boomer]\nzone.pulse_interval = 0", 2, "pulse_interval must be at least"},
      {"[enemies.blaster]\nzone.length = 0", 2, "zone.length must be at least"},
      {"enemies = { shooter.special = false, boomer.special = false, blaster.special = false }", 1,
       "no enemy has special = true"},
      {"[reactions.melt]\nhit = 'physical'", 2, "cannot trigger a reaction"},
      {"[progression]\nlevel_growth = 0.9", 2, "from 1 to"},
      {"[cards.run]\nmax_level = 100\nper_level.walk_speed = 99", 3, "exceeds the limit of 3000"},
      {"[waves]\nschedule.min_gap = 0", 2, "from 0.1"},
      {"[waves]\nspecial_minutes = 0", 2, "from 1 to"},
      {"[horde]\nmax_alive = 1000000", 2, "to 65535"},
      {"[boss]\nvolley.speed = 0", 2, "volley.speed must be at least"},
      {"[boss]\nrain.pulse_interval = 0", 2, "rain.pulse_interval must be at least"},
      {"[boss]\nhold_time = 0.02\nswing.windup = 0.02", 3, "concurrent projectiles or zones"},
      {"[sentry]\nmin_wait = 99", 2, "min_wait (99) must not exceed max_wait"},
      {"[flyer]\nrapid_fire_interval = 0.02", 2, "concurrent projectiles or zones"},
      {"[flyer]\nbody.speed = 0", 2, "body.speed must be at least"},
      {"[flyer]\nremove_after = 1", 2, "must not exceed remove_after (1)"},
      {"[formations.raid]\nevery = 0.001", 2, "every must be at least 1"},
  });
}

TEST_CASE("an empty card pool is rejected") {
  std::string overlay = "[cards]\n";
  for (const CardDefinition& card : load_test_rules().cards)
    overlay += card.name + ".offered = false\n";
  check_rejected({{overlay, 1, "the card pool is empty"}});
}

TEST_CASE("parse_rules limits file size, nesting depth, definition count and layer count") {
  const int remaining_capacity = max_card_count - static_cast<int>(load_test_rules().cards.size());
  CHECK(get_parse_error(repeat_text("[cards.extra{}]\n", remaining_capacity)) == "accepted");
  check_rejected({
      {repeat_text("[cards.extra{}]\n", remaining_capacity + 1), remaining_capacity + 1,
       "exceeds the limit of 64 cards"},
      // The bundled layers already define 16 top-level keys.
      {repeat_text("key{} = 1\n", 5000), 101 - 16, "more than 100 keys"},
      {repeat_text("a.", 100'000) + "a = 1", 1, "nested too deeply"},
      {"[a.b.c.d.e.f.g.h]", 1, "nested too deeply"},
      {"a = " + repeat_text("[", 100'000), 1, "nested"},
      {"a = [\n" + repeat_text("{{" + repeat_text("a.", 60) + "a = [\n", 120) +
           repeat_text("]}}", 120) + "]",
       1, "unknown key 'a'"},
  });
  CHECK_THAT(get_parse_error(std::string(max_rules_layer_bytes + 1, '#')),
             contains_text("larger than"));
  CHECK_THROWS_AS(parse_rules({}), UserError);
  CHECK_THROWS_AS(parse_rules(std::vector<RulesLayer>(max_rules_layer_count + 1)), UserError);
  CHECK_THROWS_WITH(parse_rules(std::vector<RulesLayer>(1)), contains_text("is missing"));
}

namespace {

void check_corrupted_files(int iteration_count) {
  const auto bundled_layers = read_rules_layers("survival");
  constexpr std::string_view alphabet = "[]{}=.,\"'#\n\r\t\\ -+_:0129aenxTZ\xFF\xC3";
  Random random(1);
  int rejected_count = 0;
  for (int iteration = 0; iteration < iteration_count; ++iteration) {
    auto layers = bundled_layers;
    std::string& text = layers[0].text;
    for (int edit_count = random.next_int(1, 3); edit_count > 0; --edit_count) {
      const int offset = random.next_int(0, static_cast<int>(text.size()) - 1);
      text.replace(offset, random.next_int(0, 6), random.next_int(0, 2),
                   random.choose_item(alphabet));
    }
    try {
      parse_rules(layers);
    } catch (const UserError& error) {
      ++rejected_count;
      const std::string message = error.what();
      REQUIRE(message.starts_with("rules/base.toml:"));
      REQUIRE(message == sanitize_text(message, 1000));
    }
  }
  CHECK(rejected_count > iteration_count / 2);
}

}  // namespace

TEST_CASE("a corrupted rules file either parses or yields a sanitized one-line error") {
  check_corrupted_files(1000);
}
TEST_CASE("100,000 corrupted rules files either parse or yield a sanitized one-line error",
          "[.soak]") {
  check_corrupted_files(100'000);
}

}  // namespace fivefold::test
