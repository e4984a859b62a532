#include "client/connection/known_servers.hpp"
#include "shared/arena/arena.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "shared/core/error.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/rules/loader.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fivefold::fuzz {
namespace {

/// The first byte of `input` selects the parser for the remaining bytes: 'r' for rules, 't' for
/// TMX, 'i' for an identity file, 'k' for a known servers file.
bool run_files_target(ByteSpan input) {
  static const test::TemporaryDirectory directory;
  static const std::vector<RulesLayer> bundled_layers = read_rules_layers("classic");
  if (input.empty()) return false;
  const std::string text(input.begin() + 1, input.end());
  try {
    switch (input[0]) {
      case 'r': {
        std::vector<RulesLayer> layers = bundled_layers;
        layers.push_back({"fuzz", text});
        parse_rules(layers);
        return true;
      }
      case 't':
        return !Arena(load_arena(directory.write_file("arena.tmx", text).string()).definition)
                    .get_definition()
                    .spawners.empty();
      case 'i':
        return net::Identity::load_or_create(directory.write_file("identity", text)).public_key !=
               net::CryptoKey{};
      case 'k':
        return find_known_key(directory.write_file("known", text), {"a.test"}).has_value();
      default:
        return false;
    }
  } catch (const UserError&) {
    return false;
  }
}

std::vector<Bytes> make_files_seeds() {
  const std::string key = net::to_hex(net::CryptoKey{1, 2, 3});
  std::vector<std::string> texts{
      "ifivefold-identity 1\n" + key, "kfivefold-known-servers 1\n# Comment\na.test:27555 " + key,
      "r[player.stats]\nwalk_speed = 500",
      "t" + read_file(get_asset_path("maps/cloister.tmx"), 1 << 20),
      R"(t<map orientation="orthogonal" width="40" height="40" tilewidth="50" tileheight="50">
<properties><property name="units_per_pixel" value="2"/></properties>
<group offsetx="5"><objectgroup visible="1">
<object id="1" class="wall" x="900" y="900" width="90" height="40" rotation="30"><ellipse/></object>
<object id="2" type="wall" x="500" y="500"><polygon points="0,0 90,0 40,20 0,90"/></object>
<object id="3" type="player_start" x="100" y="100"><point/></object>
<object id="4" type="spawner" x="1800" y="100"><point/></object>
<object id="5" type="boss_gate" x="100" y="1800"><point/></object>
<object id="6" type="waypoint" x="300" y="300"><point/>
<properties><property name="group" value="inner"/></properties></object>
</objectgroup></group></map>)"};
  for (const std::string& mode : list_bundled_modes()) {
    for (const RulesLayer& layer : read_rules_layers(mode)) texts.push_back("r" + layer.text);
  }
  std::vector<Bytes> seeds;
  seeds.reserve(texts.size());
  for (const std::string& text : texts) seeds.emplace_back(text.begin(), text.end());
  return seeds;
}

}  // namespace

const FuzzTarget files_target{"files", run_files_target, make_files_seeds};

}  // namespace fivefold::fuzz
