#include "shared/arena/tmx_loader.hpp"

#include <algorithm>

#include "shared/arena/arena.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fivefold::test {
namespace {

constexpr std::string_view default_map_attributes =
    R"(orientation="orthogonal" width="40" height="30" tilewidth="100" tileheight="100")";

std::string make_map_xml(const std::string& content,
                         std::string_view map_attributes = default_map_attributes) {
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.10\" " +
         std::string(map_attributes) + ">\n" + content + R"(
 <objectgroup name="Markers">
  <object id="91" type="player_start" x="2000" y="1500"><point/></object>
  <object id="92" type="spawner" x="100" y="100"><point/></object>
  <object id="93" type="boss_gate" x="2000" y="200"><point/></object>
 </objectgroup>
</map>)";
}

std::string make_layer_xml(const std::string& objects) {
  return "<objectgroup name=\"Walls\">" + objects + "</objectgroup>";
}

LoadedArena load_map_xml(const std::string& text) {
  const TemporaryDirectory directory;
  directory.write_file("pillar.tx",
                       R"(<template><object name="Pillar" type="wall" width="200" height="100">
                                 <ellipse/></object></template>)");
  return load_arena(directory.write_file("yard.tmx", text).string());
}

LoadedArena load_objects(const std::string& objects) {
  return load_map_xml(make_map_xml(make_layer_xml(objects)));
}

Rect compute_bounds(const Polygon& wall) {
  Rect bounds{wall.front(), wall.front()};
  for (const Vec2 vertex : wall) {
    bounds.min = Rect::from_corners(bounds.min, vertex).min;
    bounds.max = Rect::from_corners(bounds.max, vertex).max;
  }
  return bounds;
}

TEST_CASE("load_arena reads the name, size and markers") {
  const auto [definition, labels, ignored_elements] = load_map_xml(make_map_xml(""));
  CHECK(definition.name == "yard");
  CHECK(definition.size == Vec2(4000, 3000));
  CHECK(definition.player_starts == std::vector<Vec2>{{2000, 1500}});
  CHECK(definition.spawners == std::vector<Vec2>{{100, 100}});
  CHECK(definition.boss_gates == std::vector<Vec2>{{2000, 200}});
  CHECK_FALSE(definition.waypoints.empty());
  CHECK(ignored_elements.empty());
}

TEST_CASE("an object's class is read case-insensitively from the type or class attribute") {
  const std::string attribute = GENERATE("type=\"wall\"", "class=\"Wall\"", "type=\" WALL \"");
  CHECK(load_objects("<object " + attribute + R"( x="10" y="20" width="30" height="40"/>)")
            .definition.walls == std::vector<Polygon>{{{10, 20}, {40, 20}, {40, 60}, {10, 60}}});
}

TEST_CASE("shapes rotate clockwise around the object's origin") {
  const ArenaDefinition definition = load_objects(R"(
    <object type="wall" x="500" y="500" width="300" height="100" rotation="90"/>
    <object type="wall" x="500" y="500" width="300" height="100" rotation="90"><ellipse/></object>
    <object type="wall" x="500" y="500" rotation="-90"><polygon points="0,0 300,0 0,-1e2"/></object>
  )")
                                         .definition;
  CHECK(definition.walls[0] == Polygon{{500, 500}, {500, 800}, {400, 800}, {400, 500}});
  CHECK(compute_bounds(definition.walls[1]) == Rect{{400, 500}, {500, 800}});
  CHECK(compute_signed_area(definition.walls[1]) == Approx(pi * 150 * 50).epsilon(0.05));
  CHECK(definition.walls[2] == Polygon{{500, 500}, {500, 200}, {400, 500}});
}

TEST_CASE("nested layer offsets accumulate, and units_per_pixel scales all coordinates") {
  const ArenaDefinition definition = load_map_xml(make_map_xml(R"(
    <properties><property name="units_per_pixel" type="float" value="2.5"/></properties>
    <group offsetx="100"><group offsety="20"><objectgroup offsetx="-4" offsety="2">
      <object type="crate" x="4" y="8"><point/></object>
      <object type="wall" x="4" y="8" width="10" height="10"/>
    </objectgroup></group></group>)"))
                                         .definition;
  CHECK(definition.size == Vec2(10000, 7500));
  CHECK(definition.crates == std::vector<Vec2>{{250, 75}});
  CHECK(compute_bounds(definition.walls[0]) == Rect{{250, 75}, {275, 100}});
}

TEST_CASE("a template instance inherits the attributes that it omits") {
  const LoadedArena loaded_arena = load_objects(R"(
    <object id="1" template="pillar.tx" x="300" y="300"/>
    <object id="2" template="pillar.tx" x="900" y="300" width="400"/>)");
  CHECK(compute_bounds(loaded_arena.definition.walls[0]) == Rect{{300, 300}, {500, 400}});
  CHECK(compute_bounds(loaded_arena.definition.walls[1]) == Rect{{900, 300}, {1300, 400}});
  CHECK(loaded_arena.definition.walls[0].size() > 4);
  CHECK(loaded_arena.labels.walls[0] == "'Pillar' (id 1)");
}

TEST_CASE("a waypoint's group is read from its group property") {
  const ArenaDefinition definition = load_objects(R"(<object type="waypoint" x="-500" y="70">
    <properties><property name="Group" value="Left"/></properties><point/></object>)")
                                         .definition;
  CHECK(definition.waypoints.front() == Waypoint{{-500, 70}, WaypointGroup::left});
}

TEST_CASE("load_arena lists each ignored element by name") {
  const LoadedArena loaded_arena = load_map_xml(make_map_xml(R"(
    <properties><property name="music" value="x"/></properties>
    <tileset firstgid="1" source="stone.tsx"/>
    <layer name="Floor"><data encoding="csv">1,1</data></layer>
    <imagelayer name="Sketch"/>
    <group name="Old" visible="0"><objectgroup>
      <object type="wall" width="9" height="9"/></objectgroup></group>
    <objectgroup name="Things">
      <object id="1" name="Gone" type="wall" visible="0" width="9" height="9"/>
      <object id="2" type="walls" width="9" height="9"/>
      <object id="3" name="Note"><text>Hello</text></object>
      <object id="4" type="crate"><properties><property name="price"/></properties><point/></object>
    </objectgroup>)"));
  CHECK(loaded_arena.definition.walls.empty());
  CHECK(loaded_arena.ignored_elements ==
        std::vector<std::string>{"map property 'music'", "tileset 'stone.tsx'",
                                 "tile layer 'Floor'", "image layer 'Sketch'", "hidden layer 'Old'",
                                 "hidden object 'Gone' (id 1)", "object (id 2) of class 'walls'",
                                 "object 'Note' (id 3) without a class",
                                 "property 'price' of crate (id 4)"});
}

TEST_CASE("an invalid object is rejected with its name and id") {
  const auto [object_xml, expected_message] = GENERATE(table<std::string, std::string>({
      {R"(type="wall"><polyline points="0,0 9,9"/>)", "its shape is 'polyline'"},
      {R"(type="wall" gid="3" width="9" height="9">)", "its shape is 'tile'"},
      {R"(type="wall"><point/>)", "its shape is 'point'"},
      {R"(type="wall" width="9">)", "has no area"},
      {R"(type="wall" x="1,5" width="9" height="9">)", "x is '1,5'"},
      {R"(type="wall" width="nan" height="9">)", "width is 'nan'"},
      {R"(type="wall" x="1e30" width="9" height="9">)", "x is '1e30'"},
      {R"(type="wall"><polygon points="0,0 9 9,9"/>)", "'9' is not of the form x,y"},
      {R"(type="wall"><polygon points="0,0 90,90 90,0 0,50"/>)", "is self-intersecting"},
      {R"(type="spawner" width="9" height="9">)", "must be a point"},
      {R"(type="spawner" x="-1"><point/>)", "is outside the map"},
      {R"(type="waypoint"><point/>)", "group is missing"},
      {R"(template="absent.tx">)", "template 'absent.tx' is missing"},
  }));
  const std::string object = R"(<object id="7" name="Invalid" )" + object_xml + "</object>";
  CHECK_THROWS_WITH(load_objects(object), contains_text("yard.tmx") &&
                                              contains_text("'Invalid' (id 7)") &&
                                              contains_text(expected_message));
}

TEST_CASE("an unsupported or malformed map file is rejected with the cause") {
  std::string nested_groups;
  for (int depth = 0; depth < 100000; ++depth) nested_groups += "<group>";
  for (int depth = 0; depth < 100000; ++depth) nested_groups += "</group>";
  CHECK_THROWS_WITH(load_map_xml(make_map_xml(nested_groups)),
                    contains_text("nested more than 32"));
  CHECK_THROWS_WITH(load_map_xml(make_map_xml("", R"(orientation="isometric")")),
                    contains_text("isometric"));
  CHECK_THROWS_WITH(load_map_xml(make_map_xml("", R"(infinite="1")")), contains_text("infinite"));
  CHECK_THROWS_WITH(
      load_map_xml(make_map_xml("", R"(width="30" height="20" tilewidth="16" tileheight="16")")),
      contains_text("units_per_pixel"));
  CHECK_THROWS_WITH(load_map_xml(make_map_xml("<layer name=unquoted/>")),
                    contains_text("yard.tmx:3: invalid XML"));
  CHECK_THROWS_WITH(load_map_xml(R"({"type": "map"})"), contains_text("not as JSON"));
  CHECK_THROWS_WITH(load_map_xml(std::string((16 << 20) + 1, ' ')), contains_text("larger than"));
  CHECK_THROWS_WITH(load_map_xml(""), contains_text("is empty"));
  CHECK_THROWS_WITH(load_arena("ruin"), contains_text("did you mean 'ruins'"));
  CHECK_THROWS_WITH(load_arena("absent.tmx"), contains_text("absent.tmx: cannot read"));
}

TEST_CASE("the error for a missing marker lists the ignored marker candidates") {
  const auto [original_text, replacement_text, expected_candidate] =
      GENERATE(table<std::string, std::string, std::string>({
          {R"(type="spawner")", R"(type="spawn")", "ignored: object (id 92) of class 'spawn'"},
          {R"(type="boss_gate")", R"(name="boss_gate")", "'boss_gate' (id 93) without a class"},
          {R"(id="91")", R"(id="91" visible="0")", "hidden object (id 91)"},
          {R"(name="Markers")", R"(name="Markers" visible="0")", "hidden layer 'Markers'"},
      }));
  std::string map_xml = make_map_xml("");
  CHECK_THROWS_WITH(load_map_xml(map_xml.replace(map_xml.find(original_text), original_text.size(),
                                                 replacement_text)),
                    contains_text("the map has no ") && contains_text(expected_candidate));
}

TEST_CASE("load_arena limits the total size of template instances") {
  const TemporaryDirectory directory;
  directory.write_file("big.tx",
                       "<template><object name='" + std::string(60000, 'n') + "'/></template>");
  std::string objects;
  for (int i = 0; i < 40000; ++i) objects += "<object template='big.tx'/>";
  CHECK_THROWS_WITH(
      load_arena(directory.write_file("yard.tmx", make_map_xml(make_layer_xml(objects))).string()),
      contains_text("total size of the template instances exceeds"));
}

// Tiled 1.8.2 wrote both maps, the second with --detach-templates.
TEST_CASE("a map with templates, groups and tiles loads identically to Tiled's detached export") {
  LoadedArena loaded_arena = load_arena(FIVEFOLD_TILED_DIR "/instances.tmx");
  const LoadedArena detached_arena = load_arena(FIVEFOLD_TILED_DIR "/detached.tmx");
  loaded_arena.definition.name = detached_arena.definition.name;
  CHECK(loaded_arena.definition == detached_arena.definition);
  CHECK(loaded_arena.ignored_elements == detached_arena.ignored_elements);
  REQUIRE(loaded_arena.definition.walls.size() == 4);
  CHECK(loaded_arena.definition.walls[3] ==
        Polygon{{2887.5, 1625}, {3087.5, 1625}, {2887.5, 1825}});
}

TEST_CASE("a byte order mark, CRLF line endings and UTF-16 do not affect the loaded arena") {
  const std::string lf_text = make_map_xml(make_layer_xml(
      "<object type=\"wall\" x=\"5\" y=\"5\"><polygon points=\"0,0\n90,0 0,90\"/></object>"));
  std::string crlf_text = "\xEF\xBB\xBF";
  std::string utf16_text = "\xFF\xFE";
  for (const char character : lf_text) {
    crlf_text += character == '\n' ? "\r\n" : std::string(1, character);
    utf16_text += {character, '\0'};
  }
  CHECK(load_map_xml(crlf_text).definition == load_map_xml(lf_text).definition);
  CHECK(load_map_xml(utf16_text).definition == load_map_xml(lf_text).definition);
}

TEST_CASE(
    "each bundled arena has one spawner or boss gate in each outer cell of a 3 x 3 grid, and no "
    "ignored elements") {
  const auto [definition, labels, ignored_elements] =
      load_arena(GENERATE(from_range(bundled_arena_names)));
  CHECK(ignored_elements.empty());
  CHECK(definition.crates.size() >= 6);
  const auto get_cell_index = [size = definition.size](Vec2 position) {
    return static_cast<int>(3 * position.y / size.y) * 3 +
           static_cast<int>(3 * position.x / size.x);
  };
  std::vector<int> spawner_cell_indices(definition.spawners.size());
  std::ranges::transform(definition.spawners, spawner_cell_indices.begin(), get_cell_index);
  std::ranges::sort(spawner_cell_indices);
  CHECK(spawner_cell_indices == std::vector{0, 2, 3, 5, 6, 7, 8});
  REQUIRE(definition.boss_gates.size() == 1);
  CHECK(get_cell_index(definition.boss_gates.front()) == 1);
}

}  // namespace
}  // namespace fivefold::test
