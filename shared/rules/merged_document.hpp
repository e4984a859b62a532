// Merges rules files into one tree that records the source location of every value.
#pragma once

#include <list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shared/rules/loader.hpp"

namespace fivefold::rules_file {

struct SourceLocation {
  std::size_t layer_index = 0;
  std::size_t line = 1;
  std::size_t column = 1;
  auto operator<=>(const SourceLocation&) const = default;
};

/// The value of a table node, whose contents are in `DocumentNode::children`.
struct TableMarker {};
/// A date, a time, or an array with a non-string element. No key accepts these types.
struct UnsupportedValue {};
using DocumentValue = std::variant<TableMarker, bool, double, std::string, std::vector<std::string>,
                                   UnsupportedValue>;

struct DocumentNode {
  std::string key;
  std::string path;         ///< The keys from the root, joined by dots.
  SourceLocation location;  ///< In the last layer that sets this key.
  DocumentValue value;
  std::list<DocumentNode> children;  ///< In order of first appearance.
};

/// The result of merging rules layers key by key.
class MergedDocument {
 public:
  /// Throws a UserError if a layer is invalid TOML, is too large or has an unsupported format
  /// version.
  explicit MergedDocument(std::span<const RulesLayer> layers);

  DocumentNode& get_root() { return root_; }

  /// Throws a UserError with the sanitized `cause` and `hint`, prefixed by the file and line of
  /// `location`.
  [[noreturn]] void throw_validation_error(SourceLocation location, std::string_view cause,
                                           std::string_view hint = {}) const;

  /// Returns the last source location, in layer and line order, among the keys at `paths`. A
  /// missing key uses the location of its enclosing table.
  SourceLocation get_last_location(std::span<const std::string> paths) const;

 private:
  void merge_layer(const RulesLayer& layer, std::size_t index);

  std::vector<std::string> layer_names_;
  DocumentNode root_;
};

/// Returns the child named `key`, creating it as an empty table if it does not exist.
DocumentNode& get_or_create_child(DocumentNode& parent, std::string_view key);

/// Returns the dotted path of `parent`'s child named `key`, sanitized for display.
std::string make_child_path(const DocumentNode& parent, std::string_view key);

}  // namespace fivefold::rules_file
