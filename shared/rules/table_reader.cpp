#include "shared/rules/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "shared/core/text.hpp"

namespace fivefold::rules_file {
namespace {

constexpr std::size_t max_displayed_value_length = 40;

bool is_identifier(std::string_view text) {
  return !text.empty() && text.size() <= max_rules_name_length &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

std::string describe_identifier_syntax() {
  return std::format("an identifier of 1 to {} characters from a-z, 0-9 and _",
                     max_rules_name_length);
}

std::string format_value(const DocumentValue& value) {
  if (const auto* boolean = std::get_if<bool>(&value)) return std::format("{}", *boolean);
  if (const auto* number = std::get_if<double>(&value)) return format_number(*number);
  if (const auto* text = std::get_if<std::string>(&value)) {
    return std::format("\"{}\"", sanitize_text(*text, max_displayed_value_length));
  }
  if (const auto* strings = std::get_if<std::vector<std::string>>(&value)) {
    return std::format("[{}]",
                       sanitize_text(join_strings(*strings, ", "), max_displayed_value_length));
  }
  return std::holds_alternative<TableMarker>(value) ? "a table"
                                                    : "a date, a time or an array of non-strings";
}

/// Returns a hint that suggests an existing definition's name. A definition that lacks a required
/// key is either new or a misspelled override of an existing one.
std::string format_misspelling_hint(const DocumentNode* definition_node,
                                    const DocumentNode* list_node) {
  if (definition_node == nullptr) return {};
  std::vector<std::string> sibling_names;
  for (const DocumentNode& other : list_node->children) {
    if (&other != definition_node) sibling_names.push_back(other.key);
  }
  return std::format("if '{}' is not a new definition, {}", definition_node->key,
                     format_suggestion(definition_node->key, sibling_names));
}

}  // namespace

void SchemaReadState::validate_keys() const {
  reject_unknown_keys(document_.get_root());
  if (missing_key_error_) {
    const auto& [location, cause, hint] = *missing_key_error_;
    document_.throw_validation_error(location, cause, hint);
  }
}

void SchemaReadState::reject_unknown_keys(const DocumentNode& table) const {
  const auto keys = keys_by_table_.find(table.path);
  if (keys == keys_by_table_.end()) return;
  for (const DocumentNode& child : table.children) {
    if (!keys->second.contains(child.key)) {
      document_.throw_validation_error(child.location, std::format("unknown key '{}'", child.path),
                                       suggest_key(table, child.key));
    }
    reject_unknown_keys(child);
  }
}

std::string SchemaReadState::suggest_key(const DocumentNode& table, const std::string& key) const {
  // A correctly spelled key may belong in a nested table, such as `health` for `body.health`.
  const std::string path_prefix = make_child_path(table, "");
  std::vector<std::string> known_keys;
  for (const auto& [path, keys] : keys_by_table_) {
    if (path != table.path && path.starts_with(path_prefix) && keys.contains(key)) {
      known_keys.push_back(std::format("{}.{}", path.substr(path_prefix.size()), key));
    }
  }
  if (known_keys.empty()) {
    for (const auto& [name, description] : keys_by_table_.at(table.path))
      known_keys.push_back(name);
  }
  return format_suggestion(key, known_keys);
}

template <class Type>
const Type* TableReader::find_value(std::string_view key, const std::string& description,
                                    KeyPresence presence) const {
  read_state_->keys_by_table_[node_->path].emplace(key, description);
  const auto child = std::ranges::find(node_->children, key, &DocumentNode::key);
  if (child == node_->children.end()) {
    if (presence == KeyPresence::required && !read_state_->missing_key_error_) {
      read_state_->missing_key_error_ = SchemaReadState::MissingKeyError{
          .location = node_->location,
          .cause =
              std::format("{} is missing (expected {})", make_child_path(*node_, key), description),
          .hint = format_misspelling_hint(definition_node_, list_node_)};
    }
    return nullptr;
  }
  if (!std::holds_alternative<Type>(child->value)) reject_value(key);
  return &std::get<Type>(child->value);
}

void TableReader::reject_value(std::string_view key) const {
  const DocumentNode& child = get_or_create_child(*node_, key);
  read_state_->document_.throw_validation_error(
      child.location,
      std::format("{} must be {}, got {}", child.path,
                  read_state_->keys_by_table_[node_->path][child.key], format_value(child.value)));
}

TableReader TableReader::get_table(std::string_view key) const {
  find_value<TableMarker>(key, "a table", KeyPresence::optional);
  TableReader child_reader = *this;
  child_reader.node_ = &get_or_create_child(*node_, key);
  return child_reader;
}

std::vector<TableReader> TableReader::get_definition_tables(std::string_view key,
                                                            std::size_t max_count) const {
  find_value<TableMarker>(
      key, std::format("up to {} tables with headers of the form [{}.NAME]", max_count, key),
      KeyPresence::optional);
  const TableReader list_reader(*read_state_, get_or_create_child(*node_, key));
  std::vector<TableReader> readers;
  for (const DocumentNode& child : list_reader.node_->children) {
    if (!is_identifier(child.key)) {
      read_state_->document_.throw_validation_error(
          child.location,
          std::format("the name of {} must be {}", child.path, describe_identifier_syntax()));
    }
    if (readers.size() == max_count) {
      read_state_->document_.throw_validation_error(
          child.location,
          std::format(
              "{} exceeds the limit of {} {}, which includes those defined in earlier rules files",
              child.path, max_count, key));
    }
    TableReader& reader = readers.emplace_back(list_reader.get_table(child.key));
    reader.list_node_ = list_reader.node_;
    reader.definition_node_ = &child;
  }
  return readers;
}

void TableReader::read_bool(std::string_view key, bool& field) const {
  if (const auto* value = find_value<bool>(key, "a boolean (true or false)", KeyPresence::optional))
    field = *value;
}

double TableReader::read_number_in_range(std::string_view key, double default_value,
                                         ValueRange range, bool is_integer) const {
  // Both comparisons are false for NaN, so NaN is out of range.
  const auto is_in_range = [&](double value) { return value >= range.min && value <= range.max; };
  const auto* value = find_value<double>(
      key,
      std::format("{} from {} to {}", is_integer ? "an integer" : "a number",
                  format_number(range.min), format_number(range.max)),
      is_in_range(default_value) ? KeyPresence::optional : KeyPresence::required);
  if (value == nullptr) return default_value;
  if (!is_in_range(*value) || (is_integer && *value != std::floor(*value))) reject_value(key);
  return *value;
}

void TableReader::read_number(std::string_view key, double& field, ValueRange range) const {
  field = read_number_in_range(key, field, range, false);
}

void TableReader::read_number(std::string_view key, float& field, ValueRange range) const {
  field = static_cast<float>(read_number_in_range(key, field, range, false));
}

void TableReader::read_number(std::string_view key, int& field, ValueRange range) const {
  field = static_cast<int>(read_number_in_range(key, field, range, true));
}

void TableReader::read_text(std::string_view key, std::string& field,
                            std::size_t max_length) const {
  const auto* value = find_value<std::string>(
      key, std::format("a string of up to {} characters", max_length), KeyPresence::optional);
  if (value == nullptr) return;
  field = sanitize_text(*value, max_length);
  if (field != sanitize_text(*value, value->size())) reject_value(key);
}

void TableReader::read_identifier(std::string_view key, std::string& field) const {
  const auto* value =
      find_value<std::string>(key, describe_identifier_syntax(), KeyPresence::optional);
  if (value == nullptr) return;
  if (!is_identifier(*value)) reject_value(key);
  field = *value;
}

std::optional<std::size_t> TableReader::read_choice_index(std::string_view key,
                                                          std::span<const std::string_view> names,
                                                          KeyPresence presence) const {
  const auto* value = find_value<std::string>(
      key, std::format("one of \"{}\"", join_strings(names, "\", \"")), presence);
  if (value == nullptr) return std::nullopt;
  const auto it = std::ranges::find(names, *value);
  if (it == names.end()) reject_value(key);
  return it - names.begin();
}

void TableReader::read_auras(std::string_view key, std::vector<Element>& field,
                             KeyPresence presence) const {
  const auto names = std::span(element_names).subspan(1);
  const auto* strings = find_value<std::vector<std::string>>(
      key, std::format("an array of distinct values from \"{}\"", join_strings(names, "\", \"")),
      presence);
  if (strings == nullptr) return;
  for (const std::string& name : *strings) {
    const auto it = std::ranges::find(names, name);
    const auto element = static_cast<Element>(it - names.begin() + 1);
    if (it == names.end() || std::ranges::contains(field, element)) reject_value(key);
    field.push_back(element);
  }
}

std::optional<DefinitionIndex> TableReader::read_definition_index(std::string_view key,
                                                                  std::string_view list_name,
                                                                  KeyPresence presence) const {
  const auto* value =
      find_value<std::string>(key, std::format("the name of one of the {}", list_name), presence);
  if (value == nullptr) return std::nullopt;
  std::vector<std::string> names;
  for (const DocumentNode& child :
       get_or_create_child(read_state_->document_.get_root(), list_name).children) {
    names.push_back(child.key);
  }
  const auto it = std::ranges::find(names, *value);
  if (it != names.end()) return static_cast<DefinitionIndex>(it - names.begin());
  const DocumentNode& child = get_or_create_child(*node_, key);
  read_state_->document_.throw_validation_error(
      child.location,
      std::format("{} is {}, which is not defined in [{}]", child.path, format_value(child.value),
                  list_name),
      format_suggestion(*value, names));
}

}  // namespace fivefold::rules_file
