#include "shared/arena/tmx_loader.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "shared/arena/tmx_object.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold {
namespace tiled {
namespace {

constexpr std::size_t max_map_bytes = 16 << 20;
constexpr std::size_t max_template_bytes = 64 << 10;
constexpr std::size_t max_template_count = 256;
/// Limits the template size summed over all instances. Each instance re-reads its template's XML
/// nodes, so a small map could otherwise take a long time to load.
constexpr std::size_t max_total_instance_bytes = 32 << 20;
constexpr int max_group_depth = 32;
constexpr int max_object_count = 50000;
constexpr std::size_t max_reported_ignored_count = 100;
constexpr std::size_t max_marker_candidate_count = 4;
/// Positions are quantized to this many steps per unit, so that 90-degree rotations yield exact
/// vertices.
constexpr double steps_per_unit = 16;

pugi::xml_document read_xml(const std::filesystem::path& path, std::size_t max_bytes,
                            const char* root_name) {
  const std::string bytes = read_regular_file(path, max_bytes);
  if (bytes.empty())
    throw UserError("{}: the file is empty", path.string()).with_hint("save it again from Tiled");
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (result && document.child(root_name)) return document;
  if (result || result.status == pugi::status_no_document_element) {
    throw UserError("{}: the file is not a Tiled {} in XML format", path.string(), root_name)
        .with_hint("save it as .tmx or .tx, not as JSON");
  }
  const std::string_view parsed_text = std::string_view(bytes).substr(0, result.offset);
  throw UserError("{}:{}: invalid XML ({})", path.string(),
                  std::ranges::count(parsed_text, '\n') + 1, result.description())
      .with_hint("save the file again from Tiled");
}

std::string format_node_name(pugi::xml_node node) {
  return quote_text(node.attribute("name").as_string(node.attribute("source").value()));
}

struct TmxTemplate {
  pugi::xml_document document;
  std::size_t byte_count = 0;
};

class TmxLoader {
 public:
  explicit TmxLoader(const std::filesystem::path& path)
      : path_(path), path_string_(path.string()) {}

  LoadedArena load_map() {
    const pugi::xml_document document = read_xml(path_, max_map_bytes, "map");
    const pugi::xml_node map = document.child("map");
    arena_.labels.source = path_string_;
    arena_.definition.name = sanitize_text(path_.stem().string(), max_arena_name_length);
    read_map_properties(map);
    read_size(map);
    read_layers(map, {}, 0);
    if (ignored_element_count_ > max_reported_ignored_count) {
      arena_.ignored_elements.push_back(
          std::format("{} more", ignored_element_count_ - max_reported_ignored_count));
    }
    reject_missing_markers();
    validate_arena_definition(arena_.definition, arena_.labels);
    add_default_waypoints(arena_.definition);
    return std::move(arena_);
  }

 private:
  /// `is_marker_candidate` means that the element may have been intended as a marker (a point
  /// object such as a spawner), or may contain one.
  void record_ignored_element(std::string description, bool is_marker_candidate = false) {
    if (is_marker_candidate && marker_candidates_.size() < max_marker_candidate_count)
      marker_candidates_.push_back(description);
    if (++ignored_element_count_ <= max_reported_ignored_count)
      arena_.ignored_elements.push_back(std::move(description));
  }

  /// Throws a UserError that lists `marker_candidates_` if a required marker is missing, usually
  /// because it is hidden or its class is misspelled. If there are no candidates,
  /// validate_arena_definition() reports the missing marker instead.
  void reject_missing_markers() const {
    const ArenaDefinition& definition = arena_.definition;
    const char* missing_class = definition.player_starts.empty() ? "player_start"
                                : definition.spawners.empty()    ? "spawner"
                                : definition.boss_gates.empty()  ? "boss_gate"
                                                                 : nullptr;
    if (missing_class == nullptr || marker_candidates_.empty()) return;
    throw UserError("{}: the map has no {} (ignored: {})", path_string_, missing_class,
                    join_strings(marker_candidates_, ", "))
        .with_hint("set that class on a visible point (the Type field before Tiled 1.9)");
  }

  Vec2 to_world_units(PixelVector pixels) const {
    const PixelVector steps = pixels * units_per_pixel_ * steps_per_unit;
    return PixelVector(std::round(steps.x), std::round(steps.y)) / steps_per_unit;
  }

  void read_map_properties(pugi::xml_node map) {
    for (const pugi::xml_node property : map.child("properties").children("property")) {
      const std::string name = normalize_keyword(property.attribute("name").value());
      if (name == "units_per_pixel") {
        units_per_pixel_ = parse_number(get_property_value(property),
                                        "the property units_per_pixel", path_string_);
      } else {
        record_ignored_element("map property " + format_node_name(property));
      }
    }
    if (units_per_pixel_ <= 0) {
      throw UserError("{}: the property units_per_pixel must be greater than 0, got {}",
                      path_string_, format_number(units_per_pixel_));
    }
  }

  void read_size(pugi::xml_node map) {
    const std::string orientation =
        normalize_keyword(map.attribute("orientation").as_string("orthogonal"));
    if (orientation != "orthogonal") {
      throw UserError("{}: the map orientation must be 'orthogonal', got {}", path_string_,
                      quote_text(orientation))
          .with_hint("choose Orthogonal in Map Properties");
    }
    if (map.attribute("infinite").as_bool()) {
      throw UserError("{}: infinite maps are not supported", path_string_)
          .with_hint("clear the Infinite checkbox in Map Properties");
    }
    const auto read_dimension = [&](const char* name) {
      return parse_number(map.attribute(name).value(), std::format("the map's {}", name),
                          path_string_);
    };
    arena_.definition.size =
        to_world_units({read_dimension("width") * read_dimension("tilewidth"),
                        read_dimension("height") * read_dimension("tileheight")});
  }

  void read_layers(pugi::xml_node parent, PixelVector offset, int depth) {
    if (depth > max_group_depth) {
      throw UserError("{}: group {} is nested more than {} levels deep", path_string_,
                      format_node_name(parent), max_group_depth)
          .with_hint("flatten the layer hierarchy");
    }
    for (const pugi::xml_node layer : parent.children()) {
      const std::string_view element_name = layer.name();
      if (element_name == "group" || element_name == "objectgroup") {
        read_layer(layer, offset, depth);
      } else if (element_name == "layer" || element_name == "imagelayer") {
        record_ignored_element(std::format(
            "{} layer {}", element_name == "layer" ? "tile" : "image", format_node_name(layer)));
      } else if (element_name == "tileset") {
        record_ignored_element("tileset " + format_node_name(layer));
      } else if (!element_name.empty() && element_name != "properties" &&
                 element_name != "editorsettings") {
        record_ignored_element("element " + quote_text(element_name));
      }
    }
  }

  void read_layer(pugi::xml_node layer, PixelVector offset, int depth) {
    const std::string layer_label = "layer " + format_node_name(layer);
    if (!layer.attribute("visible").as_bool(true))
      return record_ignored_element("hidden " + layer_label, true);
    const auto read_offset = [&](const char* name) {
      return parse_number(layer.attribute(name).as_string("0"), name,
                          path_string_ + ": " + layer_label);
    };
    offset += PixelVector(read_offset("offsetx"), read_offset("offsety"));
    for (const pugi::xml_node property : layer.child("properties").children("property")) {
      record_ignored_element(
          std::format("property {} of {}", format_node_name(property), layer_label));
    }
    if (std::string_view(layer.name()) == "group") return read_layers(layer, offset, depth + 1);
    for (const pugi::xml_node node : layer.children("object")) {
      if (++object_count_ > max_object_count) {
        throw UserError("{}: the map has more than {} objects", path_string_, max_object_count)
            .with_hint("remove some objects");
      }
      read_object(TmxObject(node, load_template(node), path_string_), offset);
    }
  }

  pugi::xml_node load_template(pugi::xml_node node) {
    const std::string name = node.attribute("template").value();
    if (name.empty()) return {};
    if (!templates_.contains(name)) {
      const std::filesystem::path path = path_.parent_path() / name;
      if (is_file_missing(path)) {
        throw UserError("{}: template {} is missing",
                        TmxObject(node, {}, path_string_).format_location(), quote_text(name))
            .with_hint("restore the file at that path, relative to the map, or detach the object");
      }
      if (templates_.size() == max_template_count) {
        throw UserError("{}: the map uses more than {} templates", path_string_, max_template_count)
            .with_hint("detach some objects from their templates");
      }
      templates_[name] = {read_xml(path, max_template_bytes, "template"), file_size(path)};
    }
    const TmxTemplate& cached_template = templates_[name];
    total_instance_bytes_ += cached_template.byte_count;
    if (total_instance_bytes_ > max_total_instance_bytes) {
      throw UserError("{}: the total size of the template instances exceeds {} bytes", path_string_,
                      max_total_instance_bytes)
          .with_hint("use smaller templates");
    }
    return cached_template.document.child("template").child("object");
  }

  void read_object(const TmxObject& object, PixelVector offset) {
    if (!object.is_visible())
      return record_ignored_element("hidden object " + object.get_label(), object.is_point());
    ArenaDefinition& definition = arena_.definition;
    ArenaLabels& labels = arena_.labels;
    const auto add_element = [&](auto& list, std::vector<std::string>& label_list, auto element) {
      list.push_back(std::move(element));
      label_list.push_back(object.get_label());
    };
    const auto get_position = [&] { return to_world_units(object.get_position() + offset); };

    const std::string class_name = object.get_class_name();
    if (class_name == "wall") {
      add_element(definition.walls, labels.walls, read_wall_polygon(object, offset));
    } else if (class_name == "player_start") {
      add_element(definition.player_starts, labels.player_starts, get_position());
    } else if (class_name == "spawner") {
      add_element(definition.spawners, labels.spawners, get_position());
    } else if (class_name == "boss_gate") {
      add_element(definition.boss_gates, labels.boss_gates, get_position());
    } else if (class_name == "crate") {
      add_element(definition.crates, labels.crates, get_position());
    } else if (class_name == "waypoint") {
      add_element(definition.waypoints, labels.waypoints,
                  Waypoint{get_position(), read_waypoint_group(object)});
    } else {
      const std::string reason =
          class_name.empty() ? "without a class" : "of class " + quote_text(class_name);
      return record_ignored_element(std::format("object {} {}", object.get_label(), reason),
                                    object.is_point());
    }
    for (const pugi::xml_node property : object.get_properties()) {
      if (class_name == "waypoint" && is_group_property(property)) continue;
      record_ignored_element(std::format("property {} of {} {}", format_node_name(property),
                                         class_name, object.get_label()));
    }
  }

  Polygon read_wall_polygon(const TmxObject& object, PixelVector offset) {
    Polygon polygon;
    for (const PixelVector vertex : object.compute_polygon(units_per_pixel_)) {
      polygon.push_back(to_world_units(vertex + offset));
    }
    vertex_count_ += polygon.size();
    if (vertex_count_ > max_arena_vertex_count) {
      throw UserError("{}: the map has more than {} wall vertices", path_string_,
                      max_arena_vertex_count)
          .with_hint("simplify the walls");
    }
    return polygon;
  }

  static bool is_group_property(pugi::xml_node property) {
    return normalize_keyword(property.attribute("name").value()) == "group";
  }

  static WaypointGroup read_waypoint_group(const TmxObject& object) {
    std::string group;
    for (const pugi::xml_node property : object.get_properties()) {
      if (is_group_property(property)) group = normalize_keyword(get_property_value(property));
    }
    for (std::size_t group_index = 0; group_index < waypoint_group_names.size(); ++group_index) {
      if (group == waypoint_group_names[group_index])
        return static_cast<WaypointGroup>(group_index);
    }
    throw UserError("{}: the property group is {}", object.format_location(),
                    group.empty() ? "missing" : quote_text(group))
        .with_hint("set it to inner, left, right, top or bottom");
  }

  std::filesystem::path path_;
  std::string path_string_;
  LoadedArena arena_;
  std::map<std::string, TmxTemplate> templates_;
  std::vector<std::string> marker_candidates_;
  std::size_t total_instance_bytes_ = 0;
  double units_per_pixel_ = 1;
  int object_count_ = 0;
  std::size_t vertex_count_ = 0;
  std::size_t ignored_element_count_ = 0;
};

}  // namespace
}  // namespace tiled

LoadedArena load_arena(std::string_view name_or_path) {
  const std::vector<std::string> bundled_names(bundled_arena_names.begin(),
                                               bundled_arena_names.end());
  const std::string name = tiled::normalize_keyword(name_or_path);
  if (std::ranges::contains(bundled_names, name)) {
    return tiled::TmxLoader(get_asset_path("maps/" + name + ".tmx")).load_map();
  }
  const std::filesystem::path path = name_or_path;
  if (!path.has_extension() && !path.has_parent_path()) {
    throw UserError("map {} is neither a bundled arena nor the path of a .tmx file",
                    tiled::quote_text(name_or_path))
        .with_hint("{}", format_suggestion(name, bundled_names));
  }
  return tiled::TmxLoader(path).load_map();
}

}  // namespace fivefold
