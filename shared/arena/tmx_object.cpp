#include "shared/arena/tmx_object.hpp"

#include <charconv>
#include <format>
#include <sstream>

#include "shared/arena/arena_definition.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold::tiled {
namespace {

/// Maximum distance, in units, between an ellipse and its polygonal approximation.
constexpr double max_ellipse_error = 3;

std::vector<PixelVector> tessellate_ellipse(PixelVector size, double units_per_pixel) {
  const double radius = std::max(size.x, size.y) / 2 * units_per_pixel;
  const double min_segment_count =
      std::numbers::pi * std::sqrt(std::abs(radius) / (2 * max_ellipse_error));
  // A multiple of four places a vertex at each end of both axes.
  const int vertex_count =
      4 * static_cast<int>(std::clamp(std::ceil(min_segment_count / 4), 3.0, 32.0));
  std::vector<PixelVector> vertices;
  vertices.reserve(vertex_count);
  for (int i = 0; i < vertex_count; ++i) {
    const double angle = 2 * std::numbers::pi * i / vertex_count;
    vertices.push_back(size / 2.0 * PixelVector(1 + std::cos(angle), 1 + std::sin(angle)));
  }
  return vertices;
}

}  // namespace

double parse_number(std::string_view text, std::string_view field_name, std::string_view location) {
  // Larger than any arena at any scale, but small enough that products do not overflow a float.
  constexpr double max_magnitude = 1e9;
  text = trim_whitespace(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc{} && end == text.end() && std::abs(value) <= max_magnitude) return value;
  throw UserError("{}: {} is {}, expected a number from -{} to {}", location, field_name,
                  quote_text(text), format_number(max_magnitude), format_number(max_magnitude))
      .with_hint("write a number such as 12.5");
}

std::string normalize_keyword(std::string_view text) { return to_lowercase(trim_whitespace(text)); }

std::string quote_text(std::string_view text) {
  constexpr std::size_t max_length = 60;
  return std::format("'{}'", sanitize_text(text, max_length));
}

std::string_view get_property_value(pugi::xml_node property) {
  return property.attribute("value").as_string(property.child_value());
}

TmxObject::TmxObject(pugi::xml_node node, pugi::xml_node template_node, std::string_view file_name)
    : node_(node), template_node_(template_node), file_name_(file_name) {
  const std::string_view name = get_attribute("name").value();
  label_ = std::format("{}(id {})", name.empty() ? "" : quote_text(name) + " ",
                       node.attribute("id").as_uint());
}

std::string TmxObject::format_location() const {
  return std::format("{}: object {}", file_name_, label_);
}

std::string TmxObject::get_class_name() const {
  // Tiled 1.9 writes `class`; earlier and later versions write `type`.
  for (const pugi::xml_node source : {node_, template_node_}) {
    for (const char* name : {"class", "type"}) {
      std::string class_name = normalize_keyword(source.attribute(name).value());
      if (!class_name.empty()) return class_name;
    }
  }
  return {};
}

bool TmxObject::is_visible() const { return get_attribute("visible").as_bool(true); }

std::vector<pugi::xml_node> TmxObject::get_properties() const {
  std::vector<pugi::xml_node> properties;
  for (const pugi::xml_node source : {template_node_, node_}) {
    const auto property_nodes = source.child("properties").children("property");
    properties.insert(properties.end(), property_nodes.begin(), property_nodes.end());
  }
  return properties;
}

bool TmxObject::is_point() const {
  // Tiled versions without point objects represent a point as a zero-size rectangle.
  return get_shape_name() == "point" || (get_shape_name() == "rectangle" &&
                                         read_number("width") == 0 && read_number("height") == 0);
}

PixelVector TmxObject::get_position() const {
  if (!is_point()) {
    throw UserError("{}: a {} must be a point, but its shape is {}", format_location(),
                    get_class_name(), quote_text(get_shape_name()))
        .with_hint("use the Insert Point tool");
  }
  return {read_number("x"), read_number("y")};
}

std::vector<PixelVector> TmxObject::compute_polygon(double units_per_pixel) const {
  const PixelVector size(read_number("width"), read_number("height"));
  std::vector<PixelVector> vertices;
  if (get_shape_name() == "rectangle") {
    vertices = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  } else if (get_shape_name() == "ellipse") {
    vertices = tessellate_ellipse(size, units_per_pixel);
  } else if (get_shape_name() == "polygon") {
    vertices = parse_polygon_vertices();
  } else {
    throw UserError("{}: a wall must be a rectangle, ellipse or polygon, but its shape is {}",
                    format_location(), quote_text(get_shape_name()));
  }
  const double angle = read_number("rotation") * std::numbers::pi / 180;
  const PixelVector x_axis(std::cos(angle), std::sin(angle));
  const PixelVector y_axis(-x_axis.y, x_axis.x);
  const PixelVector origin(read_number("x"), read_number("y"));
  for (PixelVector& vertex : vertices) vertex = origin + x_axis * vertex.x + y_axis * vertex.y;
  return vertices;
}

pugi::xml_attribute TmxObject::get_attribute(const char* name) const {
  const pugi::xml_attribute instance_attribute = node_.attribute(name);
  return instance_attribute ? instance_attribute : template_node_.attribute(name);
}

double TmxObject::read_number(const char* name) const {
  return parse_number(get_attribute(name).as_string("0"), name, format_location());
}

pugi::xml_node TmxObject::find_shape_node() const {
  const auto is_shape = [](pugi::xml_node child) {
    return child.type() == pugi::node_element && std::string_view(child.name()) != "properties";
  };
  const pugi::xml_node instance_shape = node_.find_child(is_shape);
  return instance_shape ? instance_shape : template_node_.find_child(is_shape);
}

std::string TmxObject::get_shape_name() const {
  if (get_attribute("gid")) return "tile";
  return find_shape_node() ? find_shape_node().name() : "rectangle";
}

std::vector<PixelVector> TmxObject::parse_polygon_vertices() const {
  const std::string location = format_location();
  std::vector<PixelVector> vertices;
  std::istringstream pairs(find_shape_node().attribute("points").value());
  for (std::string pair; pairs >> pair;) {
    const std::size_t comma_position = pair.find(',');
    if (comma_position == std::string::npos) {
      throw UserError("{}: the vertex {} is not of the form x,y", location, quote_text(pair));
    }
    if (vertices.size() == max_wall_vertex_count) {
      throw UserError("{}: the polygon has more than {} vertices", location, max_wall_vertex_count)
          .with_hint("split it into smaller polygons");
    }
    vertices.emplace_back(parse_number(pair.substr(0, comma_position), "a vertex's x", location),
                          parse_number(pair.substr(comma_position + 1), "a vertex's y", location));
  }
  return vertices;
}

}  // namespace fivefold::tiled
