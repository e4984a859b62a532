#include "shared/rules/merged_document.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/rules/toml_parser.hpp"

namespace fivefold::rules_file {
namespace {

constexpr int max_depth = 6;
constexpr std::size_t max_keys_per_table = 100;
constexpr std::size_t max_displayed_key_length = 40;
constexpr std::size_t max_message_length = 300;

SourceLocation to_source_location(const toml::source_region& source, std::size_t layer_index) {
  return {layer_index, source.begin.line, source.begin.column};
}

/// Validates the `format` key, if present, and removes it from `table`.
void consume_format_version(const MergedDocument& document, toml::table& table,
                            std::size_t layer_index) {
  const toml::node* const node = table.get("format");
  if (node == nullptr) return;
  const auto format_version = node->value_exact<std::int64_t>().value_or(0);
  const SourceLocation location = to_source_location(node->source(), layer_index);
  if (format_version > rules_format_version) {
    document.throw_validation_error(location,
                                    std::format("format {} is newer than the supported version {}",
                                                format_version, rules_format_version),
                                    "update Fivefold");
  }
  if (format_version < 1)
    document.throw_validation_error(location,
                                    std::format("format must be {}", rules_format_version),
                                    "write it as an integer, without quotes or a decimal point");
  table.erase("format");
}

DocumentValue to_document_value(const toml::node& node) {
  if (node.is_table()) return TableMarker{};
  if (const auto* boolean = node.as_boolean()) return boolean->get();
  if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
  if (const auto* floating_point = node.as_floating_point()) return floating_point->get();
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_array()) return UnsupportedValue{};
  std::vector<std::string> strings;
  for (const toml::node& item : *node.as_array()) {
    if (!item.is_string()) return UnsupportedValue{};
    strings.push_back(item.as_string()->get());
  }
  return strings;
}

void merge_table(const MergedDocument& document, const toml::table& table,
                 DocumentNode& destination, std::size_t layer_index, int depth) {
  std::vector<std::pair<SourceLocation, const toml::key*>> keys;
  for (const auto& [key, node] : table)
    keys.emplace_back(to_source_location(key.source(), layer_index), &key);
  std::ranges::sort(keys);

  for (const auto& [location, key] : keys) {
    if (depth > max_depth) {
      document.throw_validation_error(
          location, std::format("nested too deeply (more than {} levels)", max_depth));
    }
    const toml::node& node = *table.get(*key);
    DocumentNode& child = get_or_create_child(destination, key->str());
    if (destination.children.size() > max_keys_per_table) {
      document.throw_validation_error(
          location, std::format("more than {} keys in one table", max_keys_per_table));
    }
    child.location = location;
    child.value = to_document_value(node);
    if (node.is_table()) merge_table(document, *node.as_table(), child, layer_index, depth + 1);
  }
}

SourceLocation get_location(const DocumentNode& node, std::string_view path) {
  const auto dot_position = path.find('.');
  const auto child =
      std::ranges::find(node.children, path.substr(0, dot_position), &DocumentNode::key);
  if (child == node.children.end()) return node.location;
  return dot_position == std::string_view::npos
             ? child->location
             : get_location(*child, path.substr(dot_position + 1));
}

}  // namespace

MergedDocument::MergedDocument(std::span<const RulesLayer> layers) {
  if (layers.empty() || layers.size() > max_rules_layer_count) {
    throw UserError("expected 1 to {} rules files, got {}", max_rules_layer_count, layers.size());
  }
  for (const RulesLayer& layer : layers) {
    layer_names_.push_back(sanitize_text(layer.name, max_message_length));
    merge_layer(layer, layer_names_.size() - 1);
  }
}

void MergedDocument::merge_layer(const RulesLayer& layer, std::size_t index) {
  if (layer.text.size() > max_rules_layer_bytes) {
    throw UserError("{}: the file is larger than the limit of {} bytes", layer_names_[index],
                    max_rules_layer_bytes);
  }
  toml::table table = parse_toml(layer.text, layer_names_[index]);
  consume_format_version(*this, table, index);
  merge_table(*this, table, root_, index, 1);
}

void MergedDocument::throw_validation_error(SourceLocation location, std::string_view cause,
                                            std::string_view hint) const {
  throw UserError("{}:{}: {}", layer_names_[location.layer_index], location.line,
                  sanitize_text(cause, max_message_length))
      .with_hint("{}", sanitize_text(hint, max_message_length));
}

SourceLocation MergedDocument::get_last_location(std::span<const std::string> paths) const {
  SourceLocation last_location;
  for (const std::string& path : paths)
    last_location = std::max(last_location, get_location(root_, path));
  return last_location;
}

DocumentNode& get_or_create_child(DocumentNode& parent, std::string_view key) {
  const auto it = std::ranges::find(parent.children, key, &DocumentNode::key);
  if (it != parent.children.end()) return *it;
  return parent.children.emplace_back(DocumentNode{
      .key = std::string(key), .path = make_child_path(parent, key), .location = parent.location});
}

std::string make_child_path(const DocumentNode& parent, std::string_view key) {
  return parent.path + (parent.path.empty() ? "" : ".") +
         sanitize_text(key, max_displayed_key_length);
}

}  // namespace fivefold::rules_file
