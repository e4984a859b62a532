// Reads the attributes and shape of one TMX object. Internal to the TMX loader.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/ext/vector_double2.hpp>
#include <pugixml.hpp>

namespace fivefold::tiled {

using PixelVector = glm::dvec2;

/// Parses `text` as one number from -1e9 to 1e9. Throws a UserError that starts with `location`
/// and names `field_name` on failure.
double parse_number(std::string_view text, std::string_view field_name, std::string_view location);
/// Returns `text` trimmed and in lowercase.
std::string normalize_keyword(std::string_view text);
/// Returns `text` sanitized, truncated and quoted for an error message.
std::string quote_text(std::string_view text);
/// Returns the `value` attribute or, if it is absent, the element's text. Tiled stores multiline
/// values as text.
std::string_view get_property_value(pugi::xml_node property);

/// An object instance. It inherits omitted attributes and an omitted shape from its template.
class TmxObject {
 public:
  /// `template_node` is the template's object element, or a null node if there is no template.
  TmxObject(pugi::xml_node node, pugi::xml_node template_node, std::string_view file_name);

  /// Returns a label such as "'North' (id 7)".
  const std::string& get_label() const { return label_; }
  /// Returns the file name and object label, as a prefix for error messages.
  std::string format_location() const;
  std::string get_class_name() const;
  bool is_visible() const;
  bool is_point() const;
  /// Returns the template's properties, followed by the instance's.
  std::vector<pugi::xml_node> get_properties() const;

  /// Throws a UserError if the object is not a point.
  PixelVector get_position() const;
  /// Throws a UserError if the object is not a rectangle, ellipse or polygon.
  std::vector<PixelVector> compute_polygon(double units_per_pixel) const;

 private:
  pugi::xml_attribute get_attribute(const char* name) const;
  double read_number(const char* name) const;
  pugi::xml_node find_shape_node() const;
  std::string get_shape_name() const;
  std::vector<PixelVector> parse_polygon_vertices() const;

  pugi::xml_node node_;
  pugi::xml_node template_node_;
  std::string_view file_name_;
  std::string label_;
};

}  // namespace fivefold::tiled
